//! A metric, or memory, against time: a chart for each input.

use super::drawing::{Caption, Drawing, MOST_CHARTS};
use super::html::capitalised;
use super::notes::listed;
use super::quantity::Quantity;
use super::table::styles;
use crate::chart::{Axis, Chart, NamedPoint, Point, TradeOffChart, Unit};
use crate::notebook::Resolved;
use crate::notebook::scope::View;
use crate::results::model::Measurement;
use crate::results::readings::best_trade_offs;

const MOST_POINTS: usize = 40;

pub(super) fn charts(quantity: &Quantity, view: &View, title: &str) -> Resolved<Vec<Drawing>> {
    let measurements = view.measurements();
    let by_input = measurements.chunk_by(|a, b| a.input == b.input);
    let drawings = by_input.filter_map(|rivals| chart(quantity, view, title, rivals));
    let drawings = Vec::from_iter(drawings.take(MOST_CHARTS + 1));
    match drawings.is_empty() {
        true => Err(quantity.nothing_to_draw()),
        false => Ok(drawings),
    }
}

fn chart(
    quantity: &Quantity,
    view: &View,
    title: &str,
    rivals: &[&Measurement],
) -> Option<Drawing> {
    let (styles, mut points, mut missing) = (styles(view), Vec::new(), Vec::new());
    for case in rivals {
        // A call whose work may have been removed would pass for the fastest.
        let Some((reading, timing)) = quantity.read(case).zip(case.work()) else {
            missing.push(&*case.name);
            continue;
        };
        points.push(NamedPoint {
            name: case.name.clone(),
            style: styles[&*case.name],
            is_best: false,
            point: Point {
                x: timing.time(),
                y: reading.value,
                interval: reading.interval,
                tip: format!("{}; takes {}", reading.tip, case.time_text()),
            },
        });
    }
    if points.is_empty() {
        return None;
    }
    let is_cut = points.len() > MOST_POINTS;
    points.truncate(MOST_POINTS);
    let places = Vec::from_iter(points.iter().map(|named| (named.point.x, named.point.y)));
    let best = best_trade_offs(&places, quantity.higher_is_better());
    best.iter().for_each(|&n| points[n].is_best = true);

    let (name, side) = match quantity.higher_is_better() {
        true => (quantity.name(), "top"),
        false => (quantity.name(), "bottom"),
    };
    let line = match best[..] {
        [only] => format!("No other beats {} on either.", points[only].name),
        _ => "The line joins the best trade-offs: those that no other beats on both.".into(),
    };
    let mut caption = Caption::new(
        title,
        &format!("{name} against time{}", view.at(&rivals[0].input)),
        &format!("; the {side} left is best. {line}"),
    );
    if is_cut {
        (caption.notes).push(format!("Only the first {MOST_POINTS} are drawn."));
    }
    if !missing.is_empty() {
        let names = listed(&missing);
        (caption.notes).push(format!("Not drawn, having no time or no {name}: {names}."));
    }
    let tips = Vec::from_iter(best.iter().map(|&n| &*points[n].point.tip)).join(". ");
    let chart = Chart::TradeOffs(TradeOffChart {
        description: format!("Scatter chart. {} The best: {tips}.", caption.text),
        x: Axis {
            label: "Time".into(),
            unit: Unit::Nanoseconds,
            logarithmic: true,
        },
        y: Axis {
            label: capitalised(&quantity.axis_label()),
            unit: quantity.unit(),
            logarithmic: true,
        },
        points,
    });
    Some(caption.under(chart, view, rivals))
}

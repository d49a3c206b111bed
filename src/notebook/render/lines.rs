//! A quantity against size.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::drawing::{Caption, Drawing};
use super::html::capitalised;
use super::notes::listed;
use super::quantity::Quantity;
use crate::chart::{Axis, Chart, LineChart, Marker, Point, Series, Unit};
use crate::notebook::Resolved;
use crate::notebook::directive::Plot;
use crate::notebook::scope::View;
use crate::results::describe::MEMORY_RESOLUTION;
use crate::results::model::Measurement;
use crate::results::size;

pub(super) const MOST_SERIES: usize = 40;
/// Sizes further apart than this get a logarithmic axis.
const WIDEST_LINEAR: f64 = 15.0;

pub(super) fn chart(quantity: &Quantity, view: &View, title: &str) -> Resolved<Drawing> {
    let measurements = view.measurements();
    let (mut series, empty): (Vec<Series>, Vec<Series>) =
        series(quantity, view, &measurements).partition(|series| !series.points.is_empty());
    if series.is_empty() {
        return Err(quantity.nothing_to_draw());
    }
    let is_cut = series.len() > MOST_SERIES;
    series.truncate(MOST_SERIES);

    let points = || series.iter().flat_map(|series| &series.points);
    let span = span(&series);
    let axis = view.group.size_name();
    let mut caption = Caption::new(
        title,
        &format!("{} against {axis}", quantity.name()),
        &quantity.guide(points().any(|point| point.interval.is_some())),
    );
    if is_cut {
        (caption.notes).push(format!(
            "Only the first {MOST_SERIES} implementations are drawn."
        ));
    }
    if !empty.is_empty() {
        let names = listed(&Vec::from_iter(empty.iter().map(|series| &*series.name)));
        (caption.notes).push(format!(
            "Not drawn, having no {}: {names}.",
            quantity.name()
        ));
    }
    let mut markers = Vec::new();
    if *quantity.plot == (Plot::PerUnit { caches: true }) {
        let all = caches(view, &measurements);
        let outside;
        (markers, outside) = all.into_iter().partition(|marker| span.contains(&marker.x));
        explain_caches(&mut caption, view.name(0), &markers, &outside);
    }

    let chart = described(
        &caption.text,
        quantity,
        (axis, size_unit(view)),
        series,
        markers,
    );
    Ok(caption.under(chart, view, &measurements))
}

/// From the least positive x to the greatest.
fn span(series: &[Series]) -> RangeInclusive<f64> {
    let points = || series.iter().flat_map(|series| &series.points);
    let sizes = || points().map(|point| point.x).filter(|&x| x > 0.0);
    sizes().fold(f64::INFINITY, f64::min)..=sizes().fold(0.0, f64::max)
}

/// A line chart whose text alternative reads out where the lines end.
pub(super) fn described(
    caption: &str,
    quantity: &Quantity,
    (axis, unit): (&str, Unit),
    series: Vec<Series>,
    markers: Vec<Marker>,
) -> Chart {
    let span = span(&series);
    let ends = series
        .iter()
        .filter_map(|series| Some(&*series.points.last()?.tip));
    Chart::Lines(LineChart {
        description: format!(
            "Line chart. {caption} The lines end at: {}.",
            ends.collect::<Vec<_>>().join("; ")
        ),
        x: Axis {
            label: capitalised(axis),
            unit,
            logarithmic: *span.end() > WIDEST_LINEAR * span.start(),
        },
        y: Axis {
            label: capitalised(&quantity.axis_label()),
            unit: quantity.unit(),
            logarithmic: true,
        },
        baseline: matches!(quantity.plot, Plot::Speedup { .. }).then_some(1.0),
        series,
        markers,
    })
}

/// A series for each chosen implementation, empty where it has nothing to show.
fn series(
    quantity: &Quantity,
    view: &View,
    measurements: &[&Measurement],
) -> impl Iterator<Item = Series> {
    let mut points: HashMap<&str, Vec<Point>> = HashMap::new();
    for measurement in measurements {
        if let Some((reading, x)) = quantity.read(measurement).zip(size::of(&measurement.input)) {
            points.entry(&measurement.name).or_default().push(Point {
                x,
                y: reading.value,
                interval: reading.interval,
                tip: reading.tip,
            });
        }
    }
    (0..view.chosen.len()).map(move |n| Series {
        name: view.name(n).into(),
        style: view.chosen[n],
        points: points.remove(view.name(n)).unwrap_or_default(),
    })
}

/// The unit in which the inputs are written, so that the axis spells them as the tables do.
fn size_unit(view: &View) -> Unit {
    let any_ends_with =
        |ending| (view.group.inputs.iter()).any(|input| input.label.ends_with(ending));
    if any_ends_with("iB") {
        Unit::BinaryBytes
    } else if any_ends_with("B") {
        Unit::Bytes
    } else {
        Unit::Count
    }
}

/// The sizes at which the first implementation's memory, taken as proportional to size, fills each
/// cache. None where the memory or the caches weren't recorded.
fn caches(view: &View, measurements: &[&Measurement]) -> Vec<Marker> {
    let own = measurements.iter().filter(|case| case.name == view.name(0));
    let markers = own.rev().find_map(|largest| {
        let peak = largest
            .peak_bytes
            .filter(|&peak| peak >= MEMORY_RESOLUTION)?;
        let bytes_a_unit = peak as f64 / size::of(&largest.input)?;
        let caches = &view.stored.suite.runs[largest.run].machine.as_ref()?.caches;
        let markers = caches.iter().map(|cache| Marker {
            x: cache.bytes as f64 / bytes_a_unit,
            label: cache.text(),
        });
        Some(markers.collect())
    });
    markers.unwrap_or_default()
}

fn explain_caches(caption: &mut Caption, name: &str, drawn: &[Marker], outside: &[Marker]) {
    if !drawn.is_empty() {
        caption.text += &format!(" The upright lines are where {name}'s memory fills each cache.");
    }
    if !outside.is_empty() {
        let caches = listed(&Vec::from_iter(outside.iter().map(|marker| &*marker.label)));
        (caption.notes).push(format!(
            "Not marked, being filled outside these sizes: {caches}."
        ));
    } else if drawn.is_empty() {
        caption.notes.push(format!(
            "No cache is marked: that needs the machine's caches and a measurable peak memory for {name}."
        ));
    }
}

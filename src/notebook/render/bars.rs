//! A quantity as bars: a chart for each input, or one across the inputs of a lone implementation.

use std::collections::HashMap;

use super::drawing::{Caption, Drawing, MOST_CHARTS};
use super::html::{capitalised, time_detail};
use super::notes::listed;
use super::quantity::Quantity;
use super::table::styles;
use crate::chart::{Bar, BarChart, Chart, Unit};
use crate::notebook::Resolved;
use crate::notebook::scope::View;
use crate::results::model::{Measurement, Outcome};

pub(super) const MOST_BARS: usize = 100;

pub(super) fn charts(quantity: &Quantity, view: &View, title: &str) -> Resolved<Vec<Drawing>> {
    let measurements = view.measurements();
    let by_input: Vec<&[&Measurement]> = measurements.chunk_by(|a, b| a.input == b.input).collect();
    let sets = if by_input.iter().all(|rivals| rivals.len() == 1) {
        vec![&measurements[..]]
    } else {
        by_input
    };
    let styles = styles(view);
    let (mut drawings, mut empty) = (Vec::new(), Vec::new());
    for set in sets.into_iter().filter(|set| !set.is_empty()) {
        let shows_something = |case: &&Measurement| {
            quantity.read(case).is_some() || matches!(case.outcome, Outcome::Failed(_))
        };
        if !set.iter().any(shows_something) {
            empty.push(view.group.input_text(&set[0].input));
        } else if drawings.len() <= MOST_CHARTS {
            drawings.push(chart(quantity, view, title, set, &styles));
        }
    }
    let last = drawings
        .last_mut()
        .ok_or_else(|| quantity.nothing_to_draw())?;
    if !empty.is_empty() {
        let inputs = listed(&Vec::from_iter(empty.iter().map(String::as_str)));
        (last.notes).push(format!(
            "Not drawn, having no {}: {inputs}.",
            quantity.name()
        ));
    }
    Ok(drawings)
}

fn chart(
    quantity: &Quantity,
    view: &View,
    title: &str,
    set: &[&Measurement],
    styles: &HashMap<&str, usize>,
) -> Drawing {
    let first = set[0];
    let one_input = set.iter().all(|case| case.input == first.input);
    let one_name = set.iter().all(|case| case.name == first.name);
    let bars = set.iter().take(MOST_BARS).map(|case| {
        let name = match (one_input, one_name) {
            (true, _) => case.name.clone(),
            (false, true) if !case.input.is_empty() => view.group.input_text(&case.input),
            _ => format!("{}{}", case.name, view.at(&case.input)),
        };
        bar(quantity, case, name, styles[&*case.name])
    });
    let bars: Vec<Bar> = bars.collect();

    let subject = match (one_input, one_name) {
        (true, _) => view.at(&first.input),
        (false, true) => format!(" of {}", first.name),
        (false, false) => String::new(),
    };
    let mut caption = Caption::new(
        title,
        &(quantity.name() + &subject),
        &quantity.guide(bars.iter().any(|bar| bar.interval.is_some())),
    );
    if set.len() > MOST_BARS {
        (caption.notes).push(format!("Only the first {MOST_BARS} are drawn."));
    }
    let axis_label = capitalised(&quantity.axis_label());
    let chart = described(&caption.text, &axis_label, quantity.unit(), bars);
    caption.under(chart, view, set)
}

pub(super) fn bar(
    quantity: &Quantity,
    measurement: &Measurement,
    name: String,
    style: usize,
) -> Bar {
    let Some(reading) = quantity.read(measurement) else {
        let label = match measurement.timing() {
            Some(_) => "none",
            None => measurement.outcome.status(),
        };
        return Bar {
            name,
            style,
            value: None,
            interval: None,
            label: label.into(),
            tip: time_detail(measurement),
        };
    };
    Bar {
        name,
        style,
        value: Some(reading.value),
        interval: reading.interval,
        label: reading.label,
        tip: reading.tip,
    }
}

/// A bar chart whose text alternative reads out the bars.
pub(super) fn described(caption: &str, axis_label: &str, unit: Unit, bars: Vec<Bar>) -> Chart {
    let readings: Vec<String> = bars
        .iter()
        .map(|bar| format!("{}: {}", bar.name, bar.label))
        .collect();
    let description = format!("Bar chart. {caption} {}.", readings.join("; "));
    Chart::Bars(BarChart {
        description,
        axis_label: axis_label.into(),
        unit,
        bars,
    })
}

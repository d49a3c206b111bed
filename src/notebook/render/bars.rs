//! A quantity as bars: a chart for each input, or one across the inputs of a lone implementation.

use super::html::{capitalised, figure, marks, time_detail};
use super::quantity::Quantity;
use super::table::styles;
use crate::chart::{Bar, BarChart, Chart};
use crate::notebook::Resolved;
use crate::notebook::directive::Plot;
use crate::notebook::scope::View;
use crate::results::model::{Measurement, Outcome};
use crate::text::escape::html;

const MOST_BARS: usize = 100;

pub(super) fn charts(plot: &Plot, view: &View) -> Resolved<Vec<String>> {
    let quantity = Quantity::new(plot, view);
    let measurements: Vec<&Measurement> =
        view.ranking().iter().map(|each| each.measurement).collect();
    let by_input: Vec<&[&Measurement]> = measurements.chunk_by(|a, b| a.input == b.input).collect();
    let sets = if by_input.iter().all(|rivals| rivals.len() == 1) {
        vec![&measurements[..]]
    } else {
        by_input
    };
    let charts: Vec<String> = sets
        .into_iter()
        .filter_map(|set| chart(&quantity, view, set))
        .take(super::MOST_CHARTS + 1)
        .collect();
    if charts.is_empty() {
        Err(quantity.nothing_to_draw())
    } else {
        Ok(charts)
    }
}

fn chart(quantity: &Quantity, view: &View, set: &[&Measurement]) -> Option<String> {
    let first = set.first()?;
    let one_input = set.iter().all(|each| each.input == first.input);
    let one_name = set.iter().all(|each| each.name == first.name);
    let styles = styles(view);
    let bar = |measurement: &&Measurement| {
        let name = match (one_input, one_name) {
            (true, _) => measurement.name.clone(),
            (false, true) if !measurement.input.is_empty() => {
                view.group.input_text(&measurement.input)
            }
            _ => format!("{}{}", measurement.name, view.at(&measurement.input)),
        };
        let style = styles[&*measurement.name];
        match quantity.read(measurement) {
            Some(it) => Bar {
                name,
                style,
                value: Some(it.value),
                interval: it.interval,
                label: it.label,
                tip: it.tip,
            },
            None => {
                let label = if measurement.timing().is_some() {
                    "none"
                } else {
                    measurement.outcome.status()
                };
                Bar {
                    name,
                    style,
                    value: None,
                    interval: None,
                    label: label.into(),
                    tip: time_detail(measurement),
                }
            }
        }
    };
    let bars: Vec<Bar> = set.iter().take(MOST_BARS).map(bar).collect();
    let has_failure = set
        .iter()
        .any(|each| matches!(each.outcome, Outcome::Failed(_)));
    if !has_failure && bars.iter().all(|bar| bar.value.is_none()) {
        return None;
    }

    let subject = match (one_input, one_name) {
        (true, _) => view.at(&first.input),
        (false, true) => format!(" of {}", first.name),
        (false, false) => String::new(),
    };
    let guide = quantity.guide(bars.iter().any(|bar| bar.interval.is_some()));
    let mut caption = format!("{}: {}{subject}{guide}", view.title(), quantity.name());
    if set.len() > MOST_BARS {
        caption += &format!(" Only the first {MOST_BARS} are drawn.");
    }
    let chart = described(
        &caption,
        &capitalised(&quantity.name()),
        quantity.unit(),
        bars,
    );
    Some(figure(
        "",
        &chart.inline(),
        &(html(&caption) + &marks(view, set.iter().copied())),
    ))
}

/// A bar chart whose text alternative reads out the bars.
pub(super) fn described(
    caption: &str,
    axis_label: &str,
    unit: crate::chart::Unit,
    bars: Vec<Bar>,
) -> Chart {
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

//! `{{#chart history}}` and `{{#steps}}`: time over revisions.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::drawing::{Caption, Drawing};
use super::html::{code, figure, headings, marks, table};
use crate::chart::{Axis, Chart, LineChart, Marker, Point, Series, Unit};
use crate::notebook::Resolved;
use crate::notebook::scope::View;
use crate::results::history::Step;
use crate::results::model::{Input, Measurement};
use crate::text::escape::excerpt;

const MOST_SERIES: usize = 12;

/// The benchmarks that a directive is about.
fn benchmarks<'a>(view: &View<'a>) -> Resolved<&'a [Input]> {
    if !view.group.is_history() {
        let suite = excerpt(&view.stored.suite.name);
        return Err(format!(
            "`{suite}` was not measured by `benchbook history`; name a suite that was, as with `in history`"
        ));
    }
    Ok(view.input.map_or(&view.group.inputs, std::slice::from_ref))
}

fn steps_of<'a>(view: &View<'a>, benchmarks: &[Input]) -> Vec<Step<'a>> {
    let mut steps = view.group.steps();
    steps.retain(|step| {
        benchmarks
            .iter()
            .any(|input| input.label == step.after.input)
    });
    steps
}

pub(super) fn steps(view: &View) -> Resolved<Markup> {
    let benchmarks = benchmarks(view)?;
    let steps = steps_of(view, benchmarks);
    let doubts = html! { @for doubt in view.group.doubts(benchmarks) { " " (doubt) } };
    if steps.is_empty() {
        return Ok(html! { p { "No step was found in these revisions." (doubts) } });
    }
    let row = |step: &Step| {
        html! {
            td { (code(&step.commit_text())) " " (step.subject) @if !step.note().is_empty() { small { (step.note()) } } }
            td.bb-long { (code(&step.after.input)) }
            td { (step.comparison.ratio_text()) small { (step.comparison.range()) } }
        }
    };
    let table = table(
        headings(["Commit", "Benchmark", "After over before"]),
        steps.iter().map(row),
    );
    Ok(figure(
        "bb-table bb-steps",
        table,
        html! {
            "Each step's time over that of the revision before it, with its 95% interval. Above 1 is slower."
            (doubts)
            (marks(view, steps.first().map(|step| step.after)))
        },
    ))
}

pub(super) fn chart(view: &View, title: Option<&str>) -> Resolved<Drawing> {
    let all = benchmarks(view)?;
    let drawn = &all[..all.len().min(MOST_SERIES)];
    let mut labels = BTreeMap::new();
    let mut series = Vec::new();
    for (style, input) in drawn.iter().enumerate() {
        let mut points = Vec::new();
        for (measurement, at) in view.group.timeline(&input.label) {
            let name = &measurement.name;
            match point(measurement, at.place) {
                None => drop(labels.insert(at.place, format!("{name}: no time"))),
                Some(point) => points.push(point),
            }
            if at.own_code_changed {
                labels.insert(at.place, format!("{name}: edited"));
            }
        }
        let name = input.label.clone();
        series.push(Series {
            name,
            style,
            points,
        });
    }
    for step in steps_of(view, drawn) {
        let edited = if step.at.own_code_changed {
            ", edited"
        } else {
            ""
        };
        let size = match drawn.len() {
            1 => step.comparison.ratio_text(),
            _ => "step".into(),
        };
        labels.insert(
            step.at.place,
            format!("{}: {size}{edited}", step.after.name),
        );
    }

    let title = title
        .or(view.input.map(|input| &*input.label))
        .unwrap_or_default();
    let guide = ". Bands are 95% intervals; lower is faster. Upright lines mark steps, commits that edited a benchmark's own code, and revisions without a time.";
    let mut caption = Caption::new(title, "time over revisions", guide);
    if drawn.len() < all.len() {
        let note =
            format!("Only the first {MOST_SERIES} benchmarks are drawn; name another with `at`.");
        caption.notes.push(note);
    }
    let first = view
        .group
        .implementations
        .first()
        .map_or("", |revision| &revision.name);
    let marked = Vec::from_iter(labels.values().map(String::as_str)).join("; ");
    let chart = Chart::Lines(LineChart {
        description: format!("Line chart. {} {marked}", caption.text),
        x: Axis {
            label: format!("Commits after {first}"),
            unit: Unit::Count,
            logarithmic: false,
        },
        y: Axis {
            label: "Time".into(),
            unit: Unit::Nanoseconds,
            logarithmic: true,
        },
        series,
        markers: Vec::from_iter(labels.into_iter().map(|(place, label)| Marker {
            x: place as f64,
            label,
        })),
        baseline: None,
    });
    // Benchmarks aren't compared with each other, so one stands for all.
    let first_line = Vec::from_iter(
        drawn
            .iter()
            .take(1)
            .flat_map(|input| view.group.timeline(&input.label)),
    );
    Ok(caption.under(
        chart,
        view,
        &Vec::from_iter(first_line.iter().map(|(each, _)| *each)),
    ))
}

fn point(measurement: &Measurement, place: usize) -> Option<Point> {
    let (timing, Measurement { name, input, .. }) = (measurement.timing()?, measurement);
    Some(Point {
        x: place as f64,
        y: timing.time(),
        interval: timing.interval(),
        tip: format!("{input} at {name}: {}", measurement.time_text()),
    })
}

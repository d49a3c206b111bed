//! The steps that `history` found, for people and for programs.

use serde::Serialize;

use super::csv::{self, inert};
use super::table::{Align, Table};
use crate::results::history::Step;

const FIELDS: [&str; 9] = [
    "id",
    "commit",
    "subject",
    "ratio",
    "ratio_low",
    "ratio_high",
    "previous_commit",
    "commits",
    "own_code_changed",
];

#[derive(Serialize)]
struct Row<'a> {
    id: String,
    commit: &'a str,
    subject: String,
    ratio: f64,
    ratio_low: Option<f64>,
    ratio_high: Option<f64>,
    previous_commit: Option<&'a str>,
    commits: usize,
    own_code_changed: bool,
}

fn rows<'a>(steps: &'a [Step], text: fn(&str) -> String) -> impl Iterator<Item = Row<'a>> {
    steps.iter().map(move |step| {
        let ratio = step.comparison.ratio;
        Row {
            id: text(&step.after.input),
            commit: &step.at.commit,
            subject: text(step.subject),
            ratio: ratio.value,
            ratio_low: ratio.interval.map(|interval| interval.low),
            ratio_high: ratio.interval.map(|interval| interval.high),
            previous_commit: step.before.in_history.as_ref().map(|at| &*at.commit),
            commits: step.commits,
            own_code_changed: step.at.own_code_changed,
        }
    })
}

pub(crate) fn json(steps: &[Step]) -> String {
    let rows = Vec::from_iter(rows(steps, str::to_owned));
    serde_json::to_string_pretty(&rows).expect("rows have only string keys") + "\n"
}

pub(crate) fn csv(steps: &[Step]) -> String {
    csv::write(FIELDS, rows(steps, inert))
}

pub(crate) fn table(steps: &[Step]) -> Table {
    let columns =
        ["benchmark", "commit", "after over before", "subject"].map(|title| (title, Align::Left));
    let cells = |step: &Step| {
        let subject = match step.note() {
            note if note.is_empty() => step.subject.into(),
            note => format!("{} ({note})", step.subject),
        };
        [
            step.after.input.clone(),
            step.commit_text(),
            step.comparison.figures(),
            subject,
        ]
    };
    Table::new(columns, steps.iter().map(cells))
}

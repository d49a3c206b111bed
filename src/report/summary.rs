//! A finished run on one screen a suite: implementations down, inputs across.

use std::collections::{BTreeMap, HashMap};

use super::overall;
use super::table::{Align, Table};
use crate::results::describe::short_input;
use crate::results::metric::Metric;
use crate::results::model::{Group, Outcome, Suite};
use crate::results::ranking::{self, Ranked, Standing};
use crate::text::{escape, units};

/// More inputs than this leave no room for ratios.
const MOST_WITH_RATIOS: usize = 4;
const MOST_COLUMNS: usize = 9;
const EMPTY_CALL: &str =
    "? no longer than an empty call, so not ranked; the compiler may have removed the work.";
const LEGEND: &str = "* the fastest, or not measurably slower. `benchbook show results` has every ratio, with its interval, and the memory.\n";

pub(crate) fn aligned(suites: &[Suite]) -> String {
    let mut sections = Vec::new();
    let mut left_out: BTreeMap<&str, usize> = BTreeMap::new();
    for suite in suites {
        for group in &suite.groups {
            let title = match suite.title_of(group) {
                title if title == suite.name => title.into(),
                title => format!("{}/{title}", suite.name),
            };
            sections.extend(tables(&title, group));
        }
        sections.extend(overall::ranking(suite).map(|(title, table, notes)| {
            let notes = String::from_iter(notes.iter().map(|note| escape::terminal(note) + "\n"));
            format!("{}\n{}{notes}", escape::terminal(&title), table.aligned())
        }));
        for measurement in suite.measurements() {
            if let Outcome::LeftOut(reason) = &measurement.outcome {
                *left_out.entry(reason).or_default() += 1;
            }
        }
    }
    let notes = left_out.into_iter().map(|(reason, count)| {
        format!(
            "Not shown: {} {}.\n",
            units::plural(count, "benchmark"),
            escape::terminal(reason)
        )
    });
    sections.push(notes.chain([LEGEND.into()]).collect());
    sections.join("\n")
}

fn tables(title: &str, group: &Group) -> Vec<String> {
    let ranking = ranking::rank(group, |measurement| {
        matches!(measurement.outcome, Outcome::Timed(_) | Outcome::Failed(_))
    });
    let by_input: Vec<&[Ranked]> = ranking
        .chunk_by(|a, b| a.measurement.input == b.measurement.input)
        .collect();
    let title = group
        .axis
        .as_ref()
        .map_or(title.into(), |axis| format!("{title}, {axis}"));
    // Without a metric, the table is of times.
    let table = |inputs: &[&[Ranked]], metric: Option<&Metric>| {
        let headings = inputs
            .iter()
            .map(|rivals| match &*rivals[0].measurement.input {
                "" => metric.map_or("time", |metric| &metric.name).into(),
                label => short_input(label),
            });
        let columns = headings.map(|heading| (heading, Align::Right));
        let cells: Vec<HashMap<&str, String>> = inputs
            .iter()
            .map(|rivals| match metric {
                Some(metric) => readings(rivals, metric),
                None => cells(rivals, by_input.len() <= MOST_WITH_RATIOS),
            })
            .collect();
        let names = group
            .implementations
            .iter()
            .map(|implementation| &*implementation.name);
        let rows = names
            .filter(|name| cells.iter().any(|column| column.contains_key(name)))
            .map(|name| {
                let times = cells
                    .iter()
                    .map(|column| column.get(name).cloned().unwrap_or_default());
                std::iter::once(name.into()).chain(times).collect()
            });
        let title = metric.map_or(title.clone(), |metric| format!("{title}: {}", metric.name));
        let columns = std::iter::once((title, Align::Left)).chain(columns);
        Table::of_rows(columns.collect(), rows.collect()).aligned()
    };
    let mut tables = Vec::from_iter(
        by_input
            .chunks(MOST_COLUMNS)
            .map(|inputs| table(inputs, None)),
    );
    let shown = || ranking.iter().map(|ranked| ranked.measurement);
    let is_empty_call = shown().any(|m| m.like_empty_call);
    let notes =
        (group.replay_note(shown()).into_iter()).chain(is_empty_call.then(|| EMPTY_CALL.into()));
    if let Some(last) = tables.last_mut() {
        last.extend(notes.map(|note| escape::terminal(&note) + "\n"));
    }
    for metric in &group.metrics {
        let is_read = |inputs: &&[&[Ranked]]| {
            inputs
                .iter()
                .any(|rivals| !readings(rivals, metric).is_empty())
        };
        let parts = by_input.chunks(MOST_COLUMNS).filter(is_read);
        tables.extend(parts.map(|inputs| table(inputs, Some(metric))));
    }
    tables
}

fn readings<'a>(rivals: &[Ranked<'a>], metric: &Metric) -> HashMap<&'a str, String> {
    let cases = rivals.iter().map(|ranked| ranked.measurement);
    (cases.filter_map(|case| Some((&*case.name, metric.figure_of(case)?)))).collect()
}

fn cells<'a>(rivals: &[Ranked<'a>], with_ratios: bool) -> HashMap<&'a str, String> {
    let cell = |ranked: &Ranked<'a>| {
        let time = ranked.measurement.time_text();
        let text = match ranked
            .comparison()
            .filter(|comparison| !comparison.ratio.is_tie())
        {
            Some(behind) if with_ratios => format!("({}) {time}", behind.ratio_text()),
            None if ranked.measurement.like_empty_call => format!("?{time}"),
            None if rivals.len() > 1 && ranked.standing != Standing::Unranked => format!("*{time}"),
            _ => time,
        };
        (&*ranked.measurement.name, text)
    };
    rivals.iter().map(cell).collect()
}

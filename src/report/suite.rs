//! A suite's comparisons for people to read.

use std::collections::BTreeMap;

use super::table::{Align, Table};
use crate::results::model::{Group, Outcome, Suite};
use crate::results::ranking::{self, Ranked};
use crate::text::{escape, units};

pub(crate) fn aligned(suites: &[Suite]) -> String {
    sections(suites, escape::terminal, |title, table| {
        format!("{title}\n{}", table.aligned())
    })
}

pub(crate) fn markdown(suites: &[Suite]) -> String {
    sections(suites, escape::markdown, |title, table| {
        format!("### {title}\n\n{}", table.markdown())
    })
}

fn sections(
    suites: &[Suite],
    escape: fn(&str) -> String,
    section: fn(&str, &Table) -> String,
) -> String {
    let mut sections = Vec::new();
    let mut comparisons = Vec::new();
    let mut left_out: BTreeMap<&str, usize> = BTreeMap::new();
    for suite in suites {
        for group in &suite.groups {
            // A narrow filter leaves out far more rows than it measures.
            let ranking = ranking::rank(group, |each| !matches!(each.outcome, Outcome::LeftOut(_)));
            for measurement in &group.measurements {
                if let Outcome::LeftOut(reason) = &measurement.outcome {
                    *left_out.entry(reason).or_default() += 1;
                }
            }
            if !ranking.is_empty() {
                sections.push(section(
                    &escape(suite.title_of(group)),
                    &table(group, &ranking),
                ));
            }
            comparisons.extend(ranking::comparisons(&ranking));
        }
    }
    sections.extend(left_out.into_iter().map(|(reason, count)| {
        let count = units::plural(count, "benchmark");
        format!("Not shown: {count} {}.\n", escape(reason))
    }));
    let footnote = ranking::footnote(comparisons);
    if !footnote.is_empty() {
        sections.push(footnote + "\n");
    }
    sections.join("\n")
}

fn table(group: &Group, ranking: &[Ranked]) -> Table {
    let columns = [
        (group.axis.as_deref().unwrap_or("input"), Align::Left),
        ("implementation", Align::Left),
        ("time", Align::Right),
        ("throughput", Align::Right),
        ("memory", Align::Right),
        ("against the fastest", Align::Left),
    ];
    let rows = ranking.iter().map(|ranked| {
        let measurement = ranked.measurement;
        [
            measurement.input.clone(),
            measurement.name.clone(),
            measurement.time_text(),
            measurement.throughput_text().unwrap_or_default(),
            measurement.memory_text().unwrap_or_default(),
            ranked.describe(),
        ]
    });
    Table::new(columns, rows)
}

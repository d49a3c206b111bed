//! A suite's comparisons for people to read.

use super::table::{Align, Table};
use crate::results::model::{Group, Suite};
use crate::results::ranking::{self, Ranked};
use crate::text::escape;

pub(crate) fn aligned(suites: &[Suite]) -> String {
    sections(suites, |title, table| {
        format!("{}\n{}", escape::terminal(title), table.aligned())
    })
}

pub(crate) fn markdown(suites: &[Suite]) -> String {
    sections(suites, |title, table| {
        format!("### {}\n\n{}", escape::markdown(title), table.markdown())
    })
}

fn sections(suites: &[Suite], section: fn(&str, &Table) -> String) -> String {
    let mut sections = Vec::new();
    let mut comparisons = Vec::new();
    for suite in suites {
        for group in &suite.groups {
            let ranking = ranking::rank(group, |_| true);
            sections.push(section(suite.title_of(group), &table(group, &ranking)));
            comparisons.extend(ranking::comparisons(&ranking));
        }
    }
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

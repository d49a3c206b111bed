//! A suite's comparisons for people to read.

use std::collections::BTreeMap;

use super::overall;
use super::table::{Align, Table};
use crate::results::model::{Group, Outcome, Suite};
use crate::results::ranking::{self, Ranked};
use crate::text::{escape, units};

pub(crate) fn aligned(suites: &[Suite]) -> String {
    aligned_against(suites, None)
}

/// Groups that have the `baseline` give their ratios against it.
pub(crate) fn aligned_against(suites: &[Suite], baseline: Option<&str>) -> String {
    sections(suites, baseline, escape::terminal, |title, table| {
        format!("{title}\n{}", table.aligned())
    })
}

pub(crate) fn markdown(suites: &[Suite], baseline: Option<&str>) -> String {
    sections(suites, baseline, escape::markdown, |title, table| {
        format!("### {title}\n\n{}", table.markdown())
    })
}

fn sections(
    suites: &[Suite],
    baseline: Option<&str>,
    escape: fn(&str) -> String,
    section: fn(&str, &Table) -> String,
) -> String {
    let mut sections = Vec::new();
    let mut comparisons = Vec::new();
    let mut left_out: BTreeMap<&str, usize> = BTreeMap::new();
    for suite in suites {
        for group in &suite.groups {
            // A narrow filter leaves out far more rows than it measures.
            let ranking = ranking::rank_for(group, baseline, |m| {
                !matches!(m.outcome, Outcome::LeftOut(_))
            });
            for measurement in &group.measurements {
                if let Outcome::LeftOut(reason) = &measurement.outcome {
                    *left_out.entry(reason).or_default() += 1;
                }
            }
            if !ranking.is_empty() {
                sections.push(section(
                    &escape(suite.title_of(group)),
                    &table(group, &ranking, baseline.filter(|name| group.has(name))),
                ));
            }
            let note = group.replay_note(ranking.iter().map(|ranked| ranked.measurement));
            sections.extend(note.map(|note| escape(&note) + "\n"));
            comparisons.extend(ranking::comparisons(&ranking));
        }
        if let Some((title, table, notes)) = overall::ranking(suite) {
            sections.push(section(&escape(&title), &table));
            sections.extend(notes.iter().map(|note| escape(note) + "\n"));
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

fn table(group: &Group, ranking: &[Ranked], baseline: Option<&str>) -> Table {
    let (subject, standing) = match baseline {
        None if group.unrelated => ("benchmark", "note".into()),
        _ => (
            "implementation",
            format!("against {}", baseline.unwrap_or("the fastest")),
        ),
    };
    let mut columns = vec![
        (group.axis.as_deref().unwrap_or("input"), Align::Left),
        (subject, Align::Left),
        ("time", Align::Right),
        ("throughput", Align::Right),
        ("memory", Align::Right),
        ("allocations", Align::Right),
        ("instructions", Align::Right),
    ];
    columns.extend((group.metrics.iter()).map(|metric| (&*metric.name, Align::Right)));
    columns.push((&standing, Align::Left));
    let rows = ranking.iter().map(|ranked| {
        let measurement = ranked.measurement;
        let mut row = vec![
            measurement.input.clone(),
            measurement.name.clone(),
            measurement.time_text(),
            measurement.throughput_text().unwrap_or_default(),
            measurement.memory_text().unwrap_or_default(),
            (measurement.allocations).map_or_else(String::new, |made| units::grouped(made.count)),
            (measurement.counts.as_ref())
                .map_or_else(String::new, |counts| units::grouped(counts.instructions)),
        ];
        let metrics = group.metrics.iter();
        row.extend(metrics.map(|metric| metric.figure_of(measurement).unwrap_or_default()));
        row.push(if ranked.leads() && baseline.is_some() {
            "baseline".into()
        } else {
            ranked.describe()
        });
        row
    });
    let columns = columns.iter().map(|&(title, align)| (title.into(), align));
    Table::of_rows(columns.collect(), rows.collect()).without_empty_columns()
}

//! A first chapter on someone's own results, whose claims are true of them.

mod history;
mod metrics;
mod section;
mod sentences;

use std::collections::HashSet;

use super::directive::quote;
use crate::results::model::{Group, Suite};
use crate::results::overall::Scoreboard;
use crate::results::ranking;
use crate::text::{escape, units};
use section::section;

/// Further groups appear only in a closing table.
const MOST_SECTIONS: usize = 30;

/// Markdown with directives; no figure is typed into it.
pub(crate) fn chapter(suite: &Suite) -> String {
    let name = quote(&suite.name).unwrap_or_default();
    if let Some(group) = suite.groups.first().filter(|group| group.is_history()) {
        let (title, body) = (escape::markdown(&suite.name), history::body(group));
        return format!(
            "{{{{#suite {name}}}}}\n# {title}\n\n{body}\n## How it was measured\n\n{{{{#machine}}}}\n"
        );
    }
    let path = |group: &Group| quote(&format!("{}/{}", suite.name, kind(group)));
    let (floor, mut groups): (Vec<&Group>, Vec<&Group>) =
        suite.groups.iter().partition(|group| group.is_floor());
    groups.sort_by_key(|group| is_remainder(group));

    let are_siblings = |a: &&Group, b: &&Group| {
        let name = |group: &Group| group.parameter.as_ref().map(|own| own.name.clone());
        name(a).is_some() && name(a) == name(b) && kind(a) == kind(b)
    };
    let kinds = Vec::from_iter(groups.chunk_by(are_siblings));

    let mut body = overall(suite).unwrap_or_default();
    let (mut unlisted, mut listed) = (0, HashSet::new());
    for (index, siblings) in kinds.iter().enumerate() {
        let scope = match path(siblings[0]).filter(|_| index < MOST_SECTIONS) {
            _ if suite.groups.len() == siblings.len() => String::new(),
            Some(path) => format!("\n{{{{#suite {path}}}}}\n"),
            None => {
                unlisted += siblings.len();
                continue;
            }
        };
        let title = escape::markdown(&heading(suite, siblings[0], kinds.len()));
        body += &format!("\n## {title}\n{scope}{}", section(siblings, &mut listed));
    }
    if unlisted > 0 {
        let left_out = units::plural(unlisted, "group");
        body += &format!(
            "\n## Every group\n\nThese tables include the {left_out} without a section above.\n\n{{{{#table in {name}}}}}\n"
        );
    }
    let claims = if body.contains("{{#claim ") {
        ", and every claim is tested against them: {{#claims}}.".into()
    } else {
        format!(".{}", why_no_claim(suite))
    };
    // Whatever the author appends may then name any group's benchmarks.
    let whole_suite = match body.contains("\n{{#suite ") {
        false => String::new(),
        true => format!("{{{{#suite {name}}}}}\n\n"),
    };
    let mut builds = suite.timing_runs().flat_map(|run| &run.builds);
    let versions = match builds.any(|build| !build.dependencies.is_empty() || build.rival.is_some())
    {
        true => "{{#versions}}\n\n",
        false => "",
    };
    let floor = floor.first().and_then(|group| {
        group.measurements.first()?.timing()?;
        let (call, path) = (quote(&group.measurements[0].name)?, path(group)?);
        Some(format!(
            "A call that does nothing takes {{{{#time {call} in {path}}}}}.\n\n"
        ))
    });
    format!(
        "{{{{#suite {name}}}}}\n# {}\n\nEvery figure here comes from the stored results{claims}\n{body}\n## How it was measured\n\n{whole_suite}{}{versions}{{{{#machine}}}}\n",
        escape::markdown(&suite.name),
        floor.unwrap_or_default(),
    )
}

/// The opening section, where a ranking is news.
fn overall(suite: &Suite) -> Option<String> {
    let board = Some(Scoreboard::of(suite)).filter(Scoreboard::is_news)?;
    let sentence = sentences::overall(&board)?;
    Some(format!("\n## Overall\n\n{sentence}\n\n{{{{#ranking}}}}\n"))
}

/// Sentences for a chapter without claims; none where it has no ratios either.
fn why_no_claim(suite: &Suite) -> String {
    let rankings = Vec::from_iter(
        suite
            .groups
            .iter()
            .map(|group| ranking::rank(group, |_| true)),
    );
    let ratios = Vec::from_iter(
        rankings
            .iter()
            .flat_map(|ranked| ranking::comparisons(ranked)),
    );
    let bare = ratios.iter().filter(|each| each.ratio.interval.is_none());
    let which = match bare.count() {
        _ if ratios.is_empty() => return String::new(),
        0 => return " They show no difference clearly enough for a claim.".into(),
        count if count == ratios.len() => "The ratios have",
        _ => "Some ratios have",
    };
    let is_from = |tool| suite.runs.iter().any(|run| run.tool.starts_with(tool));
    let remedy = if is_from("Google Benchmark") {
        "run the benchmarks with `--benchmark_repetitions=10`"
    } else if is_from("hyperfine") {
        "run hyperfine with `--runs 10`"
    } else {
        "measure each benchmark several times"
    };
    format!(
        " {which} no interval, which takes several samples on each side, so no claim on them can be tested. To get one, {remedy}."
    )
}

/// What the groups of one section are called: a group's name, without a parameter's value.
fn kind(group: &Group) -> &str {
    (group.parameter.as_ref()).map_or(&group.name, |own| &own.kind)
}

/// Whether the group holds the benchmarks that belong in no other.
fn is_remainder(group: &Group) -> bool {
    group.name.is_empty() && (group.unrelated || group.measurements.len() == 1)
}

/// A group's name, unless that says nothing on its own.
fn heading(suite: &Suite, group: &Group, sections: usize) -> String {
    let names: Vec<&str> = group
        .implementations
        .iter()
        .map(|rival| &*rival.name)
        .collect();
    match kind(group) {
        name if sections == 1 && (name.is_empty() || name == suite.name) => "Results".into(),
        "" if is_remainder(group) => "Other benchmarks".into(),
        "" => units::in_words(&names),
        name if name.starts_with("by ") => format!("{}, {name}", units::in_words(&names)),
        name => name.into(),
    }
}

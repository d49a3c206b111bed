//! A first chapter on someone's own results, whose claims are true of them.

mod history;
mod section;
mod sentences;

use super::directive::quote;
use crate::results::model::{Group, Suite};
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
    let path = |group: &Group| quote(&format!("{}/{}", suite.name, group.name));
    let (floor, mut groups): (Vec<&Group>, Vec<&Group>) =
        suite.groups.iter().partition(|group| group.is_floor());
    groups.sort_by_key(|group| is_remainder(group));

    let mut body = String::new();
    let mut unlisted = 0;
    for (index, group) in groups.iter().enumerate() {
        let scope = match path(group).filter(|_| index < MOST_SECTIONS) {
            _ if suite.groups.len() == 1 => String::new(),
            Some(path) => format!("\n{{{{#suite {path}}}}}\n"),
            None => {
                unlisted += 1;
                continue;
            }
        };
        let title = escape::markdown(&heading(suite, group, groups.len()));
        body += &format!("\n## {title}\n{scope}{}", section(group, index == 0));
    }
    if unlisted > 0 {
        let left_out = units::plural(unlisted, "group");
        body += &format!(
            "\n## Every group\n\nThese tables include the {left_out} without a section above.\n\n{{{{#table in {name}}}}}\n"
        );
    }
    let claims = if body.contains("{{#claim ") {
        ", and every claim is tested against them: {{#claims}}."
    } else if groups.iter().any(|group| group.has_rivals()) {
        ". They show no difference clearly enough for a claim, which needs several samples on each side."
    } else {
        "."
    };
    // Whatever the author appends may then name any group's benchmarks.
    let whole_suite = match suite.groups.len() {
        1 => String::new(),
        _ => format!("{{{{#suite {name}}}}}\n\n"),
    };
    let floor = floor.first().and_then(|group| {
        group.measurements.first()?.timing()?;
        let (call, path) = (quote(&group.measurements[0].name)?, path(group)?);
        Some(format!(
            "A call that does nothing takes {{{{#time {call} in {path}}}}}.\n\n"
        ))
    });
    format!(
        "{{{{#suite {name}}}}}\n# {}\n\nEvery figure here comes from the stored results{claims}\n{body}\n## How it was measured\n\n{whole_suite}{}{{{{#machine}}}}\n",
        escape::markdown(&suite.name),
        floor.unwrap_or_default(),
    )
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
    match &*group.name {
        name if sections == 1 && (name.is_empty() || name == suite.name) => "Results".into(),
        "" if is_remainder(group) => "Other benchmarks".into(),
        "" => units::in_words(&names),
        name if name.starts_with("by ") => format!("{}, {name}", units::in_words(&names)),
        name => name.into(),
    }
}

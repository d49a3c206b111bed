//! Where a page's figures come from.

use std::collections::BTreeMap;

use super::html::{capitalised, code, figure, table as html_table};
use crate::notebook::book_results::StoredSuite;
use crate::notebook::scope::Scope;
use crate::results::model::{Control, Run};
use crate::store::ResultsKind;
use crate::text::escape::html;

/// `{{#machine}}`: a table for each run behind the suite.
pub(super) fn table(scope: &Scope) -> String {
    let tables = scope.stored.suite.runs.iter().map(|run| {
        let unrecorded = || vec![("Machine", "not recorded".to_owned())];
        let mut facts = run
            .machine
            .as_ref()
            .map(|machine| machine.facts())
            .unwrap_or_else(unrecorded);
        facts.push(("Tool", run.tool.clone()));
        facts.extend(run.day().map(|day| ("Date", day.to_owned())));
        facts.extend(run.commit.clone().map(|commit| ("Commit", commit)));
        facts.push(("Method", run.method.clone()));
        let noise = run.control.as_ref().and_then(|control| {
            Some(format!(
                "{} against itself: {}",
                control.id,
                control.noise()?.figures()
            ))
        });
        let is_warned_of = run.control.as_ref().is_some_and(Control::is_noisy);
        facts.extend(
            noise
                .filter(|_| !is_warned_of)
                .map(|noise| ("Noise", noise)),
        );
        facts.extend(
            run.warnings()
                .into_iter()
                .map(|warning| ("Warning", warning)),
        );
        let row = |(label, fact): &(&str, String)| {
            format!(
                "<th scope=\"row\">{label}</th><td class=\"bb-words\">{}</td>",
                html(fact)
            )
        };
        figure("bb-table", &html_table("", facts.iter().map(row)), "")
    });
    tables.collect()
}

/// The note under a chapter's title, which says whose results it shows.
pub(in crate::notebook) fn provenance(stored_suites: &[&StoredSuite]) -> String {
    let mut origins: BTreeMap<String, Vec<String>> = BTreeMap::new();
    let mut warnings = Vec::new();
    for stored in stored_suites {
        let suite = &stored.suite;
        origins
            .entry(origin(stored))
            .or_default()
            .push(code(&suite.name));
        let stale: Vec<&str> = stored.stale_names().into_iter().collect();
        let stale = (!stale.is_empty()).then(|| {
            format!(
                "the source of {} has changed since it was measured",
                stale.join(", ")
            )
        });
        // The machine record has the details; here each kind is said once.
        let briefs = suite
            .runs
            .iter()
            .flat_map(Run::warnings)
            .map(|warning| warning.split(':').next().unwrap_or_default().to_owned());
        for warning in briefs.chain(stale) {
            let warning = format!(" <strong>{}.</strong>", html(&capitalised(&warning)));
            if !warnings.contains(&warning) {
                warnings.push(warning);
            }
        }
    }
    let sentence = |(origin, suites): (&String, &Vec<String>)| match origins.len() {
        1 => format!("Figures on this page are {origin}."),
        _ => format!("Figures for {} are {origin}.", suites.join(", ")),
    };
    let sentences: Vec<String> = origins.iter().map(sentence).collect();
    format!(
        "<p class=\"bb-note\">{}{}</p>",
        sentences.join(" "),
        warnings.concat()
    )
}

fn origin(stored: &StoredSuite) -> String {
    let runs = &stored.suite.runs;
    let latest = runs.iter().max_by_key(|run| &run.date);
    let details = [
        latest.and_then(|run| run.machine.as_ref()?.summary()),
        latest.and_then(|run| run.day().map(String::from)),
        runs.iter()
            .any(|run| run.quick)
            .then(|| "a quick run".into()),
        (runs.len() > 1).then(|| format!("{} separate runs", runs.len())),
    ];
    let details: Vec<String> = details.into_iter().flatten().collect();
    let details = if details.is_empty() {
        String::new()
    } else {
        format!(" ({})", html(&details.join("; ")))
    };
    match stored.kind {
        ResultsKind::Local => format!("<strong>your local results</strong>{details}"),
        ResultsKind::Reference => format!("the <strong>reference results</strong>{details}"),
    }
}

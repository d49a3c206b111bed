//! The note under a chapter's title, which says whose results it shows.

use std::collections::{BTreeMap, BTreeSet};

use super::html::{capitalised, code};
use super::listed;
use crate::notebook::book_results::StoredSuite;
use crate::results::model::{Outcome, Run};
use crate::store::ResultsKind;
use crate::text::escape::html;

const PARTIAL: &str = "Your last run left some cases out, and no paragraph or chart mixes two machines; \
    a full run shows yours throughout.";

/// Results from which a page shows something.
pub(in crate::notebook) struct Citation<'a> {
    pub stored: &'a StoredSuite,
    /// The local results that these stand in for.
    pub instead_of: Option<&'a StoredSuite>,
    /// Whether it is their counts that the page shows, and not their times.
    pub for_counts: bool,
}

pub(in crate::notebook) fn note(cited: &[Citation]) -> Option<String> {
    // Borrowed counts say nothing of the times beside them, so they get a sentence of their own.
    let (borrowed, others): (Vec<&Citation>, Vec<&Citation>) =
        (cited.iter()).partition(|citation| citation.for_counts && citation.instead_of.is_some());
    let mut sentences = whose_figures(&others);
    for origin in by_origin(&borrowed).keys() {
        sentences.push(format!("Counts that you haven't taken are {origin}."));
    }
    let mut replaced = others.iter().filter_map(|citation| citation.instead_of);
    if replaced.any(is_partial) {
        sentences.push(PARTIAL.into());
    }
    sentences.extend(concerns(cited));
    sentences.extend(staleness(cited));
    (!cited.is_empty()).then(|| format!("<p class=\"bb-note\">{}</p>", sentences.join(" ")))
}

fn whose_figures(cited: &[&Citation]) -> Vec<String> {
    let (stand_ins, direct): (Vec<&Citation>, Vec<&Citation>) = cited
        .iter()
        .partition(|citation| citation.instead_of.is_some());
    let (all, direct, stand_ins) = (by_origin(cited), by_origin(&direct), by_origin(&stand_ins));
    let of_page = |origin: &String, rest: &str| format!("Figures on this page are {origin}{rest}.");
    let of_suites =
        |(origin, suites): (&String, &String)| format!("Figures for {suites} are {origin}.");
    let mut sentences: Vec<String> = match (all.len(), direct.len()) {
        (1, _) => return all.keys().map(|origin| of_page(origin, "")).collect(),
        (_, 0) => return all.iter().map(of_suites).collect(),
        (_, 1) => Vec::from_iter(
            direct
                .keys()
                .map(|origin| of_page(origin, ", unless marked")),
        ),
        _ => direct.iter().map(of_suites).collect(),
    };
    let marked = |origin| format!("Those marked <em>reference</em> are {origin}.");
    sentences.extend(stand_ins.keys().map(marked));
    sentences
}

/// The suites' names, as HTML, by the words for where they come from.
fn by_origin(cited: &[&Citation]) -> BTreeMap<String, String> {
    let mut origins: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for Citation { stored, .. } in cited {
        let names = origins.entry(origin(stored)).or_default();
        names.insert(code(&stored.suite.name));
    }
    let origins = origins.into_iter();
    origins
        .map(|(origin, names)| (origin, Vec::from_iter(names).join(", ")))
        .collect()
}

fn origin(stored: &StoredSuite) -> String {
    let runs: Vec<&Run> = stored.suite.timing_runs().collect();
    let latest = runs.iter().max_by_key(|run| &run.date);
    let details = [
        latest.and_then(|run| run.machine.as_ref()?.summary()),
        latest.and_then(|run| run.day().map(String::from)),
        (runs.iter().any(|run| run.quick)).then(|| "a quick run".into()),
        (runs.len() > 1).then(|| format!("{} separate runs", runs.len())),
    ];
    let details = match Vec::from_iter(details.into_iter().flatten()).join("; ") {
        details if details.is_empty() => details,
        details => format!(" ({})", html(&details)),
    };
    match stored.kind {
        ResultsKind::Local => format!("<strong>your local results</strong>{details}"),
        ResultsKind::Reference => format!("the <strong>reference results</strong>{details}"),
    }
}

fn is_partial(stored: &StoredSuite) -> bool {
    let mut cases = stored.suite.measurements();
    cases.any(|case| matches!(case.outcome, Outcome::LeftOut(_)))
}

/// Reasons to trust the times less, each once. The machine record has the details.
fn concerns(cited: &[Citation]) -> BTreeSet<String> {
    let timed = || cited.iter().filter(|citation| !citation.for_counts);
    let kinds = Vec::from_iter(timed().map(|citation| citation.stored.kind));
    let is_mixed = kinds.iter().any(|kind| *kind != kinds[0]);
    let mut concerns = BTreeSet::new();
    for Citation { stored, .. } in timed() {
        let whose = match stored.kind {
            _ if !is_mixed => "",
            ResultsKind::Local => "on your machine, ",
            ResultsKind::Reference => "on the reference machine, ",
        };
        let warnings = stored.suite.timing_runs().flat_map(Run::concerns);
        concerns.extend(warnings.map(|warning| strong(&format!("{whose}{}", warning.brief))));
    }
    concerns
}

/// Says what has changed since it was measured, and what to run.
fn staleness(cited: &[Citation]) -> Option<String> {
    let (mut names, mut has_reference) = (BTreeSet::new(), false);
    // For each suite, whether it needs counting too.
    let mut suites: BTreeMap<&str, bool> = BTreeMap::new();
    for &Citation {
        stored, for_counts, ..
    } in cited
    {
        let mut stale = stored.stale_names();
        if for_counts {
            let cases = stored.suite.measurements();
            stale = cases
                .filter(|case| stored.has_stale_counts(case))
                .map(|case| &*case.name)
                .collect();
        }
        if !stale.is_empty() {
            *suites.entry(&stored.suite.name).or_default() |= for_counts;
            has_reference |= stored.kind == ResultsKind::Reference;
            names.append(&mut stale);
        }
    }
    let commands = suites.iter().map(|(suite, &with_counts)| {
        let flag = if with_counts { " --counts" } else { "" };
        code(&format!("cargo bench --{flag} {suite}"))
    });
    let mut remedy = Vec::from_iter(commands).join(" and ");
    if has_reference {
        remedy += &format!(
            "; {} then makes that the reference",
            code("benchbook accept")
        );
    }
    (!names.is_empty()).then(|| {
        let names = listed(&Vec::from_iter(names));
        let fact = format!("the code or input of {names} has changed since it was measured");
        format!("{} Run {remedy}.", strong(&fact))
    })
}

fn strong(words: &str) -> String {
    format!("<strong>{}.</strong>", html(&capitalised(words)))
}

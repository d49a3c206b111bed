//! The note under a chapter's title, which says whose results it shows.

use std::collections::{BTreeMap, BTreeSet};

use super::html::{capitalised, code};
use super::listed;
use crate::notebook::book_results::StoredSuite;
use crate::results::model::{Outcome, Run};
use crate::store::ResultsKind;
use crate::text::escape::html;

/// Results from which a page shows something.
pub(in crate::notebook) struct Citation<'a> {
    pub stored: &'a StoredSuite,
    /// The local results that these stand in for.
    pub instead_of: Option<&'a StoredSuite>,
}

pub(in crate::notebook) fn note(cited: &[Citation]) -> Option<String> {
    let (stand_ins, direct): (Vec<&Citation>, Vec<&Citation>) = cited
        .iter()
        .partition(|citation| citation.instead_of.is_some());
    let mut sentences = Vec::new();
    let (direct_origins, stand_in_origins) = (by_origin(&direct), by_origin(&stand_ins));
    let is_all_alike = by_origin(&Vec::from_iter(cited)).len() == 1;
    for (origin, suites) in &direct_origins {
        sentences.push(match (direct_origins.len(), is_all_alike) {
            (_, true) => format!("Figures on this page are {origin}."),
            (1, _) => {
                format!("Figures on this page are {origin}, unless marked <em>reference</em>.")
            }
            _ => format!("Figures for {suites} are {origin}."),
        });
    }
    for (origin, suites) in &stand_in_origins {
        match (direct.is_empty(), is_all_alike) {
            (false, true) => {}
            (true, true) => sentences.push(format!("Figures on this page are {origin}.")),
            (true, false) => sentences.push(format!("Figures for {suites} are {origin}.")),
            (false, false) => sentences.push(format!("Those so marked are {origin}.")),
        }
    }
    let gaps = stand_ins.iter().filter_map(|citation| citation.instead_of);
    let mut remarks = Vec::from_iter(gaps.filter_map(gap));
    remarks.extend(cited.iter().flat_map(|citation| warnings(citation.stored)));
    for remark in remarks {
        if !sentences.contains(&remark) {
            sentences.push(remark);
        }
    }
    (!cited.is_empty()).then(|| format!("<p class=\"bb-note\">{}</p>", sentences.join(" ")))
}

/// The suites' names, as HTML, by the words for where they come from.
fn by_origin(cited: &[&Citation]) -> BTreeMap<String, String> {
    let mut origins: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for Citation { stored, .. } in cited {
        let names = origins.entry(origin(stored)).or_default();
        names.push(code(&stored.suite.name));
    }
    let origins = origins.into_iter();
    origins
        .map(|(origin, names)| (origin, names.join(", ")))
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

/// Says why the reference stands in for these local results, where that is a partial run.
fn gap(local: &StoredSuite) -> Option<String> {
    let mut cases = local.suite.measurements();
    let is_partial = cases.any(|case| matches!(case.outcome, Outcome::LeftOut(_)));
    is_partial.then(|| {
        "Your last run left some cases out, and no paragraph or chart mixes two machines; a full run shows yours throughout.".into()
    })
}

/// Reasons to trust these results less, as HTML. The machine record has the details.
fn warnings(stored: &StoredSuite) -> Vec<String> {
    let strong = |words: &str| format!("<strong>{}.</strong>", html(&capitalised(words)));
    let of_runs = stored.suite.timing_runs().flat_map(Run::concerns);
    let mut warnings = Vec::from_iter(of_runs.map(|warning| strong(&warning.brief)));

    let recounted = stored
        .suite
        .measurements()
        .filter(|case| stored.has_stale_counts(case));
    let recounted: BTreeSet<&str> = recounted.map(|case| &*case.name).collect();
    for (names, verb, flag) in [
        (stored.stale_names(), "measured", ""),
        (recounted, "counted", " --counts"),
    ] {
        if names.is_empty() {
            continue;
        }
        let (names, suite) = (listed(&Vec::from_iter(names)), &stored.suite.name);
        let mut remedy = code(&format!("cargo bench --{flag} {suite}"));
        if stored.kind == ResultsKind::Reference {
            remedy += &format!(
                ", and to publish that, {}",
                code(&format!("benchbook accept {suite}"))
            );
        }
        let fact = strong(&format!(
            "the code or input of {names} has changed since it was {verb}"
        ));
        warnings.push(format!("{fact} Run {remedy}."));
    }
    warnings
}

//! The note under a chapter's title, which says whose results it shows.

use std::collections::{BTreeMap, BTreeSet};

use maud::{Markup, html};

use super::html::{capitalised, code, joined};
use super::notes::listed;
use crate::notebook::book_results::StoredSuite;
use crate::results::model::{Outcome, Run};
use crate::results::store::ResultsKind;

const PARTIAL: &str = "Your last run left some cases out, and no paragraph or chart mixes two machines; \
    a full run shows yours throughout.";

/// Results from which a page shows something.
#[derive(Clone, Copy)]
pub(in crate::notebook) struct Citation<'a> {
    pub stored: &'a StoredSuite,
    /// Whether the page marks them as the reference.
    pub is_fallback: bool,
    /// The suite's local results, if these stand in for them.
    pub instead_of: Option<&'a StoredSuite>,
    /// Whether the page shows counts from these results, and not times.
    pub for_counts: bool,
}

/// Some suites, and the words for where their results come from.
struct Origin<'a> {
    words: Markup,
    suites: BTreeSet<&'a str>,
}

/// `stale_claims` are the results behind the stale claims that the page counts or lists.
pub(in crate::notebook) fn note<'a>(
    cited: &[Citation<'a>],
    stale_claims: &[Citation<'a>],
) -> Option<Markup> {
    // Borrowed counts say nothing of the times beside them, so they get a sentence of their own.
    let (borrowed, others): (Vec<&Citation>, Vec<&Citation>) =
        (cited.iter()).partition(|citation| citation.for_counts && citation.is_fallback);
    let mut sentences = whose_figures(&others);
    for origin in origins(&borrowed) {
        sentences.push(html! { "Counts that you haven't taken are " (origin.words) "." });
    }
    let mut replaced = others.iter().filter_map(|citation| citation.instead_of);
    sentences.extend(replaced.any(is_partial).then(|| html! { (PARTIAL) }));
    sentences.extend(concerns(cited).iter().map(|concern| strong(concern)));
    sentences.extend(staleness(&[cited, stale_claims].concat()));
    (!sentences.is_empty()).then(|| html! { p.bb-note { (joined(sentences, " ")) } })
}

fn whose_figures(cited: &[&Citation]) -> Vec<Markup> {
    let (stand_ins, direct): (Vec<&Citation>, Vec<&Citation>) =
        cited.iter().partition(|citation| citation.is_fallback);
    let (all, direct) = (origins(cited), origins(&direct));
    let of_page =
        |origin: &Origin, rest| html! { "Figures on this page are " (origin.words) (rest) };
    let of_suites = |origin: &Origin| {
        let suites = joined(origin.suites.iter().map(|suite| code(suite)), ", ");
        html! { "Figures for " (suites) " are " (origin.words) "." }
    };
    let mut sentences = match (&all[..], &direct[..]) {
        ([only], _) => return vec![of_page(only, ".")],
        (_, []) => return all.iter().map(of_suites).collect(),
        (_, [only]) => vec![of_page(only, ", unless marked.")],
        _ => direct.iter().map(of_suites).collect(),
    };
    for origin in origins(&stand_ins) {
        sentences.push(html! { "Those marked " em { "reference" } " are " (origin.words) "." });
    }
    sentences
}

fn origins<'a>(cited: &[&Citation<'a>]) -> Vec<Origin<'a>> {
    let mut origins = BTreeMap::new();
    for Citation { stored, .. } in cited {
        let (words, suites) = (origin_in_words(stored), BTreeSet::new());
        let origin = (origins.entry(words.0.clone())).or_insert(Origin { words, suites });
        origin.suites.insert(&stored.suite.name);
    }
    origins.into_values().collect()
}

fn origin_in_words(stored: &StoredSuite) -> Markup {
    let runs: Vec<&Run> = stored.suite.timing_runs().collect();
    let latest = runs.iter().max_by_key(|run| &run.date);
    let details = [
        latest.and_then(|run| run.machine.as_ref()?.summary()),
        latest.and_then(|run| run.day().map(String::from)),
        stored.is_quick().then(|| "a quick run".into()),
        (runs.len() > 1).then(|| format!("{} separate runs", runs.len())),
    ];
    let details = Vec::from_iter(details.into_iter().flatten()).join("; ");
    html! {
        @match stored.kind {
            ResultsKind::Local => { strong { "your local results" } }
            ResultsKind::Reference => { "the " strong { "reference results" } }
        }
        @if !details.is_empty() { " (" (details) ")" }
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
        concerns.extend(warnings.map(|warning| format!("{whose}{}", warning.brief)));
    }
    concerns
}

/// Says what has changed since it was measured, and what to run.
fn staleness(cited: &[Citation]) -> Option<Markup> {
    let (mut names, mut kinds) = (BTreeSet::new(), BTreeSet::new());
    // For each suite, whether it needs counting too.
    let mut suites: BTreeMap<&str, (&StoredSuite, bool)> = BTreeMap::new();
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
            suites
                .entry(&stored.suite.name)
                .or_insert((stored, false))
                .1 |= for_counts;
            kinds.insert(stored.kind);
            names.append(&mut stale);
        }
    }
    let commands =
        (suites.values()).map(|&(stored, with_counts)| code(&stored.command(with_counts)));
    let measured = match kinds.contains(&ResultsKind::Local) {
        true => "it was measured",
        false => "the reference was measured",
    };
    (!names.is_empty()).then(|| {
        let names = listed(&Vec::from_iter(names));
        html! {
            (strong(&format!("the code or input of {names} has changed since {measured}")))
            " Run " (joined(commands, " and "))
            @if kinds.contains(&ResultsKind::Reference) { "; " code { "benchbook accept" } " then makes that the reference" }
            "."
        }
    })
}

fn strong(words: &str) -> Markup {
    html! { strong { (capitalised(words)) "." } }
}

//! Offers `--pattern`s that would make rivals of benchmarks that have none. The author decides.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};

use super::pattern::Pattern;
use super::rows;
use crate::results::model::{Group, Measurement, Place, Suite};

/// Three limits that bound the search, however many benchmarks there are.
const IDS_TRIED: usize = 1_000;
const IDS_IMITATED: usize = 16;
const CUTS_AN_ID: usize = 8;
const SEPARATORS: [&str; 5] = ["::", "/", "_", " ", "-"];

pub(crate) struct Suggestion {
    pub pattern: String,
    /// The names in the first comparison that the pattern would make.
    pub rivals: Vec<String>,
    /// Each comparison, as positions among the ids.
    comparisons: Vec<Vec<usize>>,
    /// High where many benchmarks get rivals, and the same few names meet again and again.
    score: usize,
}

/// The best two patterns that differ in what they compare, and leave the present rivals alone.
pub(crate) fn patterns(suites: &[Suite]) -> Vec<Suggestion> {
    let groups = suites.iter().flat_map(|suite| &suite.groups);
    let (compared, others): (Vec<&Group>, Vec<&Group>) = groups.partition(|g| g.has_rivals());
    let loose = others.iter().filter(|group| !group.is_floor());
    let loose = Vec::from_iter(loose.flat_map(|g| &g.measurements).take(IDS_TRIED));
    let spares_rivals = |pattern: &Pattern| {
        let mut rivals = compared.iter().flat_map(|group| &group.measurements);
        rivals.all(|rival| pattern.divide(&rival.id).is_none())
    };

    let (narrow, broad) = candidates(&loose);
    let mut best = Vec::new();
    for (texts, may_span_levels) in [(narrow, false), (broad, true)] {
        let mut found = Vec::from_iter(texts.iter().filter_map(|text| try_out(text, &loose)));
        found.retain(|(_, suggestion)| {
            let spans_levels = |name: &String| name.contains('/') || name.contains("::");
            may_span_levels || !suggestion.rivals.iter().any(spans_levels)
        });
        found.sort_by_key(|(pattern, found)| Reverse((found.score, pattern.fixed_length())));
        for (pattern, new) in found {
            let is_new = (best.iter()).all(|old: &Suggestion| old.comparisons != new.comparisons);
            if best.len() < 2 && is_new && spares_rivals(&pattern) {
                best.push(new);
            }
        }
    }
    best
}

/// Patterns that cut the ids at a separator, and those that make all the names rivals.
fn candidates(loose: &[&Measurement]) -> (BTreeSet<String>, BTreeSet<String>) {
    let literal = |text: &str| text.replace('{', "{{").replace('}', "}}");
    let shared = shared_start(loose);
    let start = literal(shared);
    let (mut narrow, mut broad) = (BTreeSet::new(), BTreeSet::new());
    for measurement in loose.iter().step_by(loose.len() / IDS_IMITATED + 1) {
        let (function, end) = without_input(&measurement.id[shared.len()..], &measurement.input);
        broad.insert(format!("{start}{{name}}{end}"));
        for separator in SEPARATORS {
            for (at, _) in function.match_indices(separator).take(CUTS_AN_ID) {
                let (before, after) = (&function[..at], &function[at + separator.len()..]);
                let (before, after) = (literal(before), literal(after));
                let other = if end.is_empty() { "{input}" } else { "{group}" };
                narrow.extend([
                    format!("{start}{before}{separator}{{name}}{end}"),
                    format!("{start}{{name}}{separator}{after}{end}"),
                    format!("{start}{{group}}{separator}{{name}}{end}"),
                    format!("{start}{{name}}{separator}{other}{end}"),
                ]);
            }
        }
    }
    (narrow, broad)
}

/// `BM_`, where every id starts with that.
fn shared_start<'a>(loose: &[&'a Measurement]) -> &'a str {
    let first = loose.first().map_or("", |first| &*first.id);
    let ends = first.rmatch_indices([':', '/', '_', ' ', '-']);
    let mut starts = ends.map(|(at, _)| &first[..=at]).take(CUTS_AN_ID);
    let is_shared = |start: &&str| {
        (!start.ends_with(':') || start.ends_with("::"))
            && loose.iter().all(|other| other.id.starts_with(start))
    };
    starts.find(is_shared).unwrap_or("")
}

/// `fib` and `/{input}`, from `fib/20`. The second is empty for a benchmark without an input.
fn without_input<'a>(id: &'a str, input: &str) -> (&'a str, String) {
    let before = id.strip_suffix(input).filter(|_| !input.is_empty());
    let cut = |separator: &str| Some((before?.strip_suffix(separator)?, separator.to_owned()));
    let at_slash = || {
        Some((
            id.split_once('/').filter(|_| !input.is_empty())?.0,
            "/".into(),
        ))
    };
    match SEPARATORS.into_iter().find_map(cut).or_else(at_slash) {
        Some((function, separator)) => (function, separator + "{input}"),
        None => (id, String::new()),
    }
}

/// None where the pattern compares nothing, gives two ids one place, or drops an input.
fn try_out(text: &str, loose: &[&Measurement]) -> Option<(Pattern, Suggestion)> {
    let pattern: Pattern = text.parse().ok().filter(|_| !text.starts_with('-'))?;
    let divide = |(index, m): (usize, &&Measurement)| Some((index, pattern.divide(&m.id)?));
    let places: Vec<(usize, Place)> = loose.iter().enumerate().filter_map(divide).collect();
    let distinct: HashSet<&Place> = places.iter().map(|(_, place)| place).collect();
    let loses_input =
        |(index, place): &(usize, Place)| place.input.is_empty() && !loose[*index].input.is_empty();
    if distinct.len() < places.len() || places.iter().any(loses_input) {
        return None;
    }
    let mut comparisons = rows::gather(&places, |(_, place)| (&place.group, &place.input));
    comparisons.retain(|rivals| rivals.len() > 1);
    let compared = || comparisons.iter().flatten();
    let names: HashSet<&String> = compared().map(|(_, place)| &place.name).collect();
    let suggestion = Suggestion {
        score: compared().count().pow(2) / names.len().max(1),
        pattern: text.into(),
        rivals: (comparisons.first()?.iter())
            .map(|(_, place)| place.name.clone())
            .collect(),
        comparisons: (comparisons.iter())
            .map(|rivals| rivals.iter().map(|(index, _)| *index).collect())
            .collect(),
    };
    Some((pattern, suggestion))
}

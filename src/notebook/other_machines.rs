//! Claims on the results in `results/machines/`. Each is judged within one machine's results.

use std::collections::HashSet;

use super::book_results::BookResults;
use super::candidates::Candidates;
use super::claims::{Judgement, Verdict};
use super::directive::{Claim, Selection};
use super::resolve_claim::{self, ResolvedClaim};
use super::scope::{Scope, View};
use crate::results::store::ResultsKind;
use crate::text::escape::excerpt;

pub(super) struct OnMachine<'a> {
    pub machine: &'a str,
    pub outcome: Result<ResolvedClaim<'a>, Unjudged>,
}

/// Why a machine gives no verdict or ratio. Neither is a fault, as the author can't measure there.
#[derive(Clone)]
pub(super) enum Unjudged {
    Stale,
    Unmeasured(String),
}

impl Unjudged {
    pub(super) fn word(&self) -> &'static str {
        match self {
            Self::Stale => "stale",
            Self::Unmeasured(_) => "not measured",
        }
    }

    pub(super) fn explanation(&self) -> &str {
        match self {
            Self::Stale => "The code has changed since this machine measured it.",
            Self::Unmeasured(why) => why,
        }
    }
}

/// The claim on each other machine, in the groups and on the input that it means in the book's `own` results.
pub(super) fn judge<'a>(
    claim: &Claim,
    own: &[&ResolvedClaim<'a>],
    results: &'a BookResults,
) -> Vec<OnMachine<'a>> {
    let Some(first) = own.first().filter(|_| !results.machines.is_empty()) else {
        return Vec::new();
    };
    let mut claim = claim.clone();
    if !claim.is_overall {
        claim.selection = pinned(&claim.selection, &first.view);
    }
    let on = |(machine, scope): (&'a str, super::Resolved<Scope<'a>>)| {
        let outcome = match scope.and_then(|scope| resolve_claim::resolve(&claim, &scope)) {
            Ok(resolved) if resolved.provenance().is_stale => Err(Unjudged::Stale),
            Ok(resolved) if resolved.judgement.verdict == Verdict::Refuted => Ok(resolved),
            Ok(resolved) => match own.iter().find_map(|own| lacking(&resolved, own)) {
                Some(why) => Err(Unjudged::Unmeasured(why)),
                None => Ok(resolved),
            },
            Err(why) => Err(Unjudged::Unmeasured(why)),
        };
        OnMachine { machine, outcome }
    };
    first
        .scope
        .on_machines(results)
        .into_iter()
        .map(on)
        .collect()
}

/// Names a benchmark in the book's `own` claim that a machine's results don't list, such as a rival or
/// an input that was added later. One that the machine skipped is listed, and is no rival there.
fn lacking(on_machine: &ResolvedClaim, own: &ResolvedClaim) -> Option<String> {
    let groups = on_machine.view.stored.suite.groups.iter();
    let listed: HashSet<_> = groups
        .flat_map(|group| {
            (group.measurements.iter()).map(move |case| (&group.name, &case.name, &case.input))
        })
        .collect();
    let claimed: HashSet<&str> = own.cases().into_iter().map(|case| &*case.id).collect();
    own.view.stored.suite.groups.iter().find_map(|group| {
        let mut cases = group
            .measurements
            .iter()
            .filter(|case| claimed.contains(&*case.id));
        let case = cases.find(|case| !listed.contains(&(&group.name, &case.name, &case.input)))?;
        Some(format!(
            "this machine's results lack `{}`",
            excerpt(&case.id)
        ))
    })
}

/// The selection with its input named, since another machine's only input may be a different one.
pub(super) fn pinned(selection: &Selection, view: &View) -> Selection {
    Selection {
        input: view.only_input().ok().map(|input| input.label.clone()),
        ..selection.clone()
    }
}

/// Gives each candidate the worst verdict of any machine. The reference's doesn't depend on the
/// local results, which aren't part of the book.
pub(super) fn take_worst(candidates: &mut Candidates<ResolvedClaim>, machines: &[OnMachine]) {
    let reference = (candidates.on(ResultsKind::Reference))
        .and_then(|candidate| candidate.outcome.as_ref().ok())
        .filter(|resolved| !resolved.provenance().is_stale)
        .map(|resolved| ("the reference machine", resolved));
    let others = (machines.iter()).filter_map(|on| Some((on.machine, on.outcome.as_ref().ok()?)));
    let worst = reference
        .into_iter()
        .chain(others)
        .min_by_key(|(_, resolved)| resolved.judgement.verdict);
    let Some(worst) = worst.map(|(machine, resolved)| Judgement {
        worst_case: format!("{} on {machine}", resolved.judgement.worst_case),
        ..resolved.judgement.clone()
    }) else {
        return;
    };
    for resolved in candidates
        .0
        .iter_mut()
        .flat_map(|candidate| &mut candidate.outcome)
    {
        if worst.verdict < resolved.judgement.verdict {
            resolved.judgement = worst.clone();
        }
    }
}

//! Claims on the results in `results/machines/`. Each is judged within one machine's results.

use super::book_results::BookResults;
use super::candidates::Candidates;
use super::claims::Judgement;
use super::directive::{Claim, Selection};
use super::resolve_claim::{self, ResolvedClaim};
use super::scope::{Scope, View};
use crate::results::store::ResultsKind;

pub(super) struct OnMachine<'a> {
    pub machine: &'a str,
    pub outcome: Result<ResolvedClaim<'a>, Unjudged>,
}

/// Why a machine gives no verdict or ratio. Neither is a fault, as the author can't measure there.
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

/// The claim on each other machine, in the groups and on the input that it means in `own`.
pub(super) fn judge<'a>(
    claim: &Claim,
    own: &ResolvedClaim<'a>,
    results: &'a BookResults,
) -> Vec<OnMachine<'a>> {
    if results.machines.is_empty() {
        return Vec::new();
    }
    let mut claim = claim.clone();
    if !claim.is_overall {
        claim.selection = pinned(&claim.selection, &own.view);
    }
    let on = |(machine, scope): (&'a str, super::Resolved<Scope<'a>>)| {
        let outcome = match scope.and_then(|scope| resolve_claim::resolve(&claim, &scope)) {
            Ok(resolved) if is_stale(&resolved) => Err(Unjudged::Stale),
            outcome => outcome.map_err(Unjudged::Unmeasured),
        };
        OnMachine { machine, outcome }
    };
    own.scope.on_machines(results).into_iter().map(on).collect()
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
        .filter(|resolved| !is_stale(resolved))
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

fn is_stale(resolved: &ResolvedClaim) -> bool {
    let stored = resolved.view.stored;
    let mut cases = resolved
        .pairs
        .iter()
        .flat_map(|pair| [pair.subject, pair.rival]);
    cases.any(|case| match resolved.words.relation.is_counted() {
        true => stored.has_stale_counts(case),
        false => stored.is_stale(case),
    })
}

//! Chooses between the local and the reference results, so that no passage mixes two machines.

use std::collections::HashSet;

use super::Resolved;
use super::directive::Selection;
use super::scope::Scope;
use crate::results::model::{Measurement, Outcome};
use crate::results::store::ResultsKind;

/// What a directive gives on each set of results that has its suite: local before reference.
pub(super) struct Candidates<'a, T>(pub Vec<Candidate<'a, T>>);

pub(super) struct Candidate<'a, T> {
    pub scope: Scope<'a>,
    pub outcome: Resolved<T>,
    /// Whether the outcome lacks something that the reference would show.
    has_gaps: bool,
}

/// How much of what it selects a directive needs from the local results.
#[derive(Clone, Copy)]
pub(super) enum Needs<'s> {
    /// The directive fails by itself where a figure is missing.
    Nothing,
    /// Some time for each implementation.
    EveryName(&'s Selection),
    EveryTime(&'s Selection),
    EveryCount(&'s Selection),
}

impl<'a, T> Candidates<'a, T> {
    pub(super) fn new(
        scopes: Vec<Scope<'a>>,
        needs: Needs,
        resolve: impl Fn(&Scope<'a>) -> Resolved<T>,
    ) -> Self {
        let reference = scopes.get(1).cloned();
        let candidate = |scope: Scope<'a>| Candidate {
            outcome: resolve(&scope),
            has_gaps: !scope.is_fallback()
                && (reference.as_ref()).is_some_and(|reference| has_gaps(&scope, reference, needs)),
            scope,
        };
        Self(scopes.into_iter().map(candidate).collect())
    }

    pub(super) fn on(&self, kind: ResultsKind) -> Option<&Candidate<'a, T>> {
        self.0
            .iter()
            .find(|candidate| candidate.scope.stored.kind == kind)
    }

    pub(super) fn map<U>(self, convert: impl Fn(T) -> U) -> Candidates<'a, U> {
        let candidate = |candidate: Candidate<'a, T>| Candidate {
            scope: candidate.scope,
            outcome: candidate.outcome.map(&convert),
            has_gaps: candidate.has_gaps,
        };
        Candidates(self.0.into_iter().map(candidate).collect())
    }

    /// Takes the candidate of the passage's results. Where those were undecided, the best there is.
    pub(super) fn take(mut self, kind: Option<ResultsKind>) -> Resolved<(T, Scope<'a>)> {
        let kind = kind.or_else(|| common_results([&self]));
        let candidates = || self.0.iter();
        let best = (candidates().position(|candidate| Some(candidate.scope.stored.kind) == kind))
            .or_else(|| candidates().position(|candidate| candidate.outcome.is_ok()));
        let candidate = self.0.swap_remove(best.unwrap_or(0));
        Ok((candidate.outcome?, candidate.scope))
    }
}

/// The results on which a whole passage can be shown: the local ones if possible.
pub(super) fn common_results<'o, 'a: 'o, T: 'o>(
    passage: impl IntoIterator<Item = &'o Candidates<'a, T>> + Clone,
) -> Option<ResultsKind> {
    let is_whole = |candidate: &Candidate<T>| candidate.outcome.is_ok() && !candidate.has_gaps;
    [ResultsKind::Local, ResultsKind::Reference]
        .into_iter()
        .find(|&kind| {
            let mut passage = passage.clone().into_iter();
            passage.all(|candidates| candidates.on(kind).is_some_and(is_whole))
        })
}

/// Whether the `local` run left out something needed that `reference` has.
fn has_gaps<'a>(local: &Scope<'a>, reference: &Scope<'a>, needs: Needs) -> bool {
    type Test = fn(&Measurement) -> bool;
    let (selection, has, lacks): (_, Test, Test) = match needs {
        Needs::Nothing => return false,
        Needs::EveryName(selection) | Needs::EveryTime(selection) => (
            selection,
            |case| case.timing().is_some(),
            |case| matches!(case.outcome, Outcome::LeftOut(_)),
        ),
        Needs::EveryCount(selection) => (selection, |case| case.counts.is_some(), |_| true),
    };
    let cells = |scope: &Scope<'a>, test: Test| {
        let mut cells = HashSet::new();
        for view in scope.views(selection).unwrap_or_default() {
            for case in view.measurements().into_iter().filter(|case| test(case)) {
                let input = (!matches!(needs, Needs::EveryName(_))).then_some(&case.input);
                cells.insert((&view.group.name, &case.name, input));
            }
        }
        cells
    };
    let (ours, theirs) = (cells(local, has), cells(reference, has));
    (cells(local, lacks).difference(&ours)).any(|gap| theirs.contains(gap))
}

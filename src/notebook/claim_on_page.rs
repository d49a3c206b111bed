//! One claim on all the book's results: what its chapter says, and what the tables of claims do.

use maud::Markup;

use super::Resolved;
use super::book_results::BookResults;
use super::candidates::{Candidate, Candidates};
use super::claims::{Finding, Judged};
use super::directive::Claim;
use super::other_machines::{self, Unjudged};
use super::render::Html;
use super::render::verdicts::{self, Decision, Holder, Listed, Ruling};
use super::resolve_claim::ResolvedClaim;
use crate::results::store::ResultsKind::{Local, Reference};

/// Where a claim stands.
pub(super) struct Place<'p> {
    pub file: &'p str,
    pub line: usize,
    pub chapter: Option<&'p str>,
    pub anchor: String,
}

/// The claim for the tables, and its sentence on each of the book's own results.
pub(super) fn judge<'a>(
    claim: &Claim,
    mut candidates: Candidates<'a, ResolvedClaim<'a>>,
    results: &'a BookResults,
    place: Place,
) -> Resolved<(Listed<'a>, Candidates<'a, Html>)> {
    let own = Vec::from_iter(candidates.0.iter().flat_map(|candidate| &candidate.outcome));
    // Where no results resolve the claim, the first say why.
    let first = own
        .first()
        .copied()
        .map_or(candidates.0[0].outcome.as_ref(), Ok)?;
    let words = first.words.clone();
    let machines = other_machines::judge(claim, &own, results);
    if claim.relation.is_counted() {
        // A plain run counts nothing, so it has not failed to judge this.
        candidates.0.retain(|candidate| candidate.outcome.is_ok());
    }

    // The committed results come first, so that it is a later copy that is marked as one.
    let mut rulings = Rulings(Vec::new());
    let reference =
        (candidates.on(Reference)).map(|on| rulings.rule(Some(Holder::Reference), outcome(on)));
    let on_machines = machines.iter().map(|on| {
        let outcome = on.outcome.as_ref().map_err(Unjudged::clone);
        (
            on.machine,
            rulings.rule(Some(Holder::Machine(on.machine)), outcome),
        )
    });
    let on_machines = Vec::from_iter(on_machines);
    let local = (candidates.on(Local)).map(|on| rulings.rule(None, outcome(on)));

    let mut unjudged = Markup::default();
    if claim.on_every_machine {
        other_machines::take_worst(&mut candidates, &machines);
        unjudged = verdicts::unjudged(&machines);
    }
    let is_stale =
        |ruling: &Option<Ruling>| matches!(ruling, Some(Ok(own)) if own.provenance.is_stale);
    let listed = Listed {
        claim: Judged {
            file: place.file.into(),
            line: place.line,
            words,
            local: candidates.on(Local).map(finding),
            reference: candidates.on(Reference).map(finding),
            is_stale_locally: is_stale(&local),
            is_stale_in_reference: is_stale(&reference),
        },
        chapter: place.chapter.map(String::from),
        anchor: place.anchor,
        local,
        reference,
        machines: on_machines,
    };
    let sentences =
        candidates.map(|resolved| Html::Inline(verdicts::claim(&resolved, &listed, &unjudged)));
    Ok((listed, sentences))
}

/// The committed results that have ruled on a claim so far.
struct Rulings<'r, 'a>(Vec<(Holder<'a>, &'r ResolvedClaim<'a>)>);

impl<'r, 'a> Rulings<'r, 'a> {
    fn rule(
        &mut self,
        holder: Option<Holder<'a>>,
        outcome: Result<&'r ResolvedClaim<'a>, Unjudged>,
    ) -> Ruling<'a> {
        let resolved = outcome?;
        let copy = self
            .0
            .iter()
            .find(|(_, other)| resolved.is_same_run_as(other));
        let decision = Decision::new(resolved, copy.map(|&(holder, _)| holder));
        self.0.extend(holder.map(|holder| (holder, resolved)));
        Ok(decision)
    }
}

fn outcome<'r, 'a>(
    candidate: &'r Candidate<'a, ResolvedClaim<'a>>,
) -> Result<&'r ResolvedClaim<'a>, Unjudged> {
    (candidate.outcome.as_ref()).map_err(|why| Unjudged::Unmeasured(why.clone()))
}

fn finding(candidate: &Candidate<ResolvedClaim>) -> Finding {
    match &candidate.outcome {
        Ok(resolved) => Ok(resolved.judgement.clone()),
        Err(why) => Err(why.clone()),
    }
}

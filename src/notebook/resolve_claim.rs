//! From a claim's names to the measurements on which it is judged.

use std::collections::HashSet;

use super::Resolved;
use super::directive::Claim;
use super::scope::{self, Scope, View};
use crate::notebook::claims::{self, Judgement, Pair, Relation, Sentence};
use crate::results::model::{Input, Measurement, Outcome};

/// A claim with its verdict on one set of results.
pub(super) struct ResolvedClaim<'a> {
    pub view: View<'a>,
    pub words: Sentence,
    pub pairs: Vec<Pair<'a>>,
    pub judgement: Judgement,
}

pub(super) fn resolve<'a>(claim: &Claim, scope: &Scope<'a>) -> Resolved<ResolvedClaim<'a>> {
    let view = scope.view(&claim.selection)?;
    if view.chosen.get(1) == Some(&view.chosen[0]) {
        return Err("this claim compares an implementation with itself".into());
    }
    let input = view.only_input()?;
    for n in 0..view.chosen.len() {
        if claim.relation.is_counted() {
            view.counted(n, input)?;
        } else {
            view.timed(n, input)?;
        }
    }
    let (inputs, inputs_text) = if claim.is_onward {
        let text = format!(" from {} up", view.group.input_text(&input.label));
        (onward(&view, input)?, text)
    } else {
        (HashSet::from([&*input.label]), view.at(&input.label))
    };
    let pairs = pairs(claim.relation, &view, &inputs)?;
    Ok(ResolvedClaim {
        judgement: claims::judge(claim.relation, view.group, &pairs)?,
        words: Sentence {
            subject: view.name(0).into(),
            relation: claim.relation,
            rival: (view.chosen.len() > 1).then(|| view.name(1).into()),
            inputs: inputs_text,
            on_every_machine: claim.on_every_machine,
        },
        pairs,
        view,
    })
}

/// The labels of `first` and of every larger input.
fn onward<'a>(view: &View<'a>, first: &Input) -> Resolved<HashSet<&'a str>> {
    let size = |input: &Input| crate::results::size::of(&input.label);
    let is_ordered = view.group.is_sweep() || view.group.inputs.len() == 1;
    let least = size(first).filter(|_| is_ordered);
    let least = least.ok_or("`from` needs inputs that are sizes; use `at INPUT`")?;
    let inputs = view.group.inputs.iter();
    let larger = inputs.filter(|input| size(input).is_some_and(|size| size >= least));
    Ok(larger.map(|input| &*input.label).collect())
}

/// The subject against each rival, on each of the `inputs` that both take. One that failed or was
/// left out is an error, since the claim might be false just there.
fn pairs<'a>(
    relation: Relation,
    view: &View<'a>,
    inputs: &HashSet<&str>,
) -> Resolved<Vec<Pair<'a>>> {
    let compared = match relation {
        Relation::Fastest => view.whole(),
        _ => View {
            input: None,
            ..view.clone()
        },
    };
    let takes_part = |case: &&Measurement| match case.outcome {
        _ if relation.is_counted() => case.counts.is_some(),
        Outcome::Skipped(_) => false,
        Outcome::Failed(_) => relation != Relation::Fastest || case.name == view.name(0),
        Outcome::Timed(_) | Outcome::LeftOut(_) => true,
    };
    let mut cases = compared.measurements();
    cases.retain(|case| inputs.contains(&*case.input) && takes_part(case));

    let mut pairs = Vec::new();
    for rivals in cases.chunk_by(|a, b| a.input == b.input) {
        let Some(&subject) = rivals.iter().find(|case| case.name == view.name(0)) else {
            continue;
        };
        for &rival in rivals.iter().filter(|case| case.name != subject.name) {
            if !relation.is_counted() {
                scope::timed(subject).and(scope::timed(rival))?;
            }
            pairs.push(Pair { subject, rival });
        }
    }
    Ok(pairs)
}

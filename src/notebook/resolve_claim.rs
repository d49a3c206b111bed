//! From a claim's names to the measurements on which it is judged.

use std::collections::HashSet;

use super::Resolved;
use super::directive::Claim;
use super::same_run;
use super::scope::{self, Provenance, Scope, View};
use crate::notebook::claims::{self, Judgement, Pair, Relation, Sentence, Verdict};
use crate::results::model::{Input, Measurement, Outcome};
use crate::text::units;

/// A claim with its verdict on one set of results.
pub(super) struct ResolvedClaim<'a> {
    pub view: View<'a>,
    /// The groups that it is about: the view's alone, unless it is overall.
    pub scope: Scope<'a>,
    pub words: Sentence,
    pub pairs: Vec<Pair<'a>>,
    pub judgement: Judgement,
}

impl<'a> ResolvedClaim<'a> {
    /// Both sides of every pair.
    pub(super) fn cases(&self) -> Vec<&'a Measurement> {
        let pairs = self.pairs.iter();
        pairs.flat_map(|pair| [pair.subject, pair.rival]).collect()
    }

    pub(super) fn provenance(&self) -> Provenance<'a> {
        match self.words.relation.is_counted() {
            true => self.view.provenance_of_counts(&self.cases()),
            false => self.view.provenance(&self.cases()),
        }
    }

    /// Whether both verdicts rest on the very same measurements.
    pub(super) fn is_same_run_as(&self, other: &Self) -> bool {
        let is_same = match self.words.relation.is_counted() {
            true => same_run::has_same_counts,
            false => same_run::has_same_time,
        };
        let (ours, theirs) = (&self.view.stored.suite, &other.view.stored.suite);
        let mut both = self.cases().into_iter().zip(other.cases());
        self.pairs.len() == other.pairs.len() && both.all(|(a, b)| is_same((ours, a), (theirs, b)))
    }
}

pub(super) fn resolve<'a>(claim: &Claim, scope: &Scope<'a>) -> Resolved<ResolvedClaim<'a>> {
    let view = match claim.is_overall {
        true => scope.views(&claim.selection)?.swap_remove(0),
        false => scope.view(&claim.selection)?,
    };
    if view.chosen.get(1) == Some(&view.chosen[0]) {
        return Err("this claim compares an implementation with itself".into());
    }
    if claim.is_overall {
        return overall(claim, scope, view);
    }
    if let Relation::Metric { name, .. } = &claim.relation {
        view.group.metric(name)?;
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
    let (pairs, gap) = pairs(&claim.relation, &view, &inputs);
    let judgement = match (claims::judge(&claim.relation, view.group, &pairs), gap) {
        // One refuted pair refutes the claim, whatever the missing ones would show.
        (Ok(judgement), _) if judgement.verdict == Verdict::Refuted => judgement,
        (_, Some(gap)) => return Err(gap),
        (finding, None) => finding?,
    };
    Ok(ResolvedClaim {
        judgement,
        words: sentence(claim, &view, inputs_text + &view.setting()),
        scope: Scope::of(&view),
        pairs,
        view,
    })
}

fn overall<'a>(claim: &Claim, scope: &Scope<'a>, view: View<'a>) -> Resolved<ResolvedClaim<'a>> {
    let names = match claim.relation {
        Relation::Fastest => Vec::new(),
        _ => vec![view.name(0), view.name(1)],
    };
    let board = scope.scoreboard_of(&names, &claim.selection)?;
    // The claim might be false just where the run left something out.
    board.left_out.map(scope::timed).transpose()?;
    let subject = view.entrant(&board, 0)?;
    let mut rivals = Vec::from_iter(board.rivals.iter().filter(|it| it.name != subject.name));
    let mut words = format!(
        " overall{}{}",
        scope.part(),
        view.narrowing(&claim.selection)
    );
    let complete = rivals.iter().filter(|it| board.is_complete(it)).count();
    // As in a ranking, a rival that lacks inputs has no place.
    if (1..rivals.len()).contains(&complete) {
        rivals.retain(|rival| board.is_complete(rival));
        words += ", among those that take every input";
    }
    let (judgement, pairs) = claims::judge_overall(&claim.relation, &board, subject, &rivals)?;
    if pairs.len() < rivals.len() * board.input_count() {
        words += &match rivals[..] {
            [_] => format!(
                ", on the {} of {} that both take",
                pairs.len(),
                units::plural(board.input_count(), "input")
            ),
            _ => ", on the inputs that it shares with each".into(),
        };
    }
    Ok(ResolvedClaim {
        words: sentence(claim, &view, words),
        scope: scope.clone(),
        judgement,
        pairs,
        view,
    })
}

fn sentence(claim: &Claim, view: &View, inputs: String) -> Sentence {
    Sentence {
        subject: view.name(0).into(),
        relation: claim.relation.clone(),
        rival: (view.chosen.len() > 1).then(|| view.name(1).into()),
        inputs,
        on_every_machine: claim.on_every_machine,
    }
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

/// The subject against each rival, on each of the `inputs` that both take. Also says why a pair
/// is missing where one failed or was left out, since the claim might be false just there.
fn pairs<'a>(
    relation: &Relation,
    view: &View<'a>,
    inputs: &HashSet<&str>,
) -> (Vec<Pair<'a>>, Option<String>) {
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
        Outcome::Failed(_) => *relation != Relation::Fastest || case.name == view.name(0),
        Outcome::Timed(_) | Outcome::LeftOut(_) => true,
    };
    let mut cases = compared.measurements();
    cases.retain(|case| inputs.contains(&*case.input) && takes_part(case));

    let (mut pairs, mut gap) = (Vec::new(), None);
    for rivals in cases.chunk_by(|a, b| a.input == b.input) {
        let Some(&subject) = rivals.iter().find(|case| case.name == view.name(0)) else {
            continue;
        };
        for &rival in rivals.iter().filter(|case| case.name != subject.name) {
            match scope::timed(subject).and(scope::timed(rival)) {
                Err(why) if !relation.is_counted() => gap = gap.or(Some(why)),
                _ => pairs.push(Pair { subject, rival }),
            }
        }
    }
    (pairs, gap)
}

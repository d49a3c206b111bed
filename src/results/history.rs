//! A suite whose implementations are revisions, and whose inputs are benchmarks.

use super::comparison::Comparison;
use super::in_history::InHistory;
use super::model::{Group, Input, Measurement};
use crate::text::units;

/// Neighbours are measured until a change of this size is found or ruled out, as the budget allows.
pub(crate) const SURELY_FOUND: f64 = 1.08;
/// So many unconfirmed steps are named, and the rest only counted.
const MOST_NAMED: usize = 5;

/// A change in one benchmark's time from one measured revision to the next.
pub(crate) struct Step<'a> {
    pub before: &'a Measurement,
    pub after: &'a Measurement,
    pub at: &'a InHistory,
    /// How many commits may have caused it. More than one where those before `after` have no time.
    pub commits: usize,
    pub subject: &'a str,
    /// After over before.
    pub comparison: Comparison,
}

impl Group {
    pub(crate) fn is_history(&self) -> bool {
        self.measurements
            .iter()
            .any(|each| each.in_history.is_some())
    }

    /// One benchmark's measurements, from the oldest revision on.
    pub(crate) fn timeline(&self, benchmark: &str) -> Vec<(&Measurement, &InHistory)> {
        let own = self
            .measurements
            .iter()
            .filter(|each| each.input == benchmark);
        let mut timeline =
            Vec::from_iter(own.filter_map(|each| Some((each, each.in_history.as_ref()?))));
        timeline.sort_by_key(|(_, at)| at.place);
        timeline
    }

    /// The confirmed ones, from the oldest on.
    pub(crate) fn steps(&self) -> Vec<Step<'_>> {
        let mut steps = self.neighbours();
        steps.retain(|step| step.at.is_step);
        steps
    }

    /// Sentences on where these benchmarks' rounds neither found a step nor ruled one out.
    pub(crate) fn doubts(&self, benchmarks: &[Input]) -> Vec<String> {
        let mut open = self.neighbours();
        open.retain(|pair| benchmarks.iter().any(|own| own.label == pair.after.input));
        let all = open.len();
        let is_large = |ratio: f64| ratio.max(1.0 / ratio) >= SURELY_FOUND;
        open.retain(|pair| {
            let interval = pair.comparison.ratio.interval;
            !pair.at.is_step
                && interval.is_none_or(|ends| is_large(ends.low) || is_large(ends.high))
        });
        let likely = open.iter().filter(|pair| {
            is_large(pair.comparison.ratio.value) && !pair.comparison.ratio.is_tie()
        });
        let named = likely.take(MOST_NAMED).map(|pair| {
            format!(
                "{} may have a step at {}, of {}, but the rounds didn't confirm it.",
                pair.after.input,
                pair.commit_text(),
                pair.comparison.figures()
            )
        });
        let count = (!open.is_empty()).then(|| {
            format!(
                "In {} of {} between neighbouring revisions, noise could hide a step of {:.0}%.",
                open.len(),
                units::plural(all, "comparison"),
                (SURELY_FOUND - 1.0) * 100.0
            )
        });
        named.chain(count).collect()
    }

    fn neighbours(&self) -> Vec<Step<'_>> {
        let mut steps = Vec::new();
        for input in &self.inputs {
            let mut timed = self.timeline(&input.label);
            timed.retain(|(measurement, _)| measurement.timing().is_some());
            steps.extend(timed.windows(2).filter_map(|pair| {
                let [(before, earlier), (after, at)] = [pair[0], pair[1]];
                let revision = self
                    .implementations
                    .iter()
                    .find(|each| each.name == after.name)?;
                Some(Step {
                    before,
                    after,
                    at,
                    commits: at.place - earlier.place,
                    subject: revision.summary.as_deref().unwrap_or_default(),
                    comparison: Comparison::of(after, before)?,
                })
            }));
        }
        steps.sort_by_key(|step| step.at.place);
        steps
    }
}

impl Step<'_> {
    /// Its commit, or the range that holds it.
    pub(crate) fn commit_text(&self) -> String {
        match self.commits {
            1 => self.after.name.clone(),
            _ => format!("{}..{}", self.before.name, self.after.name),
        }
    }

    /// What a reader must know before blaming the commit.
    pub(crate) fn note(&self) -> String {
        let in_gap = (self.commits > 1).then(|| {
            let commits = units::plural(self.commits, "commit");
            format!("somewhere in these {commits}, since those before the last have no time")
        });
        let own_code =
            (self.at.own_code_changed).then(|| "the benchmark's own code changed".into());
        Vec::from_iter(in_gap.into_iter().chain(own_code)).join("; ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::in_history::Retimed;
    use crate::results::model::{Centre, Implementation, Outcome, Timing};

    /// One benchmark, whose revisions are named by their places and have these rounds.
    fn history(revisions: &[[f64; 4]], step_at: usize) -> Group {
        let mut group = Group::default();
        for (place, rounds) in revisions.iter().enumerate() {
            let outcome = Outcome::Timed(Timing::Rounds {
                times: rounds.to_vec(),
                single_call: false,
                centre: Centre::Mean,
            });
            let name = place.to_string();
            group.measurements.push(Measurement {
                in_history: Some(InHistory {
                    place,
                    is_step: place == step_at,
                    ..InHistory::default()
                }),
                ..Measurement::new(name.clone(), name.clone(), "parse".into(), outcome)
            });
            group.implementations.push(Implementation {
                name,
                ..Implementation::default()
            });
        }
        group.inputs.push(Input {
            label: "parse".into(),
            ..Input::default()
        });
        group
    }

    fn doubts(revisions: &[[f64; 4]], step_at: usize) -> Vec<String> {
        let group = history(revisions, step_at);
        group.doubts(&group.inputs)
    }

    #[test]
    fn a_pair_that_was_timed_again_has_the_ratio_of_those_rounds_either_way_round() {
        let mut group = history(&[[100.0; 4], [100.0; 4], [140.0; 4]], 2);
        group.measurements[2].in_history.as_mut().unwrap().retimed = Some(Retimed {
            against: 1,
            before_ns: vec![200.0; 9],
            after_ns: vec![250.0; 9],
        });
        let ratio = |above: usize, below: usize| {
            let comparison = Comparison::of(&group.measurements[above], &group.measurements[below]);
            comparison.unwrap().ratio.value
        };
        assert_eq!([ratio(2, 1), ratio(1, 2), ratio(2, 0)], [1.25, 0.8, 1.4]);
        assert_eq!(group.steps()[0].comparison.ratio.value, 1.25);
    }

    #[test]
    fn what_is_neither_confirmed_nor_ruled_out_is_said() {
        let (quick, slow, noisy) = (
            [100.0; 4],
            [200.0, 202.0, 198.0, 200.0],
            [150.0, 250.0, 160.0, 240.0],
        );
        assert_eq!(doubts(&[quick, quick, slow], 2), [""; 0]);
        let said = doubts(&[quick, quick, slow, noisy], 0);
        assert!(
            said[0].starts_with("parse may have a step at 2, of 2.00×"),
            "{said:?}"
        );
        assert!(said[1].starts_with("In 2 of 3 comparisons"), "{said:?}");
    }
}

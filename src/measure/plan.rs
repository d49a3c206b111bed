//! What a run measures, and how much time it gives each case.

use std::time::Duration;

use super::job::{Sampling, Subject};
use crate::error::{Error, Result};
use crate::puzzles::catalog::PuzzleEntry;
use crate::puzzles::puzzle::SolverInfo;
use crate::results::model::Outcome;
use crate::text::{escape, suggest};

const MOST_ROUNDS: usize = 10;

#[derive(Clone, Copy)]
pub(crate) struct Budget {
    pub(super) quick: bool,
    pub(super) rounds: usize,
    /// Further rounds are added while the whole run is expected to end within this.
    spare_time: Duration,
    pub(super) sampling: Sampling,
    /// A longer call is timed once a round, since criterion needs ten.
    pub(super) longest_sampled: Duration,
    /// A longer call is left out.
    pub(super) longest_call: Duration,
}

impl Budget {
    pub(crate) const FULL: Self = Self {
        quick: false,
        rounds: 5,
        spare_time: Duration::from_secs(360),
        sampling: Sampling {
            warm_up: Duration::from_millis(10),
            measuring: Duration::from_millis(50),
            samples: 10,
        },
        longest_sampled: Duration::from_millis(120),
        longest_call: Duration::MAX,
    };

    pub(crate) const QUICK: Self = Self {
        quick: true,
        rounds: 5,
        spare_time: Duration::ZERO,
        sampling: Sampling {
            warm_up: Duration::from_millis(2),
            measuring: Duration::from_millis(8),
            samples: 10,
        },
        longest_sampled: Duration::from_millis(4),
        longest_call: Duration::from_millis(300),
    };

    /// With as many rounds as fit, since each one narrows the intervals.
    pub(super) fn fitted(self, spent: Duration, one_round: Duration) -> Self {
        let fitting = self
            .spare_time
            .saturating_sub(spent)
            .div_duration_f64(one_round) as usize;
        Self {
            rounds: fitting.clamp(self.rounds, MOST_ROUNDS),
            ..self
        }
    }

    pub(super) fn method(&self) -> String {
        format!(
            "{} interleaved rounds, each case in a fresh process: the median of {} criterion samples, or one call where that lasts over {} ms",
            self.rounds,
            self.sampling.samples,
            self.longest_sampled.as_millis()
        )
    }
}

/// One puzzle's share of a run.
pub(crate) struct Plan {
    pub(super) puzzle: PuzzleEntry,
    /// Every implementation at every size, by size and then in the list's order.
    pub(super) cases: Vec<Case>,
    pub(super) empty_call: Option<Case>,
}

pub(super) struct Case {
    pub subject: Subject,
    /// Set beforehand for a case that won't run, and afterwards for the others.
    pub outcome: Option<Outcome>,
    /// From verification: how long one call took, and what it needed and said.
    pub call_time: Duration,
    pub peak_bytes: Option<u64>,
    pub answer: Option<u128>,
}

impl Case {
    pub(super) fn new(subject: Subject, outcome: Option<Outcome>) -> Self {
        Self {
            subject,
            outcome,
            call_time: Duration::ZERO,
            peak_bytes: None,
            answer: None,
        }
    }

    pub(super) fn is_due(&self) -> bool {
        self.outcome.is_none()
    }
}

impl Plan {
    /// The puzzles that have a case whose id contains `filter`.
    pub(crate) fn all(filter: Option<&str>) -> Result<Vec<Self>> {
        let filter = filter.unwrap_or_default();
        let mut plans: Vec<Self> = crate::puzzles::all()
            .into_iter()
            .map(|each| Self::new(each, filter))
            .collect();
        if plans.iter().any(Self::has_work) {
            plans.retain(Self::has_work);
            return Ok(plans);
        }
        let mut names: Vec<String> = plans.iter().map(|plan| plan.name().into()).collect();
        names.extend(
            plans
                .iter()
                .flat_map(|plan| &plan.puzzle.implementations)
                .map(|info| info.name()),
        );
        let hint = suggest::nearest(filter, names.iter().map(String::as_str));
        let filter = escape::excerpt(filter);
        Err(Error::input(format!(
            "no benchmark that runs has `{filter}` in its id (puzzle/implementation/size); {hint}"
        )))
    }

    pub(crate) fn name(&self) -> &'static str {
        self.puzzle.about.name
    }

    fn new(puzzle: PuzzleEntry, filter: &str) -> Self {
        let about = &puzzle.about;
        let filtered = |subject: &Subject| {
            (!subject.id().contains(filter))
                .then(|| Outcome::LeftOut("left out by the filter".into()))
        };
        let case = |info: &SolverInfo, size: u64| {
            let subject = Subject::new(about.name, Some(&info.name()), size);
            let too_slow = || {
                format!(
                    "measured up to {} to keep the run short",
                    about.amount(info.sweep_to)
                )
            };
            let outcome = (size > info.sweep_to)
                .then(|| Outcome::Skipped(too_slow()))
                .or_else(|| filtered(&subject));
            Case::new(subject, outcome)
        };
        let sizes = about.sizes.iter().map(|(size, _)| *size);
        let cases = sizes
            .flat_map(|size| {
                puzzle
                    .implementations
                    .iter()
                    .map(move |info| case(info, size))
            })
            .collect();
        let empty_call = about.times_empty_call.then(|| {
            let subject = Subject::new(about.name, None, about.control.1);
            let outcome = filtered(&subject);
            Case::new(subject, outcome)
        });
        Self {
            puzzle,
            cases,
            empty_call,
        }
    }

    fn has_work(&self) -> bool {
        self.cases.iter().chain(&self.empty_call).any(Case::is_due)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_run_takes_as_many_rounds_as_fit() {
        let rounds = |budget: Budget, seconds| {
            budget
                .fitted(Duration::from_secs(60), Duration::from_secs(seconds))
                .rounds
        };
        assert_eq!(
            [1, 40, 500].map(|seconds| rounds(Budget::FULL, seconds)),
            [10, 7, 5]
        );
        assert_eq!(rounds(Budget::QUICK, 1), 5);
    }
}

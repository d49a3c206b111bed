//! One benchmark's rounds, the old side against the new.

use std::path::Path;

use super::sequential::Rule;
use super::visit::{Failure, Visit};
use super::{Side, Sides};
use crate::cargo::BenchTarget;
use crate::report::changes::{Change, Time};
use crate::results::comparison::{Basis, Comparison};
use crate::stats::{self, Ratio};

pub(super) struct Contest {
    /// As the report shows it.
    id: String,
    /// An index into the lineup's targets.
    pub target: usize,
    visit: Visit,
    rounds: Vec<Sides<f64>>,
    ended: Option<Result<Ratio, Failure>>,
}

impl Contest {
    pub(super) fn new(id: String, target: usize, visit: Visit) -> Self {
        Self {
            id,
            target,
            visit,
            rounds: Vec::new(),
            ended: None,
        }
    }

    pub(super) fn is_open(&self) -> bool {
        self.ended.is_none()
    }

    pub(super) fn play(&mut self, targets: &Sides<BenchTarget>, scratch: &Path, rule: Rule) {
        self.ended = match self.visit.time_both(targets, scratch) {
            Ok(times) => {
                self.rounds.push(times);
                rule.early(&self.ratios()).map(Ok)
            }
            Err(failure) => Some(Err(failure)),
        };
    }

    pub(super) fn into_change(self, rule: Rule) -> Change {
        let ratio = match self.ended {
            Some(Ok(ratio)) => ratio,
            Some(Err(failure)) => return failed(self.id, &failure),
            None => rule.last(&self.ratios()),
        };
        let comparison = Comparison {
            ratio,
            basis: Basis::Paired,
        };
        let verdict = rule.threshold.verdict(ratio);
        let advice = "measure it alone with a filter, or on a quieter machine";
        let median = |side| {
            let times: Vec<f64> = self.rounds.iter().map(|round| *round.get(side)).collect();
            Time::Nanoseconds(stats::median(&times))
        };
        Change {
            old: median(Side::Old),
            new: median(Side::New),
            comparison: Some(comparison),
            verdict: verdict.unwrap_or_else(|| rule.threshold.too_wide(advice)),
            timed: None,
            id: self.id,
        }
    }

    fn ratios(&self) -> Vec<f64> {
        self.rounds
            .iter()
            .map(|round| round.new / round.old)
            .collect()
    }
}

/// The row of a benchmark that gave no time on one side.
pub(super) fn failed(id: String, failure: &Failure) -> Change {
    let (old, new, when) = match failure.side {
        Side::Old => (Time::Failed, Time::Unknown, "fails on the old side"),
        Side::New => (Time::Unknown, Time::Failed, "now fails"),
    };
    Change {
        old,
        new,
        ..Change::unmeasured(id, format!("{when}: {}", failure.cause))
    }
}

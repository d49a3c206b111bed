//! Counting verdicts.

use super::model::{Finding, Verdict};
use crate::text::units;

/// How some claims fared.
#[derive(Default)]
pub(crate) struct Tally {
    held: usize,
    refuted: usize,
    inconclusive: usize,
    unmeasured: usize,
}

impl Tally {
    pub(crate) fn of<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Self {
        let mut tally = Self::default();
        for finding in findings {
            *match finding.as_ref().map(|judgement| judgement.verdict) {
                Ok(Verdict::Holds) => &mut tally.held,
                Ok(Verdict::Refuted) => &mut tally.refuted,
                Ok(Verdict::Inconclusive) => &mut tally.inconclusive,
                Err(_) => &mut tally.unmeasured,
            } += 1;
        }
        tally
    }

    /// How many got a verdict.
    pub(crate) fn judged(&self) -> usize {
        self.held + self.refuted + self.inconclusive
    }

    pub(crate) fn total(&self) -> usize {
        self.judged() + self.unmeasured
    }

    /// `30 of 33 claims hold on this machine (1 refuted, 2 inconclusive)`.
    pub(crate) fn sentence(&self, place: &str) -> String {
        let others = [
            (self.refuted, "refuted"),
            (self.inconclusive, "inconclusive"),
            (self.unmeasured, "not measured"),
        ];
        let others: Vec<String> = others
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, word)| format!("{count} {word}"))
            .collect();
        let others = if others.is_empty() {
            String::new()
        } else {
            format!(" ({})", others.join(", "))
        };
        let verb = if self.total() == 1 { "holds" } else { "hold" };
        format!(
            "{} of {} {verb} {place}{others}",
            self.held,
            units::plural(self.total(), "claim")
        )
    }
}

//! Counting verdicts.

use super::model::{Finding, Judged, Verdict};
use crate::text::units;

/// How some claims fared.
#[derive(Default)]
pub(crate) struct Tally {
    held: usize,
    refuted: usize,
    inconclusive: usize,
    /// Judged on code that has since changed, whatever the verdict was.
    stale: usize,
    unmeasured: usize,
}

impl Tally {
    pub(crate) fn on_local<'a>(claims: impl IntoIterator<Item = &'a Judged>) -> Self {
        Self::of(claims, |claim| (&claim.local, claim.is_stale_locally))
    }

    pub(crate) fn on_reference<'a>(claims: impl IntoIterator<Item = &'a Judged>) -> Self {
        Self::of(claims, |claim| {
            (&claim.reference, claim.is_stale_in_reference)
        })
    }

    /// A sentence for each set of results that claims are about. The terminal and the pages both say these.
    pub(crate) fn of_book<'a>(claims: impl IntoIterator<Item = &'a Judged> + Clone) -> Vec<String> {
        let tallies = [
            (
                Self::on_reference(claims.clone()),
                "on the reference results",
            ),
            (Self::on_local(claims), "on your local results"),
        ];
        let said = tallies.iter().filter(|(tally, _)| tally.total() > 0);
        said.map(|(tally, place)| tally.sentence(place)).collect()
    }

    fn of<'a>(
        claims: impl IntoIterator<Item = &'a Judged>,
        pick: fn(&Judged) -> (&Option<Finding>, bool),
    ) -> Self {
        let mut tally = Self::default();
        for claim in claims {
            let (Some(finding), is_stale) = pick(claim) else {
                continue;
            };
            *match finding.as_ref().map(|judgement| judgement.verdict) {
                Ok(_) if is_stale => &mut tally.stale,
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
        self.held + self.refuted + self.inconclusive + self.stale
    }

    pub(crate) fn total(&self) -> usize {
        self.judged() + self.unmeasured
    }

    /// `30 of 33 claims hold on this machine (1 refuted, 2 inconclusive)`.
    pub(crate) fn sentence(&self, place: &str) -> String {
        let others = [
            (self.refuted, "refuted"),
            (self.inconclusive, "inconclusive"),
            (self.stale, "stale"),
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

//! The ratio of two measurements, by the best method that their origins allow.

use super::model::{Control, Measurement, Timing};
use crate::stats::Ratio;
use crate::text::units;

/// A control pair whose interval reaches further from 1 than this marks a noisy run.
const NOISY: f64 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Comparison {
    pub ratio: Ratio,
    pub basis: Basis,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Basis {
    Paired,
    SeparateRuns,
    WithinRun,
}

impl Comparison {
    /// One time over another of the same suite. None unless both were timed and neither is zero.
    pub(crate) fn of(above: &Measurement, below: &Measurement) -> Option<Self> {
        Self::new(above.timing()?, below.timing()?, above.run == below.run)
    }

    /// The same for measurements from two suites, which never share a run.
    pub(crate) fn across_suites(above: &Measurement, below: &Measurement) -> Option<Self> {
        Self::new(above.timing()?, below.timing()?, false)
    }

    fn new(above: &Timing, below: &Timing, same_run: bool) -> Option<Self> {
        let (ratio, basis) = match (above, below) {
            (Timing::Rounds { medians: a, .. }, Timing::Rounds { medians: b, .. }) => {
                if same_run && a.len() == b.len() {
                    (Ratio::paired(a, b), Basis::Paired)
                } else {
                    (Ratio::unpaired(a, b), Basis::SeparateRuns)
                }
            }
            _ => {
                let estimate = |timing: &Timing| (timing.median(), timing.interval());
                (
                    Ratio::of_estimates(estimate(above), estimate(below)),
                    Basis::WithinRun,
                )
            }
        };
        Some(Self {
            ratio: ratio?,
            basis,
        })
    }

    /// `1.52× (1.41–1.63)`.
    pub(crate) fn figures(self) -> String {
        format!("{} ({})", units::ratio(self.ratio.value), self.range())
    }

    /// `1.41–1.63`.
    pub(crate) fn range(self) -> String {
        match self.ratio.interval {
            Some(each) => format!(
                "{}–{}",
                units::significant(each.low),
                units::significant(each.high)
            ),
            None => "no interval".into(),
        }
    }

    /// The figures, saying so where they show no difference.
    pub(crate) fn describe(self) -> String {
        if self.ratio.is_tie() {
            format!("no measurable difference: {}", self.figures())
        } else {
            self.figures()
        }
    }
}

impl Basis {
    pub(crate) fn explanation(self) -> &'static str {
        match self {
            Self::Paired => "95% intervals from paired rounds",
            Self::SeparateRuns => {
                "unpaired 95% intervals from separate runs, blind to drift between the runs"
            }
            Self::WithinRun => "within-run 95% intervals, blind to noise between runs",
        }
    }
}

impl Control {
    /// The benchmark's ratio to itself.
    pub(crate) fn noise(&self) -> Option<Comparison> {
        Some(Comparison {
            ratio: Ratio::paired(&self.second, &self.first)?,
            basis: Basis::Paired,
        })
    }

    pub(crate) fn is_noisy(&self) -> bool {
        let interval = self.noise().and_then(|noise| noise.ratio.interval);
        interval.is_none_or(|each| each.high.max(1.0 / each.low) > 1.0 + NOISY)
    }
}

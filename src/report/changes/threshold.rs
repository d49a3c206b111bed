//! What an interval must show before a benchmark has a verdict.

use super::Verdict;
use crate::results::stats::Ratio;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Threshold {
    /// The slowdown that is looked for.
    pub percent: f64,
    /// A change up to this size may be due to code layout, and counts as none.
    pub margin_percent: f64,
}

impl Threshold {
    /// Where no gate is set.
    pub(crate) const USUAL_PERCENT: f64 = 5.0;

    /// None where the interval is not above the threshold, and yet doesn't rule out twice as much.
    pub(crate) fn verdict(self, ratio: Ratio) -> Option<Verdict> {
        let (interval, margin) = (ratio.interval?, factor(self.margin_percent));
        if interval.low <= factor(self.percent) && interval.high > factor(2.0 * self.percent) {
            None
        } else if interval.low > margin {
            Some(Verdict::Slower)
        } else if interval.high < 1.0 / margin {
            Some(Verdict::Faster)
        } else {
            Some(Verdict::Same)
        }
    }

    /// Whether more rounds would change nothing: the interval is on one side of the threshold, and
    /// hides no gain of that size either.
    pub(crate) fn is_settled(self, ratio: Ratio) -> bool {
        let (threshold, margin) = (factor(self.percent), factor(self.margin_percent));
        ratio.interval.is_some_and(|interval| {
            let may_be_faster = interval.low < 1.0 / threshold && interval.high > 1.0 / margin;
            !interval.covers(threshold) && !may_be_faster
        })
    }

    /// For a ratio without a verdict. `advice` says how to get more rounds.
    pub(crate) fn too_wide(self, advice: &str) -> Verdict {
        let twice = 2.0 * self.percent;
        Verdict::Unjudged(format!(
            "its interval doesn't rule out {twice}% slower; {advice}"
        ))
    }
}

fn factor(percent: f64) -> f64 {
    1.0 + percent / 100.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::stats::Interval;

    #[test]
    fn nothing_passes_that_may_be_twice_the_threshold_slower() {
        let threshold = Threshold {
            percent: 5.0,
            margin_percent: 2.0,
        };
        for (low, high, verdict, is_settled) in [
            (0.92, 1.37, None, false),
            (1.03, 1.37, None, false),
            (1.06, 1.37, Some(Verdict::Slower), true),
            (1.03, 1.09, Some(Verdict::Slower), false),
            (0.98, 1.09, Some(Verdict::Same), false),
            (1.01, 1.04, Some(Verdict::Same), true),
            (0.80, 1.01, Some(Verdict::Same), false),
            (0.50, 0.97, Some(Verdict::Faster), true),
        ] {
            let interval = Some(Interval { low, high });
            let ratio = Ratio {
                value: (low + high) / 2.0,
                interval,
            };
            assert_eq!(threshold.verdict(ratio), verdict, "{ratio:?}");
            assert_eq!(threshold.is_settled(ratio), is_settled, "{ratio:?}");
        }
    }
}

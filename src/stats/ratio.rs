//! One time over another.

use super::estimate::{Interval, critical_t, geometric_mean_interval, logarithms, mean, variance};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ratio {
    pub value: f64,
    pub interval: Option<Interval>,
}

impl Ratio {
    /// Rounds that ran side by side: the geometric mean of the per-round ratios and its t-interval,
    /// in which whatever slowed a whole round cancels. The two medians may come from different
    /// rounds, so their quotient would keep that noise.
    pub(crate) fn paired(above: &[f64], below: &[f64]) -> Option<Self> {
        let ratios: Vec<f64> = above.iter().zip(below).map(|(a, b)| a / b).collect();
        let logs = logarithms(&ratios)?;
        Self::new(mean(&logs).exp(), geometric_mean_interval(&logs))
    }

    /// Rounds of separate runs: the `quotient` of their two times, with Welch's t-interval of the logarithms.
    pub(crate) fn unpaired(quotient: f64, above: &[f64], below: &[f64]) -> Option<Self> {
        let logs = logarithms(above).zip(logarithms(below));
        Self::new(quotient, logs.and_then(|(a, b)| welch(&a, &b)))
    }

    /// Two estimates with intervals of their own. The result spans every ratio that those allow,
    /// so it excludes 1 only where they don't overlap.
    pub(crate) fn of_estimates(
        above: (f64, Option<Interval>),
        below: (f64, Option<Interval>),
    ) -> Option<Self> {
        let interval = above.1.zip(below.1).map(|(a, b)| Interval {
            low: a.low / b.high,
            high: a.high / b.low,
        });
        Self::new(
            above.0 / below.0,
            interval.filter(|each| each.low.is_normal() && each.high.is_normal()),
        )
    }

    /// Whether the interval covers 1.
    pub(crate) fn is_tie(self) -> bool {
        self.interval.is_some_and(|interval| interval.covers(1.0))
    }

    /// None where a time is zero.
    fn new(value: f64, interval: Option<Interval>) -> Option<Self> {
        value.is_normal().then(|| Self {
            value,
            interval: interval.map(|each| each.including(value)),
        })
    }
}

fn welch(above: &[f64], below: &[f64]) -> Option<Interval> {
    let (n, m) = (above.len() as f64, below.len() as f64);
    let (a, b) = (variance(above) / n, variance(below) / m);
    let margin = if a + b == 0.0 {
        0.0
    } else {
        critical_t((a + b).powi(2) / (a * a / (n - 1.0) + b * b / (m - 1.0)))? * (a + b).sqrt()
    };
    Interval::around((mean(above) - mean(below)).exp(), margin)
}

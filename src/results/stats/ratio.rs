//! One time over another.

use super::estimate::{
    Interval, TAIL, critical_t, critical_t_at, geometric_mean, geometric_mean_interval, logarithms,
    mean, variance,
};

/// How many independent states of the machine's load one run meets, however many rounds it has.
const LOADS_IN_A_RUN: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ratio {
    pub value: f64,
    pub interval: Option<Interval>,
}

impl Ratio {
    /// The quotient of the means of one run's rounds, with a t-interval that misses on each side with
    /// the chance `tail`. Equally many rounds ran side by side. Their interval comes from how far the
    /// two sides of a round stray from their means unequally, so whatever slowed both cancels.
    pub(crate) fn of_rounds(above: &[f64], below: &[f64], tail: f64) -> Option<Self> {
        let (value, n) = (mean(above) / mean(below), above.len() as f64);
        let gaps = Vec::from_iter(shares(above).iter().zip(shares(below)).map(|(a, b)| a - b));
        let margin = match above.len() == below.len() {
            true => critical_t_at(tail, n - 1.0).map(|t| t * (variance(&gaps) / n).sqrt()),
            false => welch_margin(&shares(above), &shares(below), tail),
        };
        Self::new(value, margin.and_then(|by| Interval::around(value, by)))
    }

    pub(crate) fn of_paired_means(above: &[f64], below: &[f64]) -> Option<Self> {
        Self::of_rounds(above, below, TAIL)
    }

    /// The `quotient` of two means of rounds that can't be paired, with Welch's t-interval.
    pub(crate) fn of_means(quotient: f64, above: &[f64], below: &[f64]) -> Option<Self> {
        let margin = welch_margin(&shares(above), &shares(below), TAIL);
        Self::new(
            quotient,
            margin.and_then(|by| Interval::around(quotient, by)),
        )
    }

    /// Rounds that ran side by side: the geometric mean of the per-round ratios and its t-interval,
    /// in which whatever slowed a whole round cancels. The two medians may come from different
    /// rounds, so their quotient would keep that noise.
    pub(crate) fn paired(above: &[f64], below: &[f64]) -> Option<Self> {
        let ratios: Vec<f64> = above.iter().zip(below).map(|(a, b)| a / b).collect();
        let logs = logarithms(&ratios)?;
        Self::new(mean(&logs).exp(), geometric_mean_interval(&logs))
    }

    /// The same, allowing that the next run will meet another load. That slows unlike code unequally,
    /// so more rounds average out their own noise, but not the part that follows the machine's speed.
    pub(crate) fn paired_under_load(above: &[f64], below: &[f64]) -> Option<Self> {
        let plain = Self::paired(above, below)?;
        let n = above.len() as f64;
        if n <= LOADS_IN_A_RUN {
            return Some(plain);
        }
        let rounds = logarithms(above)?.into_iter().zip(logarithms(below)?);
        let (ratios, loads): (Vec<f64>, Vec<f64>) = rounds.map(|(a, b)| (a - b, a + b)).unzip();
        let own = residual_variance(&ratios, &loads).min(variance(&ratios));
        let error = (own / n + (variance(&ratios) - own) / LOADS_IN_A_RUN).sqrt();
        Self::new(
            plain.value,
            Interval::around(plain.value, critical_t(n - 1.0)? * error),
        )
    }

    /// Rounds of separate runs: the `quotient` of their two times, with Welch's t-interval of the logarithms.
    pub(crate) fn unpaired(quotient: f64, above: &[f64], below: &[f64]) -> Option<Self> {
        let logs = logarithms(above).zip(logarithms(below));
        let interval = logs.and_then(|(a, b)| {
            Interval::around((mean(&a) - mean(&b)).exp(), welch_margin(&a, &b, TAIL)?)
        });
        Self::new(quotient, interval)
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

    /// The geometric mean of the ratios on many inputs, and of each end of their intervals. Inputs of
    /// one run share the machine's slow spells and link orders, so their errors aren't taken to cancel.
    pub(crate) fn geometric_mean(ratios: &[Self]) -> Option<Self> {
        let intervals: Option<Vec<Interval>> = ratios.iter().map(|ratio| ratio.interval).collect();
        let interval = intervals.map(|all| Interval {
            low: geometric_mean(&Vec::from_iter(all.iter().map(|each| each.low))),
            high: geometric_mean(&Vec::from_iter(all.iter().map(|each| each.high))),
        });
        let values = Vec::from_iter(ratios.iter().map(|ratio| ratio.value));
        Self::new(geometric_mean(&values), interval)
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

/// The variance that is left in `values` about their least-squares line on `causes`.
fn residual_variance(values: &[f64], causes: &[f64]) -> f64 {
    let (n, value, cause) = (values.len() as f64, mean(values), mean(causes));
    let products = values
        .iter()
        .zip(causes)
        .map(|(y, x)| (y - value) * (x - cause));
    let covariance = products.sum::<f64>() / (n - 1.0);
    let explained = match variance(causes) {
        0.0 => 0.0,
        spread => covariance.powi(2) / spread,
    };
    (variance(values) - explained).max(0.0) * (n - 1.0) / (n - 2.0)
}

/// Each value over the mean of all.
fn shares(values: &[f64]) -> Vec<f64> {
    let mean = mean(values);
    values.iter().map(|value| value / mean).collect()
}

/// How far the difference of two means may be off.
pub(super) fn welch_margin(above: &[f64], below: &[f64], tail: f64) -> Option<f64> {
    let (n, m) = (above.len() as f64, below.len() as f64);
    let (a, b) = (variance(above) / n, variance(below) / m);
    if a + b == 0.0 {
        return Some(0.0);
    }
    let freedom = (a + b).powi(2) / (a * a / (n - 1.0) + b * b / (m - 1.0));
    Some(critical_t_at(tail, freedom)? * (a + b).sqrt())
}

//! The middle of one sample, and how far off it may be.

use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, StudentsT};
use statrs::statistics::Statistics;

/// The chance, on each side, that an interval misses.
const TAIL: f64 = 0.025;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    pub(crate) fn covers(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// Widened, if need be, so that it never excludes the figure printed beside it.
    pub(super) fn including(self, value: f64) -> Self {
        Self {
            low: self.low.min(value),
            high: self.high.max(value),
        }
    }

    /// `centre` divided and multiplied by `e^margin`, unless that leaves the finite numbers.
    pub(super) fn around(centre: f64, margin: f64) -> Option<Self> {
        let (low, high) = (centre / margin.exp(), centre * margin.exp());
        (low.is_finite() && high.is_finite()).then_some(Self { low, high })
    }
}

/// NaN for no values.
pub(crate) fn median(values: &[f64]) -> f64 {
    let sorted = sorted(values);
    match sorted.len() {
        0 => f64::NAN,
        n => f64::midpoint(sorted[(n - 1) / 2], sorted[n / 2]),
    }
}

/// The geometric mean, which is zero if any value is.
pub(crate) fn geometric_mean(values: &[f64]) -> f64 {
    logarithms(values).map_or(0.0, |logs| logs.mean().exp())
}

/// The median's interval from order statistics, which assumes no distribution. Those need six
/// samples; for two to five it is the t-interval of the logarithms.
pub(crate) fn median_interval(samples: &[f64]) -> Option<Interval> {
    let n = samples.len();
    if n < 6 {
        return rounds_interval(samples);
    }
    let below = Binomial::new(0.5, n as u64).ok()?;
    // The rank lies about √n below the middle, so start just above it and walk down.
    let start = (n / 2 + 1).saturating_sub((n as f64).sqrt().mul_add(0.9, -1.0) as usize);
    let rank = (0..=start)
        .rev()
        .find(|&rank| below.cdf(rank as u64) <= TAIL)?;
    let sorted = sorted(samples);
    Some(Interval {
        low: sorted[rank],
        high: sorted[n - 1 - rank],
    })
}

/// The t-interval of the logarithms, which is how ratios of rounds are judged too.
pub(crate) fn rounds_interval(rounds: &[f64]) -> Option<Interval> {
    let interval = geometric_mean_interval(&logarithms(rounds)?)?;
    Some(interval.including(median(rounds)))
}

/// The t-interval for a tool that kept only a summary of its `count` samples.
pub(crate) fn mean_interval(centre: f64, standard_deviation: f64, count: u64) -> Option<Interval> {
    let error = standard_deviation.abs() / centre / (count as f64).sqrt();
    Interval::around(centre, critical_t(count as f64 - 1.0)? * error)
}

pub(super) fn geometric_mean_interval(logarithms: &[f64]) -> Option<Interval> {
    let n = logarithms.len() as f64;
    let margin = critical_t(n - 1.0)? * (logarithms.variance() / n).sqrt();
    Interval::around(logarithms.mean().exp(), margin)
}

pub(super) fn critical_t(degrees_of_freedom: f64) -> Option<f64> {
    // The quantile has settled long before this, and the library's search slows down beyond it.
    let distribution = StudentsT::new(0.0, 1.0, degrees_of_freedom.clamp(0.0, 1e4)).ok()?;
    Some(distribution.inverse_cdf(1.0 - TAIL))
}

/// None where a time is zero, which has no ratio to anything.
pub(super) fn logarithms(values: &[f64]) -> Option<Vec<f64>> {
    values
        .iter()
        .map(|&value| (value > 0.0).then(|| value.ln()))
        .collect()
}

fn sorted(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted
}

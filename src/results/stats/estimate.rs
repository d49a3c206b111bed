//! The middle of one sample, and how far off it may be.

use distrs::StudentsT;

/// The chance, on each side, that an interval misses.
pub(crate) const TAIL: f64 = 0.025;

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
    logarithms(values).map_or(0.0, |logs| mean(&logs).exp())
}

/// The median's interval from order statistics, which assumes no distribution. Those need six
/// samples; for two to five it is the t-interval of the logarithms.
pub(crate) fn median_interval(samples: &[f64]) -> Option<Interval> {
    ranked_interval(samples, TAIL).or_else(|| rounds_interval(samples))
}

/// The median's interval from order statistics, which misses on each side with the chance `tail`.
/// None if there are too few samples for that.
pub(super) fn ranked_interval(samples: &[f64], tail: f64) -> Option<Interval> {
    let (outside, sorted) = (samples_outside(samples.len(), tail)?, sorted(samples));
    Some(Interval {
        low: sorted[outside],
        high: sorted[sorted.len() - 1 - outside],
    })
}

/// How many of `count` samples lie beyond each end of [`ranked_interval`].
pub(super) fn samples_outside(count: usize, tail: f64) -> Option<usize> {
    // The chance of just so many heads in `count` tosses, as a logarithm since it starts at 2^-count.
    let (mut log_chance, mut at_most) = (count as f64 * 0.5f64.ln(), 0.0);
    let is_rare = |&heads: &usize| {
        at_most += log_chance.exp();
        log_chance += ((count - heads) as f64 / (heads + 1) as f64).ln();
        at_most <= tail
    };
    (0..count / 2).take_while(is_rare).last()
}

/// The t-interval of the logarithms, which is how ratios of rounds are judged too.
pub(crate) fn rounds_interval(rounds: &[f64]) -> Option<Interval> {
    let interval = geometric_mean_interval(&logarithms(rounds)?)?;
    Some(interval.including(median(rounds)))
}

/// The t-interval of a mean, as a factor on either side so that it stays above zero.
pub(crate) fn interval_of_mean(values: &[f64]) -> Option<Interval> {
    mean_interval(mean(values), variance(values).sqrt(), values.len() as u64)
}

/// The t-interval for a tool that kept only a summary of its `count` samples.
pub(crate) fn mean_interval(centre: f64, standard_deviation: f64, count: u64) -> Option<Interval> {
    let error = standard_deviation.abs() / centre / (count as f64).sqrt();
    Interval::around(centre, critical_t(count as f64 - 1.0)? * error)
}

pub(super) fn geometric_mean_interval(logarithms: &[f64]) -> Option<Interval> {
    let n = logarithms.len() as f64;
    let margin = critical_t(n - 1.0)? * (variance(logarithms) / n).sqrt();
    Interval::around(mean(logarithms).exp(), margin)
}

pub(super) fn critical_t(degrees_of_freedom: f64) -> Option<f64> {
    critical_t_at(TAIL, degrees_of_freedom)
}

/// The value of Student's t that is exceeded with the chance `tail`.
pub(super) fn critical_t_at(tail: f64, degrees_of_freedom: f64) -> Option<f64> {
    let freedom = Some(degrees_of_freedom).filter(|&freedom| freedom >= 1.0)?;
    let rough = StudentsT::ppf(1.0 - tail, freedom);
    if freedom >= 4.0 || freedom.fract() == 0.0 {
        return Some(rough);
    }
    if tail < TAIL {
        // Too far out for the steps below, so it has the whole number of freedom on the safe side.
        return Some(StudentsT::ppf(1.0 - tail, freedom.floor()));
    }
    // Between the first whole numbers, where Welch's freedom may lie, that is up to a tenth off.
    let newtons_step = |t: f64, _| {
        const STRIPS: u32 = 400;
        let width = t / f64::from(STRIPS);
        let height = |strip| StudentsT::pdf((f64::from(strip) + 0.5) * width, freedom);
        let area = (0..STRIPS).map(height).sum::<f64>() * width;
        t + (0.5 - tail - area) / StudentsT::pdf(t, freedom)
    };
    Some((0..3).fold(rough, newtons_step))
}

pub(crate) fn mean(values: &[f64]) -> f64 {
    // From the first value, so that equal values have exactly their own mean and no variance.
    let first = values.first().copied().unwrap_or(f64::NAN);
    first + values.iter().map(|value| value - first).sum::<f64>() / values.len() as f64
}

/// The sample variance. NaN for fewer than two values.
pub(super) fn variance(values: &[f64]) -> f64 {
    let mean = mean(values);
    let squares = values.iter().map(|value| (value - mean).powi(2));
    squares.sum::<f64>() / values.len().saturating_sub(1) as f64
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

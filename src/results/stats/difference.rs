//! Means of values that may be zero or negative, and so have differences where times have ratios.

use super::estimate::{Interval, TAIL, critical_t, mean, variance};
use super::ratio::welch_margin;

/// A mean, and how far off it may be either way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Mean {
    pub value: f64,
    pub margin: f64,
}

impl Mean {
    /// With a t-interval. One value, or equal ones, are exact.
    pub(crate) fn of(values: &[f64]) -> Self {
        let n = values.len() as f64;
        Self {
            value: mean(values),
            margin: critical_t(n - 1.0).map_or(0.0, |t| t * (variance(values) / n).sqrt()),
        }
    }

    /// The first mean less the second. Equally many values are paired in order.
    pub(crate) fn difference(first: &[f64], second: &[f64]) -> Self {
        if first.len() == second.len() {
            return Self::of(&Vec::from_iter(
                first.iter().zip(second).map(|(a, b)| a - b),
            ));
        }
        let (a, b) = (Self::of(first), Self::of(second));
        // Where one side is exact, only the other's margin is left.
        let both_vary = a.margin > 0.0 && b.margin > 0.0;
        let welch = both_vary.then(|| welch_margin(first, second, TAIL));
        Self {
            value: a.value - b.value,
            margin: welch.flatten().unwrap_or(a.margin + b.margin),
        }
    }

    pub(crate) fn widened(self, by: f64) -> Self {
        Self {
            margin: self.margin + by,
            ..self
        }
    }

    /// None where the mean is exact.
    pub(crate) fn interval(self) -> Option<Interval> {
        (self.margin > 0.0).then_some(Interval {
            low: self.value - self.margin,
            high: self.value + self.margin,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Mean;

    #[test]
    fn pairing_cancels_what_the_seeds_have_in_common() {
        let (a, b) = ([-10.0, 0.0, 10.0], [-9.0, 1.0, 11.0]);
        // Student's t for two degrees of freedom is 4.303.
        assert!((Mean::of(&a).margin - 4.303 * 10.0 / 3f64.sqrt()).abs() < 0.01);
        let paired = Mean::difference(&a, &b);
        assert_eq!((paired.value, paired.interval()), (-1.0, None));
        assert!(Mean::difference(&a, &b[..2]).margin > 10.0);
        assert_eq!(Mean::difference(&a, &[3.0]).margin, Mean::of(&a).margin);
    }
}

//! An answer that is compared within a tolerance.

use std::fmt::{self, Debug};

use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Approximate {
    /// The bits of each number, since JSON has no NaN or infinity.
    bits: Vec<u64>,
    tolerance: f64,
}

impl Approximate {
    pub(crate) fn new(numbers: impl Iterator<Item = f64>, tolerance: f64) -> Self {
        let bits = numbers.map(f64::to_bits).collect();
        Self { bits, tolerance }
    }

    fn numbers(&self) -> impl Iterator<Item = f64> {
        self.bits.iter().copied().map(f64::from_bits)
    }
}

impl PartialEq for Approximate {
    fn eq(&self, other: &Self) -> bool {
        let finite = (self.numbers().chain(other.numbers())).filter(|number| number.is_finite());
        // What should be zero comes out as the rounding error of the large numbers beside it.
        let smallest_scale = self.tolerance * finite.map(f64::abs).fold(0.0, f64::max);
        let are_near = |(a, b): (f64, f64)| match a.is_finite() && b.is_finite() {
            true => (a - b).abs() <= self.tolerance * a.abs().max(b.abs()).max(smallest_scale),
            false => a == b || a.is_nan() && b.is_nan(),
        };
        self.bits.len() == other.bits.len() && self.numbers().zip(other.numbers()).all(are_near)
    }
}

impl Debug for Approximate {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.bits[..] {
            [only] => f64::from_bits(only).fmt(formatter),
            _ => formatter.debug_list().entries(self.numbers()).finish(),
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_number_is_held_to_the_tolerance() {
        let of = |numbers: &[f64]| super::Approximate::new(numbers.iter().copied(), 1e-3);
        let (infinity, nan) = (f64::INFINITY, f64::NAN);
        for (a, b, are_equal) in [
            (&[1000.0][..], &[1000.9][..], true),
            (&[1000.0], &[1001.1], false),
            (&[1e-9], &[2e-9], false),
            (&[100.0, 1.0], &[100.0, 1.01], false),
            (&[100.0, 1e-14], &[100.0, 0.0], true),
            (&[1.0], &[1.0, 1.0], false),
            (&[infinity, nan, 1.0], &[infinity, nan, 1.0001], true),
            (&[infinity, 1.0], &[infinity, 2.0], false),
            (&[infinity], &[1.0], false),
            (&[nan], &[1.0], false),
        ] {
            assert_eq!(of(a) == of(b), are_equal, "{a:?} and {b:?}");
        }
    }
}

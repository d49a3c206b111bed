//! How time changes with size.

use super::Ratio;

/// The exponent `k` for which time grows as work to the power `k` between two (work, time) points.
pub(crate) fn slope(from: (f64, f64), to: (f64, f64)) -> Option<f64> {
    let slope = (to.1 / from.1).ln() / (to.0 / from.0).ln();
    (slope.is_finite() && from.0 > 0.0 && to.0 > 0.0).then_some(slope)
}

/// Given one implementation's time over another's at ascending sizes, the pairs of indices
/// between which they trade places. A size where neither clearly wins decides nothing.
pub(crate) fn crossovers(ratios: &[Ratio]) -> Vec<(usize, usize)> {
    let is_decided = |&i: &usize| ratios[i].interval.is_some() && !ratios[i].is_tie();
    let decided: Vec<usize> = (0..ratios.len()).filter(is_decided).collect();
    let neighbours = decided.windows(2).map(|pair| (pair[0], pair[1]));
    neighbours
        .filter(|&(i, j)| (ratios[i].value > 1.0) != (ratios[j].value > 1.0))
        .collect()
}

//! Exactly one term, the bridge, holds the middle
//! digit. What stands left of it and what stands
//! right of it are independent, so tally each side's
//! sums once and multiply the ways of those that fit.

use super::riddle::{Riddle, Term};
use super::tally::{End, Side, Tally, ways};

pub(super) fn solve(riddle: &Riddle) -> u64 {
    let [left, right] = sides(riddle);
    let across = |bridge: Term| {
        let missing = riddle.target - bridge.value;
        join(left.beside(&bridge), right.beside(&bridge), missing)
    };
    bridges(riddle).map(across).sum()
}

pub(super) fn sides(riddle: &Riddle) -> [Side<'_>; 2] {
    let len = riddle.digits.len();
    [
        Side::new(riddle, End::Left, len / 2),
        Side::new(riddle, End::Right, (len - 1) / 2),
    ]
}

pub(super) fn bridges(riddle: &Riddle) -> impl Iterator<Item = Term> {
    let len = riddle.digits.len();
    let middle = len / 2;
    (0..=middle).flat_map(move |start| {
        let ends = middle + 1..=len;
        ends.flat_map(move |end| riddle.terms(start..end))
    })
}

/// In how many ways a sum from each makes `missing`.
fn join(few: &Tally, many: &Tally, missing: i128) -> u64 {
    if few.len() > many.len() {
        return join(many, few, missing);
    }
    let partners = |sum| ways(many, missing - i128::from(sum));
    few.iter().map(|(&sum, n)| n * partners(sum)).sum()
}

//! Upper bounds on the memory of tallies, whatever the digits are.

use super::tally::Entry;

/// Covers a few values a digit.
pub(super) const LITTLE: u64 = 1 << 12;

pub(super) fn both_sides(digits: u64) -> u64 {
    side(digits / 2) + side(digits.saturating_sub(1) / 2)
}

/// The finished tallies, the last one before its equal sums merge, and as much again to sort it.
pub(super) fn side(digits: u64) -> u64 {
    let shorter: u64 = (0..digits).map(distinct_sums).sum();
    let unmerged = 2 * shorter;
    LITTLE + (shorter + 2 * unmerged) * size_of::<Entry>() as u64
}

/// At most one an expression. Those whose terms have five digits or fewer stay within 20,000 a
/// digit of zero and so share their sums; each of the others has five empty gaps in a row somewhere.
pub(super) fn distinct_sums(digits: u64) -> u64 {
    let expressions = |digits: u64| (2 * 3u64.pow(digits as u32) / 3).max(1);
    let places = digits.saturating_sub(5);
    expressions(digits).min(40_000 * digits + 1 + places * expressions(places))
}

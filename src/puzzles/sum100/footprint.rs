//! Upper bounds on the memory of tallies, whatever the digits are.

/// Covers a few values a digit.
pub(super) const LITTLE: u64 = 1 << 12;

pub(super) fn both_sides(digits: u64) -> u64 {
    side(digits / 2) + side(digits.saturating_sub(1) / 2)
}

/// Every tally, and the half-sized table that the last one leaves as it grows.
pub(super) fn side(digits: u64) -> u64 {
    LITTLE + (1..=digits).map(tally).sum::<u64>() + tally(digits) / 2
}

/// A table is a power of two at most 7/8 full, with a control byte a slot.
fn tally(digits: u64) -> u64 {
    let reserved = 2 * distinct_sums(digits.saturating_sub(1));
    let slots = (distinct_sums(digits).max(reserved) * 8 / 7 + 1).next_power_of_two();
    slots * (size_of::<(i64, u64)>() as u64 + 1)
}

/// At most one an expression. Those whose terms have five digits or fewer stay within 20,000 a
/// digit of zero and so share their sums; each of the others has five empty gaps in a row somewhere.
pub(super) fn distinct_sums(digits: u64) -> u64 {
    let expressions = |digits: u64| (2 * 3u64.pow(digits as u32) / 3).max(1);
    let places = digits.saturating_sub(5);
    expressions(digits).min(40_000 * digits + 1 + places * expressions(places))
}

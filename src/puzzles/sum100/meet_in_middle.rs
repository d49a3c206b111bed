//! Exactly one term holds the middle digit. What
//! stands left of it and what stands right of it are
//! independent, so tally each side's sums once and
//! multiply the ways of those that fit together.

use super::riddle::{Riddle, Term};
use super::tally::{End, Entry, Side, find};

pub(super) fn solve(riddle: &Riddle) -> u64 {
    let halves = Halves::new(riddle);
    halves
        .bridges()
        .flat_map(|bridge| halves.meetings(&bridge))
        .map(|(left, right)| left.ways * right.ways)
        .sum()
}

pub(super) struct Halves<'a> {
    riddle: &'a Riddle,
    pub left: Side<'a>,
    pub right: Side<'a>,
}

impl<'a> Halves<'a> {
    pub(super) fn new(riddle: &'a Riddle) -> Self {
        let len = riddle.digits.len();
        let left = Side::new(riddle, End::Left, len / 2);
        let right = Side::new(riddle, End::Right, (len - 1) / 2);
        Self {
            riddle,
            left,
            right,
        }
    }

    /// Every term that holds the middle digit.
    pub(super) fn bridges(&self) -> impl Iterator<Item = Term> {
        let len = self.riddle.digits.len();
        let ends = move || len / 2 + 1..=len;
        (0..=len / 2)
            .flat_map(move |start| ends().map(move |end| start..end))
            .flat_map(|span| self.riddle.terms(span))
    }

    /// The left and right sums that complete a bridge.
    pub(super) fn meetings(
        &self,
        bridge: &Term,
    ) -> impl Iterator<Item = (Entry, Entry)> + use<'_, 'a> {
        let after = self.riddle.digits.len() - bridge.span.end;
        let left = self.left.tally(bridge.span.start);
        let right = self.right.tally(after);
        let missing = self.riddle.target.saturating_sub(bridge.value);
        let swap = left.len() > right.len();
        let (short, long) = if swap { (right, left) } else { (left, right) };
        short.iter().filter_map(move |&one| {
            let sum = missing.saturating_sub(one.sum.into()).try_into().ok()?;
            let other = find(long, sum)?;
            Some(if swap { (other, one) } else { (one, other) })
        })
    }
}

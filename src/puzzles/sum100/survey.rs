//! Questions about all the sums that the digits can make.

use std::{cmp::Reverse, fmt};

use super::footprint;
use super::riddle::Riddle;
use super::tally::{End, Entry, Side, find};
use crate::error::{Error, Result};
use crate::puzzles::memory;
use crate::text::units;

/// The most whose sums fit a tally's 64 bits.
const MOST_DIGITS: usize = 18;

/// Every sum that a riddle's digits can make, whatever its target.
pub(super) struct Survey<'a> {
    side: Side<'a>,
    digits: usize,
}

impl<'a> Survey<'a> {
    pub(super) fn of(riddle: &'a Riddle) -> Result<Self> {
        let digits = riddle.digits.len();
        if digits > MOST_DIGITS {
            return Err(Error::input(format!(
                "--survey stops at {MOST_DIGITS} digits because it keeps every sum in memory; \
                 give fewer digits, or --count the ways to one --target"
            )));
        }
        let needed = footprint::side(digits as u64);
        if !memory::can_hold(needed) {
            return Err(Error::input(format!(
                "--survey needs {} of memory for {digits} digits, more than this process can have; \
                 free some memory or give fewer digits",
                units::bytes(needed as f64)
            )));
        }
        let side = Side::new(riddle, End::Left, digits);
        Ok(Self { side, digits })
    }

    /// Ascending, and never empty.
    pub(super) fn sums(&self) -> &[Entry] {
        self.side.tally(self.digits)
    }
}

impl fmt::Display for Survey<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sums = self.sums();
        // With a leading sign every sum ties with its negative, which is the less interesting.
        let rank = |entry: &&Entry| (entry.ways, entry.sum >= 0, Reverse(entry.sum.abs()));
        if let Some(Entry { sum, ways }) = sums.iter().max_by_key(rank) {
            writeln!(out, "sum with the most solutions: {sum} ({ways})")?;
        }
        if let Some(sum) = (1..).find(|&sum| find(sums, sum).is_none()) {
            writeln!(out, "first positive sum with none: {sum}")?;
        }
        let highest = sums.iter().rev().take(10);
        let highest: Vec<String> = highest.map(|entry| entry.sum.to_string()).collect();
        writeln!(out, "highest sums: {}", highest.join(", "))
    }
}

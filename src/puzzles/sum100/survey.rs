//! Questions about all the sums that the digits can make.

use std::{cmp::Reverse, collections::BTreeSet, fmt};

use super::footprint;
use super::riddle::Riddle;
use super::tally::{End, Side, Tally};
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

    pub(super) fn sums(&self) -> &Tally {
        self.side.tally(self.digits)
    }
}

impl fmt::Display for Survey<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sums = self.sums();
        // With a leading sign every sum ties with its negative, which is the less interesting.
        let rank = |&(&sum, &ways): &(&i64, &u64)| (ways, sum >= 0, Reverse(sum.abs()));
        if let Some((sum, ways)) = sums.iter().max_by_key(rank) {
            writeln!(out, "sum with the most solutions: {sum} ({ways})")?;
        }
        if let Some(sum) = (1..).find(|sum| !sums.contains_key(sum)) {
            writeln!(out, "first positive sum with none: {sum}")?;
        }
        let mut highest = BTreeSet::new();
        for &sum in sums.keys() {
            highest.insert(sum);
            if highest.len() > 10 {
                highest.pop_first();
            }
        }
        let highest: Vec<String> = highest.iter().rev().map(i64::to_string).collect();
        writeln!(out, "highest sums: {}", highest.join(", "))
    }
}

//! Checking the width that was asked for.

use super::deck::Deck;
use crate::error::{Error, Result};
use crate::text::units;

/// 10^38 is the last power of ten in 128 bits.
pub(super) const MOST_DIGITS: u32 = 38;

pub(super) fn deck(digits: u64) -> Result<Deck> {
    match u32::try_from(digits) {
        Ok(digits @ 1..=MOST_DIGITS) => Ok(Deck { digits }),
        Ok(0) => Err(Error::input(format!(
            "a card needs at least one digit; give from 1 to {MOST_DIGITS} digits"
        ))),
        _ => Err(Error::input(format!(
            "the answer for {} digits would not fit in 128 bits; give from 1 to {MOST_DIGITS} digits",
            units::grouped(digits)
        ))),
    }
}

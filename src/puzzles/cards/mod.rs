//! How few cards can show every number, when a card may be turned upside down?

mod deck;
mod input;
mod lanes;
#[cfg(feature = "notebook")]
mod study;
#[cfg(test)]
mod tests;
mod threads;
mod turning;

use super::options::{Options, Parameter};
use super::puzzle::{Implementation, Puzzle, PuzzleInfo, implementations};
use crate::error::{Error, Result};
pub(crate) use deck::Deck;
pub(crate) use turning::turned;

const TENFOLD: &str = "each further digit takes ten times as long";
/// Covers a few strings, or the heads and turned tails.
const LITTLE: u64 = 1 << 16;

implementations! { Deck;
    seen_set: "remembers every number already shown, as strings in a hash set",
        limit(7, "it keeps every number in memory"), sweep_to(6), memory(set_of_faces);
    half_count: "counts half a card for a number with a twin, on strings",
        limit(8, TENFOLD), sweep_to(6), memory(|_| LITTLE);
    smaller_twin: "counts a number unless its twin is smaller, on strings",
        limit(8, TENFOLD), sweep_to(6), memory(|_| LITTLE);
    digit_arithmetic: "counts halves on integers, with no strings",
        limit(9, TENFOLD), sweep_to(8), memory(|_| LITTLE);
    vector_scan: "one 8-bit comparison a number: 32 at once with AVX2, else a portable loop",
        limit(12, TENFOLD), sweep_to(10), memory(|_| LITTLE);
    parallel_scan: "the same scan, shared between all cores",
        limit(12, TENFOLD), sweep_to(10), memory(|_| threads::stack_bytes().saturating_add(LITTLE));
    closed_form: "a formula that visits no number",
        limit(input::MOST_DIGITS as u64, "a larger answer would not fit in 128 bits"),
        sweep_to(10), memory(|_| 0);
}

/// The fewest cards that can show every number of `digits` digits, leading zeros included.
///
/// The cards are printed in seven-segment digits and may be turned by 180°. That reverses the
/// digits' order, keeps 0, 1, 2, 5 and 8, swaps 6 and 9, and makes 3, 4 and 7 unreadable: one card
/// shows both 0159 and 6510.
///
/// # Errors
///
/// If `digits` is not from 1 to 38.
///
/// # Examples
///
/// ```
/// assert_eq!(benchbook::cards(4)?, 8824);
/// assert!(benchbook::cards(39).is_err());
/// # Ok::<(), benchbook::Error>(())
/// ```
pub fn cards(digits: u32) -> std::result::Result<u128, Error> {
    input::deck(digits.into())?.answer(None)
}

impl Puzzle for Deck {
    const INFO: PuzzleInfo = PuzzleInfo {
        name: "cards",
        summary: "How few cards can show every number, if a card may be turned upside down?",
        parameters: &[Parameter {
            name: "digits",
            value: Some("N"),
            default: Some("4"),
            help: "How many digits a card has",
            excludes: None,
        }],
        unit: "digits",
        work: ("number", |digits| 10f64.powi(digits as i32)),
    };
    const IMPLEMENTATIONS: &'static [Implementation<Self>] = IMPLEMENTATIONS;

    #[cfg(feature = "notebook")]
    fn study() -> crate::Study<Self, u128> {
        study::study()
    }

    #[cfg(test)]
    fn of_size(size: u64) -> Self {
        let digits = size.try_into().unwrap_or(u32::MAX);
        Self { digits }
    }

    fn from_options(options: &Options) -> Result<Self> {
        input::deck(options.count("digits")?)
    }

    fn size(&self) -> u64 {
        self.digits.into()
    }

    fn fastest(&self) -> &'static str {
        "closed-form"
    }
}

/// A string takes the allocator's smallest block. The table is a power of two at most 7/8 full,
/// with a control byte a slot, and the half-sized one before it is alive while it grows.
fn set_of_faces(deck: &Deck) -> u64 {
    let faces = 10u64.pow(deck.digits);
    let slots = (faces * 8 / 7 + 1).next_power_of_two();
    LITTLE + faces * 32 + (slots + slots / 2) * (size_of::<String>() as u64 + 1)
}

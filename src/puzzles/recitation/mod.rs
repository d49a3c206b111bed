//! The memory game of Advent of Code 2020, day 15, which from the start 0 is Van Eck's sequence.

mod footprint;
mod game;
mod log;
mod log_bound;
mod map;
mod pages;
mod starters;
#[cfg(feature = "notebook")]
mod study;
#[cfg(test)]
mod tests;

pub(super) use game::Game;

use super::options::{Options, Parameter};
use super::puzzle::{Implementation, Puzzle, PuzzleInfo, implementations};
use crate::error::{Error, Result};

const SLOW_MAP: &str = "a longer game would take minutes";
const SLOW_TABLE: &str = "a longer game would take minutes and gigabytes";
const LONGEST_SWEPT: u64 = 30_000_000;
/// Two hash maps stand for all five in the longest game, where each takes seconds.
const OTHER_MAPS: u64 = 3_000_000;

implementations! { Game;
    slice_scan: "searches everything spoken so far, every turn",
        limit(400_000, "its time is quadratic"), sweep_to(100_000), memory(footprint::table);
    hashmap_sip: "the standard map from number to last turn, with SipHash",
        limit(100_000_000, SLOW_MAP), sweep_to(LONGEST_SWEPT), memory(footprint::map);
    hashmap_ahash: "the standard map with aHash",
        limit(100_000_000, SLOW_MAP), sweep_to(OTHER_MAPS), memory(footprint::map);
    hashmap_fx: "the standard map with fxhash",
        limit(100_000_000, SLOW_MAP), sweep_to(LONGEST_SWEPT), memory(footprint::map);
    hashmap_rustc: "the standard map with rustc-hash, the successor of fxhash",
        limit(100_000_000, SLOW_MAP), sweep_to(OTHER_MAPS), memory(footprint::map);
    hashbrown: "hashbrown's map with its default hash, foldhash",
        limit(100_000_000, SLOW_MAP), sweep_to(OTHER_MAPS), memory(footprint::map);
    flat_array: "a table indexed by the number",
        limit(400_000_000, SLOW_TABLE), sweep_to(LONGEST_SWEPT), memory(footprint::table);
    compact: "a table for the small numbers, hashed slots for the large",
        limit(400_000_000, SLOW_TABLE), sweep_to(LONGEST_SWEPT), memory(footprint::compact);
    seen_bitset: "the table, and one bit a number to spare reading it",
        limit(400_000_000, SLOW_TABLE), sweep_to(LONGEST_SWEPT), memory(footprint::table_and_bitset);
    logbook: "the bitset, a table for the lowest sixth and a log for the rest, on huge pages",
        limit(400_000_000, SLOW_TABLE), sweep_to(LONGEST_SWEPT), memory(footprint::logbook);
    tuned: "the logbook, sending for its entries before they are needed",
        limit(1_000_000_000, SLOW_TABLE), sweep_to(LONGEST_SWEPT), memory(footprint::tuned);
}

/// The number spoken on `turn` of the memory game that opens with the numbers in `start`.
///
/// After the starting numbers, each turn says 0 if the previous number was new, and otherwise how
/// many turns lay between its last two sayings. Turns count from 1. This is Advent of Code 2020,
/// day 15; from the start `[0]` it is Van Eck's sequence, OEIS A181391.
///
/// # Errors
///
/// If `start` is empty or has more than ten million numbers, if `turn` is 0 or too large (at
/// least 10⁹ is taken), or if the game would not fit in memory.
///
/// # Examples
///
/// ```
/// assert_eq!(benchbook::recitation(&[0, 3, 6], 2020)?, 436);
/// assert!(benchbook::recitation(&[], 2020).is_err());
/// # Ok::<(), benchbook::Error>(())
/// ```
pub fn recitation(start: &[u32], turn: u64) -> std::result::Result<u32, Error> {
    let answer = checked(starters::copy(start)?, turn)?.answer(None)?;
    Ok(answer as u32)
}

fn checked(starters: Vec<u32>, turn: u64) -> Result<Game> {
    if turn == 0 {
        return Err(Error::input("there is no turn 0; turns count from 1"));
    }
    Ok(Game { starters, turn })
}

/// Up to here the table stays in the cache, and nothing beats the plain loop.
const SHORT_GAME: u64 = 500_000;

impl Puzzle for Game {
    const INFO: PuzzleInfo = PuzzleInfo {
        name: "recitation",
        summary: "The number spoken on a given turn of the memory game (Van Eck's sequence)",
        parameters: &[
            Parameter {
                name: "start",
                value: Some("NUMBERS"),
                default: Some("5,2,8,16,18,0,1"),
                help: "The starting numbers",
                excludes: None,
            },
            Parameter {
                name: "input",
                value: Some("FILE"),
                default: None,
                help: "Read the starting numbers from a file, or from standard input for -",
                excludes: Some("start"),
            },
            Parameter {
                name: "turn",
                value: Some("N"),
                default: Some("2020"),
                help: "The turn to stop at, such as 2020, 30,000,000 or 3e7",
                excludes: None,
            },
        ],
        unit: "turns",
        work: ("turn", |turns| turns as f64),
    };
    const IMPLEMENTATIONS: &'static [Implementation<Self>] = IMPLEMENTATIONS;

    #[cfg(feature = "notebook")]
    fn study() -> crate::Study<Self, u128> {
        study::study()
    }

    #[cfg(feature = "notebook")]
    fn side_study() -> Option<(crate::Study<Self, u128>, &'static [&'static str])> {
        Some((study::replayed(), &["flat-array", "seen-bitset"]))
    }

    #[cfg(test)]
    fn of_size(turn: u64) -> Self {
        let starters = vec![5, 2, 8, 16, 18, 0, 1];
        Self { starters, turn }
    }

    fn from_options(options: &Options) -> Result<Self> {
        let turn = options.count("turn")?;
        let starters = match options.text("input") {
            Some(path) => starters::read(path)?,
            None => starters::parse(options.text("start").unwrap_or_default())
                .map_err(|cause| Error::input(format!("--start: {cause}")))?,
        };
        checked(starters, turn)
    }

    fn as_input_file(&self) -> Option<String> {
        let numbers: Vec<String> = self.starters.iter().map(u32::to_string).collect();
        Some(numbers.join(","))
    }

    fn size(&self) -> u64 {
        self.turn
    }

    fn fastest(&self) -> &'static str {
        if self.turn <= SHORT_GAME {
            "flat-array"
        } else {
            "tuned"
        }
    }
}

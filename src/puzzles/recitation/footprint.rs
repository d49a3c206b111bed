//! Upper bounds on the bytes that a game allocates, whatever the values of its starters.

use super::compact::Table;
use super::game::Game;
use super::pages::HUGE_PAGE;
use super::{logbook, tuned};

/// What the allocator adds: headers, whole pages and the padding by which its heap grows.
const OVERHEAD: u64 = 256 << 10;

pub(super) fn table(game: &Game) -> u64 {
    4 * game.turn + OVERHEAD
}

pub(super) fn table_and_bitset(game: &Game) -> u64 {
    table(game) + game.turn.div_ceil(8)
}

/// Only a long list of starters makes the compact table allocate this.
fn overflow(turns: u64) -> u64 {
    4 * (turns - turns / 8) + OVERHEAD
}

pub(super) fn compact(game: &Game) -> u64 {
    let turns = game.turn;
    4 * Table::words(turns as usize) as u64 + overflow(turns)
}

pub(super) fn logbook(game: &Game) -> u64 {
    4 * logbook::words(game) as u64 + 2 * HUGE_PAGE as u64 + OVERHEAD
}

pub(super) fn tuned(game: &Game) -> u64 {
    if game.turns() < tuned::LONG {
        table_and_bitset(game)
    } else {
        logbook(game)
    }
}

/// A map has a power of two of nine-byte buckets, at most seven eighths of them full. It keeps
/// the old table while it fills the new, and the allocator may keep all the ones before.
pub(super) fn map(game: &Game) -> u64 {
    let buckets = (most_distinct(game) * 8 / 7 + 1).next_power_of_two();
    2 * 9 * buckets + OVERHEAD
}

/// After the starters, each new number is followed by a 0.
fn most_distinct(game: &Game) -> u64 {
    let starters = game.starters.len() as u64;
    game.turn.min((game.turn + starters) / 2 + 2)
}

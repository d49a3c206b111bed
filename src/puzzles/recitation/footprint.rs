//! Upper bounds on the bytes that a game of so many turns allocates, whatever its starters.

use super::compact::Table;
use super::game::Game;
use super::ledger::Layout;
use super::pages::HUGE_PAGE;
use super::{starters, tuned};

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

pub(super) fn tuned(game: &Game) -> u64 {
    let turns = game.turn;
    if turns < tuned::LONG as u64 {
        return table_and_bitset(game);
    }
    (4 * Layout::new(turns as usize).words + 2 * HUGE_PAGE) as u64 + OVERHEAD
}

/// A map has a power of two of nine-byte buckets, at most seven eighths of them full. It keeps
/// the old table while it fills the new, and the allocator may keep all the ones before.
pub(super) fn map(game: &Game) -> u64 {
    let turns = game.turn;
    let buckets = (most_distinct(turns) * 8 / 7 + 1).next_power_of_two();
    2 * 9 * buckets + OVERHEAD
}

/// After the starters, each new number is followed by a 0.
fn most_distinct(turns: u64) -> u64 {
    turns.min((turns + starters::MOST as u64) / 2 + 2)
}

//! The standard map with FxHash: one multiplication
//! and no key. The fxhash crate is no longer
//! maintained.

use fxhash::FxHashMap;

use super::game::Game;
use super::map;

pub(super) fn solve(game: &Game) -> u32 {
    map::play(game, FxHashMap::default())
}

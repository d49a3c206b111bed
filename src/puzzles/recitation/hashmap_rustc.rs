//! The standard map with rustc-hash, the successor of
//! fxhash. It rotates the product, so that the
//! best-mixed bits pick the bucket.

use rustc_hash::FxHashMap;

use super::game::Game;
use super::map;

pub(super) fn solve(game: &Game) -> u32 {
    map::play(game, FxHashMap::default())
}

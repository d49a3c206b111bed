//! The standard map with aHash: still keyed at
//! random, but a few multiplications where SipHash
//! has rounds of mixing.

use std::collections::HashMap;

use ahash::RandomState;

use super::game::Game;
use super::map;

pub(super) fn solve(game: &Game) -> u32 {
    map::play(game, HashMap::with_hasher(RandomState::new()))
}

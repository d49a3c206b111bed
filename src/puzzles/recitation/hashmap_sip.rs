//! The standard map. Its hash, SipHash, is keyed at
//! random so that nobody can choose numbers that
//! collide, and every turn pays for that protection.

use std::collections::HashMap;

use super::game::Game;
use super::map;

pub(super) fn solve(game: &Game) -> u32 {
    map::play(game, HashMap::new())
}

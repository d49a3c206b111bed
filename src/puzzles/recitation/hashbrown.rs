//! The table inside the standard map, used directly,
//! with its own default hash, foldhash: a wide
//! product folded in half.

use hashbrown::HashMap;

use super::game::Game;
use super::map;

pub(super) fn solve(game: &Game) -> u32 {
    map::play(game, HashMap::new())
}

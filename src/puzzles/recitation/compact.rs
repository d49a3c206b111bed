//! Small numbers are nearly all spoken and large ones hardly ever,
//! so an array holds the small ones and a map the few others.

use std::mem;

use rustc_hash::FxHashMap;

use super::game::{Game, NEVER, age};

pub(super) fn solve(game: &Game) -> u32 {
    let mut small = vec![NEVER; game.turns() / 10];
    let mut large = FxHashMap::default();

    game.play(|number, turn| {
        let earlier = match small.get_mut(number as usize) {
            Some(entry) => mem::replace(entry, turn),
            None => large.insert(number, turn).unwrap_or(NEVER),
        };
        age(earlier, turn)
    })
}

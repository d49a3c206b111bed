//! Every number spoken is an age, so it is smaller
//! than the turn count: a plain array can replace the
//! hash map.

use std::mem;

use super::game::{Game, NEVER, age};

pub(super) fn solve(game: &Game) -> u32 {
    let mut last_spoken = vec![NEVER; game.turns()];

    game.play(|number, turn| {
        let entry = &mut last_spoken[number as usize];
        age(mem::replace(entry, turn), turn)
    })
}

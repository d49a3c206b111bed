//! The seen-bitset on huge pages, with no bit test for the numbers
//! that are small for their turn.

use std::mem;

use super::game::{Game, age};
use super::pages::Pages;

pub(super) fn solve(game: &Game) -> u32 {
    let turns = game.turns();
    let mut pages = Pages::zeroed(turns + turns.div_ceil(32));
    let (last_spoken, seen) = pages.words().split_at_mut(turns);

    game.play(|number, turn| {
        let number = number as usize;
        if number >= turns / 128 {
            let (word, bit) = (number / 32, 1 << (number % 32));
            if seen[word] & bit == 0 {
                seen[word] |= bit;
                last_spoken[number] = turn;
                return 0;
            }
        }
        age(mem::replace(&mut last_spoken[number], turn), turn)
    })
}

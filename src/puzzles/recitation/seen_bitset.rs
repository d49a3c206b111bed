//! A large number is usually new, and the table takes
//! a trip to main memory to say so. One bit a number
//! says the same from the cache. The table is still
//! written, but nothing waits for a write.

use std::mem::replace;

use super::game::{Game, NEVER, age, usual_age};

/// Numbers below this come up so often that they stay cached.
pub(super) const SMALL: usize = 1 << 16;

pub(super) fn solve(game: &Game) -> u32 {
    let mut last_spoken = vec![NEVER; game.turns()];
    let mut seen = vec![0_u64; game.turns().div_ceil(64)];
    let mut last_zero = NEVER;

    game.play(
        #[inline(always)]
        |number, turn| {
            let number = number as usize;
            if number == 0 {
                return age(replace(&mut last_zero, turn), turn);
            }
            let entry = &mut last_spoken[number];
            if number < SMALL {
                return usual_age(replace(entry, turn), turn);
            }
            let (word, bit) = (number / 64, 1 << (number % 64));
            if seen[word] & bit == 0 {
                seen[word] |= bit;
                *entry = turn;
                return 0;
            }
            turn - replace(entry, turn)
        },
    )
}

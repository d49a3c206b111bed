//! A large number that repeats sends us to main memory for its age,
//! and that age is most often a new large number, followed by 0. So
//! bet on it: ask for the memory, play on from that 0, and look
//! only when the next repeat comes up. A lost bet is taken back.

use std::mem::replace;

use super::game::{Game, age, usual_age};
use super::large::Large;
use super::pages::Pages;
use super::seen_bitset;

/// A shorter game mostly stays cached, so there is no wait to hide.
pub(super) const LONG: usize = 8_000_000;

/// The most turns that can be taken back.
pub(super) const WINDOW: usize = 256;

/// Numbers below this come up so often that they stay cached.
pub(super) fn small(turns: usize) -> usize {
    (turns / 256).max(turns.min(1 << 20).div_ceil(16))
}

pub(super) fn words(turns: usize) -> usize {
    small(turns) + Large::words(turns)
}

pub(super) fn solve(game: &Game) -> u32 {
    if game.turns() < LONG {
        return seen_bitset::solve(game);
    }
    play(game, Pages::zeroed(words(game.turns())).words())
}

pub(super) fn play(game: &Game, zeros: &mut [u32]) -> u32 {
    let (turns, last_turn) = (game.turns(), game.turns() as u32);
    let (small, rest) = zeros.split_at_mut(small(turns));
    let mut large = Large::new(rest, turns);

    let (mut number, mut turn) = game.open(|number, turn| {
        let Some(entry) = small.get_mut(number as usize) else {
            return large.say(number, turn);
        };
        age(replace(entry, turn), turn)
    });
    let mut spoken = [0; WINDOW];
    let mut bet = None;

    loop {
        // Play on until a large number repeats.
        let stop = last_turn.min(turn + WINDOW as u32);
        while turn < stop {
            spoken[turn as usize % WINDOW] = number;
            number = match small.get_mut(number as usize) {
                Some(entry) => usual_age(replace(entry, turn), turn),
                None if large.say_if_new(number, turn) => 0,
                None => break,
            };
            turn += 1;
        }

        // Settle the open bet, and place the next.
        if let Some((repeat, then)) = bet.take() {
            let next = large.say_again(repeat, then);
            if then + 1 == last_turn {
                return next;
            }
            let is_small = (next as usize) < small.len();
            if is_small || !large.say_if_new(next, then + 1) {
                // A number's age leads back to its earlier turn.
                for undone in (then + 2..turn).rev() {
                    let said = spoken[undone as usize % WINDOW];
                    match small.get_mut(said as usize) {
                        Some(entry) => *entry = age(number, undone),
                        None => large.take_back(said),
                    }
                    number = said;
                }
                (number, turn) = (next, then + 1);
                continue;
            }
        }
        if turn < stop {
            bet = Some((number, turn));
            (number, turn) = (0, turn + 2);
        } else if turn == last_turn {
            return number;
        }
    }
}

//! A large number sends us to main memory, but what
//! follows is easy to guess: a 0, either at once or
//! after one new number. So bet on it: ask for the
//! memory, play on from that 0, and look when the
//! next large number comes. A lost bet is taken back.

use std::mem::replace;

use super::game::{Game, NEVER, age, usual_age};
use super::ledger::{Layout, Ledger};
use super::pages::Pages;
use super::seen_bitset;

/// A shorter game has too little waiting to hide.
pub(super) const LONG: usize = 8_000_000;
/// The most turns between two looks. A bet stays open
/// for two stretches, and both must fit in `spoken`.
pub(super) const STRETCH: u32 = 100;
/// Stands in `spoken` for a turn that a bet skips.
const SKIPPED: u32 = u32::MAX;

/// Numbers below this stay cached.
pub(super) fn small(turns: usize) -> u32 {
    (turns / 512).max(turns.min(1 << 22).div_ceil(64)) as u32
}

pub(super) fn solve(game: &Game) -> u32 {
    if game.turns() < LONG {
        return seen_bitset::solve(game);
    }
    let words = Layout::new(game.turns()).words;
    play(game, Pages::zeroed(words).words())
}

/// A number, its turn, and where its entry is sought.
type Bet = Option<(u32, u32, usize)>;

pub(super) fn play(game: &Game, words: &mut [u32]) -> u32 {
    let layout = Layout::new(game.turns());
    let (small, rare) = (small(game.turns()), layout.rare);
    let mut ledger = Ledger { words, layout };
    let (mut number, mut turn) = game.open(|n, turn| ledger.say(n, turn));
    let mut spoken = [0; 256];
    let (mut on_number, mut on_age): (Bet, Bet) = (None, None);

    // No bet may skip past the last turn.
    let end = (game.turns() as u32).saturating_sub(2);
    while turn < end || on_number.is_some() || on_age.is_some() {
        // Play on until a number needs main memory.
        let stop = end.min(turn + STRETCH);
        let mut home = 0;
        while turn < stop {
            spoken[turn as usize % 256] = number;
            if number < small {
                let entry = &mut ledger.words[number as usize];
                number = usual_age(replace(entry, turn), turn);
            } else {
                home = ledger.fetch(number);
                if (number >= rare) | ledger.is_marked(number) {
                    break;
                }
                ledger.mark(number);
                ledger.words[home] = turn;
                number = 0;
            }
            turn += 1;
        }

        // Settle in order. A loss gives the true number.
        let lost = 'settle: {
            if let Some((said, then, home)) = on_age.take() {
                let entry = ledger.entry(said, home);
                if *entry != NEVER {
                    break 'settle Some((said, then));
                }
                *entry = then;
                ledger.mark(said);
            }
            let Some((said, then, home)) = on_number else {
                break 'settle None;
            };
            // The bet: a rare number is new.
            if said >= rare {
                let earlier = replace(ledger.entry(said, home), then);
                let truth = (then - earlier, then + 1);
                break 'settle (earlier != NEVER).then_some(truth);
            }
            // The bet: any other repeats, and its age is new.
            let next = then - replace(&mut ledger.words[home], then);
            let home = ledger.fetch(next);
            if (next < small) | ledger.is_marked(next) {
                break 'settle Some((next, then + 1));
            }
            on_age = Some((next, then + 1, home));
            None
        };
        on_number = None;

        if let Some((truth, then)) = lost {
            ledger.fetch(truth);
            for undone in (then..turn).rev() {
                let said = spoken[undone as usize % 256];
                if said < small {
                    // Its age leads back to its earlier turn.
                    ledger.words[said as usize] = age(number, undone);
                } else if said < rare && number == 0 {
                    ledger.forget(said);
                }
                number = said;
            }
            (number, turn) = (truth, then);
        } else if turn < stop {
            on_number = Some((number, turn, home));
            spoken[(turn as usize + 1) % 256] = SKIPPED;
            turn += 1 + u32::from(number < rare);
            number = 0;
        }
    }
    let last_turns = turn..game.turns() as u32;
    last_turns.fold(number, |n, turn| ledger.say(n, turn))
}

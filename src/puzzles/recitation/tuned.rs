//! The game is a series of runs, each from a 0 up to
//! a new number. When a large number repeats, its
//! entry is slow to come, but the run will probably
//! end one turn later. So read ahead through the next
//! run, and send for the entry that it will need.

use std::hint::select_unpredictable as select;

use super::game::Game;
use super::logbook::{self, Logbook, SMALL};
use super::pages::{Pages, prefetch};
use super::seen_bitset;

/// A shorter game has too little waiting to hide.
pub(super) const LONG: usize = 3_000_000;

pub(super) fn solve(game: &Game) -> u32 {
    if game.turns() < LONG {
        return seen_bitset::solve(game);
    }
    play(game)
}

pub(super) fn play(game: &Game) -> u32 {
    let mut pages = Pages::zeroed(logbook::words(game));
    let mut book = Logbook::new(pages.words(), game);
    let (mut number, mut turn) = game.open(
        #[inline(always)]
        |number, turn| book.say(number, turn),
    );
    let last_turn = game.turns() as u32;
    let mut patrol = 0;

    while turn < last_turn {
        while number < SMALL {
            number = book.say_small(number, turn);
            turn += 1;
            if turn == last_turn {
                return number;
            }
        }
        prefetch(book.table, book.index(number));
        patrol = keep_warm(&book, patrol);
        number = if book.mark_if_new(number) {
            book.say_new(number, turn)
        } else {
            look_ahead(&book, turn + 2);
            book.say_again(number, turn)
        };
        turn += 1;
    }
    number
}

/// Follows a run that would begin on `start`, as far
/// as its first large number. It only reads, so a
/// wrong guess leaves nothing to undo.
#[inline(always)]
fn look_ahead(book: &Logbook, start: u32) {
    let mut number = 0;
    for step in 0..8 {
        let earlier = book.table[(number % SMALL) as usize];
        let age = start + step - earlier;
        number = select(number < SMALL, age, number);
    }
    prefetch(book.table, book.index(number));
}

/// A shared cache drops what has lain unused for a
/// while. So go round and round the busiest words of
/// the table and the bitset, four cache lines a call.
#[inline(always)]
fn keep_warm(book: &Logbook, patrol: usize) -> usize {
    const LINE: usize = 16;
    const BUSIEST: usize = 1 << 20;
    for line in 0..4 {
        prefetch(book.table, patrol + line * LINE);
        prefetch(book.seen, patrol + line * LINE);
    }
    (patrol + 4 * LINE) % BUSIEST
}

//! The bitset knows which numbers are new, so a new
//! one needs no search. A very large one is rare,
//! and hardly ever comes again: jot it at the end of
//! a log, and keep the table for the others.

use std::mem::replace;

use super::game::{Game, usual_age};
use super::log::Log;
use super::pages::Pages;

pub(super) fn solve(game: &Game) -> u32 {
    let mut pages = Pages::zeroed(words(game));
    let mut book = Logbook::new(pages.words(), game);

    game.play(
        #[inline(always)]
        |number, turn| book.say(number, turn),
    )
}

/// Numbers below this stay cached, and need no bit.
pub(super) const SMALL: u32 = 1 << 17;
/// The table covers the lowest sixth of the numbers.
pub(super) const SHARE: usize = 6;

pub(super) fn table_len(game: &Game) -> usize {
    (game.turns() / SHARE).max(SMALL as usize) + 1
}

pub(super) fn words(game: &Game) -> usize {
    let bits = game.turns().div_ceil(32);
    let table = table_len(game);
    table + bits + Log::words(game, table)
}

pub(super) struct Logbook<'a> {
    /// Ends in a spare entry, which is never read.
    pub table: &'a mut [u32],
    pub seen: &'a mut [u32],
    log: Log<'a>,
}

impl<'a> Logbook<'a> {
    #[inline(always)]
    pub fn new(zeros: &'a mut [u32], game: &Game) -> Self {
        let bits = game.turns().div_ceil(32);
        let entries = table_len(game);
        let (table, rest) = zeros.split_at_mut(entries);
        let (seen, rest) = rest.split_at_mut(bits);
        let log = Log::new(rest, game);
        Self { table, seen, log }
    }

    #[inline(always)]
    pub fn say(&mut self, number: u32, turn: u32) -> u32 {
        if number < SMALL {
            self.say_small(number, turn)
        } else if self.mark_if_new(number) {
            self.say_new(number, turn)
        } else {
            self.say_again(number, turn)
        }
    }

    #[inline(always)]
    pub fn say_small(&mut self, number: u32, turn: u32) -> u32 {
        let entry = &mut self.table[number as usize];
        usual_age(replace(entry, turn), turn)
    }

    #[inline(always)]
    pub fn mark_if_new(&mut self, number: u32) -> bool {
        let word = &mut self.seen[number as usize / 32];
        let bit = 1 << (number % 32);
        let is_new = *word & bit == 0;
        if is_new {
            *word |= bit;
        }
        is_new
    }

    /// Table or log? No processor could guess, so
    /// write to both, and let only one write count.
    #[inline(always)]
    pub fn say_new(&mut self, number: u32, turn: u32) -> u32 {
        let index = self.index(number);
        self.table[index] = turn;
        self.log.jot(self.is_rare(number), number, turn);
        0
    }

    #[inline(always)]
    pub fn say_again(&mut self, number: u32, turn: u32) -> u32 {
        let entry = if self.is_rare(number) {
            self.log.find(number)
        } else {
            &mut self.table[number as usize]
        };
        turn - replace(entry, turn)
    }

    /// A rare number gets the spare entry.
    #[inline(always)]
    pub fn index(&self, number: u32) -> usize {
        (number as usize).min(self.table.len() - 1)
    }

    #[inline(always)]
    fn is_rare(&self, number: u32) -> bool {
        number as usize >= self.table.len() - 1
    }
}

//! Rare numbers, in the order of their first saying.
//! Writing one down touches only the end of the log.
//! The index is brought up to date when it is needed.

use std::mem::replace;

use super::game::Game;
use super::log_bound::most_logged;
use super::pages::prefetch;

/// A number, its turn, and the line before it in its
/// chain: the numbers that end in the same bits.
type Line = [u32; 3];

pub(super) struct Log<'a> {
    lines: &'a mut [Line],
    len: usize,
    /// How many of the lines are in a chain.
    indexed: usize,
    /// The last line of each chain.
    chains: &'a mut [u32],
}

/// So many that none can be longer than 128 lines.
fn chains(game: &Game) -> usize {
    game.turns().div_ceil(128).next_power_of_two()
}

impl<'a> Log<'a> {
    pub fn words(game: &Game, table_len: usize) -> usize {
        chains(game) + 3 * (most_logged(game, table_len) + 1)
    }

    #[inline(always)]
    pub fn new(zeros: &'a mut [u32], game: &Game) -> Self {
        let (chains, rest) = zeros.split_at_mut(chains(game));
        Self {
            lines: rest.as_chunks_mut().0,
            len: 0,
            indexed: 0,
            chains,
        }
    }

    /// A line that isn't kept is overwritten by the next.
    #[inline(always)]
    pub fn jot(&mut self, keep: bool, number: u32, turn: u32) {
        let line = &mut self.lines[self.len];
        (line[0], line[1]) = (number, turn);
        self.len += usize::from(keep);
    }

    /// The turn of a number that is in the log.
    #[inline(always)]
    pub fn find(&mut self, number: u32) -> &mut u32 {
        let indexed = replace(&mut self.indexed, self.len);
        let lines = &mut self.lines[..self.len];
        let at = search(lines, self.chains, indexed, number);
        &mut lines[at][1]
    }
}

/// Takes no `Log`, so that one can live in registers.
#[cold]
#[inline(never)]
fn search(lines: &mut [Line], chains: &mut [u32], indexed: usize, number: u32) -> usize {
    let mask = chains.len() - 1;
    prefetch(chains, number as usize & mask);
    for (at, line) in (indexed..).zip(&mut lines[indexed..]) {
        let last = &mut chains[line[0] as usize & mask];
        line[2] = replace(last, at as u32);
    }
    let mut at = chains[number as usize & mask] as usize;
    while lines[at][0] != number {
        at = lines[at][2] as usize;
    }
    at
}

//! Small numbers are nearly all spoken and large ones
//! hardly ever, so most of the flat table stays
//! empty. Keep its lowest eighth, and hash the other
//! numbers into a short row of slots.

use std::mem;

use super::game::{Game, NEVER, age};

pub(super) fn solve(game: &Game) -> u32 {
    let mut words = vec![0; Table::words(game.turns())];
    let mut table = Table::new(&mut words, game.turns());

    game.play(
        #[inline(always)]
        |number, turn| {
            let entry = table.entry(number);
            age(mem::replace(entry, turn), turn)
        },
    )
}

/// How many slots a number may try, from its home onwards.
const PROBES: usize = 256;

pub(super) struct Table<'a> {
    flat: &'a mut [u32],
    /// A number and its turn. 0 is in `flat`, so it means free.
    slots: &'a mut [[u32; 2]],
    /// Stays empty unless a long list of starters fills the slots.
    overflow: Vec<u32>,
    turns: usize,
}

impl<'a> Table<'a> {
    /// An ordinary game fills a little over half of the slots.
    pub(super) fn words(turns: usize) -> usize {
        turns.div_ceil(8) + 2 * (turns / 13 + PROBES)
    }

    fn new(zeros: &'a mut [u32], turns: usize) -> Self {
        let (flat, rest) = zeros.split_at_mut(turns.div_ceil(8));
        Self {
            flat,
            slots: rest.as_chunks_mut().0,
            overflow: Vec::new(),
            turns,
        }
    }

    #[inline]
    fn home(&self, number: u32) -> usize {
        let hash = u64::from(number.wrapping_mul(0x9E37_79B9));
        let homes = (self.slots.len() - PROBES) as u64;
        ((hash * homes) >> 32) as usize
    }

    /// Where the turn of the number's last saying is kept.
    #[inline(always)]
    fn entry(&mut self, number: u32) -> &mut u32 {
        let (index, flat) = (number as usize, self.flat.len());
        if index < flat {
            return &mut self.flat[index];
        }
        let home = self.home(number);
        for [owner, entry] in &mut self.slots[home..][..PROBES] {
            if *owner == 0 {
                // A fresh NEVER spares the caller waiting for it.
                (*owner, *entry) = (number, NEVER);
                return entry;
            } else if *owner == number {
                return entry;
            }
        }
        if self.overflow.is_empty() {
            self.overflow = vec![NEVER; self.turns - flat];
        }
        &mut self.overflow[index - flat]
    }
}

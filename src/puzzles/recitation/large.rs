//! The large numbers of a game, kept so that a first saying never
//! waits for the table: a bit says that the number is new, and its
//! turn is written later, once the memory has arrived.

use std::{hint::select_unpredictable, mem};

use super::compact::Table;
use super::game::NEVER;
use super::pages::prefetch;

/// How many first sayings are written at a time.
const BATCH: usize = 64;

pub(super) struct Large<'a> {
    seen: &'a mut [u32],
    table: Table<'a>,
    /// The first `waiting` are numbers and turns still to write.
    batch: [(u32, u32); BATCH],
    waiting: usize,
}

impl<'a> Large<'a> {
    pub(super) fn words(turns: usize) -> usize {
        turns.div_ceil(32) + Table::words(turns)
    }

    pub(super) fn new(zeros: &'a mut [u32], turns: usize) -> Self {
        let (seen, rest) = zeros.split_at_mut(turns.div_ceil(32));
        Self {
            seen,
            table: Table::new(rest, turns),
            batch: [(0, NEVER); BATCH],
            waiting: 0,
        }
    }

    /// Says any number and returns its age.
    pub(super) fn say(&mut self, number: u32, turn: u32) -> u32 {
        match self.say_if_new(number, turn) {
            true => 0,
            false => self.say_again(number, turn),
        }
    }

    /// New or not, the number's entry starts its way to the cache.
    #[inline(always)]
    pub(super) fn say_if_new(&mut self, number: u32, turn: u32) -> bool {
        prefetch(self.address(number));
        let (word, bit) = self.bit(number);
        if *word & bit != 0 {
            return false;
        }
        *word |= bit;
        if self.waiting >= BATCH {
            self.write_batch();
        }
        self.batch[self.waiting] = (number, turn);
        self.waiting += 1;
        true
    }

    /// Says a number that is not new and returns its age.
    #[inline(always)]
    pub(super) fn say_again(&mut self, number: u32, turn: u32) -> u32 {
        if *self.table.entry(number) == NEVER {
            self.write_batch();
        }
        turn - mem::replace(self.table.entry(number), turn)
    }

    /// Undoes the latest first saying, which was of this number.
    #[inline(always)]
    pub(super) fn take_back(&mut self, number: u32) {
        let (word, bit) = self.bit(number);
        *word &= !bit;
        match self.waiting {
            0 => *self.table.entry(number) = NEVER,
            _ => self.waiting -= 1,
        }
    }

    #[inline(never)]
    fn write_batch(&mut self) {
        // Flat or hashed is a coin toss, so sort without a branch.
        // 0 is never large: its entry takes the unwanted writes.
        let mut hashed = 0;
        for place in 0..self.waiting {
            let (number, turn) = self.batch[place];
            let is_flat = (number as usize) < self.table.flat.len();
            let index = select_unpredictable(is_flat, number, 0);
            self.table.flat[index as usize] = turn;
            self.batch[hashed] = (number, turn);
            hashed += usize::from(!is_flat);
        }
        for &(number, turn) in &self.batch[..hashed] {
            *self.table.entry(number) = turn;
        }
        self.waiting = 0;
    }

    #[inline(always)]
    fn bit(&mut self, number: u32) -> (&mut u32, u32) {
        (&mut self.seen[number as usize / 32], 1 << (number % 32))
    }

    /// Where the search for its entry starts, without a branch.
    #[inline(always)]
    fn address(&self, number: u32) -> *const u32 {
        let Table { flat, slots, .. } = &self.table;
        let (index, home) = (number as usize, self.table.home(number));
        let in_flat = flat.as_ptr().wrapping_add(index);
        let in_slots = slots.as_ptr().wrapping_add(home).cast();
        select_unpredictable(index < flat.len(), in_flat, in_slots)
    }
}

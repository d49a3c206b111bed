//! The compact table again, with a bitset for its
//! lower numbers, in one run of words. Flat or
//! hashed is a coin toss, so finding an entry
//! selects between the two and doesn't branch.

use std::hint::select_unpredictable as select;
use std::mem::replace;

use super::game::{NEVER, age};
use super::pages::prefetch;

/// How many slots a number may try.
const PROBES: usize = 256;

/// Where each part of the words begins.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// Numbers from here up are rare, and have no bit.
    pub rare: u32,
    /// Pairs of turn and number, after the flat entries.
    slots: usize,
    homes: u64,
    /// A word that stays 0, just before the bits.
    blank: usize,
    /// Untouched unless many starters fill the slots.
    overflow: usize,
    pub words: usize,
}

impl Layout {
    pub(super) fn new(turns: usize) -> Self {
        let (rare, slots) = (turns.div_ceil(16), turns.div_ceil(8));
        let homes = turns / 13;
        let blank = slots + 2 * (homes + PROBES);
        let overflow = blank + 1 + (rare / 32 + 1);
        Self {
            rare: rare as u32,
            slots,
            homes: homes as u64,
            blank,
            overflow,
            words: overflow + turns - slots,
        }
    }
}

pub(super) struct Ledger<'a> {
    pub words: &'a mut [u32],
    pub layout: Layout,
}

impl Ledger<'_> {
    /// Says any number, and returns its age.
    #[inline(always)]
    pub(super) fn say(&mut self, number: u32, turn: u32) -> u32 {
        self.mark(number);
        let home = self.fetch(number);
        age(replace(self.entry(number, home), turn), turn)
    }

    /// Where the search for its entry starts. That
    /// memory begins its way to the cache.
    #[inline(always)]
    pub(super) fn fetch(&self, number: u32) -> usize {
        let Layout { slots, homes, .. } = self.layout;
        let hash = u64::from(number.wrapping_mul(0x9E37_79B9));
        let slot = slots + 2 * ((hash * homes) >> 32) as usize;
        let index = number as usize;
        let home = select(index < slots, index, slot);
        prefetch(self.words.as_ptr().wrapping_add(home));
        home
    }

    #[inline(always)]
    pub(super) fn entry(&mut self, number: u32, home: usize) -> &mut u32 {
        let is_flat = (number as usize) < self.layout.slots;
        let at = select(is_flat, self.layout.blank, home + 1);
        let owner = self.words[at];
        if owner.min(owner ^ number) != 0 {
            let found = probe(self.words, self.layout, number, home);
            return &mut self.words[found];
        }
        self.words[at] = select(is_flat, 0, number);
        &mut self.words[home]
    }

    /// False for a rare number: they all share one
    /// bit, which is never set.
    #[inline(always)]
    pub(super) fn is_marked(&self, number: u32) -> bool {
        let (word, bit) = self.bit(number);
        self.words[word] & bit != 0
    }

    #[inline(always)]
    pub(super) fn mark(&mut self, number: u32) {
        let (word, bit) = self.bit(number);
        self.words[word] |= select(number < self.layout.rare, bit, 0);
    }

    /// Undoes the first saying of a number with a bit.
    #[inline(always)]
    pub(super) fn forget(&mut self, number: u32) {
        let (word, bit) = self.bit(number);
        self.words[word] &= !bit;
        self.words[number as usize] = NEVER;
    }

    #[inline(always)]
    fn bit(&self, number: u32) -> (usize, u32) {
        let index = number.min(self.layout.rare) as usize;
        (self.layout.blank + 1 + index / 32, 1 << (index % 32))
    }
}

/// The entry of a number whose home has another owner.
#[inline(always)]
fn probe(words: &mut [u32], layout: Layout, number: u32, home: usize) -> usize {
    for slot in (1..PROBES).map(|step| home + 2 * step) {
        let owner = &mut words[slot + 1];
        if (*owner).min(*owner ^ number) == 0 {
            *owner = number;
            return slot;
        }
    }
    layout.overflow + number as usize - layout.slots
}

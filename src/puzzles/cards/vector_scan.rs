//! Read a number as head, middle and tail. Its twin
//! begins with the turned tail, so the twin is
//! smaller when that is below the head; the middle
//! breaks a tie. Two digits fit in a byte, so each
//! number costs one lane of one comparison.

use super::deck::Deck;
use super::digit_arithmetic::turned;
use super::lanes::{ROW, count_below};

pub(super) fn solve(deck: &Deck) -> u64 {
    let scan = Scan::new(deck);
    (0..scan.batches()).map(|batch| scan.cards(batch)).sum()
}

/// So many middles, by 100 heads, fill whole rows.
pub(super) const BATCH: u64 = 32;
/// Below no bar, so it always needs its own card.
const UNREADABLE: i8 = i8::MAX;
/// A bar that no turned tail is below.
const FLOOR: i8 = -1;

pub(super) struct Scan {
    middle_digits: u32,
    turned_tails: Vec<i8>,
    /// Each head, or the floor if it is unreadable.
    heads: Vec<i8>,
}

impl Scan {
    /// The cards for all numbers with these middles.
    pub(super) fn cards(&self, batch: u64) -> u64 {
        let mut rows = [[FLOOR; ROW]; 25];
        let mut bars = 0;
        let end = self.middles().min((batch + 1) * BATCH);
        for middle in batch * BATCH..end {
            // An unreadable one's bars stay on the floor,
            // and are compared all the same.
            if let Some(twin) = turned(middle, self.middle_digits) {
                let wins_tie = i8::from(twin < middle);
                let next = &mut rows.as_flattened_mut()[bars..];
                for (bar, head) in next.iter_mut().zip(&self.heads) {
                    *bar = head + wins_tie;
                }
            }
            bars += self.heads.len();
        }
        let tails = &self.turned_tails;
        let rows = &rows[..bars.div_ceil(ROW)];
        (bars * tails.len()) as u64 - count_below(tails, rows)
    }

    pub(super) fn new(deck: &Deck) -> Self {
        let end_digits = (deck.digits / 2).min(2);
        let ends = 0..10u64.pow(end_digits);
        let (turned_tails, heads) = ends
            .map(|end| match turned(end, end_digits) {
                Some(twin) => (twin as i8, end as i8),
                None => (UNREADABLE, FLOOR),
            })
            .unzip();
        Self {
            middle_digits: deck.digits - 2 * end_digits,
            turned_tails,
            heads,
        }
    }

    pub(super) fn batches(&self) -> u64 {
        self.middles().div_ceil(BATCH)
    }

    fn middles(&self) -> u64 {
        10u64.pow(self.middle_digits)
    }
}

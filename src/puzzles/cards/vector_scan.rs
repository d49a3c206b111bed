//! Read a number as head, middle and tail. Its twin
//! begins with the turned tail, so the twin is
//! smaller when that is below the head; the middle
//! breaks a tie. Four digits fit in 16 bits, so each
//! number costs one lane of one comparison.

use super::deck::Deck;
use super::digit_arithmetic::turned;
use super::lanes::Lanes;

pub(super) fn solve(deck: &Deck) -> u64 {
    let scan = Scan::new(deck);
    (0..scan.heads).map(|head| scan.cards(head)).sum()
}

/// Below no bar, so it always needs its own card.
const UNREADABLE: i16 = i16::MAX;

pub(super) struct Scan {
    pub heads: u64,
    end_digits: u32,
    middle_digits: u32,
    turned_tails: Lanes,
}

impl Scan {
    pub(super) fn new(deck: &Deck) -> Self {
        let end_digits = (deck.digits / 2).min(4);
        let ends = 10u64.pow(end_digits);
        let turned_tails = (0..ends).map(|tail| {
            let twin = turned(tail, end_digits);
            twin.map_or(UNREADABLE, |twin| twin as i16)
        });
        Self {
            heads: ends,
            end_digits,
            middle_digits: deck.digits - 2 * end_digits,
            turned_tails: Lanes::new(turned_tails),
        }
    }

    /// The cards for all numbers with this head.
    pub(super) fn cards(&self, head: u64) -> u64 {
        let tails = &self.turned_tails;
        let readable = turned(head, self.end_digits).is_some();
        let mut cards = 0;
        for middle in 0..10u64.pow(self.middle_digits) {
            let bar = match turned(middle, self.middle_digits) {
                Some(twin) if readable => {
                    let wins_tie = twin < middle;
                    head + u64::from(wins_tie)
                }
                // Scanned all the same: none is skipped.
                _ => 0,
            };
            cards += tails.len() - tails.count_below(bar as i16);
        }
        cards
    }
}

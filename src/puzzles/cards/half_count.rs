//! Two numbers that turn into each other share a
//! card, so each needs half of one, and there is
//! nothing to remember. Counting in halves keeps
//! the sum exact.

use super::deck::Deck;
use super::turning::turned;

pub(super) fn solve(deck: &Deck) -> u64 {
    let halves: u64 = deck
        .faces()
        .map(|face| match turned(&face) {
            Some(twin) if twin != face => 1,
            _ => 2,
        })
        .sum();
    halves / 2
}

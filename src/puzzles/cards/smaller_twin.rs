//! Of two numbers that share a card, let the
//! smaller one pay for it. Faces are equally long,
//! so they compare as their numbers do.

use super::deck::Deck;
use super::turning::turned;

pub(super) fn solve(deck: &Deck) -> u64 {
    deck.faces()
        .map(|face| match turned(&face) {
            Some(twin) if twin < face => 0,
            _ => 1,
        })
        .sum()
}

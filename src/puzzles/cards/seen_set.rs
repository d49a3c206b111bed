//! Make the cards one by one, and remember every
//! number that they can show, either way up.

use std::collections::HashSet;

use super::deck::Deck;
use super::turning::turned;

pub(super) fn solve(deck: &Deck) -> u64 {
    let mut seen = HashSet::new();
    let mut cards = 0;
    for face in deck.faces() {
        if seen.contains(&face) {
            continue;
        }
        cards += 1;
        if let Some(twin) = turned(&face) {
            seen.insert(twin);
        }
        seen.insert(face);
    }
    cards
}

//! The decks that are measured.

use super::deck::Deck;
use crate::Study;

pub(super) fn study() -> Study<Deck, u128> {
    Study::new("cards")
        .sizes("digits", [2, 4, 6, 7, 8, 9, 10])
        // A size has only one deck.
        .inputs("cards", |digits, _seed| Deck {
            digits: digits as u32,
        })
        .known_answers(|deck| match deck.digits {
            2 => Some(79),
            4 => Some(8_824),
            6 => Some(941_347),
            8 => Some(97_118_800),
            10 => Some(9_858_770_779),
            _ => None,
        })
        .with_empty_call()
}

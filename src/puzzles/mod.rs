//! The puzzles and their implementations. Nothing here knows about measuring or the book.

pub(crate) mod cards;
pub(crate) mod catalog;
mod memory;
pub(crate) mod options;
pub(crate) mod puzzle;
pub(crate) mod recitation;
pub(crate) mod sum100;
#[cfg(test)]
mod tests;

use catalog::Listing;

/// Every puzzle, in the book's order.
pub(crate) fn all() -> Vec<Listing> {
    vec![
        Listing::of::<cards::Deck>(),
        Listing::of::<recitation::Game>(),
        Listing::of::<sum100::Riddle>(),
    ]
}

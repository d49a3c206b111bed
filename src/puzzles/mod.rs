//! The puzzles and their implementations. Nothing here knows about measuring or the book.

pub(crate) mod catalog;
mod memory;
pub(crate) mod options;
pub(crate) mod puzzle;
pub(crate) mod recitation;

use catalog::Listing;

/// Every puzzle, in the book's order.
pub(crate) fn all() -> Vec<Listing> {
    vec![Listing::of::<recitation::Game>()]
}

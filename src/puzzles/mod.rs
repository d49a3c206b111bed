//! The puzzles and their implementations. Nothing here knows about measuring or the book.

pub(crate) mod cards;
pub(crate) mod catalog;
mod memory;
pub(crate) mod options;
#[cfg(feature = "notebook")]
pub(crate) mod pictures;
pub(crate) mod puzzle;
pub(crate) mod recitation;
pub(crate) mod sum100;
#[cfg(test)]
mod tests;

use crate::error::{Error, Result};
use crate::text::{escape, suggest};
use catalog::PuzzleEntry;

/// Every puzzle, in the book's order.
pub(crate) fn all() -> Vec<PuzzleEntry> {
    vec![
        PuzzleEntry::of::<cards::Deck>(),
        PuzzleEntry::of::<recitation::Game>(),
        PuzzleEntry::of::<sum100::Riddle>(),
    ]
}

pub(crate) fn find(name: &str) -> Result<PuzzleEntry> {
    all()
        .into_iter()
        .find(|each| each.about.name == name)
        .ok_or_else(|| {
            let hint = suggest::nearest(name, all().iter().map(|each| each.about.name));
            Error::input(format!(
                "there is no puzzle `{}`; {hint}",
                escape::excerpt(name)
            ))
        })
}

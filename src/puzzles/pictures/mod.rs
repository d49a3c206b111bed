//! Pictures of the puzzles, drawn from real answers and themed by the charts' stylesheet.

mod cards;
mod drawing;
mod recitation;
mod segments;
mod sum100;

#[cfg(test)]
mod tests;

use maud::Markup;

use crate::error::Result;

type Draw = fn() -> Result<Markup>;

/// Every picture, by the name that a chapter asks for.
pub(crate) const ALL: &[(&str, Draw)] = &[
    ("cards-turned", cards::turned_card),
    ("cards-digits", cards::digits),
    ("cards-pairs", cards::pairs),
    ("recitation-turns", recitation::turns),
    ("recitation-sequence", recitation::sequence),
    ("sum100-solutions", sum100::solutions),
    ("sum100-sums", sum100::sums),
];

//! A literate benchmarking notebook.
#![allow(dead_code, unused_imports)]

mod error;
mod puzzles;
mod text;

#[cfg(feature = "notebook")]
mod figures;
#[cfg(feature = "notebook")]
mod notebook;
#[cfg(feature = "notebook")]
mod results;
#[cfg(feature = "notebook")]
mod stats;

pub use error::Error;
pub use puzzles::cards::cards;
pub use puzzles::recitation::recitation;
pub use puzzles::sum100::sum100;

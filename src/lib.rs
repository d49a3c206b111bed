//! A literate benchmarking notebook: criterion measures, plotters draws and mdBook renders a book
//! whose prose takes its numbers from the results and whose claims are tested.
//!
//! The notebook is used through `cargo bench` and the `benchbook` program; the README introduces
//! both. As a library, this crate is the book's three puzzles, each solved by the fastest of its
//! implementations:
//!
//! ```
//! assert_eq!(benchbook::cards(4)?, 8824);
//! assert_eq!(benchbook::recitation(&[0, 3, 6], 2020)?, 436);
//! assert_eq!(benchbook::sum100("123456789", 100, false)?, 11);
//! # Ok::<(), benchbook::Error>(())
//! ```
//!
//! Without the default feature `notebook` it is only that, and builds without criterion, plotters
//! or mdBook.

// Options, summaries and listings serve only the notebook; the default build finds real dead code.
#![cfg_attr(not(feature = "notebook"), allow(dead_code, unused_imports))]

mod error;
mod memory;
mod puzzles;
mod text;

#[cfg(feature = "study")]
mod diagnostic;
#[cfg(feature = "study")]
mod import;
#[cfg(feature = "study")]
mod location;
#[cfg(feature = "study")]
mod measure;
#[cfg(feature = "study")]
mod report;
#[cfg(feature = "study")]
mod results;
#[cfg(feature = "study")]
mod sources;
#[cfg(feature = "study")]
mod stats;
#[cfg(feature = "study")]
mod store;

#[cfg(feature = "notebook")]
mod chart;
#[cfg(feature = "notebook")]
mod claims;
#[cfg(feature = "notebook")]
mod cli;
#[cfg(feature = "notebook")]
mod figures;
#[cfg(feature = "notebook")]
mod notebook;

#[cfg(feature = "notebook")]
pub use cli::{run_bench, run_cli};
pub use error::Error;
pub use puzzles::cards::cards;
pub use puzzles::recitation::recitation;
pub use puzzles::sum100::sum100;

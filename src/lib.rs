//! A literate benchmarking notebook: criterion measures, plotters draws and mdBook renders a book
//! whose prose takes its numbers from the results and whose claims are tested.
//!
//! This is a whole `benches/sorting.rs`, for a bench target with `harness = false`:
//!
//! ```
//! # #[cfg(feature = "study")] mod sorting {
//! use benchbook::{Study, implementation};
//!
//! benchbook::count_allocations!();
//!
//! fn stable(keys: &mut [u64]) {
//!     keys.sort();
//! }
//!
//! fn unstable(keys: &mut [u64]) {
//!     keys.sort_unstable();
//! }
//!
//! fn random(count: u64, seed: u64) -> Vec<u64> {
//!     let mut random = fastrand::Rng::with_seed(seed);
//!     (0..count).map(|_| random.u64(..)).collect()
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     Study::new("sorting")
//!         .sizes("keys", [100, 10_000, 1_000_000])
//!         .inputs("random", random)
//!         .inputs("sorted", |count, _seed| Vec::from_iter(0..count))
//!         .add(implementation!(in_place stable))
//!         .add(implementation!(in_place unstable))
//!         .run()
//! }
//! # }
//! ```
//!
//! `cargo bench` verifies that the answers agree, times the rivals in turns, and stores the results.
//! `benchbook init . --from results/local/sorting.json` then writes a chapter on them. See [`Study`]
//! and [`implementation!`].
//!
//! The crate also solves the book's three puzzles, each by the fastest of its implementations:
//!
//! ```
//! # #[cfg(feature = "puzzles")] {
//! assert_eq!(benchbook::cards(4)?, 8824);
//! assert_eq!(benchbook::recitation(&[0, 3, 6], 2020)?, 436);
//! assert_eq!(benchbook::sum100("123456789", 100, false)?, 11);
//! # }
//! # Ok::<(), benchbook::Error>(())
//! ```
//!
//! | feature | adds |
//! | --- | --- |
//! | `puzzles` | the solvers |
//! | `study` | measuring, storing and terminal tables, without the solvers, mdBook or plotters |
//! | `notebook`, the default | both of those, with charts, the book and the `benchbook` program |

// Options, summaries and listings serve only the notebook; the default build finds real dead code.
#![cfg_attr(not(feature = "notebook"), allow(dead_code, unused_imports))]

mod error;
mod text;

#[cfg(feature = "puzzles")]
mod puzzles;

#[cfg(feature = "study")]
mod bench_target;
#[cfg(feature = "study")]
mod cargo;
#[cfg(feature = "study")]
mod measure;
#[cfg(feature = "study")]
mod os;
#[cfg(feature = "study")]
mod report;
#[cfg(feature = "study")]
mod results;
#[cfg(feature = "study")]
mod sources;
#[cfg(feature = "study")]
mod study;

#[cfg(feature = "notebook")]
mod chart;
#[cfg(feature = "notebook")]
mod cli;
#[cfg(feature = "notebook")]
mod import;
#[cfg(feature = "notebook")]
mod notebook;

#[cfg(feature = "notebook")]
pub use cli::{run_bench, run_cli};
pub use error::Error;
#[cfg(feature = "puzzles")]
pub use puzzles::{cards::cards, recitation::recitation, sum100::sum100};
#[cfg(feature = "study")]
#[doc(hidden)]
pub use study::{AnswerType, Eager, worker::allocations::CountingAllocator};
#[cfg(feature = "study")]
pub use study::{Better, Build, Implementation, Studies, Study};

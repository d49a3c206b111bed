//! The public way to compare implementations, and the run that verifies, times and stores them.

mod build;
mod builder;
#[cfg(feature = "notebook")]
pub(crate) mod calibration;
mod calls;
mod collection;
mod counting;
mod grid;
mod implementation;
mod lazy;
mod misuse;
mod naming;
pub(crate) mod options;
pub(crate) mod plan;
mod programs;
pub(crate) mod session;
mod subject;
mod suite;
#[cfg(test)]
mod tests;
mod typed;
mod verify;
pub(crate) mod worker;

pub use build::Build;
pub use builder::{Better, Study};
pub use collection::Studies;
pub use implementation::Implementation;
pub use lazy::{AnswerType, Eager};

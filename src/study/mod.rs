//! The public way to compare implementations, and the run that verifies, times and stores them.

mod builder;
#[cfg(feature = "notebook")]
pub(crate) mod calibration;
mod calls;
mod collection;
mod counting;
mod grid;
mod implementation;
mod lazy;
pub(crate) mod options;
pub(crate) mod plan;
pub(crate) mod session;
mod subject;
mod suite;
#[cfg(test)]
mod tests;
mod verify;
pub(crate) mod worker;

pub use builder::Study;
pub use collection::Studies;
pub use implementation::Implementation;
pub use lazy::{AnswerType, Eager};

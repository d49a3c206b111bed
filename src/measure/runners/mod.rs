//! The kinds of program that hold benchmarks.

#[cfg(feature = "notebook")]
pub(crate) mod any;
#[cfg(feature = "notebook")]
pub(crate) mod criterion;
#[cfg(feature = "notebook")]
pub(crate) mod harness;
#[cfg(feature = "notebook")]
pub(crate) mod program;
pub(crate) mod worker;

mod executable;

pub(crate) use executable::Executable;

//! The public way to compare implementations, and the run that verifies, times and stores them.

mod builder;
mod calls;
mod collection;
mod counting;
mod forecast;
mod grid;
mod implementation;
pub(crate) mod options;
pub(crate) mod plan;
pub(crate) mod session;
mod subject;
mod suite;
#[cfg(test)]
mod tests;
mod verify;

pub use builder::Study;
pub use collection::Studies;
pub use implementation::Implementation;

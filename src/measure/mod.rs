//! The measuring engine. Every command hands its rivals to the one loop in [`engine`], and a
//! [`runner::Runner`] drives each. The book's Method chapter gives the evidence for each rule.

pub(crate) mod answer;
pub(crate) mod approximate;
#[cfg(feature = "notebook")]
pub(crate) mod commands;
pub(crate) mod constants;
mod core;
pub(crate) mod counts;
pub(crate) mod engine;
#[cfg(feature = "notebook")]
pub(crate) mod history;
pub(crate) mod lock;
pub(crate) mod machine;
pub(crate) mod method;
pub(crate) mod process;
pub(crate) mod progress;
pub(crate) mod protocol;
#[cfg(feature = "notebook")]
pub(crate) mod record;
pub(crate) mod rival;
pub(crate) mod runner;
pub(crate) mod runners;
pub(crate) mod sample;
mod schedule;
mod signals;
#[cfg(test)]
mod tests;
mod turns;
#[cfg(feature = "notebook")]
pub(crate) mod versus;

//! Readers for other tools' output, one file a format.

mod cargo_criterion;
mod criterion;
mod criterion_names;
mod criterion_walk;
pub(crate) mod detect;
mod divan;
mod divan_names;
mod fault;
mod gbench;
mod gbench_names;
mod hyperfine;
mod hyperfine_parameters;
mod json;
mod libtest;
mod log;
pub(crate) mod open;
pub(crate) mod pattern;
pub(crate) mod regroup;
mod rows;
pub(crate) mod several;
pub(crate) mod suggest;
#[cfg(test)]
mod tests;
mod ungrouped;
mod unsupported;

pub(crate) use criterion::{Saved, criterion_folder, criterion_samples};

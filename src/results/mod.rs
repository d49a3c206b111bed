//! Measurements: the model, the file format, the store, and readers for other tools' output.

pub(crate) mod comparison;
pub(crate) mod describe;
pub(crate) mod digest;
pub(crate) mod file;
pub(crate) mod import;
mod merge;
pub(crate) mod model;
pub(crate) mod open;
pub(crate) mod ranking;
pub(crate) mod size;
pub(crate) mod store;
#[cfg(test)]
pub(crate) mod tests;

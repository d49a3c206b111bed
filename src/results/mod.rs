//! Measurements: the model, the file format, statistics, and the store that holds them.

pub(crate) mod build;
pub(crate) mod comparison;
pub(crate) mod counts;
pub(crate) mod describe;
pub(crate) mod digest;
pub(crate) mod disk;
pub(crate) mod file;
pub(crate) mod history;
pub(crate) mod in_history;
pub(crate) mod location;
pub(crate) mod machines;
mod measurement_record;
pub(crate) mod merge;
pub(crate) mod metric;
pub(crate) mod model;
pub(crate) mod overall;
pub(crate) mod ranking;
pub(crate) mod readings;
pub(crate) mod size;
pub(crate) mod stats;
pub(crate) mod store;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod watch;

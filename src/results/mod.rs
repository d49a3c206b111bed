//! Measurements: the model, the file format, the store, and readers for other tools' output.

pub(crate) mod import;
pub(crate) mod model;
pub(crate) mod size;

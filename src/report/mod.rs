//! Results as text for the terminal and for other programs.

pub(crate) mod changes;
pub(crate) mod rows;
pub(crate) mod suite;
pub(crate) mod summary;
pub(crate) mod table;

//! Results as text for the terminal and for other programs.

#[cfg(feature = "notebook")]
pub(crate) mod changes;
#[cfg(feature = "notebook")]
mod csv;
pub(crate) mod output;
mod overall;
#[cfg(feature = "notebook")]
pub(crate) mod rows;
#[cfg(feature = "notebook")]
pub(crate) mod steps;
#[cfg(feature = "notebook")]
pub(crate) mod suite;
pub(crate) mod summary;
pub(crate) mod table;

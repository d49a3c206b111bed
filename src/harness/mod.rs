//! Other people's bench targets, unchanged: building them, and running one benchmark at a time.

pub(crate) mod arguments;
pub(crate) mod cargo;
pub(crate) mod criterion;
pub(crate) mod process;
pub(crate) mod target;

//! Other people's bench targets, unchanged: running one benchmark at a time.

pub(crate) mod criterion;
pub(crate) mod process;

//! Turns directives and results into a book.

pub(crate) mod chart;

//! Counts what one call does on valgrind's simulated processor, as docs/counts.md describes.

mod binutils;
mod disassembly;
mod hot;
mod lines;
mod marker;
mod profile;
mod syntax;
#[cfg(test)]
mod tests;
mod valgrind;

pub(crate) use marker::around;
pub(crate) use valgrind::Counter;

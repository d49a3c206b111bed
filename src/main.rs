//! The `benchbook` program.

fn main() {}

//! Readers for other tools' output, one file a format.

mod criterion;
mod criterion_walk;
mod rows;

use std::path::Path;

use super::model::Suite;
use crate::error::{Error, Result};

pub(crate) use criterion::{criterion_estimate, criterion_folder};
pub(crate) use rows::{Row, assemble};

/// Ends the message about anything that can't be read.
pub(crate) const FORMATS: &str = "benchbook reads its own results, criterion folders (0.2 to 0.8), \
    hyperfine JSON (1.x and 2), Google Benchmark JSON and libtest's `bench:` text";

/// The most bytes in one file.
pub(crate) const FILE_LIMIT: u64 = 256_000_000;

/// Reads the decoded `text` of the file at `path`, whichever tool wrote it.
pub(crate) fn text(_text: &str, path: &Path) -> Result<Suite> {
    Err(unreadable(path, "it is in no format that we know"))
}

fn unreadable(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::file(path, format_args!("{cause}; {FORMATS}"))
}

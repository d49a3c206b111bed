//! What the readers refuse, and how they say so.

use std::{fmt::Display, path::Path};

use crate::error::Error;
use crate::text::units;

/// Ends the message about anything that can't be read.
pub(crate) const FORMATS: &str = "benchbook reads its own results, criterion folders (0.2 to 0.8), \
    hyperfine JSON (1.x and 2), Google Benchmark JSON and libtest's `bench:` text";

/// The most bytes in one file.
pub(crate) const FILE_LIMIT: u64 = 256_000_000;

/// The most benchmarks in one file or folder.
pub(super) const BENCHMARK_LIMIT: usize = 200_000;

/// The error is the cause, without the file's name.
pub(super) type Parsed<T> = Result<T, String>;

pub(super) fn unreadable(path: &Path, cause: impl Display) -> Error {
    Error::file(path, format_args!("{cause}; {FORMATS}"))
}

pub(super) fn check_count(benchmarks: usize) -> Parsed<()> {
    if benchmarks > BENCHMARK_LIMIT {
        let limit = units::grouped(BENCHMARK_LIMIT as u64);
        return Err(format!(
            "it holds more than the limit of {limit} benchmarks"
        ));
    }
    Ok(())
}

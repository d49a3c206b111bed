//! What the readers refuse, and how they say so.

use std::fmt::Display;

use crate::text::{escape, units};

/// Ends the message about a file whose format can't be told.
pub(super) const FORMATS: &str = "benchbook reads its own results, criterion folders (0.2 to 0.8), \
    cargo-criterion's JSON messages, divan's table, hyperfine JSON (1.x and 2), \
    Google Benchmark JSON and libtest's `bench:` text";

/// The most benchmarks in one file or folder.
pub(super) const BENCHMARK_LIMIT: usize = 200_000;

/// The error is the cause, without the file's name.
pub(super) type Parsed<T> = Result<T, String>;

pub(super) fn with_formats(cause: impl Display) -> String {
    format!("{cause}; {FORMATS}")
}

pub(super) fn not_a_time(unit: &str) -> String {
    let unit = escape::excerpt(unit);
    format!(
        "it is measured in {unit}, and benchbook reads only times; run the benchmarks with criterion's default, the wall clock"
    )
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

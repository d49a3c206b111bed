//! Readers for other tools' output, one file a format.

mod criterion;
mod criterion_walk;
mod fault;
mod gbench;
mod gbench_names;
mod hyperfine;
mod hyperfine_parameters;
mod json;
mod libtest;
mod libtest_names;
pub(crate) mod open;
mod rows;
#[cfg(test)]
mod tests;

use std::path::Path;

use serde::{Deserialize, de::IgnoredAny};

use crate::error::Result;
use crate::results::model::Suite;
use fault::Parsed;

pub(crate) use criterion::{Saved, criterion_estimate, criterion_folder};
pub(crate) use fault::{FILE_LIMIT, FORMATS};

/// The top-level keys that tell the JSON formats apart.
#[derive(Deserialize)]
struct Keys {
    benchmarks: Option<IgnoredAny>,
    results: Option<IgnoredAny>,
    schema_version: Option<u64>,
}

/// Reads the decoded `text` of the file at `path`, whichever tool wrote it.
pub(crate) fn text(text: &str, path: &Path) -> Result<Suite> {
    read(text).map_err(|cause| fault::unreadable(path, cause))
}

fn read(text: &str) -> Parsed<Suite> {
    match text.trim_start().chars().next() {
        None => Err("it is empty".into()),
        // Cargo's JSON messages may come before libtest's lines.
        Some('{') => read_json(text).or_else(|cause| libtest::read(text)?.ok_or(cause)),
        Some(_) => libtest::read(text)?.ok_or_else(|| "its format is unknown".into()),
    }
}

fn read_json(text: &str) -> Parsed<Suite> {
    let text = json::standardise(text)?;
    let keys: Keys = json::parse(&text)?;
    if keys.benchmarks.is_some() {
        gbench::read(&text)
    } else if keys.results.is_some() {
        hyperfine::read(&text, keys.schema_version)
    } else {
        Err("it is JSON in an unknown format".into())
    }
}

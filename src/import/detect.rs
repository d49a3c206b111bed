//! Tells the formats apart by their content.

use std::path::Path;

use serde::{Deserialize, de::IgnoredAny};

use super::fault::{self, Parsed};
use super::json::{self, Object};
use super::{cargo_criterion, divan, gbench, hyperfine, libtest, rows, unsupported};
use crate::error::{Error, Result};
use crate::results::model::Suite;

/// The top-level keys that tell the JSON formats apart.
#[derive(Deserialize)]
struct Keys {
    benchmarks: Option<IgnoredAny>,
    results: Option<Vec<IgnoredAny>>,
    schema_version: Option<u64>,
    reason: Option<IgnoredAny>,
}

/// Reads the decoded `text` of the file at `path`, whichever tool wrote it.
pub(crate) fn text(text: &str, path: &Path) -> Result<Suite> {
    read(text).map_err(|cause| Error::file(path, unsupported::identify(text).unwrap_or(cause)))
}

pub(super) fn read(text: &str) -> Parsed<Suite> {
    if text.trim().is_empty() {
        return Err(fault::with_formats("it is empty"));
    }
    // What a benchmark prints may look like JSON, so a fault there counts only if nothing else is found.
    match read_json(text) {
        Ok(Some(suite)) => Ok(suite),
        Ok(None) => read_lines(text)?.ok_or_else(|| unsupported::unknown(text)),
        Err(cause) => read_lines(text)?.ok_or(cause),
    }
}

/// One `cargo bench` may run both harnesses.
fn read_lines(text: &str) -> Parsed<Option<Suite>> {
    match (divan::read(text)?, libtest::read(text)) {
        (Some(divan), Ok(Some(libtest))) => Ok(Some(rows::join(libtest, divan))),
        (Some(divan), Err(cause)) if cause == rows::NO_BENCHMARKS => Ok(Some(divan)),
        (divan, libtest) => Ok(libtest?.or(divan)),
    }
}

/// Reads the JSON that starts a line, whatever is logged around it.
fn read_json(text: &str) -> Parsed<Option<Suite>> {
    let (mut messages, mut reports) = (Vec::new(), Vec::<(Object, Keys)>::new());
    for object in json::objects(text) {
        let object = object?;
        let keys: Keys = object.parse().map_err(fault::with_formats)?;
        if keys.reason.is_some() {
            messages.push(object);
        } else if keys.benchmarks.is_some() || keys.results.is_some() {
            // Exporting to a pipe, hyperfine writes all its results again after each command.
            let count = |keys: &Keys| keys.results.as_ref().map(Vec::len);
            reports
                .pop_if(|(_, earlier)| count(earlier).is_some_and(|n| count(&keys) == Some(n + 1)));
            reports.push((object, keys));
        }
    }
    match &reports[..] {
        [] => cargo_criterion::read(&messages),
        [(report, keys)] if keys.benchmarks.is_some() => gbench::read(report).map(Some),
        [(report, keys)] => hyperfine::read(report, keys.schema_version).map(Some),
        [_, (second, _), ..] => Err(format!(
            "a second report starts at line {}; save each in a file of its own",
            second.line
        )),
    }
}

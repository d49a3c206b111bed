//! Opens results of any format that we read, told apart by content.

use std::fs;
use std::path::{Path, PathBuf};

use super::criterion::{Saved, criterion_saved};
use super::{detect, fault};
use crate::error::{Error, Result};
use crate::results::disk::{FILE_LIMIT, json_files, own_suite, stem};
use crate::results::model::Suite;
use crate::text::decode;

/// Opens a file, a folder of such files, a `results` folder (local before reference), a criterion
/// folder, or one of its saved baselines as `PATH@BASELINE`.
pub(crate) fn open(path: &Path) -> Result<Vec<Suite>> {
    open_saved(path, Saved::LatestLeft)
}

/// Like [`open()`], with what to read from a criterion folder where `path` names no baseline.
pub(crate) fn open_saved(path: &Path, saved: Saved) -> Result<Vec<Suite>> {
    if let Some((folder, baseline)) = split_baseline(path) {
        return Ok(vec![Suite {
            name: format!("{}@{baseline}", stem(folder)),
            ..criterion_saved(folder, Saved::Baseline(baseline))?
        }]);
    }
    if !path.is_dir() {
        return Ok(vec![open_file(path)?]);
    }
    let files = results_files(path)?;
    if files.is_empty() {
        return Ok(vec![Suite {
            name: stem(path),
            ..criterion_saved(path, saved)?
        }]);
    }
    files.iter().map(|file| open_file(file)).collect()
}

/// The files that [`open()`] reads from a folder, one a suite. None in a criterion folder or a file.
pub(crate) fn results_files(path: &Path) -> Result<Vec<PathBuf>> {
    let mut files = json_files(path)?;
    if files.is_empty() {
        files = json_files(&path.join("local"))?;
        let mut reference = json_files(&path.join("reference"))?;
        reference.retain(|file| {
            files
                .iter()
                .all(|local| local.file_name() != file.file_name())
        });
        files.extend(reference);
        files.sort_by(|a, b| a.file_name().cmp(&b.file_name()));
    }
    let has = |name| files.iter().any(|file| file.ends_with(name));
    let is_criterion = has("estimates.json")
        || (has("benchmark.json") && has("sample.json"))
        || ["criterion", "target/criterion"]
            .iter()
            .any(|inner| path.join(inner).is_dir());
    Ok(if is_criterion { Vec::new() } else { files })
}

/// Divides `PATH@BASELINE`, unless something has that whole name. Either part may hold an `@`.
fn split_baseline(path: &Path) -> Option<(&Path, &str)> {
    let text = path.to_str().filter(|_| !path.exists())?;
    text.rmatch_indices('@')
        .map(|(at, _)| (Path::new(&text[..at]), &text[at + 1..]))
        .find(|(folder, baseline)| folder.is_dir() && !baseline.is_empty())
}

/// Like [`open()`], for commands that store what they read under one name.
pub(crate) fn open_one(path: &Path) -> Result<Suite> {
    match <[Suite; 1]>::try_from(open(path)?) {
        Ok([suite]) => Ok(suite),
        Err(suites) => Err(Error::file(
            path,
            format!(
                "it holds {} results files; name one of them, or several to compare them as rivals",
                suites.len()
            ),
        )),
    }
}

pub(crate) fn open_file(path: &Path) -> Result<Suite> {
    let text = decode::read_file(path, FILE_LIMIT).map_err(|cause| {
        let cause = Error::file(path, cause);
        // A file that can be opened, and isn't text, is in no format that we know.
        let is_readable = fs::File::open(path).and_then(|file| file.metadata());
        match is_readable {
            Ok(file) if file.len() <= FILE_LIMIT => Error::input(fault::with_formats(cause)),
            _ => cause,
        }
    })?;
    if let Some(suite) = own_suite(&text, path)? {
        return Ok(suite);
    }
    Ok(Suite {
        name: stem(path),
        ..detect::text(&text, path)?
    })
}

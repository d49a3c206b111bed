//! Finds results files, and refuses what no reader should be given.

use std::fs;
use std::path::{Path, PathBuf};

use super::file;
use super::model::Suite;
use crate::error::{Error, Result};

/// The most bytes in one file.
pub(crate) const FILE_LIMIT: u64 = 256_000_000;

/// Refuses text that git has left with both sides of a merge in it.
pub(crate) fn check_merged(text: &str) -> std::result::Result<(), String> {
    match (text.lines().zip(1usize..)).find(|(line, _)| line.starts_with("<<<<<<< ")) {
        Some((_, line)) => Err(format!(
            "it has an unresolved merge conflict at line {line}; keep one side whole, \
             with `git checkout --ours` or `--theirs`, or measure again"
        )),
        None => Ok(()),
    }
}

/// The suite in the `text` of a file, or None where it isn't one of our results files.
pub(crate) fn own_suite(text: &str, path: &Path) -> Result<Option<Suite>> {
    let parse = |()| file::is_ours(text).then(|| file::parse(text)).transpose();
    (check_merged(text).and_then(parse)).map_err(|cause| Error::file(path, cause))
}

/// In name order, without hidden ones; none where the folder doesn't exist.
pub(crate) fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let entries =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = entries.map_err(|cause| Error::file(folder, cause))?;
    files.retain(|file| !stem(file).starts_with('.'));
    files.sort();
    Ok(files)
}

/// Those of the [`entries`] that are JSON files.
pub(crate) fn json_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = entries(folder)?;
    files.retain(|file| {
        file.extension()
            .is_some_and(|extension| extension == "json")
            && file.is_file()
    });
    Ok(files)
}

/// A file's name without its extension, or a folder's whole name.
pub(crate) fn stem(path: &Path) -> String {
    let named = if path.file_stem().is_some() {
        Some(path.to_owned())
    } else {
        dunce::canonicalize(path).ok()
    };
    named
        .as_deref()
        .and_then(if path.is_dir() {
            Path::file_name
        } else {
            Path::file_stem
        })
        .map_or("results".into(), |stem| stem.to_string_lossy().into_owned())
}

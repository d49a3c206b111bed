//! Data files and folders: those that code names, and their digests.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::repository::Repository;
use crate::results::digest::{self, LineEnds};
use crate::results::watch::{WatchedFile, is_hidden};

/// The files or folders that a string may name, from any of some folders.
pub(super) fn named_by(string: &str, folders: &[&Path], repository: &Repository) -> Vec<PathBuf> {
    // `concat!(env!("CARGO_MANIFEST_DIR"), "/data")` and `format!("{}/data/{name}.txt", …)`
    let after_folder = string
        .strip_prefix('{')
        .and_then(|rest| rest.split_once("}/"));
    let path = after_folder.map_or(string, |(_, rest)| rest);
    let path = match path.split_once(['{', '*']) {
        Some((fixed, _)) => fixed.rsplit_once('/').map_or("", |(folder, _)| folder),
        None => path,
    };
    if !path.contains(char::is_alphanumeric) {
        return Vec::new();
    }
    let places = folders
        .iter()
        .map(|folder| folder.join(path.trim_start_matches('/')));
    let found = places.chain(
        [path.into()]
            .into_iter()
            .filter(|path: &PathBuf| path.is_absolute()),
    );
    found
        .filter_map(|path| dunce::canonicalize(path).ok())
        .filter(|path| path.is_file() || is_data_folder(path))
        .filter(|path| !is_output(path, repository))
        .collect()
}

/// A word such as a study's name may happen to name a crate's or a module's folder.
fn is_data_folder(folder: &Path) -> bool {
    let is_code = ["Cargo.toml", "lib.rs", "main.rs", "mod.rs", "book.toml"]
        .iter()
        .any(|file| folder.join(file).exists());
    folder.is_dir() && !is_code && !folder.with_extension("rs").exists()
}

/// What measuring or building writes would be stale at once.
fn is_output(path: &Path, repository: &Repository) -> bool {
    let results = repository.root().join("results");
    path.starts_with(&results)
        || results.starts_with(path)
        || path
            .ancestors()
            .any(|folder| folder.join("CACHEDIR.TAG").exists())
}

/// A watch on every byte of a file or folder, if results may name it.
pub(super) fn watch(path: &Path, repository: &Repository) -> Option<WatchedFile> {
    Some(WatchedFile {
        path: repository.stored_path(path)?,
        items: Default::default(),
        digest: digest_of(path, LineEnds::Ignored, repository)?,
    })
}

/// None where something can't be read.
pub(super) fn digest_of(
    path: &Path,
    line_ends: LineEnds,
    repository: &Repository,
) -> Option<String> {
    if path.is_file() {
        return digest::of_bytes(File::open(path).ok()?, line_ends).ok();
    }
    let mut entries = Vec::new();
    for entry in fs::read_dir(path).ok()? {
        let entry = entry.ok()?;
        let (name, path) = (entry.file_name(), entry.path());
        // A link to a folder may lead round in a circle.
        let is_folder = entry.file_type().ok()?.is_dir() && !path.join("CACHEDIR.TAG").exists();
        let is_file = path.is_file() && repository.stored_path(&path).is_some();
        if !is_hidden(&name) && (is_folder || is_file) {
            entries.push([
                name.to_string_lossy().into(),
                digest_of(&path, line_ends, repository)?,
            ]);
        }
    }
    entries.sort();
    Some(digest::of_tokens(entries))
}

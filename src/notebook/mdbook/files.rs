//! Lists the files in a folder.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// Everything but folders, at any depth and in order, by its path from `top`. A link is listed, not
/// followed, and a folder is entered only if `enter` says so.
pub(super) fn under(top: &Path, enter: impl Fn(&Path) -> bool) -> io::Result<Vec<PathBuf>> {
    let (mut files, mut unread) = (Vec::new(), vec![PathBuf::new()]);
    while let Some(folder) = unread.pop() {
        for entry in fs::read_dir(top.join(&folder))? {
            let entry = entry?;
            let path = folder.join(entry.file_name());
            if !entry.file_type()?.is_dir() {
                files.push(path);
            } else if enter(&entry.path()) {
                unread.push(path);
            }
        }
    }
    files.sort();
    Ok(files)
}

/// Whether a folder may hold what people write: it is no hidden one, and no tool's cache.
pub(super) fn is_authored(folder: &Path) -> bool {
    !is_hidden(folder) && !folder.ends_with("node_modules") && !folder.join("CACHEDIR.TAG").exists()
}

pub(super) fn is_hidden(path: &Path) -> bool {
    path.file_name()
        .is_some_and(crate::results::watch::is_hidden)
}

/// Where an absolute path leads, with every link followed, though its end needn't exist yet.
pub(super) fn resolved(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for part in path.components() {
        if part == std::path::Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(part);
            resolved = dunce::canonicalize(&resolved).unwrap_or(resolved);
        }
    }
    resolved
}

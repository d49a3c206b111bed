//! Gives a checkout the files that git ignores in the working tree, such as downloaded data.
//!
//! They are copies, so that what a revision's build script generates never reaches the working tree.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use crate::os;

/// A file of this size is data, and is worth sharing by a hard link.
const LARGE_BYTES: u64 = 16 << 20;

/// Each file's date when it was given. One that has another date now is the checkout's own.
type Given = HashMap<String, SystemTime>;

/// Copies the files at or under `paths`, which lie in `root`, to the same places in `tree`.
pub(super) fn give(
    paths: Vec<PathBuf>,
    root: &Path,
    tree: &Path,
    skipped: &[PathBuf],
) -> io::Result<()> {
    let note = tree.join(".git/given.json");
    let earlier = fs::read(&note).unwrap_or_default();
    let mut given: Given = serde_json::from_slice(&earlier).unwrap_or_default();
    let files = files(paths, root, skipped);

    given.retain(|name, &mut then| {
        let is_untouched = date(&tree.join(name)) == Some(then);
        let is_current = files.get(name) == Some(&then);
        if is_untouched && !is_current {
            let _ = fs::remove_file(tree.join(name));
        }
        is_untouched && is_current
    });
    for name in files.keys() {
        let (original, copy) = (root.join(name), tree.join(name));
        if date(&copy).is_none() {
            match copy_file(&original, &copy, files[name]) {
                Ok(()) => given.extend(date(&copy).map(|date| (name.clone(), date))),
                // A benchmark of the working tree can't read such a file either.
                Err(_) if fs::File::open(&original).is_err() => {}
                // The revision has a file where the working tree has a folder.
                Err(_) if copy.ancestors().skip(1).any(Path::is_file) => {}
                Err(cause) => return Err(io::Error::other(format!("{name}: {cause}"))),
            }
        }
    }
    fs::write(note, serde_json::to_vec(&given)?)
}

/// The files and links, by their paths from `root`. Build folders are left out.
fn files(mut paths: Vec<PathBuf>, root: &Path, skipped: &[PathBuf]) -> Given {
    let mut found = Given::new();
    while let Some(path) = paths.pop() {
        if skipped.contains(&path) || path.ends_with(".git") || is_build_folder(&path) {
            continue;
        }
        if path.is_symlink() || path.is_file() {
            let name = path.strip_prefix(root).ok().and_then(Path::to_str);
            found.extend(name.map(String::from).zip(date(&path)));
        } else if let Ok(entries) = path.read_dir() {
            paths.extend(entries.flatten().map(|entry| entry.path()));
        }
    }
    found
}

fn is_build_folder(path: &Path) -> bool {
    path.join(".rustc_info.json").exists()
}

fn date(path: &Path) -> Option<SystemTime> {
    path.symlink_metadata().ok()?.modified().ok()
}

fn copy_file(original: &Path, copy: &Path, date: SystemTime) -> io::Result<()> {
    fs::create_dir_all(copy.parent().unwrap_or(copy))?;
    if let Ok(target) = original.read_link()
        && let Some(linked) = os::symlink(&target, copy)
    {
        return linked;
    }
    if original.metadata()?.len() >= LARGE_BYTES && fs::hard_link(original, copy).is_ok() {
        return Ok(());
    }
    fs::copy(original, copy)?;
    // With the original's date, cargo takes the copy for changed exactly when the original is.
    let file = fs::File::options().write(true).open(copy);
    file.or_else(|_| fs::File::open(copy))?.set_modified(date)
}

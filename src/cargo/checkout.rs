//! The place where a revision is checked out.
//!
//! Cargo and rustup look for their settings in every folder above a crate, so a checkout inside the
//! working tree would get the working tree's. It lies in the user's cache folder instead, at the end
//! of a copy of the repository's own path. Each folder on that path links to what the real one
//! holds, so that `../other` and settings above the repository mean the same to both.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Component, Path, PathBuf};
use std::{env, fs, io};

use crate::os;

/// The file in a checkout's folder that names the folder of its build.
const BUILD_NOTE: &str = "built-in";

/// A short name that stands for `path`.
pub(super) fn name_for(path: &Path) -> String {
    let mut hasher = DefaultHasher::new();
    path.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

/// The folder for a checkout of the repository at `root` that is built in `build_folder`.
pub(super) fn prepare(root: &Path, build_folder: &Path) -> io::Result<PathBuf> {
    let all = cache_folder(root)?;
    remove_unused(&all)?;
    let own = all.join(name_for(build_folder));
    fs::create_dir_all(&own)?;
    fs::write(own.join(BUILD_NOTE), &*build_folder.to_string_lossy())?;

    let copy_of = |folder: &Path| {
        let names = (folder.components()).filter(|part| matches!(part, Component::Normal(_)));
        own.join("root").join(PathBuf::from_iter(names))
    };
    fs::create_dir_all(copy_of(root))?;
    for folder in root.ancestors().skip(1) {
        link_entries(folder, &copy_of(folder), root, &all)?;
    }
    Ok(copy_of(root))
}

/// The first that can be written to and lies outside the repository.
fn cache_folder(root: &Path) -> io::Result<PathBuf> {
    let make = |parent: PathBuf| {
        let folder = parent.join("benchbook/checkouts");
        os::create_private_folder(&parent.join("benchbook")).ok()?;
        os::create_private_folder(&folder).ok()?;
        dunce::canonicalize(folder).ok()
    };
    let named = env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
    let usual = env::home_dir().map(|home| home.join(".cache"));
    (named.into_iter().chain(usual).chain([env::temp_dir()]))
        .filter(|parent| parent.is_absolute() && !parent.starts_with(root))
        .find_map(make)
        .ok_or_else(|| io::Error::other("set XDG_CACHE_HOME to a folder outside the repository"))
}

/// A checkout goes once its build has gone, as after `cargo clean`.
fn remove_unused(all: &Path) -> io::Result<()> {
    for checkout in all.read_dir()?.flatten().map(|entry| entry.path()) {
        let build = fs::read_to_string(checkout.join(BUILD_NOTE)).unwrap_or_default();
        if !build.is_empty() && !Path::new(&build).exists() {
            let _ = fs::remove_dir_all(checkout);
        }
    }
    Ok(())
}

/// Links what `folder`, which is above the repository at `root`, holds into `copy`.
fn link_entries(folder: &Path, copy: &Path, root: &Path, cache: &Path) -> io::Result<()> {
    // A tool that follows links should not be led through the system's folders, or in a circle.
    let is_system = folder.parent().is_none() && root.parent() != Some(folder);
    let cargo_home = env::var_os("CARGO_HOME").map(PathBuf::from);
    let cargo_home = cargo_home.or_else(|| Some(env::home_dir()?.join(".cargo")));
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let is_wanted = match &*entry.file_name().to_string_lossy() {
            // Cargo would add the flags of a file that it finds twice.
            ".cargo" => !cache.starts_with(folder) && cargo_home != Some(entry.path()),
            name => !name.starts_with('.') && !is_system && !cache.starts_with(entry.path()),
        };
        let link = copy.join(entry.file_name());
        if is_wanted && link.symlink_metadata().is_err() {
            os::symlink(&entry.path(), &link).transpose()?;
        }
    }
    Ok(())
}

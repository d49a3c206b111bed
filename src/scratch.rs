//! Files and folders that are removed when they are dropped, for the code that every study compiles.
//! The tempfile crate would add several seconds to that build.

use std::fs::{self, DirBuilder, File};
use std::io;
use std::path::{Path, PathBuf};

pub(crate) struct Scratch(PathBuf);

impl Scratch {
    /// A new file in `parent`, with ordinary permissions.
    pub(crate) fn file(parent: &Path, prefix: &str) -> io::Result<(Self, File)> {
        let path = fresh_path(parent, prefix);
        File::create_new(&path).map(|file| (Self(path), file))
    }

    /// A new folder in `parent`, for this user alone.
    pub(crate) fn folder(parent: &Path, prefix: &str) -> io::Result<Self> {
        let (path, builder) = (fresh_path(parent, prefix), &mut DirBuilder::new());
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(builder, 0o700);
        builder.create(&path).map(|()| Self(path))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0).or_else(|_| fs::remove_dir_all(&self.0));
    }
}

fn fresh_path(parent: &Path, prefix: &str) -> PathBuf {
    // The standard hasher's keys come from the system, so nobody can guess the name.
    let lot = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ());
    parent.join(format!("{prefix}{lot:016x}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_is_left_but_a_file_that_was_moved() {
        let parent = tempfile::tempdir().unwrap();
        {
            let folder = Scratch::folder(parent.path(), "").unwrap();
            fs::write(folder.path().join("inner"), "").unwrap();
            let [_left, (moved, _)] = [(); 2].map(|()| Scratch::file(parent.path(), "").unwrap());
            fs::rename(moved.path(), parent.path().join("kept")).unwrap();
            assert_eq!(fs::read_dir(&parent).unwrap().count(), 3);
        }
        let left = fs::read_dir(&parent)
            .unwrap()
            .map(|entry| entry.unwrap().file_name());
        assert_eq!(Vec::from_iter(left), ["kept"]);
    }
}

//! Undoes what cargo does to a Cargo.lock.

use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::NamedTempFile;

use crate::os::AtExit;

/// A file that is put back as it was, or removed if it wasn't there, when this is dropped. Where
/// there is a shell, that also happens when this process dies.
pub(super) struct KeptFile {
    path: PathBuf,
    contents: Option<Vec<u8>>,
    _shell: Option<AtExit>,
    _copy: NamedTempFile,
}

impl KeptFile {
    pub(super) fn new(path: &Path) -> io::Result<Self> {
        let copy = NamedTempFile::with_prefix("benchbook-")?;
        let contents = path.exists().then(|| fs::read(path)).transpose()?;
        let restore = match &contents {
            Some(contents) => {
                fs::write(copy.path(), contents)?;
                r#"cmp -s "$2" "$1" || cat "$2" > "$1"; rm -f "$2""#
            }
            None => r#"rm -f "$1" "$2""#,
        };
        Ok(Self {
            path: path.into(),
            contents,
            _shell: AtExit::run(restore, &[path, copy.path()]).ok(),
            _copy: copy,
        })
    }
}

impl Drop for KeptFile {
    fn drop(&mut self) {
        let _ = match &self.contents {
            unchanged if *unchanged == fs::read(&self.path).ok() => Ok(()),
            Some(contents) => fs::write(&self.path, contents),
            None => fs::remove_file(&self.path),
        };
    }
}

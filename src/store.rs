//! A notebook's `results/` folder.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::import::open;
use crate::results::file;
use crate::results::model::Suite;
use crate::text::escape;

const LONGEST_NAME: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ResultsKind {
    /// Committed with the book.
    Reference,
    /// The reader's own.
    Local,
}

pub(crate) struct Store {
    /// The folder that holds `results/`; source paths start here.
    pub root: PathBuf,
}

impl Store {
    pub(crate) fn exists_in(root: &Path) -> bool {
        let store = Self { root: root.into() };
        store.folder(ResultsKind::Reference).is_dir() || store.folder(ResultsKind::Local).is_dir()
    }

    pub(crate) fn folder(&self, kind: ResultsKind) -> PathBuf {
        self.root.join("results").join(match kind {
            ResultsKind::Reference => "reference",
            ResultsKind::Local => "local",
        })
    }

    /// The suites of either kind.
    pub(crate) fn names(&self) -> Result<BTreeSet<String>> {
        let mut files = open::json_files(&self.folder(ResultsKind::Reference))?;
        files.extend(open::json_files(&self.folder(ResultsKind::Local))?);
        Ok(files.iter().map(|file| open::stem(file)).collect())
    }

    pub(crate) fn load(&self, kind: ResultsKind, name: &str) -> Result<Option<Suite>> {
        let path = self.path(kind, name)?;
        path.exists().then(|| read(&path)).transpose()
    }

    pub(crate) fn load_all(&self, kind: ResultsKind) -> Result<BTreeMap<String, Suite>> {
        let files = open::json_files(&self.folder(kind))?;
        files
            .iter()
            .map(|path| read(path).map(|suite| (suite.name.clone(), suite)))
            .collect()
    }

    pub(crate) fn save(&self, kind: ResultsKind, suite: &Suite) -> Result<PathBuf> {
        let path = self.path(kind, &suite.name)?;
        write_atomically(&path, file::print(suite).as_bytes())?;
        Ok(path)
    }

    /// Waits until no other benchbook is doing this `activity` here. The lock ends with the file,
    /// or with the process, however that ends.
    pub(crate) fn lock(&self, activity: &str) -> Result<File> {
        let folder = self.folder(ResultsKind::Local);
        let path = folder.join(format!(".{activity}.lock"));
        let locked = fs::create_dir_all(&folder)
            .and_then(|()| File::create(&path))
            .and_then(|lock| {
                if let Err(TryLockError::WouldBlock) = lock.try_lock() {
                    crate::text::say!(
                        "another benchbook is {activity} here; waiting for it to finish"
                    );
                    lock.lock()?;
                }
                Ok(lock)
            });
        locked.map_err(|cause| Error::file(&folder, format!("cannot write here: {cause}")))
    }

    pub(crate) fn path(&self, kind: ResultsKind, name: &str) -> Result<PathBuf> {
        check_name(name)?;
        Ok(self.folder(kind).join(format!("{name}.json")))
    }
}

/// Directives and commands know a stored suite by its file's name.
fn read(path: &Path) -> Result<Suite> {
    Ok(Suite {
        name: open::stem(path),
        ..open::open_file(path)?
    })
}

/// A suite's name becomes a file name, so it must not be able to choose a folder.
pub(crate) fn check_name(name: &str) -> Result<()> {
    if name == usable_name(name) {
        return Ok(());
    }
    Err(Error::input(format!(
        "`{}` can't name a suite: use up to {LONGEST_NAME} letters, digits, `-`, `_` and `.`, as in `{}`",
        escape::excerpt(name),
        usable_name(name),
    )))
}

/// The nearest name that [`check_name`] accepts.
pub(crate) fn usable_name(name: &str) -> String {
    let mut usable = String::new();
    for c in name
        .chars()
        .skip_while(|&c| !c.is_alphanumeric() && c != '_')
    {
        if usable.len() + c.len_utf8() > LONGEST_NAME {
            break;
        }
        usable.push(if c.is_alphanumeric() || "_.".contains(c) {
            c
        } else {
            '-'
        });
    }
    if usable.is_empty() {
        "results".into()
    } else {
        usable
    }
}

/// The file is either as it was or whole, whatever stops the write.
pub(crate) fn write_atomically(path: &Path, contents: &[u8]) -> Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    let write = || -> std::io::Result<()> {
        fs::create_dir_all(folder)?;
        // Made by hand for ordinary permissions: a temporary file's own are private.
        let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        draft.as_file_mut().write_all(contents)?;
        draft.as_file().sync_all()?;
        draft.persist(path)?;
        Ok(())
    };
    write().map_err(|cause| {
        Error::file(
            path,
            format!("cannot write it, so it is unchanged: {cause}"),
        )
    })
}

//! A notebook's `results/` folder.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::results::merge::Merged;
pub(crate) use crate::results::merge::Unlisted;
use crate::results::model::Suite;
use crate::results::{disk, file};
use crate::text::{decode, escape, say, units};

/// How the name of a file starts while it is being written.
pub(crate) const DRAFT: &str = ".benchbook-draft-";
const MACHINES: &str = "machines";
const LONGEST_NAME: usize = 100;
const IGNORE_ALL: &str =
    "# This machine's own results. `benchbook accept` copies them to ../reference.\n*\n";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ResultsKind {
    /// Committed with the book.
    Reference,
    /// The reader's own.
    Local,
}

/// Which folder of `results/` is meant.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Whose<'a> {
    Own(ResultsKind),
    /// Another machine's results, committed beside the reference.
    Machine(&'a str),
}

impl From<ResultsKind> for Whose<'_> {
    fn from(kind: ResultsKind) -> Self {
        Self::Own(kind)
    }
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

    pub(crate) fn results_folder(&self) -> PathBuf {
        self.root.join("results")
    }

    pub(crate) fn folder<'a>(&self, whose: impl Into<Whose<'a>>) -> PathBuf {
        let results = self.results_folder();
        match whose.into() {
            Whose::Own(ResultsKind::Reference) => results.join("reference"),
            Whose::Own(ResultsKind::Local) => results.join("local"),
            Whose::Machine(name) => results.join(MACHINES).join(name),
        }
    }

    /// The names of the other machines, in order.
    pub(crate) fn machines(&self) -> Result<Vec<String>> {
        let entries = disk::entries(&self.results_folder().join(MACHINES))?;
        let folders = entries.iter().filter(|entry| entry.is_dir());
        Ok(folders.map(|folder| disk::stem(folder)).collect())
    }

    /// The suites of either kind.
    pub(crate) fn names(&self) -> Result<BTreeSet<String>> {
        let mut files = disk::json_files(&self.folder(ResultsKind::Reference))?;
        files.extend(disk::json_files(&self.folder(ResultsKind::Local))?);
        Ok(files.iter().map(|file| disk::stem(file)).collect())
    }

    pub(crate) fn load<'a>(
        &self,
        whose: impl Into<Whose<'a>>,
        name: &str,
    ) -> Result<Option<Suite>> {
        let path = self.path(whose, name)?;
        path.exists().then(|| read(&path)).transpose()
    }

    /// Every suite in a folder. `open` reads one file, which may be another tool's that was copied here.
    pub(crate) fn load_all<'a>(
        &self,
        whose: impl Into<Whose<'a>>,
        open: fn(&Path) -> Result<Suite>,
    ) -> Result<BTreeMap<String, Suite>> {
        let files = disk::json_files(&self.folder(whose))?;
        let named = files
            .iter()
            .map(|path| Ok((disk::stem(path), named_after(path, open(path)?))));
        named.collect()
    }

    fn save<'a>(&self, whose: impl Into<Whose<'a>> + Copy, suite: &Suite) -> Result<PathBuf> {
        let path = self.path(whose, &suite.name)?;
        // A reference may be kept elsewhere. Any other link is replaced, and its target left alone.
        let is_linked_reference = whose.into() == Whose::Own(ResultsKind::Reference)
            && path.is_symlink()
            && decode::read_file(&path, disk::FILE_LIMIT).is_ok_and(|text| file::is_ours(&text));
        let contents = file::print(suite);
        if is_linked_reference {
            self.write_through(&path, contents.as_bytes())?;
        } else {
            self.write(&path, contents.as_bytes())?;
        }
        Ok(path)
    }

    /// Stores a new run as local results, completed from the earlier ones, and returns it as stored.
    pub(crate) fn save_run(&self, suite: Suite, unlisted: Unlisted) -> Result<Suite> {
        let _lock = self.lock("storing")?;
        let merged = self.merge(ResultsKind::Local, suite, unlisted)?;
        read(&self.replace_with(ResultsKind::Local, &merged)?)
    }

    /// Completes new results from the stored ones of that name, and writes nothing.
    pub(crate) fn merge<'a>(
        &self,
        whose: impl Into<Whose<'a>>,
        suite: Suite,
        unlisted: Unlisted,
    ) -> Result<Merged> {
        Ok(match self.load(whose, &suite.name)? {
            Some(earlier) => suite.merged_with(&earlier, unlisted),
            None => Merged {
                suite,
                ..Merged::default()
            },
        })
    }

    /// The only way to write a results file. If the new results displace any earlier measurement,
    /// the earlier file is first copied to `results/local/set-aside/`.
    pub(crate) fn replace_with<'a>(
        &self,
        whose: impl Into<Whose<'a>> + Copy,
        merged: &Merged,
    ) -> Result<PathBuf> {
        let name = &merged.suite.name;
        let some_of = |ids: &[String]| {
            let more = if ids.len() > 1 { ", …" } else { "" };
            format!(
                "{} (`{}`{more})",
                units::plural(ids.len(), "benchmark"),
                escape::excerpt(&ids[0])
            )
        };
        if !merged.displaced.is_empty() {
            let copy = self.set_aside(&self.path(whose, name)?)?;
            let why = match &merged.difference {
                Some(difference) => format!(
                    "can't be merged with these: {}",
                    escape::terminal(difference)
                ),
                None => "were not measured again".into(),
            };
            let earlier = some_of(&merged.displaced);
            say!(
                "{name}: the earlier results of {earlier} {why}; they are set aside in {}",
                copy.display()
            );
        }
        if !merged.kept.is_empty() {
            let kept = some_of(&merged.kept);
            say!(
                "{name}: kept {kept} that only the earlier results have; to set those aside, add --drop"
            );
        }
        self.save(whose, &merged.suite)
    }

    /// Copies a file byte for byte, unless it has such a copy already.
    fn set_aside(&self, file: &Path) -> Result<PathBuf> {
        let contents = fs::read(file).map_err(|cause| Error::file(file, cause))?;
        let folder = self.folder(ResultsKind::Local).join("set-aside");
        let is_free = |path: &PathBuf| path.symlink_metadata().is_err();
        let path = (1..)
            .map(|number| folder.join(format!("{}-{number}.json", disk::stem(file))))
            .find(|path| is_free(path) || fs::read(path).is_ok_and(|copy| copy == contents))
            .expect("some number is free");
        self.write(&path, &contents)?;
        Ok(path)
    }

    /// Replaces whatever is at `path`, a link too. The draft is made where git doesn't look.
    pub(crate) fn write(&self, path: &Path, contents: &[u8]) -> Result<()> {
        let written = self
            .start_local()
            .and_then(|local| replace(path, contents, &local));
        // The draft's folder may be read-only, or on another file system.
        written.or_else(|_| write_atomically(path, contents))
    }

    /// Like [`Self::write`], but a link stays, and the file that it leads to is replaced.
    pub(crate) fn write_through(&self, path: &Path, contents: &[u8]) -> Result<()> {
        self.write(
            dunce::canonicalize(path).as_deref().unwrap_or(path),
            contents,
        )
    }

    /// Makes `results/local/`, with a `.gitignore` that covers all of it.
    pub(crate) fn start_local(&self) -> io::Result<PathBuf> {
        let folder = self.folder(ResultsKind::Local);
        fs::create_dir_all(&folder)?;
        // Git doesn't look behind a link, and the folder there may hold other things.
        if !folder.is_symlink() {
            let ignore = folder.join(".gitignore");
            match File::create_new(&ignore) {
                Ok(mut file) => file
                    .write_all(IGNORE_ALL.as_bytes())
                    .inspect_err(|_| drop(fs::remove_file(&ignore)))?,
                Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {}
                Err(cause) => return Err(cause),
            }
        }
        Ok(folder)
    }

    /// Waits until no other benchbook is doing this `activity` here. The lock ends with the file,
    /// or with the process, however that ends.
    pub(crate) fn lock(&self, activity: &str) -> Result<File> {
        let lock = || -> io::Result<File> {
            let path = self.start_local()?.join(format!(".{activity}.lock"));
            if path.is_symlink() {
                fs::remove_file(&path)?;
            }
            let lock = File::options()
                .write(true)
                .create(true)
                .truncate(false)
                .open(&path)?;
            if let Err(TryLockError::WouldBlock) = lock.try_lock() {
                say!("another benchbook is {activity} here; waiting for it to finish");
                lock.lock()?;
            }
            Ok(lock)
        };
        let folder = self.folder(ResultsKind::Local);
        lock().map_err(|cause| Error::file(&folder, format!("cannot write here: {cause}")))
    }

    pub(crate) fn path<'a>(&self, whose: impl Into<Whose<'a>>, name: &str) -> Result<PathBuf> {
        check_name(name)?;
        Ok(self.folder(whose).join(format!("{name}.json")))
    }
}

/// Directives and commands know a stored suite by its file's name.
fn named_after(path: &Path, suite: Suite) -> Suite {
    Suite {
        name: disk::stem(path),
        ..suite
    }
}

fn read(path: &Path) -> Result<Suite> {
    let text =
        decode::read_file(path, disk::FILE_LIMIT).map_err(|cause| Error::file(path, cause))?;
    let Some(suite) = disk::own_suite(&text, path)? else {
        let state = match text.trim() {
            "" => "empty",
            _ => "cut short, or not one of benchbook's results files",
        };
        return Err(Error::file(path, format!("it is {state}; move it away")));
    };
    Ok(named_after(path, suite))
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

/// Replaces the file, which is either as it was or whole, whatever stops the write.
pub(crate) fn write_atomically(path: &Path, contents: &[u8]) -> Result<()> {
    replace(path, contents, folder_of(path)).map_err(|cause| {
        Error::file(
            path,
            format!("cannot write it, so it is unchanged: {cause}"),
        )
    })
}

fn replace(path: &Path, contents: &[u8], drafts: &Path) -> io::Result<()> {
    fs::create_dir_all(folder_of(path))?;
    // `make_in` lets the file have ordinary permissions; a temporary file's are its owner's alone.
    let mut draft = tempfile::Builder::new()
        .prefix(DRAFT)
        .make_in(drafts, |path| File::create_new(path))?;
    if let Some(old) = path.symlink_metadata().ok().filter(fs::Metadata::is_file) {
        // Some file systems have no permissions to set.
        let _ = draft.as_file().set_permissions(old.permissions());
    }
    draft.as_file_mut().write_all(contents)?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new("."))
}

#[cfg(test)]
mod tests;

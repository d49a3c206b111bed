//! The files that results may name: those of the notebook's repository that aren't hidden.
//!
//! A results file may come from anyone, and what it names gets published with the book.

use std::fs;
use std::path::{Path, PathBuf};

use crate::error::Error;
use crate::results::watch::is_plain_path;
use crate::text::{decode, escape};

/// Far more than anyone writes in one file.
const TEXT_LIMIT: u64 = 20_000_000;

pub(crate) struct Repository {
    /// The folder that holds `results/`, where stored paths start.
    root: PathBuf,
    top: PathBuf,
}

impl Repository {
    /// The git repository around a notebook's root; failing that its cargo workspace or package,
    /// and failing those the root alone.
    pub(crate) fn around(root: &Path) -> Self {
        let root = without_links(root);
        let nearest = |is_top: fn(&Path) -> bool| root.ancestors().find(|folder| is_top(folder));
        let top = nearest(|folder| folder.join(".git").exists())
            .or_else(|| nearest(is_cargo_workspace))
            .or_else(|| nearest(|folder| folder.join("Cargo.toml").is_file()))
            .unwrap_or(&root)
            .to_owned();
        Self { root, top }
    }

    pub(crate) fn top(&self) -> &Path {
        &self.top
    }

    pub(super) fn root(&self) -> &Path {
        &self.root
    }

    /// A file's or folder's path as results store it. None if it's missing, hidden or outside.
    pub(super) fn stored_path(&self, path: &Path) -> Option<String> {
        let path = dunce::canonicalize(path).ok()?;
        let shared = self
            .root
            .ancestors()
            .position(|folder| path.starts_with(folder))?;
        let below = path.strip_prefix(self.root.ancestors().nth(shared)?).ok()?;
        let mut parts = vec![".."; shared];
        for part in below {
            parts.push(part.to_str()?);
        }
        Some(parts.join("/"))
            .filter(|stored| path.starts_with(&self.top) && is_plain_path(stored))
            .filter(|stored| !stored.is_empty())
    }

    /// Where a stored path leads, with every link followed. The error is the cause.
    pub(crate) fn locate(&self, stored: &str) -> Result<PathBuf, String> {
        let shown = escape::excerpt(stored);
        let path = self.root.join(stored);
        if is_plain_path(stored) && !path.exists() {
            return Err(format!("there is no file `{shown}`"));
        }
        match self.stored_path(&path).filter(|_| is_plain_path(stored)) {
            Some(direct) => Ok(self.root.join(direct)),
            None => Err(format!(
                "the source `{shown}` is hidden, lies outside the notebook's repository or links to such a file; copy it into the repository"
            )),
        }
    }

    /// A folder and those above it, as far as they lie in the repository.
    pub(super) fn folders_from(&self, folder: &Path) -> Vec<PathBuf> {
        let folder = without_links(folder);
        let inside = folder
            .ancestors()
            .take_while(|above| above.starts_with(&self.top));
        inside.map(Path::to_owned).collect()
    }

    /// A file of cargo's in the repository. It may be hidden, so its text is never published.
    pub(super) fn read_settings(&self, path: &Path) -> Option<String> {
        let path = dunce::canonicalize(path).ok()?;
        let is_readable = path.starts_with(&self.top) && path.is_file();
        is_readable.then(|| decode::read_file(&path, TEXT_LIMIT).ok())?
    }

    /// The text at a stored path. The error is the cause.
    pub(crate) fn read(&self, stored: &str) -> Result<String, String> {
        let path = self.locate(stored)?;
        if !path.is_file() {
            return Err(format!("`{}` is not a file", escape::excerpt(stored)));
        }
        decode::read_file(&path, TEXT_LIMIT).map_err(|cause| Error::file(&path, cause).to_string())
    }
}

fn is_cargo_workspace(folder: &Path) -> bool {
    fs::read_to_string(folder.join("Cargo.toml"))
        .is_ok_and(|manifest| manifest.lines().any(|line| line.starts_with("[workspace")))
}

/// The canonical form of a folder, which needn't exist yet.
fn without_links(folder: &Path) -> PathBuf {
    let folder = std::path::absolute(folder).unwrap_or_else(|_| folder.into());
    let canonical = folder.ancestors().find_map(|above| {
        let mut path = dunce::canonicalize(above).ok()?;
        path.extend(folder.strip_prefix(above).ok()?);
        Some(path)
    });
    canonical.unwrap_or(folder)
}

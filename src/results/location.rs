//! Finds the notebook that a folder belongs to.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::results::store::{ResultsKind, Store};

pub(crate) struct Location {
    pub store: Store,
    /// The folder with `book.toml`.
    book: Option<PathBuf>,
}

impl Location {
    /// The nearest notebook at or above `start`: `book/` beside `results/`, or any mdBook with
    /// `results/` in or above it, or just `results/`.
    pub(crate) fn above(start: &Path) -> Option<Self> {
        let is_book = |folder: &Path| folder.join("book.toml").is_file();
        let at = |root: &Path, book: Option<&Path>| Self {
            store: Store { root: root.into() },
            book: book.map(Into::into),
        };
        start.ancestors().find_map(|folder| {
            if is_book(folder) {
                let beside = folder.parent().filter(|_| folder.ends_with("book"));
                let root = folder
                    .ancestors()
                    .find(|above| Store::exists_in(above))
                    .or(beside);
                Some(at(root.unwrap_or(folder), Some(folder)))
            } else if is_book(&folder.join("book")) {
                Some(at(folder, Some(&folder.join("book"))))
            } else {
                Store::exists_in(folder).then(|| at(folder, None))
            }
        })
    }

    pub(crate) fn without_book(root: PathBuf) -> Self {
        Self {
            store: Store { root },
            book: None,
        }
    }

    pub(crate) fn here() -> Result<Self> {
        let here = current_folder()?;
        Self::above(&here).ok_or_else(|| no_book(&here))
    }

    /// For commands that only store results, which may be the first to need a `results/` folder.
    pub(crate) fn store_here() -> Result<Store> {
        let here = current_folder()?;
        Ok(Self::above(&here).map_or(Store { root: here }, |location| location.store))
    }

    pub(crate) fn book(&self) -> Result<&Path> {
        self.book
            .as_deref()
            .ok_or_else(|| no_book(&self.store.root))
    }

    /// A path as messages give it: from the notebook's root.
    pub(crate) fn shown(&self, path: &Path) -> String {
        path.strip_prefix(&self.store.root)
            .unwrap_or(path)
            .display()
            .to_string()
    }
}

fn current_folder() -> Result<PathBuf> {
    std::env::current_dir()
        .map_err(|cause| Error::input(format!("cannot read the current folder: {cause}")))
}

fn no_book(folder: &Path) -> Error {
    let store = Store {
        root: folder.into(),
    };
    let first_results = store.names().ok().and_then(|names| {
        let name = names.first()?;
        let kinds = [ResultsKind::Local, ResultsKind::Reference].into_iter();
        (kinds.filter_map(|kind| store.path(kind, name).ok())).find(|path| path.is_file())
    });
    let way_out = match first_results
        .as_deref()
        .and_then(|path| path.strip_prefix(folder).ok())
    {
        Some(results) => format!("there, `benchbook init . --from {}`", results.display()),
        None => "`benchbook init DIR`".into(),
    };
    Error::input(format!(
        "no notebook (book/book.toml) in {} or above it; {way_out} makes one",
        folder.display()
    ))
}

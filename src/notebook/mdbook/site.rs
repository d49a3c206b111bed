//! A built book, in memory.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use mdbook_driver::MDBook;

use super::large_book::{self, HeldCharts};
use super::private::PrivateFile;
use super::{files, log};
use crate::error::{Error, Result};
use crate::text::escape;

/// mdBook follows a `..` in a chapter's or style sheet's path out of its folder. This much room above
/// the scratch site catches what it writes there.
const ROOM_ABOVE: &str = "a/b/c/d/e/f/g/h";

#[derive(Default)]
pub(crate) struct Site {
    files: BTreeMap<PathBuf, Vec<u8>>,
    /// The folder with the pages: the top, or `html` where the book has other outputs too.
    pages: PathBuf,
}

impl Site {
    /// Lets mdBook build in a scratch folder, since it empties the one that it is given.
    pub(super) fn render(
        book: &mut MDBook,
        build_folder: &Path,
        private: &[PrivateFile],
    ) -> Result<Self> {
        let scratch =
            tempfile::tempdir().map_err(|cause| Error::file(&std::env::temp_dir(), cause))?;
        let top = scratch.path().join(ROOM_ABOVE);
        book.config.build.build_dir = top.clone();
        let charts = large_book::is_large(&book.book).then(|| HeldCharts::hold_back_in(book));
        log::strictly(|| book.build())?;

        let pages = book.build_dir_for("html");
        // mdBook copies all that is beside the chapters, which may include the last build.
        let source = files::resolved(&book.source_dir());
        let last_build = (build_folder.strip_prefix(source).ok()).map(|inner| pages.join(inner));
        let written = files::under(scratch.path(), |folder| {
            Some(folder) != last_build.as_deref()
        });
        let mut site = Self {
            pages: pages.strip_prefix(&top).unwrap_or(&pages).into(),
            ..Self::default()
        };
        for file in written.map_err(|cause| Error::file(scratch.path(), cause))? {
            let Ok(inner) = file.strip_prefix(ROOM_ABOVE) else {
                return Err(Error::input(format!(
                    "mdBook would write `{}` outside the build folder; take the `..` out of its path in book.toml",
                    escape::excerpt(&file.file_name().unwrap_or_default().to_string_lossy())
                )));
            };
            let path = top.join(inner);
            let is_copy_of = |file: &PrivateFile| {
                let inner = file.path.strip_prefix(book.source_dir());
                inner.is_ok_and(|inner| path.starts_with(pages.join(inner)))
            };
            if private.iter().any(is_copy_of) {
                continue;
            }
            let mut contents = fs::read(&path).map_err(|cause| Error::file(&path, cause))?;
            if let Some(charts) = &charts {
                contents = charts.put_back(contents);
            }
            site.files.insert(inner.into(), contents);
        }
        Ok(site)
    }

    /// A page, style sheet or the like, by its path from the front page's folder.
    pub(crate) fn page(&self, path: &Path) -> Option<&[u8]> {
        self.file(&self.pages.join(path))
    }

    pub(super) fn front_page(&self) -> PathBuf {
        self.pages.join("index.html")
    }

    pub(super) fn file(&self, path: &Path) -> Option<&[u8]> {
        self.files.get(path).map(Vec::as_slice)
    }

    pub(super) fn files(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        (self.files.iter()).map(|(path, contents)| (path.as_path(), contents.as_slice()))
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.keys().map(PathBuf::as_path)
    }
}

//! Finds what a site must not hold. mdBook copies every file beside the chapters and follows every
//! link, so it would publish a `.env`, or whatever a link in someone's pull request leads to.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::files;
use crate::error::Diagnostic;
use crate::results::location::Location;
use crate::sources::Repository;

/// Hidden names that are meant for a web server.
const PUBLISHED: [&str; 4] = [".domains", ".htaccess", ".nojekyll", ".well-known"];
/// How the names end of hidden files that tools leave, and that nobody misses or minds.
const HARMLESS: [&str; 6] = [
    ".DS_Store",
    ".gitattributes",
    ".gitignore",
    ".gitkeep",
    ".swo",
    ".swp",
];
const LINK: &str = "this link leads out of the repository, or to a hidden file";

/// A hidden file or folder, or a link to something that isn't public.
pub(super) struct PrivateFile {
    pub path: PathBuf,
    is_link: bool,
}

/// The folders whose visible files may be published.
pub(super) struct PublicFolders<'a> {
    location: &'a Location,
    /// The chapters' folder, the book's and the repository's, with every link followed.
    folders: [PathBuf; 3],
    build_folder: PathBuf,
}

impl<'a> PublicFolders<'a> {
    pub(super) fn new(
        location: &'a Location,
        chapters: &Path,
        book: &Path,
        build_folder: &Path,
    ) -> Self {
        let repository = Repository::around(&location.store.root);
        Self {
            location,
            folders: [chapters, book, repository.top()].map(files::resolved),
            build_folder: files::resolved(build_folder),
        }
    }

    /// The private entries of a folder, at any depth.
    pub(super) fn private_under(&self, top: &Path) -> Vec<PrivateFile> {
        let mut private = Vec::new();
        let mut unread = vec![(top.to_owned(), HashSet::from([self.build_folder.clone()]))];
        while let Some((folder, mut above)) = unread.pop() {
            // A link may lead round in a circle.
            if !above.insert(files::resolved(&folder)) {
                continue;
            }
            for path in fs::read_dir(&folder)
                .into_iter()
                .flatten()
                .flatten()
                .map(|entry| entry.path())
            {
                let is_link = self.is_private_link(&path);
                if is_link || is_hidden(&path) {
                    private.push(PrivateFile { path, is_link });
                } else if path.is_dir() {
                    unread.push((path, above.clone()));
                }
            }
        }
        private.sort_by(|a, b| a.path.cmp(&b.path));
        private
    }

    /// A fault for each private link on the way to, or inside, the files and folders that pages are made of.
    pub(super) fn faults_in(&self, inputs: impl IntoIterator<Item = PathBuf>) -> Vec<Diagnostic> {
        let mut links = Vec::new();
        for input in inputs {
            match input.ancestors().find(|path| self.is_private_link(path)) {
                Some(link) => links.push(link.to_owned()),
                None => {
                    let inside = self.private_under(&input).into_iter();
                    links.extend(inside.filter(|file| file.is_link).map(|file| file.path));
                }
            }
        }
        links.sort();
        links.dedup();
        let message =
            format!("{LINK}, so it can't be published; copy what it leads to into the repository");
        let fault = |link: &PathBuf| Diagnostic::in_file(self.location.shown(link), &*message);
        links.iter().map(fault).collect()
    }

    /// A message for each of these files that its owner may mind, ending with the `consequence`.
    pub(super) fn describe(&self, files: &[PrivateFile], consequence: &str) -> Vec<Diagnostic> {
        let is_harmless = |file: &PrivateFile| {
            let path = file.path.to_string_lossy();
            !file.is_link && HARMLESS.iter().any(|end| path.ends_with(end))
        };
        let describe = |file: &PrivateFile| {
            let what = if file.is_link { LINK } else { "this is hidden" };
            Diagnostic::in_file(
                self.location.shown(&file.path),
                format!("{what}, {consequence}"),
            )
        };
        files
            .iter()
            .filter(|file| !is_harmless(file))
            .map(describe)
            .collect()
    }

    fn is_private_link(&self, path: &Path) -> bool {
        if !path.is_symlink() {
            return false;
        }
        let target = files::resolved(path);
        let is_public = |folder: &PathBuf| {
            (target.strip_prefix(folder)).is_ok_and(|inner| !inner.ancestors().any(is_hidden))
        };
        // The whole repository may lie behind a link, as /tmp does on macOS.
        let is_inside = |path: &Path| self.folders.iter().any(|folder| path.starts_with(folder));
        path.parent()
            .is_some_and(|parent| is_inside(&files::resolved(parent)))
            && !self.folders.iter().any(is_public)
    }
}

fn is_hidden(path: &Path) -> bool {
    files::is_hidden(path) && !PUBLISHED.iter().any(|name| path.ends_with(name))
}

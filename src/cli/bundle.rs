//! The three-puzzle notebook, carried inside the program so that an installed copy stands alone.

use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

use crate::measure::sources;
use crate::results::model::Suite;

static CHAPTERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/book/src");
static REFERENCE: Dir = include_dir!("$CARGO_MANIFEST_DIR/results/reference");
const SETTINGS: &str = include_str!("../../book/book.toml");

/// Its files, by their paths from the notebook's root.
pub(super) fn files() -> Vec<(PathBuf, Vec<u8>)> {
    let mut files = vec![("book/book.toml".into(), SETTINGS.into())];
    for (folder, contents) in [
        ("book/src", &CHAPTERS),
        ("results/reference", &REFERENCE),
        (sources::FOLDER, &sources::FILES),
    ] {
        collect(Path::new(folder), contents, &mut files);
    }
    files
}

fn collect(folder: &Path, contents: &Dir, files: &mut Vec<(PathBuf, Vec<u8>)>) {
    files.extend(
        contents
            .files()
            .map(|file| (folder.join(file.path()), file.contents().into())),
    );
    for inner in contents.dirs() {
        collect(folder, inner, files);
    }
}

pub(super) fn reference(suite: &str) -> Option<Suite> {
    crate::results::file::parse(
        REFERENCE
            .get_file(format!("{suite}.json"))?
            .contents_utf8()?,
    )
    .ok()
}

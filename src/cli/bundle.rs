//! The three-puzzle notebook, carried inside the program so that an installed copy stands alone.

use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

use crate::results::model::Suite;

pub(super) const PUZZLES_FOLDER: &str = "src/puzzles";
static PUZZLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/puzzles");
static CHAPTERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/book/src");
static MANUAL: Dir = include_dir!("$CARGO_MANIFEST_DIR/docs");
static REFERENCE: Dir = include_dir!("$CARGO_MANIFEST_DIR/results/reference");
const SETTINGS: &str = include_str!("../../book/book.toml");
const STYLESHEET: &str = include_str!("../../book/theme/legible.css");
const SCRIPT: &str = include_str!("../../book/theme/legible.js");

/// Its files, by their paths from the notebook's root.
pub(super) fn files() -> Vec<(PathBuf, Vec<u8>)> {
    let mut files = vec![
        ("book/book.toml".into(), SETTINGS.into()),
        ("book/theme/legible.css".into(), STYLESHEET.into()),
        ("book/theme/legible.js".into(), SCRIPT.into()),
    ];
    for (folder, contents) in [
        ("book/src", &CHAPTERS),
        ("docs", &MANUAL),
        ("results/reference", &REFERENCE),
        (PUZZLES_FOLDER, &PUZZLES),
    ] {
        collect(Path::new(folder), contents, &mut files);
    }
    files
}

/// The paths and texts of a puzzle's files, as they were compiled: the ones on disk may have edits that
/// the running code doesn't. Without its list in `mod.rs`, a new implementation outdates no other.
pub(super) fn measured_sources(puzzle: &str) -> Vec<(String, String)> {
    let files = PUZZLES.get_dir(puzzle).into_iter().flat_map(Dir::files);
    let source = |file: &include_dir::File| {
        let name = file
            .path()
            .file_name()?
            .to_str()
            .filter(|name| !["mod.rs", "tests.rs"].contains(name))?;
        Some((
            format!("{PUZZLES_FOLDER}/{puzzle}/{name}"),
            file.contents_utf8()?.into(),
        ))
    };
    let manifests = [
        ("Cargo.toml", include_str!("../../Cargo.toml")),
        ("Cargo.lock", include_str!("../../Cargo.lock")),
    ];
    let manifests = manifests.map(|(path, text)| (path.into(), text.into()));
    files.filter_map(source).chain(manifests).collect()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_link_in_the_manual_leads_to_a_page_of_the_book() {
        for page in MANUAL.files() {
            let links = page.contents_utf8().unwrap().split("](").skip(1);
            for target in links.filter_map(|rest| rest.split([')', '#']).next()) {
                let is_in_book = match target.strip_prefix("../") {
                    Some(chapter) => {
                        SETTINGS.contains(&format!("\"/{}\"", chapter.replace(".md", ".html")))
                    }
                    None => CHAPTERS.contains(format!("docs/{target}")),
                };
                assert!(
                    is_in_book || target.is_empty() || target.starts_with("http"),
                    "{}: `{target}` is neither in book/src/docs nor redirected in book.toml",
                    page.path().display()
                );
            }
        }
    }
}

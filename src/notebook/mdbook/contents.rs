//! Adds chapters to the table of contents of a book that someone has written.

use std::path::{Path, PathBuf};

use mdbook_preprocessor::config::Config;

use crate::error::{Error, Result};
use crate::notebook::excerpt;

/// The folder of the chapters of the book whose `book.toml` is in `book`.
pub(crate) fn source_folder(book: &Path) -> Result<PathBuf> {
    let path = book.join("book.toml");
    let config = toml::from_str::<Config>(&excerpt::read(&path)?);
    let config = config
        .map_err(|cause| Error::file(&path, crate::text::escape::terminal(cause.message())))?;
    Ok(book.join(config.book.src))
}

/// The `SUMMARY.md` at `path`, with the `links` after its last numbered chapter. All else stays.
pub(crate) fn with_chapters(path: &Path, links: &[String]) -> Result<String> {
    let text = std::fs::read_to_string(path).map_err(|cause| Error::file(path, cause))?;
    let count = |text: &str| {
        Some(
            mdbook_summary::parse_summary(text)
                .ok()?
                .numbered_chapters
                .len(),
        )
    };
    let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let lines = Vec::from_iter(text.split_inclusive('\n'));
    let is_item =
        |line: &&str| line.trim_start().starts_with(['-', '*', '+']) && line.contains("](");
    // An item may lie in a comment, so mdBook's own reading says whether a place will do.
    let after_items = (0..lines.len()).rev().filter(|&n| is_item(&lines[n]));
    let places = after_items
        .map(|n| (n + 1, ""))
        .chain([(lines.len(), ending)]);
    let mut attempts = places.map(|(place, gap)| {
        let (mut before, after) = (lines[..place].concat(), lines[place..].concat());
        if !before.is_empty() && !before.ends_with('\n') {
            before += ending;
        }
        let last_top = lines[..place]
            .iter()
            .rfind(|line| is_item(line) && !line.starts_with([' ', '\t']));
        let marker = last_top.map_or("-", |line| &line[..1]);
        let added = links.iter().map(|link| format!("{marker} {link}{ending}"));
        format!("{before}{gap}{}{after}", String::from_iter(added))
    });
    let wanted = count(&text).map(|chapters| chapters + links.len());
    (attempts.find(|text| wanted.is_some() && count(text) == wanted)).ok_or_else(|| {
        Error::file(
            path,
            "no chapter can be added to it; `benchbook build` says what is wrong with it",
        )
    })
}

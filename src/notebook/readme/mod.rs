//! The README's headline table and chart, generated from the reference results.

mod markers;
mod saved;

use std::fs;
use std::path::{Path, PathBuf};

use super::book_results::BookResults;
use super::render::headline;
use crate::error::{Diagnostic, Error, Kind, Result};
use crate::results::store::Store;
use saved::{SavedText, with_entities};

const NAMES: [&str; 2] = ["readme.md", "readme.markdown"];

/// A file that differs from what the results give.
struct Outdated {
    /// From the notebook's root.
    name: String,
    wanted: Vec<u8>,
}

/// Writes the files that differ from what the results give, and returns their paths.
pub(crate) fn update(store: &Store, results: &BookResults) -> Result<Vec<PathBuf>> {
    let mut written = Vec::new();
    for Outdated { name, wanted, .. } in outdated(results)? {
        let path = store.root.join(name);
        // What a README links to has shown its markers. A chart's link could lead to anything.
        let is_chart = |path: &Path| path.extension().is_some_and(|extension| extension == "svg");
        if !is_chart(&path) || dunce::canonicalize(&path).is_ok_and(|target| is_chart(&target)) {
            store.write_through(&path, &wanted)?;
        } else {
            store.write(&path, &wanted)?;
        }
        written.push(path);
    }
    Ok(written)
}

/// What is wrong with the headline. Nothing, for a README without one.
pub(crate) fn faults(results: &BookResults) -> Result<Vec<Diagnostic>> {
    let cause = "the headline differs from the reference results in its figures or its layout; `benchbook accept` writes it again";
    let differs = |file: Outdated| Diagnostic::in_file(file.name, cause);
    match outdated(results) {
        Ok(files) => Ok(files.into_iter().map(differs).collect()),
        Err(error) => error.into_faults(),
    }
}

fn outdated(results: &BookResults) -> Result<Vec<Outdated>> {
    let mut outdated = Vec::new();
    let mut charts = 0;
    for name in readmes(&results.root)? {
        let at = |line, cause| Error::faults(Kind::Input, vec![Diagnostic::at(&name, line, cause)]);
        let readme = SavedText::read(&results.root.join(&name))?;
        let blocks = markers::blocks(&readme.text).map_err(|(line, cause)| at(line, cause))?;
        let (mut text, mut copied) = (String::new(), 0);
        for block in blocks {
            let (table, chart) = headline::for_readme(results, block.words)
                .map_err(|cause| at(block.line, cause))?;
            charts += 1;
            let chart_name = match charts {
                1 => "results/headline.svg".into(),
                nth => format!("results/headline-{nth}.svg"),
            };
            let wanted = format!(
                "\n\n{table}\n![Bar chart of the times in the table above]({chart_name})\n\n"
            );
            let written = &readme.text[block.span.clone()];
            let drawn = SavedText::read(&results.root.join(&chart_name))
                .map(|drawn| drawn.text)
                .unwrap_or_default();
            if !same_lines(written, &wanted) {
                text.extend([
                    &readme.text[copied..block.span.start],
                    &readme.spelling(&wanted),
                ]);
                copied = block.span.end;
            }
            if !same_lines(&drawn, &chart) {
                outdated.push(Outdated {
                    name: chart_name,
                    wanted: chart.into(),
                });
            }
        }
        if copied > 0 {
            outdated.push(Outdated {
                name,
                wanted: readme.encode(&(text + &readme.text[copied..])),
            });
        }
    }
    Ok(outdated)
}

fn readmes(root: &Path) -> Result<Vec<String>> {
    let entries = fs::read_dir(root).map_err(|cause| Error::file(root, cause))?;
    let mut names: Vec<String> = (entries.flatten())
        .filter_map(|entry| entry.file_name().into_string().ok())
        .filter(|name| NAMES.contains(&&*name.to_lowercase()) && root.join(name).is_file())
        .collect();
    names.sort();
    names.dedup_by_key(|name| dunce::canonicalize(root.join(name)).ok());
    Ok(names)
}

/// Editors change the ends of lines, and the space around them.
fn same_lines(ours: &str, theirs: &str) -> bool {
    let [ours, theirs] =
        [ours, theirs].map(|text| with_entities(text.trim()).replace("\r\n", "\n"));
    let ends = ['\n', '\r'];
    (ours.split(ends).map(str::trim)).eq(theirs.split(ends).map(str::trim))
}

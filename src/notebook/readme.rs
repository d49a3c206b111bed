//! The README's headline table and chart, generated from the reference results.

use std::path::PathBuf;

use super::book_results::BookResults;
use super::render::headline;
use crate::error::{Error, Result};
use crate::store::write_atomically;

const README: &str = "README.md";
const CHART: &str = "results/headline.svg";
const START: &str = "<!-- benchbook headline:";
const END: &str = "<!-- benchbook end -->";

/// Writes the files that differ from what the results give, and returns their names.
pub(crate) fn update(results: &BookResults) -> Result<Vec<PathBuf>> {
    let files = outdated(results)?.into_iter();
    files
        .map(|(name, contents)| {
            write_atomically(&results.root.join(&name), contents.as_bytes()).map(|()| name)
        })
        .collect()
}

/// The files that differ from what the results give, with what they should hold. None for a README
/// without the marker.
pub(crate) fn outdated(results: &BookResults) -> Result<Vec<(PathBuf, String)>> {
    let read = |name: &str| std::fs::read_to_string(results.root.join(name)).unwrap_or_default();
    let readme = read(README);
    let mut offset = 0;
    let marker = readme
        .split_inclusive('\n')
        .enumerate()
        .find_map(|(index, line)| {
            offset += line.len();
            Some((
                index + 1,
                line.strip_prefix(START)?.trim_end().strip_suffix("-->")?,
            ))
        });
    let Some((line, suites)) = marker else {
        return Ok(Vec::new());
    };
    let at_marker = |cause: String| Error::input(format!("{README}:{line}: {cause}"));

    let length = readme[offset..]
        .find(END)
        .ok_or_else(|| at_marker(format!("the headline has no `{END}` after it")))?;
    let (table, chart) = headline::for_readme(results, suites).map_err(at_marker)?;
    let mut block = format!("\n{table}\n![Bar chart of the times in the table above]({CHART})\n\n");
    if readme[..offset].ends_with("\r\n") {
        block = block.replace('\n', "\r\n");
    }
    let wanted = [
        (
            README,
            format!("{}{block}{}", &readme[..offset], &readme[offset + length..]),
        ),
        (CHART, chart),
    ];
    let differs = |(name, contents): &(&str, String)| !read(name).lines().eq(contents.lines());
    Ok(wanted
        .into_iter()
        .filter(differs)
        .map(|(name, contents)| (name.into(), contents))
        .collect())
}

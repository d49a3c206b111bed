//! Parts of source files, marked the way mdBook marks them.

use std::path::Path;

use super::Resolved;
use crate::sources::SourceText;
use crate::text::{decode, escape, suggest};

/// Far more than anyone prints in a book.
const FILE_LIMIT: u64 = 20_000_000;

pub(super) fn read(path: &Path) -> crate::error::Result<String> {
    decode::read_file(path, FILE_LIMIT).map_err(|cause| crate::error::Error::file(path, cause))
}

/// A file's text, from `folder`.
pub(super) fn whole(folder: &Path, file: &str) -> Resolved<String> {
    if !folder.join(file).is_file() {
        return Err(format!("there is no file `{}`", escape::excerpt(file)));
    }
    read(&folder.join(file)).map_err(|cause| cause.to_string())
}

/// `file` or `file:anchor`, from `folder`, without the anchor comments and the common indent.
pub(super) fn of(folder: &Path, target: &str) -> Resolved<SourceText> {
    let (file, anchor) = target
        .split_once(':')
        .map_or((target, None), |(file, anchor)| (file, Some(anchor)));
    let shown = escape::excerpt(file);
    let text = whole(folder, file)?;
    let mut lines: Vec<(usize, &str)> = (1..).zip(text.lines()).collect();
    if let Some(anchor) = anchor {
        let Some(start) = lines
            .iter()
            .position(|(_, line)| marker(line, "ANCHOR:") == Some(anchor))
        else {
            let hint = suggest::nearest(
                anchor,
                lines.iter().filter_map(|(_, line)| marker(line, "ANCHOR:")),
            );
            return Err(format!(
                "`{shown}` has no anchor `{}`; {hint}",
                escape::excerpt(anchor)
            ));
        };
        lines = lines[start..]
            .iter()
            .copied()
            .take_while(|(_, line)| marker(line, "ANCHOR_END:") != Some(anchor))
            .collect();
    }
    lines.retain(|(_, line)| {
        marker(line, "ANCHOR:")
            .or(marker(line, "ANCHOR_END:"))
            .is_none()
    });
    let indents = lines.iter().filter(|(_, line)| !line.trim().is_empty());
    let indent = indents
        .map(|(_, line)| line.len() - line.trim_start_matches([' ', '\t']).len())
        .min()
        .unwrap_or(0);
    let unindented = |(number, line): (usize, &str)| {
        (Some(number), line.get(indent..).unwrap_or_default().into())
    };
    Ok(SourceText::new(
        file,
        lines.into_iter().map(unindented).collect(),
    ))
}

/// The name after `ANCHOR:` or `ANCHOR_END:`.
fn marker<'a>(line: &'a str, kind: &str) -> Option<&'a str> {
    let rest = line.split_once(kind)?.1.trim_start();
    rest.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c))
        .next()
        .filter(|name| !name.is_empty())
}

//! Checks mdBook's own `{{#include}}`, which leaves a missing file as text and a missing anchor as
//! an empty block.

use std::path::Path;

use crate::location::Location;
use crate::notebook::{Resolved, directive, excerpt};
use crate::text::escape;

/// As deep as mdBook goes.
const DEEPEST: usize = 10;

/// What is wrong with the includes in `text`, the contents of `file`.
pub(super) fn check(file: &Path, text: &str, location: &Location) -> Vec<String> {
    let folder = file.parent().unwrap_or(file);
    // A name in one of our directives may look like an include, but mdBook never sees it.
    let ours = directive::scan(text);
    let is_a_name = |offset: usize| {
        let next = ours.partition_point(|found| found.span.end <= offset);
        ours.get(next)
            .is_some_and(|found| found.span.start <= offset)
    };
    let errors = targets(text)
        .filter(|(offset, _)| !is_a_name(*offset))
        .filter_map(|(offset, target)| Some((offset, check_target(folder, target, 0).err()?)));
    let (mut line, mut counted) = (1, 0);
    let placed = errors.map(|(offset, cause)| {
        line += text[counted..offset].matches('\n').count();
        counted = offset;
        format!("{}:{line}: {cause}", location.shown(file))
    });
    placed.collect()
}

/// mdBook expands these everywhere, code blocks included, unless they are escaped.
fn targets(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.match_indices("{{")
        .filter(|(at, _)| !text[..*at].ends_with('\\'))
        .filter_map(|(at, _)| {
            let link = text[at + 2..].trim_start().strip_prefix('#')?;
            let rest = ["include", "rustdoc_include", "playground"]
                .iter()
                .find_map(|kind| link.strip_prefix(kind))?;
            // Stopping at an opening brace too keeps many unclosed ones from taking quadratic time.
            let (arguments, after) = rest.split_at(rest.find(['{', '}'])?);
            let is_whole = arguments.starts_with(char::is_whitespace) && after.starts_with("}}");
            Some((
                at,
                arguments.split_whitespace().next().filter(|_| is_whole)?,
            ))
        })
}

fn check_target(folder: &Path, target: &str, depth: usize) -> Resolved<()> {
    let mut parts = target.split(':');
    let (file, part) = (
        parts.next().unwrap_or(target),
        parts.next().unwrap_or_default(),
    );
    let shown = escape::excerpt(file);
    let text = match part.parse::<usize>() {
        _ if part.is_empty() => excerpt::of(folder, file)?,
        Err(_) => excerpt::of(folder, &format!("{file}:{part}"))?,
        Ok(first_line) => {
            excerpt::of(folder, file)?;
            let lines = excerpt::read(&folder.join(file)).map_or(0, |text| text.lines().count());
            return if first_line <= lines {
                Ok(())
            } else {
                Err(format!("`{shown}` has no line {first_line}"))
            };
        }
    };
    if file.ends_with(".md") && !directive::scan(&text).is_empty() {
        return Err(format!(
            "`{shown}` has benchbook directives, which an included file can't have; move them into the chapter"
        ));
    }
    if depth == DEEPEST {
        return Err(format!("`{shown}` is included more than {DEEPEST} deep"));
    }
    let path = folder.join(file);
    targets(&text)
        .try_for_each(|(_, inner)| check_target(path.parent().unwrap_or(folder), inner, depth + 1))
}

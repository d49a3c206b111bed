//! Checks mdBook's own `{{#include}}`, which leaves a missing file as text and a missing anchor as
//! an empty block, and brings in our directives too late to be judged.

use std::path::{Path, PathBuf};

use mdbook_markdown::MarkdownOptions;

use crate::error::Diagnostic;
use crate::notebook::directive::{Found, MarkdownSpans};
use crate::notebook::{Resolved, directive, excerpt};
use crate::text::escape;
use crate::text::lines::LineCounter;

/// As deep as mdBook goes.
const DEEPEST: usize = 10;

/// What one chapter includes, at any depth.
#[derive(Default)]
pub(super) struct Includes {
    pub faults: Vec<Diagnostic>,
    /// Missing ones too.
    pub files: Vec<PathBuf>,
    /// The parts that become prose, not code.
    pub prose: Vec<String>,
}

struct Include<'a> {
    offset: usize,
    /// A file, with an anchor or lines after colons.
    target: &'a str,
    /// Whether mdBook makes a code block of it.
    is_playground: bool,
}

impl Includes {
    /// `text` is that of the file `path`, which messages call `shown`, and `ours` its directives.
    pub(super) fn of(
        (path, shown): (&Path, &str),
        text: &str,
        ours: &[Found],
        markdown: &MarkdownOptions,
    ) -> Self {
        // A name in one of our directives may look like an include, but mdBook never sees it.
        let is_a_name = |offset: usize| {
            let next = ours.partition_point(|found| found.span.end <= offset);
            (ours.get(next)).is_some_and(|found| found.span.start <= offset)
        };
        let mut includes = Self::default();
        let mut lines = LineCounter::new(text);
        for (include, is_code) in placed_includes(text, markdown) {
            if !is_a_name(include.offset)
                && let Err(cause) = includes.follow(path, &include, is_code, 0, markdown)
            {
                let line = lines.line_at(include.offset);
                includes.faults.push(Diagnostic::at(shown, line, cause));
            }
        }
        includes
    }

    fn follow(
        &mut self,
        from: &Path,
        include: &Include,
        is_code: bool,
        depth: usize,
        markdown: &MarkdownOptions,
    ) -> Resolved<()> {
        let folder = from.parent().unwrap_or(from);
        let (file, part) = (include.target.split_once(':')).unwrap_or((include.target, ""));
        let (path, shown) = (folder.join(file), escape::excerpt(file));
        self.files.push(path.clone());
        let text = selected(folder, file, part)?;
        if !is_code && let Some(first) = directive::scan(&text, markdown).first() {
            return Err(format!(
                "`{shown}` has benchbook directives, such as `{}`, which an included file can't have; move them into the chapter",
                escape::excerpt(&text[first.span.clone()])
            ));
        }
        if depth == DEEPEST {
            return Err(format!("`{shown}` is included more than {DEEPEST} deep"));
        }
        for (inner, is_inner_code) in placed_includes(&text, markdown) {
            self.follow(&path, &inner, is_code || is_inner_code, depth + 1, markdown)?;
        }
        self.prose.extend((!is_code).then_some(text));
        Ok(())
    }
}

/// The part of a file that mdBook takes: all, an anchor, `FIRST`, `FIRST:`, `:LAST` or `FIRST:LAST`.
fn selected(folder: &Path, file: &str, part: &str) -> Resolved<String> {
    let (first, last) = part.split_once(':').unwrap_or((part, part));
    let first = match first.parse::<usize>() {
        Ok(line) => Some(line),
        Err(_) if first.is_empty() => None,
        Err(_) => return Ok(excerpt::of(folder, &format!("{file}:{first}"))?.text),
    };
    let text = excerpt::whole(folder, file)?;
    if let Some(first) = first.filter(|&first| first > text.lines().count()) {
        return Err(format!("`{}` has no line {first}", escape::excerpt(file)));
    }
    let lines = text.lines().take(last.parse().unwrap_or(usize::MAX));
    let lines = lines.skip(first.unwrap_or(0).saturating_sub(1));
    Ok(lines.flat_map(|line| [line, "\n"]).collect())
}

/// Each include, and whether what it brings in is shown as code.
fn placed_includes<'a>(text: &'a str, markdown: &MarkdownOptions) -> Vec<(Include<'a>, bool)> {
    let mut layout = None;
    let place = |include: Include<'a>| {
        let layout = layout.get_or_insert_with(|| MarkdownSpans::of(text, markdown));
        let is_code = include.is_playground || layout.is_literal(include.offset);
        (include, is_code)
    };
    includes(text).map(place).collect()
}

/// mdBook expands these everywhere, code blocks included. Its escape runs to the line's last `}}`.
fn includes(text: &str) -> impl Iterator<Item = Include<'_>> {
    let (mut escaped_until, mut looked_until) = (0, 0);
    text.match_indices('{').filter_map(move |(offset, _)| {
        let rest = text[offset..].strip_prefix("{{")?;
        if offset >= looked_until && rest.starts_with('#') && text[..offset].ends_with('\\') {
            let line = rest.split('\n').next().unwrap_or(rest);
            looked_until = offset + line.len();
            escaped_until = line.rfind("}}").map_or(0, |end| offset + 2 + end);
        }
        let link = rest.trim_start().strip_prefix('#')?;
        let (kind, rest) = ["include", "rustdoc_include", "playground"]
            .iter()
            .find_map(|kind| Some((*kind, link.strip_prefix(kind)?)))?;
        // Stopping at an opening brace too keeps many unclosed ones from taking quadratic time.
        let (arguments, after) = rest.split_at(rest.find(['{', '}'])?);
        let is_whole = arguments.starts_with(char::is_whitespace) && after.starts_with("}}");
        (is_whole && offset >= escaped_until).then_some(Include {
            offset,
            target: arguments.split_whitespace().next()?,
            is_playground: kind == "playground",
        })
    })
}

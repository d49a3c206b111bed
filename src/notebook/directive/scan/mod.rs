//! Finds our directives in a chapter, leaving code, comments, escapes and other people's alone.

mod opening;
mod spans;

use std::ops::Range;

use mdbook_markdown::MarkdownOptions;

use super::model::Directive;
use super::parse::{FORMS, parse};
use super::tokens;
use crate::notebook::Resolved;
use crate::text::lines::LineCounter;

pub(in crate::notebook) use opening::Opening;
pub(in crate::notebook) use spans::MarkdownSpans;

pub(in crate::notebook) struct Found {
    pub span: Range<usize>,
    pub line: usize,
    pub directive: Resolved<Directive>,
    /// In a table cell or raw HTML, which a blank line would end.
    pub is_hemmed_in: bool,
}

pub(in crate::notebook) fn scan(text: &str, markdown: &MarkdownOptions) -> Vec<Found> {
    let spans = MarkdownSpans::of(text, markdown);
    let mut lines = LineCounter::new(text);
    let mut found: Vec<Found> = Vec::new();
    for opening in Opening::all_in(text) {
        let start = opening.start;
        let is_escaped = text[..start].ends_with('\\')
            || (text[..start].ends_with("&#123;") && !opening.is_well_formed());
        let is_inside_last = found.last().is_some_and(|last| start < last.span.end);
        if spans.is_literal(start) || is_escaped || is_inside_last {
            continue;
        }
        let Some((mut directive, length)) = read(&opening) else {
            continue;
        };
        let in_cell = spans.is_in_cell(start);
        if in_cell && directive.is_ok() {
            // A table needs its bars escaped, even in a code span.
            let unescaped = text[start..start + length].replace("\\|", "|");
            let again = Opening::all_in(&unescaped).next().as_ref().and_then(read);
            directive = again.map_or(directive, |(directive, _)| directive);
        }
        found.push(Found {
            span: start..start + length,
            line: lines.line_at(start),
            directive,
            is_hemmed_in: in_cell || spans.is_in_html(start),
        });
    }
    found
}

/// The directive and its length, if it is ours or one slip away from ours.
fn read(opening: &Opening) -> Option<(Resolved<Directive>, usize)> {
    let (name, head) = (opening.name, opening.length());
    if !opening.is_well_formed() {
        return opening.is_slip().then(|| {
            let (written, name) = (opening.text(), name.to_ascii_lowercase());
            let cause = format!(
                "`{written}` starts no directive; write `{{{{#{name} …}}}}`, or put a backslash before it to keep it as text"
            );
            (Err(cause), head)
        });
    }
    let Some(form) = opening.form() else {
        let is_near = |known: &str| {
            name.len() <= known.len() + 1 && strsim::osa_distance(known, &name.to_lowercase()) <= 1
        };
        let (near, _) = FORMS.iter().find(|(known, _)| is_near(known))?;
        let cause = format!("there is no directive `{name}`; did you mean `{near}`?");
        return Some((Err(cause), head));
    };
    Some(match tokens::read(opening.arguments) {
        Ok((tokens, length)) => (parse(name, form, &tokens), head + length),
        Err(cause) => (Err(cause), head),
    })
}

//! Finds our directives in a chapter, leaving code, comments, escapes and other people's alone.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag};

use super::parse::{FORMS, parse};
use super::{Directive, tokens};
use crate::notebook::Resolved;

pub(in crate::notebook) struct Found {
    pub span: Range<usize>,
    pub line: usize,
    pub directive: Resolved<Directive>,
    /// In a table cell or raw HTML, which a blank line would end.
    pub is_hemmed_in: bool,
}

pub(in crate::notebook) fn scan(text: &str) -> Vec<Found> {
    let layout = Layout::of(text);
    let mut found: Vec<Found> = Vec::new();
    let (mut line, mut counted) = (1, 0);
    for (start, _) in text
        .match_indices('{')
        .filter(|(start, _)| text[*start..].starts_with("{{"))
    {
        let is_literal = contains(&layout.literal, start) || text[..start].ends_with('\\');
        if is_literal || found.last().is_some_and(|last| start < last.span.end) {
            continue;
        }
        let Some((mut directive, length)) = read(&text[start..]) else {
            continue;
        };
        let in_cell = contains(&layout.cells, start);
        if in_cell && directive.is_ok() {
            // A table needs its bars escaped, even in a code span.
            let unescaped = text[start..start + length].replace("\\|", "|");
            directive = read(&unescaped).map_or(directive, |(directive, _)| directive);
        }
        line += text[counted..start].matches('\n').count();
        counted = start;
        found.push(Found {
            span: start..start + length,
            line,
            directive,
            is_hemmed_in: in_cell || contains(&layout.html, start),
        });
    }
    found
}

/// The directive at the start of `text` and its length, if it is ours or one slip away from ours.
fn read(text: &str) -> Option<(Resolved<Directive>, usize)> {
    let named = text[2..]
        .trim_start_matches(' ')
        .strip_prefix('#')?
        .trim_start_matches(' ');
    let arguments =
        named.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "-_".contains(c));
    let (name, head) = (
        &named[..named.len() - arguments.len()],
        text.len() - arguments.len(),
    );
    let Some((_, form)) = FORMS.iter().find(|(known, _)| *known == name) else {
        let is_near = |known: &str| {
            name.len() <= known.len() + 1 && strsim::osa_distance(known, &name.to_lowercase()) <= 1
        };
        let (near, _) = FORMS.iter().find(|(known, _)| is_near(known))?;
        return Some((
            Err(format!(
                "there is no directive `{name}`; did you mean `{near}`?"
            )),
            head,
        ));
    };
    Some(match tokens::read(arguments) {
        Ok((tokens, length)) => (parse(name, form, &tokens), head + length),
        Err(cause) => (Err(cause), head),
    })
}

/// The stretches of a chapter that matter to a directive, each kind in order.
#[derive(Default)]
struct Layout {
    /// Code blocks, code spans and HTML comments.
    literal: Vec<Range<usize>>,
    cells: Vec<Range<usize>>,
    html: Vec<Range<usize>>,
}

impl Layout {
    fn of(text: &str) -> Self {
        let options =
            Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES | Options::ENABLE_TASKLISTS;
        let mut layout = Self::default();
        for (event, span) in Parser::new_ext(text, options).into_offset_iter() {
            match event {
                Event::Start(Tag::CodeBlock(_)) | Event::Code(_) => layout.literal.push(span),
                Event::Start(Tag::TableCell) => layout.cells.push(span),
                Event::Start(Tag::HtmlBlock) => {
                    layout.literal.extend(comments(text, &span));
                    layout.html.push(span);
                }
                Event::InlineHtml(_) => layout.literal.extend(comments(text, &span)),
                _ => {}
            }
        }
        layout
    }
}

fn comments(text: &str, html: &Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut from = html.start;
    std::iter::from_fn(move || {
        let start = from + text[from..html.end].find("<!--")?;
        from = text[start..html.end]
            .find("-->")
            .map_or(html.end, |length| start + length);
        Some(start..from)
    })
}

fn contains(spans: &[Range<usize>], offset: usize) -> bool {
    let next = spans.partition_point(|span| span.end <= offset);
    spans.get(next).is_some_and(|span| span.start <= offset)
}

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
}

pub(in crate::notebook) fn scan(text: &str) -> Vec<Found> {
    let literal = literal_spans(text);
    let mut found: Vec<Found> = Vec::new();
    let (mut line, mut counted) = (1, 0);
    for (start, _) in text
        .match_indices('{')
        .filter(|(start, _)| text[*start..].starts_with("{{"))
    {
        let next = literal.partition_point(|span| span.end <= start);
        let is_literal = literal.get(next).is_some_and(|span| span.start <= start)
            || text[..start].ends_with('\\');
        if is_literal || found.last().is_some_and(|last| start < last.span.end) {
            continue;
        }
        let Some((directive, length)) = read(&text[start..]) else {
            continue;
        };
        line += text[counted..start].matches('\n').count();
        counted = start;
        found.push(Found {
            span: start..start + length,
            line,
            directive,
        });
    }
    found
}

/// The directive at the start of `text` and its length, if it is ours or one slip away from ours.
fn read(text: &str) -> Option<(Resolved<Directive>, usize)> {
    let named = text[2..].trim_start_matches(' ').strip_prefix('#')?;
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

/// Code blocks, code spans and HTML comments, in order.
fn literal_spans(text: &str) -> Vec<Range<usize>> {
    let options = Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES | Options::ENABLE_TASKLISTS;
    let spans = Parser::new_ext(text, options)
        .into_offset_iter()
        .filter_map(|(event, span)| match event {
            Event::Start(Tag::CodeBlock(_)) | Event::Code(_) => Some(span),
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_)
                if text[span.clone()].trim_start().starts_with("<!--") =>
            {
                Some(
                    span.start
                        ..text[span.clone()]
                            .find("-->")
                            .map_or(span.end, |end| span.start + end),
                )
            }
            _ => None,
        });
    spans.collect()
}

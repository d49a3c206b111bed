//! Finds the comments that a README's headline stands between.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::text::lines::LineCounter;

/// What lies between `<!-- benchbook headline: WORDS -->` and `<!-- benchbook end -->`.
pub(super) struct Headline<'a> {
    pub words: &'a str,
    pub line: usize,
    pub span: Range<usize>,
}

/// Every headline outside code. The error is a line and its cause.
pub(super) fn blocks(text: &str) -> Result<Vec<Headline<'_>>, (usize, String)> {
    let code = code_in(text);
    let mut lines = LineCounter::new(text);
    let mut blocks = Vec::new();
    let mut open: Option<Headline> = None;
    for (start, opener) in text.match_indices("<!--") {
        let inside = &text[start + opener.len()..];
        let Some((marker, after)) =
            after_word(inside, "benchbook").and_then(|marker| marker.split_once("-->"))
        else {
            continue;
        };
        if code.iter().any(|span| span.contains(&start)) {
            continue;
        }
        let line = lines.line_at(start);
        if let Some(words) = after_word(marker, "headline") {
            if open.is_some() {
                break;
            }
            let end = text.len() - after.len();
            open = Some(Headline {
                words: words.trim_start().trim_start_matches(':').trim(),
                line,
                span: end..end,
            });
        } else if after_word(marker, "end").is_some_and(|rest| rest.trim().is_empty()) {
            let cause =
                "this ends no headline; start one with `<!-- benchbook headline: SUITE -->`";
            let mut block = open.take().ok_or((line, cause.into()))?;
            block.span.end = start.max(block.span.start);
            blocks.push(block);
        }
    }
    let cause = "the headline has no `<!-- benchbook end -->` after it";
    open.map_or(Ok(blocks), |block| Err((block.line, cause.into())))
}

/// What follows the text's first word, if that is `word`.
fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let text = text.trim_start_matches(|c: char| c.is_whitespace() || ":-".contains(c));
    let (first, rest) = text.split_at_checked(word.len())?;
    first.eq_ignore_ascii_case(word).then_some(rest)
}

/// Where a README explains the markers. One that is merely indented still counts.
fn code_in(text: &str) -> Vec<Range<usize>> {
    let events = Parser::new(text).into_offset_iter();
    let code = events.filter(|(event, _)| {
        matches!(
            event,
            Event::Code(_) | Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_)))
        )
    });
    code.map(|(_, span)| span).collect()
}

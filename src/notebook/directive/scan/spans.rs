//! Which stretches of a chapter are code, table cells or raw HTML, as mdBook will read it.

use std::ops::Range;

use mdbook_markdown::{MarkdownOptions, new_cmark_parser};
use pulldown_cmark::{Event, Tag};

/// Each kind of stretch, in order.
#[derive(Default)]
pub(in crate::notebook) struct MarkdownSpans {
    /// Code blocks, code spans and HTML comments.
    literal: Vec<Range<usize>>,
    cells: Vec<Range<usize>>,
    html: Vec<Range<usize>>,
}

impl MarkdownSpans {
    pub(in crate::notebook) fn of(text: &str, markdown: &MarkdownOptions) -> Self {
        let mut spans = Self::default();
        for (event, span) in new_cmark_parser(text, markdown).into_offset_iter() {
            match event {
                Event::Start(Tag::CodeBlock(_)) | Event::Code(_) => spans.literal.push(span),
                Event::Start(Tag::TableCell) => spans.cells.push(span),
                Event::Start(Tag::HtmlBlock) => {
                    spans.literal.extend(comments(text, &span));
                    spans.html.push(span);
                }
                Event::InlineHtml(_) => spans.literal.extend(comments(text, &span)),
                _ => {}
            }
        }
        spans
    }

    /// Whether the text there is code or a comment, in which a directive stays as it is.
    pub(in crate::notebook) fn is_literal(&self, offset: usize) -> bool {
        contains(&self.literal, offset)
    }

    pub(super) fn is_in_cell(&self, offset: usize) -> bool {
        contains(&self.cells, offset)
    }

    pub(super) fn is_in_html(&self, offset: usize) -> bool {
        contains(&self.html, offset)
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

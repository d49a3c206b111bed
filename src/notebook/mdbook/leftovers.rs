//! The last net: finds directives that a built page still shows, however they got there.

use std::collections::HashMap;

use mdbook_markdown::MarkdownOptions;

use crate::error::Diagnostic;
use crate::notebook::directive::{MarkdownSpans, Opening};
use crate::text::lines::LineCounter;

/// Elements whose contents aren't prose. A chart holds only names from the results.
const NOT_PROSE: [&str; 6] = ["code", "pre", "script", "style", "svg", "textarea"];
/// The ways to write a brace that starts no directive.
const ESCAPED_BRACES: [&str; 5] = ["\\{", "&#123;", "&#x7b;", "&#x7B;", "&lbrace;"];
const ESCAPED_HASHES: [&str; 4] = ["\\#", "&#35;", "&#x23;", "&num;"];

/// A Markdown file that becomes a page.
pub(super) struct PageSource {
    /// As messages give it.
    pub file: String,
    /// As its author wrote it.
    pub text: String,
    /// What mdBook made the page of: the text with our directives expanded, and what it includes.
    pub parts: Vec<String>,
}

#[derive(Default)]
pub(super) struct Leftovers {
    /// Our own directives.
    pub errors: Vec<Diagnostic>,
    /// What may be meant for a preprocessor that isn't there, or be just text.
    pub warnings: Vec<Diagnostic>,
}

impl Leftovers {
    pub(super) fn find(&mut self, html: &str, source: &PageSource, markdown: &MarkdownOptions) {
        let prose = prose(html);
        let mut shown = Opening::all_in(&prose).filter(is_suspect).peekable();
        if shown.peek().is_none() {
            return;
        }
        let mut escaped: HashMap<String, usize> = HashMap::new();
        for part in &source.parts {
            for start in escaped_openings(part, markdown) {
                *escaped.entry(start).or_default() += 1;
            }
        }
        let mut lines = lines_by_opening(&source.text, markdown);
        for opening in shown {
            let start = opening.text();
            if let Some(excuses @ 1..) = escaped.get_mut(&start) {
                *excuses -= 1;
                continue;
            }
            let (list, cause) = match (opening.is_ours(), opening.is_well_formed()) {
                (true, true) => (
                    &mut self.errors,
                    "raw, where benchbook can't expand it; move it into a chapter's own text",
                ),
                (true, false) => (&mut self.warnings, "as text; a directive starts with `{{#`"),
                (false, _) => (
                    &mut self.warnings,
                    "as text, since no preprocessor expanded it",
                ),
            };
            list.push(Diagnostic {
                file: source.file.clone(),
                line: lines.get_mut(&start).and_then(Vec::pop),
                message: format!("the page shows `{start}` {cause}"),
            });
        }
    }
}

fn is_suspect(opening: &Opening) -> bool {
    opening.is_well_formed() || opening.is_bare_name()
}

/// The start of each directive that its author escaped outside code, as the page will show it.
fn escaped_openings(text: &str, markdown: &MarkdownOptions) -> Vec<String> {
    let layout = MarkdownSpans::of(text, markdown);
    let (mut plain, mut escapes) = (String::new(), Vec::new());
    let mut rest = text;
    while let Some(next) = rest.chars().next() {
        let escape = [('{', &ESCAPED_BRACES[..]), ('#', &ESCAPED_HASHES[..])]
            .into_iter()
            .find_map(|(meant, forms)| {
                Some((meant, *forms.iter().find(|form| rest.starts_with(**form))?))
            })
            .filter(|_| !layout.is_literal(text.len() - rest.len()));
        escapes.extend(escape.map(|_| plain.len()));
        plain.push(escape.map_or(next, |(meant, _)| meant));
        rest = &rest[escape.map_or(next.len_utf8(), |(_, form)| form.len())..];
    }
    let is_escaped = |opening: &Opening| {
        let next = escapes.partition_point(|&escape| escape < opening.start);
        (escapes.get(next)).is_some_and(|&escape| escape < opening.start + opening.length())
    };
    let openings = Opening::all_in(&plain).filter(is_escaped);
    openings.map(|opening| opening.text()).collect()
}

/// The lines on which each start stands unescaped, to be popped with the likeliest first.
fn lines_by_opening(text: &str, markdown: &MarkdownOptions) -> HashMap<String, Vec<usize>> {
    let layout = MarkdownSpans::of(text, markdown);
    let mut counter = LineCounter::new(text);
    let mut places: Vec<(bool, usize, String)> = Opening::all_in(text)
        .filter(|opening| !text[..opening.start].ends_with('\\'))
        .map(|opening| {
            // One of ours outside code has been expanded, so it is the one in code that is shown.
            let is_unlikely =
                layout.is_literal(opening.start) != (opening.is_ours() && opening.is_well_formed());
            (is_unlikely, counter.line_at(opening.start), opening.text())
        })
        .collect();
    places.sort();
    let mut lines: HashMap<String, Vec<usize>> = HashMap::new();
    for (_, line, start) in places.into_iter().rev() {
        lines.entry(start).or_default().push(line);
    }
    lines
}

/// The text that a reader sees of a page's `<main>`, outside code. mdBook writes every `<` in text
/// or in an attribute as an entity, and no brace.
fn prose(html: &str) -> String {
    let main = html.split_once("<main").map_or(html, |(_, main)| main);
    let mut rest = main.rsplit_once("</main>").map_or(main, |(main, _)| main);
    let mut prose = String::new();
    while let Some((text, tag)) = rest.split_once('<') {
        prose += text;
        let name = (tag.split(|c: char| !c.is_ascii_alphanumeric()).next()).unwrap_or_default();
        let end = if tag.starts_with("!--") {
            "-->".into()
        } else if NOT_PROSE.contains(&name) {
            prose.push('…');
            format!("</{name}>")
        } else {
            ">".into()
        };
        rest = tag.split_once(&end).map_or("", |(_, after)| after);
    }
    prose + rest
}

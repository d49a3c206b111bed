//! Source text set for reading: its opening comment as prose, its imports folded, and its lines numbered.

use std::path::Path;

use maud::{Markup, html};
use similar::{Algorithm, DiffOp};

use crate::notebook::render::html::{joined, unsearched};
use crate::sources::SourceText;

const TAB: usize = 4;
/// Longer listings aren't compared, since that takes quadratic time.
const MOST_COMPARED_LINES: usize = 600;
/// The share of their lines that two similar listings have in common.
const LEAST_SHARED: f64 = 0.35;

pub(in crate::notebook) struct Listing {
    language: String,
    paragraphs: Vec<String>,
    imports: Vec<Line>,
    lines: Vec<Line>,
    /// The name of the file that the numbers refer to, unless a title gives it.
    file: Option<String>,
    /// Paragraphs on how the code was compiled.
    pub(super) facts: Markup,
    pub(super) set_up: Option<Box<Listing>>,
}

#[derive(Clone)]
struct Line {
    number: Option<usize>,
    text: String,
}

impl Listing {
    /// The path gives the language.
    pub(super) fn new(source: &SourceText) -> Self {
        let file = Path::new(&source.path);
        let language = match file.extension().and_then(|extension| extension.to_str()) {
            Some("rs") => "rust",
            Some(other) if other.chars().all(|c| c.is_ascii_alphanumeric()) => other,
            _ => "text",
        };
        let numbered = |(&number, text): (_, &str)| Line {
            number,
            text: text.into(),
        };
        let lines = Vec::from_iter(source.numbers.iter().zip(source.text.lines()).map(numbered));
        let (mut paragraphs, mut imports, mut rest) = (Vec::new(), &[][..], &lines[..]);
        if language == "rust" {
            (paragraphs, rest) = opening_comment(rest);
            (imports, rest) = leading_imports(trimmed(rest));
        }
        Self {
            language: language.into(),
            paragraphs,
            imports: trimmed(imports).into(),
            lines: trimmed(rest).into(),
            file: None,
            facts: Markup::default(),
            set_up: None,
        }
    }

    /// For a listing whose title doesn't name its file.
    pub(super) fn naming_its_file(source: &SourceText) -> Self {
        Self {
            file: source.path.rsplit('/').next().map(String::from),
            ..Self::new(source)
        }
    }

    /// Two elements, the prose and the code, so that a pair of panels can align them.
    pub(in crate::notebook) fn html(&self, changed: &[usize]) -> Markup {
        html! {
            (self.prose())
            div.bb-code {
                (self.code(changed))
                @if let Some(set_up) = &self.set_up {
                    div.bb-set-up {
                        div.bb-source-head { "Set-up, off the clock" }
                        (set_up.prose()) (set_up.code(&[]))
                    }
                }
            }
        }
    }

    fn prose(&self) -> Markup {
        html! { div.bb-prose { (self.facts) @for text in &self.paragraphs { (paragraph(text)) } } }
    }

    fn code(&self, changed: &[usize]) -> Markup {
        html! {
            @if let Some(file) = &self.file { div.bb-file { (unsearched(file)) } }
            @if !self.imports.is_empty() {
                details.bb-imports { summary { "imports" } (self.block(&self.imports, &[])) }
            }
            (self.block(&self.lines, changed))
        }
    }

    /// mdBook colours the block. It looks for `#` lines to hide only in plain text, so it finds none
    /// here, and `noplayground` keeps it from offering to run the code on the network.
    fn block(&self, lines: &[Line], changed: &[usize]) -> Markup {
        let last = self.lines.iter().filter_map(|line| line.number).max();
        let digits = last.map_or(0, |last| last.to_string().len());
        let lines = (lines.iter().enumerate()).map(|(n, each)| line(each, changed.contains(&n)));
        html! {
            pre style={ "--digits:" (digits) } {
                code class={ "language-" (self.language) " noplayground" } { (joined(lines, "\n")) }
            }
        }
    }

    /// The lines of each that the other lacks. None unless the two have much in common, since
    /// marking nearly everything says nothing.
    pub(in crate::notebook) fn differences(&self, other: &Self) -> Option<[Vec<usize>; 2]> {
        if self.lines.len().max(other.lines.len()) > MOST_COMPARED_LINES {
            return None;
        }
        let [ours, theirs] = [self, other]
            .map(|listing| Vec::from_iter(listing.lines.iter().map(|line| line.text.trim())));
        let mut changed = [Vec::new(), Vec::new()];
        let mut shared = 0;
        // Any two listings share their blank lines and closing brackets.
        let has_words = |line: &&&str| line.contains(char::is_alphanumeric);
        for step in similar::capture_diff_slices(Algorithm::Patience, &ours, &theirs) {
            if let DiffOp::Equal { .. } = step {
                shared += ours[step.old_range()].iter().filter(has_words).count();
            } else {
                changed[0].extend(step.old_range().filter(|&line| !ours[line].is_empty()));
                changed[1].extend(step.new_range().filter(|&line| !theirs[line].is_empty()));
            }
        }
        let total = ours.iter().chain(&theirs).filter(has_words).count();
        let is_similar = 2.0 * shared as f64 >= LEAST_SHARED * total as f64;
        (is_similar && changed.iter().any(|lines| !lines.is_empty())).then_some(changed)
    }
}

/// The stylesheet wraps a long line under its own indent: after `=` if it can, else at a space or
/// between two calls. It also writes the number, which so is neither copied nor searched.
fn line(Line { number, text: line }: &Line, is_changed: bool) -> Markup {
    let (margin, text) = line.split_at(line.len() - line.trim_ascii_start().len());
    let indent = margin.len() + (TAB - 1) * margin.matches('\t').count();
    let is_comment = text.starts_with("//");
    let value_start = line
        .find(" = ")
        .filter(|_| !is_comment)
        .map(|at| at + " = ".len());
    let (start, value) = line.split_at(value_start.unwrap_or(line.len()));
    let style = (indent > 0).then(|| format!("--in:{indent}"));
    html! {
        span.bb-code-line.bb-changed[is_changed].bb-remark[is_comment] style=[style] data-line=[number] {
            (breakable(start))
            @if !value.is_empty() { span.bb-assigned { (breakable(value)) } }
        }
    }
}

/// Lets a browser break between two calls, and stops it from breaking an operator at its hyphen.
fn breakable(code: &str) -> Markup {
    html! {
        @for word in code.split_inclusive(' ') {
            @if matches!(word, "-> " | "-= ") { span.bb-operator { (word) } } @else {
                @for (n, call) in word.split(").").enumerate() { @if n > 0 { ")" wbr; "." } (call) }
            }
        }
    }
}

/// The plain paragraphs of a leading doc comment, and the lines after them.
fn opening_comment(lines: &[Line]) -> (Vec<String>, &[Line]) {
    let starts_with = |marker: &&str| {
        lines
            .first()
            .is_some_and(|line| line.text.starts_with(marker))
    };
    let marker = ["//!", "///"]
        .into_iter()
        .find(starts_with)
        .unwrap_or("//!");
    let comment: Vec<&str> = (lines.iter())
        .map_while(|line| line.text.strip_prefix(marker))
        .collect();
    let is_markup = |line: &&str| {
        let starts = ["  ", " ```", " #", " - ", " * ", " 1. ", " |", "/"];
        starts.iter().any(|start| line.starts_with(start))
    };
    let (mut paragraphs, mut used) = (Vec::new(), 0);
    for paragraph in comment.split_inclusive(|line| line.trim().is_empty()) {
        if paragraph.iter().any(is_markup) {
            break;
        }
        let words = paragraph.iter().flat_map(|line| line.split_whitespace());
        paragraphs.push(Vec::from_iter(words).join(" "));
        used += paragraph.len();
    }
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    (paragraphs, &lines[used..])
}

/// The `use` items that `lines` start with, and the rest. Imports with no rest stay in view.
fn leading_imports(lines: &[Line]) -> (&[Line], &[Line]) {
    let mut is_inside = false;
    for (index, Line { text: line, .. }) in lines.iter().enumerate() {
        if is_inside || line.starts_with("use ") {
            is_inside = !line.contains(';');
        } else if !line.trim().is_empty() {
            return lines.split_at(index);
        }
    }
    (&[], lines)
}

fn trimmed(lines: &[Line]) -> &[Line] {
    let has_text = |line: &Line| !line.text.trim().is_empty();
    let end = lines.iter().rposition(has_text).map_or(0, |last| last + 1);
    &lines[lines.iter().position(has_text).unwrap_or(0)..end]
}

/// Only backticks count as markup.
fn paragraph(text: &str) -> Markup {
    html! {
        p {
            @if text.matches('`').count() % 2 == 1 { (text) } @else {
                @for (index, part) in text.split('`').enumerate() {
                    @if index % 2 == 1 { code { (part) } } @else { (part) }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Listing, SourceText};

    fn listed(path: &str, text: &str) -> Listing {
        let lines = (1..).map(Some).zip(text.lines().map(String::from));
        Listing::new(&SourceText::new(path, lines.collect()))
    }

    fn numbered(listing: &Listing) -> Vec<String> {
        let lines = listing.lines.iter();
        lines
            .map(|line| format!("{} {}", line.number.unwrap(), line.text))
            .collect()
    }

    #[test]
    fn the_opening_comment_and_the_imports_stand_apart() {
        let text = "//! Uses `a`\n//! twice.\n//!\n//! - a list\n\nfn f() {}\n";
        let listing = listed("a.rs", text);
        assert!(
            listing
                .html(&[])
                .0
                .contains("<p>Uses <code>a</code> twice.</p>")
        );
        assert_eq!(numbered(&listing), ["4 //! - a list", "5 ", "6 fn f() {}"]);

        let listing = listed("a.rs", "use a::{\n    b,\n};\n\nuse c;\n\nfn f() {}");
        assert_eq!((listing.imports.len(), listing.lines.len()), (5, 1));
        assert_eq!(numbered(&listed("a.rs", "use a;")), ["1 use a;"]);
        assert_eq!(listed("a.c", "/// Why.\nuse a;").lines.len(), 2);
    }

    #[test]
    fn only_similar_listings_have_their_differences_marked() {
        let listing = |text| listed("a.rs", text);
        let first = listing("fn f() {\n    a();\n    b();\n}");
        let second = listing("//! Why.\nfn f() {\n\n  a();\n  c();\n}");
        assert_eq!(first.differences(&second), Some([vec![2], vec![3]]));
        assert_eq!(first.differences(&first), None);
        assert_eq!(first.differences(&listing("fn g() {\n    d();\n}")), None);
    }
}

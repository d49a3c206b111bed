//! Source text set for reading: its opening comment as prose, its imports folded, and its lines
//! ready to break for a narrow column.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use similar::{Algorithm, DiffOp};
use unicode_width::UnicodeWidthStr;

use super::reflow::{self, Break};
use crate::notebook::render::html::code;
use crate::text::escape::html;

/// The columns for which lines are broken, widest first. The page takes the widest that fits.
const WIDTHS: [usize; 7] = [100, 84, 70, 60, 54, 46, 38];
const TAB: usize = 4;
/// Longer listings aren't compared, since that takes quadratic time.
const MOST_COMPARED_LINES: usize = 600;
/// The share of their lines that two similar listings have in common.
const LEAST_SHARED: f64 = 0.35;

pub(in crate::notebook) struct Listing {
    language: String,
    paragraphs: Vec<String>,
    imports: Vec<String>,
    lines: Vec<String>,
}

impl Listing {
    /// `path`, which may end in `:ANCHOR`, gives the language.
    pub(super) fn new(path: &str, text: &str) -> Self {
        let file = Path::new(path.split(':').next().unwrap_or(path));
        let language = match file.extension().and_then(|extension| extension.to_str()) {
            Some("rs") => "rust",
            Some(other) if other.chars().all(|c| c.is_ascii_alphanumeric()) => other,
            _ => "text",
        };
        let lines: Vec<&str> = text.lines().collect();
        let (mut paragraphs, mut imports, mut rest) = (Vec::new(), &[][..], &lines[..]);
        if language == "rust" {
            (paragraphs, rest) = opening_comment(rest);
            (imports, rest) = leading_imports(trimmed(rest));
        }
        let owned = |lines| trimmed(lines).iter().map(|&line| line.into()).collect();
        Self {
            language: language.into(),
            paragraphs,
            imports: owned(imports),
            lines: owned(rest),
        }
    }

    /// Two elements, the prose and the code, so that a pair of panels can align them.
    pub(in crate::notebook) fn html(&self, changed: &[usize]) -> String {
        let mut html = String::from("<div class=\"bb-prose\">");
        html.extend(self.paragraphs.iter().map(|text| paragraph(text)));
        html += "</div><div class=\"bb-code\">";
        if !self.imports.is_empty() {
            let imports = self.block(&self.imports, &[]);
            html += &format!(
                "<details class=\"bb-imports\"><summary>imports</summary>{imports}</details>"
            );
        }
        html + &self.block(&self.lines, changed) + "</div>"
    }

    /// mdBook colours this. It looks for `#` lines to hide only in plain text, so it finds none here,
    /// and `noplayground` keeps it from offering to run on the network.
    fn block(&self, lines: &[String], changed: &[usize]) -> String {
        let line = |(index, line): (usize, &String)| self.line(line, changed.contains(&index));
        let lines: Vec<String> = lines.iter().enumerate().map(line).collect();
        format!(
            "<pre><code class=\"language-{} noplayground\">{}</code></pre>",
            self.language,
            lines.join("&#10;")
        )
    }

    fn line(&self, line: &str, is_changed: bool) -> String {
        let (margin, text) = line.split_at(line.len() - line.trim_ascii_start().len());
        let indent = margin.len() + (TAB - 1) * margin.matches('\t').count();
        let is_comment = text.starts_with("//");
        let mut breaks: BTreeMap<Break, String> = BTreeMap::new();
        for width in WIDTHS {
            if self.language == "rust" && indent + text.width() > width {
                for cut in reflow::breaks(text, width.saturating_sub(indent)) {
                    let _ = write!(breaks.entry(cut).or_default(), " bb-w{width}");
                }
            }
        }

        let mut markup = String::from("<span class=\"bb-code-line");
        markup += if is_changed { " bb-changed" } else { "" };
        markup += if is_comment { " bb-remark\"" } else { "\"" };
        if indent > 0 {
            let _ = write!(markup, " style=\"--in:{indent}\"");
        }
        markup += &format!(">{}", html(margin));
        let mut written = 0;
        for (Break { at, indent }, widths) in breaks {
            markup += &html(&text[written..at]);
            let _ = write!(
                markup,
                "<span class=\"bb-fit{widths}\" style=\"--by:{indent}\"></span>"
            );
            written = at;
        }
        markup + &html(&text[written..]) + "</span>"
    }

    /// The lines of each that the other lacks. None unless the two have much in common, since
    /// marking nearly everything says nothing.
    pub(in crate::notebook) fn differences(&self, other: &Self) -> Option<[Vec<usize>; 2]> {
        if self.lines.len().max(other.lines.len()) > MOST_COMPARED_LINES {
            return None;
        }
        let [ours, theirs] = [self, other]
            .map(|listing| Vec::from_iter(listing.lines.iter().map(|line| line.trim())));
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

/// The rules that turn on each width's breaks.
pub(in crate::notebook) fn stylesheet() -> String {
    let mut rules = String::new();
    for (index, width) in WIDTHS.into_iter().enumerate() {
        let from = if index + 1 == WIDTHS.len() { 0 } else { width };
        let to = index
            .checked_sub(1)
            .map_or(reflow::LONGEST_LINE, |wider| WIDTHS[wider]);
        let _ = writeln!(
            rules,
            "@container bb-code ({from}ch <= width < {to}ch) {{ .bb-fit.bb-w{width} {{ display: inline; }} }}"
        );
    }
    rules
}

/// The plain paragraphs of a leading doc comment, and the lines after them.
fn opening_comment<'a>(lines: &'a [&'a str]) -> (Vec<String>, &'a [&'a str]) {
    let starts_with = |marker: &&str| lines.first().is_some_and(|line| line.starts_with(marker));
    let marker = ["//!", "///"]
        .into_iter()
        .find(starts_with)
        .unwrap_or("//!");
    let comment: Vec<&str> = (lines.iter())
        .map_while(|line| line.strip_prefix(marker))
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
fn leading_imports<'a>(lines: &'a [&'a str]) -> (&'a [&'a str], &'a [&'a str]) {
    let mut is_inside = false;
    for (index, line) in lines.iter().enumerate() {
        if is_inside || line.starts_with("use ") {
            is_inside = !line.contains(';');
        } else if !line.trim().is_empty() {
            return lines.split_at(index);
        }
    }
    (&[], lines)
}

fn trimmed<'a>(lines: &'a [&'a str]) -> &'a [&'a str] {
    let has_text = |line: &&str| !line.trim().is_empty();
    let end = lines.iter().rposition(has_text).map_or(0, |last| last + 1);
    &lines[lines.iter().position(has_text).unwrap_or(0)..end]
}

/// Only backticks count as markup.
fn paragraph(text: &str) -> String {
    if text.matches('`').count() % 2 == 1 {
        return format!("<p>{}</p>", html(text));
    }
    let parts = text.split('`').zip([html, code].into_iter().cycle());
    let parts: String = parts.map(|(part, set)| set(part)).collect();
    format!("<p>{parts}</p>")
}

#[cfg(test)]
mod tests {
    use super::Listing;

    #[test]
    fn the_opening_comment_and_the_imports_stand_apart() {
        let text = "//! Uses `a`\n//! twice.\n//!\n//! - a list\n\nfn f() {}\n";
        let listing = Listing::new("a.rs", text);
        assert!(
            listing
                .html(&[])
                .contains("<p>Uses <code>a</code> twice.</p>")
        );
        assert_eq!(listing.lines, ["//! - a list", "", "fn f() {}"]);

        let listing = Listing::new("a.rs:part", "use a::{\n    b,\n};\n\nuse c;\n\nfn f() {}");
        assert_eq!((listing.imports.len(), listing.lines.len()), (5, 1));
        assert_eq!(Listing::new("a.rs", "use a;").lines, ["use a;"]);
        assert_eq!(Listing::new("a.c", "/// Why.\nuse a;").lines.len(), 2);
    }

    #[test]
    fn only_similar_listings_have_their_differences_marked() {
        let listing = |text| Listing::new("a.rs", text);
        let first = listing("fn f() {\n    a();\n    b();\n}");
        let second = listing("//! Why.\nfn f() {\n\n  a();\n  c();\n}");
        assert_eq!(first.differences(&second), Some([vec![2], vec![3]]));
        assert_eq!(first.differences(&first), None);
        assert_eq!(first.differences(&listing("fn g() {\n    d();\n}")), None);
    }
}

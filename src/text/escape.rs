//! Keeping other people's names as text wherever they are printed.

use std::fmt::Write;

/// For HTML and SVG, text or attribute, also where that sits inside Markdown.
pub(crate) fn html(text: &str) -> String {
    let escaped = text.replace('&', "&amp;").replace('"', "&#34;");
    inside_markdown(&escaped.replace('<', "&lt;").replace('>', "&gt;"))
}

/// The same HTML on one line, spelt so that Markdown finds nothing of its own in it: no emphasis,
/// table cell, blank line, smart punctuation or directive.
pub(crate) fn inside_markdown(html: &str) -> String {
    let mut escaped = String::with_capacity(html.len());
    let mut previous = ' ';
    for c in html.chars() {
        let is_markup = match c {
            '-' | '.' => c == previous,
            '#' => previous != '&',
            _ => "'`*_[]{}|\\~$!^\n\t".contains(c),
        };
        previous = c;
        if is_markup {
            let _ = write!(escaped, "&#{};", u32::from(c));
        } else if is_invisible(c) {
            escaped.push(char::REPLACEMENT_CHARACTER);
        } else {
            escaped.push(c);
        }
    }
    escaped
}

/// For Markdown that people also read raw: as [`html`], but an underscore inside a word, which
/// can't start emphasis, stays as it is.
pub(crate) fn markdown(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    let mut parts = text.split('_').peekable();
    while let Some(part) = parts.next() {
        escaped += &html(part);
        if let Some(next) = parts.peek() {
            let in_word =
                part.ends_with(char::is_alphanumeric) && next.starts_with(char::is_alphanumeric);
            escaped += if in_word { "_" } else { "&#95;" };
        }
    }
    escaped
}

/// For the terminal: control characters are spelt out, so a name can't move the cursor or add a line.
pub(crate) fn terminal(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if is_invisible(c) {
            escaped.extend(c.escape_default());
        } else {
            escaped.push(c);
        }
    }
    escaped
}

/// The start of some bad input, fit to quote in an error.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((end, _)) => terminal(&text[..end]) + "…",
        None => terminal(text),
    }
}

/// Controls, line separators, direction overrides and the two characters that XML forbids.
fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FFFE}' | '\u{FFFF}')
}

#[cfg(test)]
mod tests {
    #[test]
    fn markup_and_controls_become_text() {
        assert_eq!(
            super::html("<b>{{#x}} a|b --"),
            "&lt;b&gt;&#123;&#123;&#35;x&#125;&#125; a&#124;b -&#45;"
        );
        assert_eq!(super::markdown("a_b _c_ |"), "a_b &#95;c&#95; &#124;");
        assert_eq!(super::terminal("a\u{1b}[2J\n日本"), "a\\u{1b}[2J\\n日本");
    }
}

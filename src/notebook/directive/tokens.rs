//! The words of a directive.

use crate::notebook::Resolved;

/// Where a name is optional, these words can only be names in a code span.
pub(super) const KEYWORDS: [&str; 15] = [
    "at",
    "in",
    "of",
    "with",
    "titled",
    "bars",
    "per-unit",
    "throughput",
    "memory",
    "speedup",
    "history",
    "machines",
    "time",
    "against",
    "where",
];

/// A directive can't be longer, which keeps a chapter of unclosed ones from taking quadratic time.
const LONGEST: usize = 8192;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Word(&'a str),
    /// A code span's contents, which are never a keyword.
    Quoted(&'a str),
    Comma,
}

/// The tokens from the start of `text` up to `}}`, and the length of all that.
pub(super) fn read(text: &str) -> Resolved<(Vec<Token<'_>>, usize)> {
    let end = (0..=LONGEST.min(text.len()))
        .rfind(|&end| text.is_char_boundary(end))
        .unwrap_or(0);
    let mut rest = &text[..end];
    let mut tokens = Vec::new();
    loop {
        let trimmed = rest.trim_start();
        let ends_paragraph = rest[..rest.len() - trimmed.len()].matches('\n').count() > 1;
        let wraps = rest[..rest.len() - trimmed.len()].contains('\n');
        // A directive may wrap inside a block quote.
        rest = if wraps {
            trimmed.trim_start_matches(['>', ' '])
        } else {
            trimmed
        };
        if ends_paragraph || rest.is_empty() || rest.starts_with("{{#") {
            return Err("this directive has no closing `}}`".into());
        }
        if let Some(after) = rest.strip_prefix("}}") {
            return Ok((tokens, end - after.len()));
        }
        let (token, length) = match rest.as_bytes()[0] {
            b',' => (Token::Comma, 1),
            b'`' => {
                code_span(rest).ok_or("this directive has a code span with no closing backtick")?
            }
            _ => word(rest),
        };
        tokens.push(token);
        rest = &rest[length..];
    }
}

fn word(text: &str) -> (Token<'_>, usize) {
    let bytes = text.as_bytes();
    let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let ends_word = |&(at, c): &(usize, char)| match c {
        ',' => !(is_digit(at.wrapping_sub(1)) && is_digit(at + 1)),
        '}' => text[at..].starts_with("}}"),
        _ => c.is_whitespace(),
    };
    let length = text
        .char_indices()
        .find(ends_word)
        .map_or(text.len(), |(at, _)| at);
    (Token::Word(&text[..length]), length)
}

/// As in Markdown, a code span ends at a run of as many backticks, and one space of padding is dropped.
fn code_span(text: &str) -> Option<(Token<'_>, usize)> {
    let backticks = |from: usize| {
        text[from..]
            .bytes()
            .take_while(|&byte| byte == b'`')
            .count()
    };
    let fence = backticks(0);
    let mut close = fence;
    loop {
        close += text[close..].find('`')?;
        match backticks(close) {
            run if run == fence => break,
            run => close += run,
        }
    }
    let inner = &text[fence..close];
    let unpadded = inner
        .strip_prefix(' ')
        .and_then(|inner| inner.strip_suffix(' '))
        .filter(|_| !inner.trim().is_empty());
    Some((Token::Quoted(unpadded.unwrap_or(inner)), close + fence))
}

/// `name` as a directive would spell it. None where Markdown has no way to.
pub(in crate::notebook) fn quote(name: &str) -> Option<String> {
    if name.trim().is_empty() || name.len() > LONGEST / 8 || name.contains(char::is_control) {
        return None;
    }
    let is_plain = name
        .chars()
        .all(|c| c.is_alphanumeric() || "-_./".contains(c));
    if is_plain && !KEYWORDS.contains(&name) {
        return Some(name.into());
    }
    let longest_run = name.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let padding = if longest_run > 0 || name.starts_with(' ') {
        " "
    } else {
        ""
    };
    Some(format!("{fence}{padding}{name}{padding}{fence}"))
}

//! A fingerprint of Rust source that ignores comments and layout.
//!
//! Stored results depend on it, so what it computes is part of the results format.

use std::fmt::Write;
use std::io::{self, BufRead, BufReader, Read};

use hmac_sha256::Hash as Sha256;
use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// Walking tokens is recursive, and each takes some hundred bytes.
const DEEPEST: usize = 256;
const LONGEST_SOURCE: usize = 4_000_000;
/// How far git looks for a zero byte, which tells it that a file isn't text.
const TEXT_PROBE: usize = 8000;

/// The digest of whole files' tokens, in the order given.
pub(crate) fn of<'a>(sources: impl IntoIterator<Item = &'a str>) -> String {
    of_tokens(sources.into_iter().map(tokens))
}

/// The digest of several runs of tokens, in the order given.
pub(crate) fn of_tokens<Run>(runs: impl IntoIterator<Item = Run>) -> String
where
    Run: IntoIterator<Item: AsRef<[u8]>>,
{
    let mut hasher = Sha256::new();
    for run in runs {
        for token in run {
            hasher.update(token);
            hasher.update([0]);
        }
        hasher.update([1]);
    }
    finish(hasher)
}

/// Whether the line ends of a text file count. Git changes them on some systems.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum LineEnds {
    Ignored,
    /// As in files of version 1.
    Counted,
}

/// The digest of all that a reader gives.
pub(crate) fn of_bytes(reader: impl Read, line_ends: LineEnds) -> io::Result<String> {
    let mut reader = BufReader::new(reader);
    let is_text = !reader
        .fill_buf()?
        .iter()
        .take(TEXT_PROBE)
        .any(|&byte| byte == 0);
    let mut hasher = Sha256::new();
    loop {
        let bytes = reader.fill_buf()?;
        if bytes.is_empty() {
            return Ok(finish(hasher));
        }
        let is_return = |&byte: &u8| byte == b'\r';
        let length = match line_ends {
            LineEnds::Ignored if is_text => bytes.iter().position(is_return),
            _ => None,
        };
        let piece = &bytes[..length.unwrap_or(bytes.len())];
        hasher.update(piece);
        let read = piece.len() + usize::from(length.is_some());
        reader.consume(read);
        if length.is_some() && reader.fill_buf()?.first() != Some(&b'\n') {
            hasher.update(b"\r");
        }
    }
}

/// The first 16 hex digits of the SHA-256.
fn finish(hasher: Sha256) -> String {
    hasher.finalize()[..8]
        .iter()
        .fold(String::new(), |mut hex, byte| {
            let _ = write!(hex, "{byte:02x}");
            hex
        })
}

/// The token trees of a text, or None where it isn't Rust. The error says which limit it is past.
pub(crate) fn lex(source: &str) -> Result<Option<TokenStream>, String> {
    if source.len() > LONGEST_SOURCE {
        return Err("is longer than 4 MB, the limit for Rust source".into());
    }
    let Ok(stream) = source.parse::<TokenStream>() else {
        return Ok(None);
    };
    let mut open = vec![stream.clone().into_iter()];
    while let Some(innermost) = open.last_mut() {
        match innermost.next() {
            Some(TokenTree::Group(group)) => open.push(group.stream().into_iter()),
            Some(_) => {}
            None => drop(open.pop()),
        }
        if open.len() > DEEPEST {
            return Err(format!("has brackets nested more than {DEEPEST} deep"));
        }
    }
    Ok(Some(stream))
}

/// A file's [`flattened`] tokens. Text that [`lex`] makes nothing of is its words.
pub(crate) fn tokens(source: &str) -> Vec<String> {
    let source = source.replace("\r\n", "\n");
    match lex(&source) {
        Ok(Some(stream)) => flattened(stream),
        _ => source.split_whitespace().map(String::from).collect(),
    }
}

/// The code without comments, doc comments, or commas and braces that only layout calls for.
pub(crate) fn flattened(stream: TokenStream) -> Vec<String> {
    let mut tokens = Vec::new();
    flatten(stream, &mut tokens);
    tokens
}

fn flatten(stream: TokenStream, tokens: &mut Vec<String>) {
    for tree in stream {
        let TokenTree::Group(group) = tree else {
            let is_closing = is_punctuation(&tree, ',') || is_punctuation(&tree, '>');
            tokens.pop_if(|last| last == "," && is_closing);
            tokens.push(tree.to_string());
            continue;
        };
        let (open, close) = match group.delimiter() {
            Delimiter::Parenthesis | Delimiter::None => ("(", ")"),
            Delimiter::Brace => ("{", "}"),
            Delimiter::Bracket => ("[", "]"),
        };
        // rustfmt puts braces round a closure's or match arm's one expression when it is long.
        let is_arm = open == "{" && tokens.ends_with(&["=".into(), ">".into()]);
        let is_body = is_arm || (open == "{" && tokens.last().is_some_and(|last| last == "|"));
        let is_bare = is_body
            && group
                .stream()
                .into_iter()
                .all(|tree| !is_punctuation(&tree, ';'));
        let start = tokens.len();
        tokens.extend((!is_bare).then(|| open.into()));
        flatten(group.stream(), tokens);
        tokens.pop_if(|last| last == ",");
        tokens.extend((!is_bare).then(|| close.into()));
        tokens.extend(is_arm.then(|| ",".into()));

        // The lexer turns doc comments into `#[doc = …]` and `#![doc = …]`.
        if tokens[start..].iter().take(3).eq(["[", "doc", "="].iter()) {
            match &tokens[..start] {
                [.., hash, bang] if hash == "#" && bang == "!" => tokens.truncate(start - 2),
                [.., hash] if hash == "#" => tokens.truncate(start - 1),
                _ => {}
            }
        }
    }
}

pub(crate) fn is_punctuation(tree: &TokenTree, mark: char) -> bool {
    matches!(tree, TokenTree::Punct(punctuation) if punctuation.as_char() == mark)
}

#[cfg(test)]
mod tests {
    use super::of;

    const SOURCE: &str = "fn f(a: u8) -> u8 { g(a, \"// x\") + 1 }";

    #[test]
    fn comments_and_layout_change_nothing() {
        let restyled = "//! Why.\r\n/// What.\r\nfn f(\r\n  a: u8,\r\n)->u8{ /* a /* b */ */ g(a,\"// x\",)+1 // c\r\n}";
        assert_eq!(of([SOURCE]), of([restyled]));
    }

    #[test]
    fn braces_that_rustfmt_adds_to_long_lines_change_nothing() {
        let short = "match x { 0 => a.map(|b| b + 1), 1 => { c(); d }, _ => e }";
        let long = "match x { 0 => { a.map(|b| { b + 1 }) } 1 => { c(); d } _ => { e } }";
        assert_eq!(of([short]), of([long]));
        assert_ne!(of(["f(|| { a; b }); c"]), of(["f(|| { a; b; c })"]));
    }

    #[test]
    fn any_change_of_code_shows() {
        for (from, to) in [
            ("+ 1", "+ 2"),
            ("// x", "//  x"),
            ("fn f", "#[inline] fn f"),
            ("}", ""),
        ] {
            assert_ne!(of([SOURCE]), of([&*SOURCE.replace(from, to)]), "{to}");
        }
        assert_ne!(of([SOURCE, "a"]), of([SOURCE, "b"]));
    }

    #[test]
    fn the_digest_is_the_documented_one() {
        // printf 'fn\0f\0(\0)\0{\0}\0\1' | sha256sum
        assert_eq!(of(["fn f() {}"]), "4393e1e4b2c1259e");
    }
}

//! JSON as benchmark tools write it.

use std::borrow::Cow;

use serde::de::DeserializeOwned;
use serde_json::{Value, error::Category};

use super::fault::Parsed;
use crate::text::escape;

pub(super) const NESTING_LIMIT: usize = 64;

/// A JSON object within a text.
pub(super) struct Object<'a> {
    text: Cow<'a, str>,
    /// The line on which it starts.
    pub line: usize,
}

impl Object<'_> {
    pub(super) fn parse<T: DeserializeOwned>(&self) -> Parsed<T> {
        parse_from(&self.text, self.line)
    }
}

/// The objects that start a line. One that is never closed runs to the end.
pub(super) fn objects(text: &str) -> impl Iterator<Item = Parsed<Object<'_>>> {
    let (mut rest, mut line) = (text, 1);
    std::iter::from_fn(move || {
        let mut lines = rest.split_inclusive(['\n', '\r']);
        let skipped: usize = (lines.by_ref().take_while(|line| !starts_object(line)))
            .map(str::len)
            .sum();
        let (before, from) = rest.split_at(skipped);
        if from.is_empty() {
            return None;
        }
        let first_line = line + before.matches('\n').count();
        let (length, object) = match standardise(from) {
            Ok((length, text)) => (
                length,
                Ok(Object {
                    text,
                    line: first_line,
                }),
            ),
            Err(cause) => (from.len(), Err(cause)),
        };
        line = first_line + from[..length].matches('\n').count();
        rest = &from[length..];
        Some(object)
    })
}

fn starts_object(line: &str) -> bool {
    let inside = line.trim_start().strip_prefix('{').map(str::trim);
    inside.is_some_and(|inside| inside.is_empty() || inside.starts_with('"'))
}

/// Gives the length of the object that starts `text`, and the object in standard JSON.
///
/// Turns the bare `NaN` and `Infinity` that C++ prints into `null`, and refuses deep nesting.
fn standardise(text: &str) -> Parsed<(usize, Cow<'_, str>)> {
    let bytes = text.as_bytes();
    let (mut standard, mut copied) = (String::new(), 0);
    let (mut at, mut depth) = (0, 0usize);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'"' => at += string_length(&bytes[at + 1..]),
            b'[' | b'{' if depth == NESTING_LIMIT => {
                return Err(format!("it nests deeper than the limit of {NESTING_LIMIT}"));
            }
            b'[' | b'{' => depth += 1,
            b'}' if depth == 1 => break,
            b']' | b'}' => depth = depth.saturating_sub(1),
            b'-' | b'N' | b'n' | b'I' | b'i' => {
                if let Some(length) = non_finite_length(&text[at..]) {
                    standard.extend([&text[copied..at], "null"]);
                    copied = at + length;
                    at = copied - 1;
                }
            }
            _ => {}
        }
        at += 1;
    }
    let end = text.len().min(at + 1);
    let object = match copied {
        0 => Cow::Borrowed(&text[..end]),
        _ => Cow::Owned(standard + &text[copied..end]),
    };
    Ok((end, object))
}

/// Up to and including the closing quote.
fn string_length(rest: &[u8]) -> usize {
    let mut escaped = false;
    let end = rest.iter().position(|&byte| {
        let closes = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    });
    end.map_or(rest.len(), |end| end + 1)
}

fn non_finite_length(text: &str) -> Option<usize> {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let words = ["NaN", "Infinity", "nan(ind)", "nan", "inf"];
    let rest = words.iter().find_map(|word| unsigned.strip_prefix(word))?;
    Some(text.len() - rest.len())
}

pub(super) fn parse<T: DeserializeOwned>(text: &str) -> Parsed<T> {
    parse_from(text, 1)
}

fn parse_from<T: DeserializeOwned>(text: &str, first_line: usize) -> Parsed<T> {
    let line = |fault: &serde_json::Error| first_line + fault.line().saturating_sub(1);
    serde_json::from_str(text).map_err(|fault| match fault.classify() {
        Category::Eof if text.trim().is_empty() => "it is empty".into(),
        Category::Eof => format!("it is cut short at line {}", line(&fault)),
        _ => {
            // The message may quote any amount of the file.
            let message = fault.to_string();
            let what = message.rsplit_once(" at line ").map_or(&*message, |m| m.0);
            format!(
                "it is damaged at line {}: {}",
                line(&fault),
                escape::excerpt(what)
            )
        }
    })
}

/// A date and time in ISO 8601, or nothing where `recorded` is anything else.
pub(super) fn date(recorded: &Value) -> Option<String> {
    let date = recorded.as_str()?.replacen(' ', "T", 1);
    let valid =
        date.parse::<jiff::Timestamp>().is_ok() || date.parse::<jiff::civil::DateTime>().is_ok();
    valid.then_some(date)
}

/// The tool's name, with its version where it recorded one.
pub(super) fn tool(name: &str, version: &Value) -> String {
    match version
        .as_str()
        .map(|version| version.trim_start_matches('v'))
    {
        None | Some("") => name.into(),
        Some(version) => format!("{name} {version}"),
    }
}

//! JSON as benchmark tools write it.

use std::borrow::Cow;

use serde::de::DeserializeOwned;
use serde_json::{Value, error::Category};

use super::fault::Parsed;
use crate::text::escape;

pub(super) const NESTING_LIMIT: usize = 64;

/// Turns the bare `NaN` and `Infinity` that C++ prints into `null`, and refuses deep nesting.
pub(super) fn standardise(text: &str) -> Parsed<Cow<'_, str>> {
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
    Ok(match copied {
        0 => Cow::Borrowed(text),
        _ => Cow::Owned(standard + &text[copied..]),
    })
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
    serde_json::from_str(text).map_err(|fault| match fault.classify() {
        Category::Eof if text.trim().is_empty() => "it is empty".into(),
        Category::Eof => format!("it is cut short at line {}", fault.line()),
        _ => {
            // The message may quote any amount of the file.
            let message = fault.to_string();
            let what = message.rsplit_once(" at line ").map_or(&*message, |m| m.0);
            format!(
                "it is damaged at line {}: {}",
                fault.line(),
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

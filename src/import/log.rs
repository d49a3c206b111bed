//! Lines as terminals and CI logs leave them.

use std::borrow::Cow;

/// Without colour codes, or the no-break spaces of text copied from a web page.
pub(super) fn plain(line: &str) -> Cow<'_, str> {
    if line.contains(['\u{1b}', '\u{a0}']) {
        strip_ansi_escapes::strip_str(line.replace(['\u{a0}', '\t'], " ")).into()
    } else {
        line.into()
    }
}

/// Drops the timestamp that a CI log puts before each line.
pub(super) fn without_timestamp(line: &str) -> &str {
    match line.split_once(' ') {
        Some((stamp, rest)) if stamp.ends_with('Z') && stamp.parse::<jiff::Timestamp>().is_ok() => {
            rest
        }
        _ => line,
    }
}

//! Reads the values of `--command` and `--parameter`.

use crate::error::{Error, Result};
use crate::measure::commands::{MOST_CASES, Values};
use crate::os::command_line::{self, is_program};
use crate::text::escape::excerpt;
use crate::text::say;

/// The name, if `typed` begins with one, and the command. A command may have an `=` of its own.
pub(super) fn named_command(typed: &str) -> Result<(Option<&str>, &str)> {
    let shown = excerpt(typed);
    let (name, line) = typed.split_once('=').unwrap_or(("", typed));
    let (name, words) = (name.trim(), command_line::words(line).unwrap_or_default());
    let [first, second] = [0, 1].map(|at| words.get(at).map_or("", String::as_str));
    let is_named = match Vec::from_iter(name.split_whitespace())[..] {
        _ if line.trim().is_empty() && !name.contains(' ') => {
            return Err(Error::input(format!("`{shown}` has no command to run")));
        }
        [] if typed.contains('=') => {
            return Err(Error::input(format!(
                "`{shown}` has no name before its `=`"
            )));
        }
        [] => false,
        _ if name.contains(['/', '\\', '\'', '"']) => false,
        [_] if is_variable(name) && !second.is_empty() => {
            let advice = format!("to set a variable, write `env {shown}`");
            if !is_program(first) && !first.contains(['/', '\\', '{']) {
                return Err(Error::input(format!(
                    "`{shown}` would be the command `{}` under the name `{name}`, but there is no program `{}`; {advice}, or else write the name in small letters",
                    excerpt(line),
                    excerpt(first)
                )));
            }
            if is_program(second) {
                say!(
                    "note: `{name}` is taken for the name of `{}`; {advice}",
                    excerpt(line)
                );
            }
            true
        }
        [_] => true,
        // As in `sort -u=sort -u in.txt`.
        [start, ..] if start == first => true,
        // As in `sort --key=1 in.txt`.
        [.., end] if end.starts_with('-') => false,
        [start, ..] if is_program(start) && is_program(first) => {
            return Err(Error::input(format!(
                "`{shown}` may be one command, or `{}` under the name `{}`; begin it with a name of one word, as in `a={shown}` or `a={}`",
                excerpt(line),
                excerpt(name),
                excerpt(line),
            )));
        }
        [start, ..] => {
            !is_program(start)
                && !start.contains('{')
                && (is_program(first) || first.contains(['/', '\\', '{']))
        }
    };
    Ok(match is_named {
        true => (Some(name), line),
        false => (None, typed),
    })
}

/// Whether a name is spelt as environment variables are.
fn is_variable(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_uppercase())
        && (name.chars()).all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
}

/// `NAME=A,B`, where a value may be a range such as `1..8`, and `\,` is a comma inside one.
pub(super) fn parameter(typed: &str) -> std::result::Result<Values, String> {
    let is_name = |name: &str| !name.is_empty() && !name.contains(['{', '}', '\'', '"', '\\', ' ']);
    let (name, list) = (typed.split_once('='))
        .filter(|(name, list)| is_name(name) && !list.is_empty())
        .ok_or("write a name of one word and its values, as in `threads=1,2,4` or `level=1..9`")?;
    let mut values = Vec::new();
    // No argument can hold a zero byte.
    for value in list.replace("\\,", "\0").split(',') {
        let is_number = |end: &str| end.parse::<f64>().is_ok_and(f64::is_finite);
        let ends = value.split_once("..");
        let Some((low, high)) = ends.filter(|&(low, high)| is_number(low) && is_number(high))
        else {
            values.push(value.replace('\0', ","));
            continue;
        };
        let (Ok(low), Ok(high)) = (low.parse::<i64>(), high.parse::<i64>()) else {
            return Err(
                "a range is of whole numbers, as in `1..8`; list other values with commas".into(),
            );
        };
        if low > high {
            return Err(format!(
                "write the lower end of a range first: `{high}..{low}`"
            ));
        }
        values.extend(
            (low..=high)
                .take(MOST_CASES + 1)
                .map(|value| value.to_string()),
        );
        if values.len() > MOST_CASES {
            return Err(format!(
                "a run has at most {MOST_CASES} benchmarks; list some of the values, as in `1,10,100`"
            ));
        }
    }
    Ok(Values {
        name: name.into(),
        values,
    })
}

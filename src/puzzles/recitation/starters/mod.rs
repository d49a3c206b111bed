//! Starting numbers as people type and save them.

#[cfg(test)]
mod tests;

use std::{io, path::Path};

use crate::error::{Error, Result};
use crate::text::{decode, escape, units};

/// Bounds the memory of the hash maps, which hold every starter.
pub(super) const MOST: usize = 10_000_000;
const LONGEST_FILE: u64 = 32_000_000;

/// Reads the file at `path`, or standard input for `-`.
pub(super) fn read(path: &str) -> Result<Vec<u32>> {
    if path == "-" {
        return decode::read(io::stdin().lock(), LONGEST_FILE)
            .and_then(|text| parse(&text))
            .map_err(|cause| Error::input(format!("standard input: {cause}")));
    }
    let path = Path::new(path);
    decode::read_file(path, LONGEST_FILE)
        .and_then(|text| parse(&text))
        .map_err(|cause| Error::file(path, cause))
}

/// Reads numbers between commas, semicolons or white space, perhaps in one pair of brackets.
/// The error is the cause.
pub(super) fn parse(text: &str) -> std::result::Result<Vec<u32>, String> {
    let list = without_brackets(text.trim_start_matches('\u{FEFF}').trim()).trim_end();
    let list = list.strip_suffix(SEPARATORS).unwrap_or(list);
    if list.trim().is_empty() {
        return Err(NONE.into());
    }

    let mut numbers = Vec::new();
    for field in list.split(SEPARATORS) {
        if field.trim().is_empty() {
            let (line, value) = (line_of(&field[field.len()..], text), numbers.len() + 1);
            return Err(format!(
                "line {line}: value {value} is empty; put a number there or remove the separator"
            ));
        }
        for word in field.split_whitespace() {
            let number = number(word).map_err(|fault| {
                let (line, value) = (line_of(word, text), numbers.len() + 1);
                let word = escape::excerpt(word);
                format!("line {line}: value {value}, `{word}`, {fault}")
            })?;
            append(&mut numbers, &[number])?;
        }
    }
    Ok(numbers)
}

/// Checks and copies a caller's own list.
pub(super) fn copy(start: &[u32]) -> Result<Vec<u32>> {
    if start.is_empty() {
        return Err(Error::input(NONE));
    }
    let mut numbers = Vec::new();
    append(&mut numbers, start).map_err(Error::input)?;
    Ok(numbers)
}

const SEPARATORS: [char; 2] = [',', ';'];
const NONE: &str = "there are no starting numbers; give at least one, as in 0,3,6";

fn append(numbers: &mut Vec<u32>, more: &[u32]) -> std::result::Result<(), String> {
    if numbers.len() + more.len() > MOST {
        let most = units::grouped(MOST as u64);
        return Err(format!(
            "there are more than {most} starting numbers; give fewer"
        ));
    }
    numbers
        .try_reserve(more.len())
        .map_err(|_| "the starting numbers don't fit in memory; free some or give fewer")?;
    numbers.extend_from_slice(more);
    Ok(())
}

fn without_brackets(list: &str) -> &str {
    [('[', ']'), ('(', ')'), ('{', '}')]
        .into_iter()
        .find_map(|(open, close)| list.strip_prefix(open)?.strip_suffix(close))
        .unwrap_or(list)
}

/// The error completes "this value …".
fn number(word: &str) -> std::result::Result<u32, &'static str> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
    if is_digits(word) {
        word.parse()
            .map_err(|_| "is too large; starting numbers go up to 4294967295")
    } else if word.strip_prefix(['-', '−']).is_some_and(is_digits) {
        Err("is negative; starting numbers go from 0 up")
    } else if word.contains(['[', ']', '(', ')', '{', '}']) {
        Err("has a stray bracket; one pair may enclose the whole list")
    } else {
        Err("is not a whole number in plain digits; write a list such as 0,3,6")
    }
}

/// The line of `text` on which `part`, a slice of it, starts. A lone CR ends a line too.
fn line_of(part: &str, text: &str) -> usize {
    let before = &text[..part.as_ptr().addr() - text.as_ptr().addr()];
    1 + before.matches(['\r', '\n']).count() - before.matches("\r\n").count()
}

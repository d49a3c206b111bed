//! Fitting names into a column so that different names still look different.

use super::text::{Block, Font};

const FONT: Font = Font::Name;

/// Each name on about `lines` lines of `width`.
pub(super) fn fit(names: &[&str], width: i32, lines: i32) -> Vec<Block> {
    // Breaking at separators leaves lines part empty.
    let room = width + (lines - 1) * width * 2 / 3;
    // Judging by a harsher cut also catches names that would differ by one letter at the ellipsis.
    let outlines: Vec<_> = names
        .iter()
        .map(|name| FONT.shorten(name, room * 3 / 4))
        .collect();
    let focused: Vec<_> = (0..names.len())
        .map(|i| match first_difference(names, &outlines, i) {
            Some(at) if FONT.width(names[i]) > room => shorten_around(names[i], at, room),
            _ => FONT.shorten(names[i], room),
        })
        .collect();
    (0..names.len())
        .map(|i| match first_difference(names, &focused, i) {
            Some(_) => FONT.wrap(&format!("{} #{}", focused[i], i + 1), width),
            None => FONT.wrap(&focused[i], width),
        })
        .collect()
}

/// The byte at which name `i` first differs from another that is `shown` alike, if one is.
fn first_difference(names: &[&str], shown: &[String], i: usize) -> Option<usize> {
    let shared_start = |other: &str| {
        let pairs = names[i].chars().zip(other.chars());
        let shared = pairs.take_while(|(ours, theirs)| ours == theirs);
        shared.map(|(c, _)| c.len_utf8()).sum()
    };
    (0..names.len())
        .filter(|&other| shown[other] == shown[i] && names[other] != names[i])
        .map(|other| shared_start(names[other]))
        .min()
}

/// Keeps the start of `name`, what lies around byte `at`, and the end.
fn shorten_around(name: &str, at: usize, room: i32) -> String {
    let (before, after) = name.split_at(at);
    let before = FONT.shorten(before, room * 2 / 5);
    let after = FONT.shorten(after, room - FONT.width(&before));
    before + &after
}

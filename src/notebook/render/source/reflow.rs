//! Where to break a line of Rust that is too long for its column, much as rustfmt would.
//!
//! The breaks are only drawn: the page keeps the author's text, so a wrong guess costs looks alone.

use std::ops::Range;

const STEP: usize = 4;
/// These two bound the search. The browser wraps what is left at its spaces.
pub(super) const LONGEST_LINE: usize = 240;
const DEEPEST: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Break {
    /// The byte at which the new line starts.
    pub at: usize,
    /// How much further in than the original line.
    pub indent: usize,
}

/// The breaks that best fit `line`, which has no indent of its own, into `width` columns.
pub(super) fn breaks(line: &str, width: usize) -> Vec<Break> {
    if line.len() <= width || line.len() > LONGEST_LINE {
        return Vec::new();
    }
    let (code, comment) = masked(line);
    let mut breaks = Fitter { code: &code, width }
        .fit(0..comment.unwrap_or(line.len()), 0, DEEPEST)
        .breaks;
    breaks.extend(
        comment
            .filter(|&at| at > 0)
            .map(|at| Break { at, indent: STEP }),
    );
    breaks
}

/// `line` up to its comment, with its literals blanked out, and where that comment starts.
fn masked(line: &str) -> (Vec<u8>, Option<usize>) {
    let mut code = line.as_bytes().to_vec();
    let mut at = 0;
    while at < code.len() {
        let literal = match code[at..] {
            [b'/', b'/', ..] => {
                code.truncate(at);
                return (code, Some(at));
            }
            [b'\'', b'\\', _, b'\'', ..] => 4,
            [b'\'', _, b'\'', ..] => 3,
            [b'"', ..] => {
                let mut end = at + 1;
                while end < code.len() && code[end] != b'"' {
                    end += if code[end] == b'\\' { 2 } else { 1 };
                }
                (end + 1).min(code.len()) - at
            }
            _ => 0,
        };
        code[at..at + literal].fill(b'"');
        at += literal.max(1);
    }
    (code, None)
}

struct Fitter<'a> {
    code: &'a [u8],
    width: usize,
}

struct Fit {
    breaks: Vec<Break>,
    /// Columns beyond the width, over all lines.
    excess: usize,
}

/// A stretch of code seen from outside its brackets.
#[derive(Default)]
struct Outline {
    /// The bytes that no bracket encloses.
    outside: Vec<usize>,
    /// What each outermost pair of brackets encloses.
    groups: Vec<Range<usize>>,
}

impl Fitter<'_> {
    fn fit(&self, span: Range<usize>, indent: usize, depth: usize) -> Fit {
        let length = self.code[span.clone()].trim_ascii_end().len();
        let mut best = Fit {
            breaks: Vec::new(),
            excess: (indent + length).saturating_sub(self.width),
        };
        if best.excess == 0 || depth == 0 {
            return best;
        }
        for cuts in self.ways_to_cut(&span, indent) {
            let mut from = Break {
                at: span.start,
                indent,
            };
            let mut whole = Fit {
                breaks: cuts.clone(),
                excess: 0,
            };
            for to in cuts.into_iter().chain([Break {
                at: span.end,
                indent,
            }]) {
                let part = self.fit(from.at..to.at, from.indent, depth - 1);
                whole.breaks.extend(part.breaks);
                whole.excess += part.excess;
                from = to;
            }
            if (whole.excess, whole.breaks.len()) < (best.excess, best.breaks.len()) {
                best = whole;
            }
        }
        best.breaks.sort_unstable();
        best
    }

    /// The more natural first. Each lies strictly inside `span`.
    fn ways_to_cut(&self, span: &Range<usize>, indent: usize) -> Vec<Vec<Break>> {
        let Outline { outside, groups } = self.outline(span);
        let cut = |at: usize, indent: usize| {
            let spaces = self.code[at..span.end].iter().take_while(|&&c| c == b' ');
            Break {
                at: at + spaces.count(),
                indent,
            }
        };
        // Further in than the block that follows, if one does.
        let opens_block = self.code[span.clone()].trim_ascii_end().ends_with(b"{");
        let hang = indent + if opens_block { 2 * STEP } else { STEP };
        let find = |marks: &'static [&'static str]| {
            outside.iter().filter_map(move |&at| {
                let rest = &self.code[at..span.end];
                let mark = marks
                    .iter()
                    .find(|mark| rest.starts_with(mark.as_bytes()))?;
                Some(at..at + mark.len())
            })
        };
        let before = |marks| find(marks).map(|mark| cut(mark.start, hang)).collect();

        let items: Vec<Break> = find(&[", ", "; "])
            .map(|mark| cut(mark.end, indent))
            .collect();
        if !items.is_empty() {
            return Vec::from_iter(items.iter().all(|cut| cut.at < span.end).then_some(items));
        }
        let value = find(&[
            " = ", " => ", " += ", " -= ", " *= ", " |= ", " &= ", " ^= ",
        ]);
        let calls = find(&["."]).filter(|dot| {
            let rest = &self.code[dot.end..span.end];
            let name = rest.iter().take_while(|&&c| is_word(c)).count();
            name > 0 && matches!(rest.get(name), Some(b'(' | b':'))
        });
        let calls: Vec<Break> = calls.map(|dot| cut(dot.start, hang)).collect();
        let mut ways = vec![
            value.take(1).map(|mark| cut(mark.end, hang)).collect(),
            before(&[" || ", " && "]),
            Vec::from_iter(calls.last().copied()),
            calls.iter().copied().skip(1).collect(),
            calls,
        ];
        for inside in groups.iter().rev().filter(|inside| inside.len() > 1) {
            let mut way = vec![cut(inside.start, indent + STEP)];
            way.extend((inside.end < span.end).then(|| cut(inside.end, indent)));
            ways.push(way);
        }
        ways.push(before(&[" + ", " - ", " | ", " ^ "]));
        ways.push(before(&[
            " * ", " / ", " == ", " != ", " <= ", " >= ", " < ", " > ",
        ]));
        ways.push(before(&[" for ", " in ", " if "]));
        let is_inside = |cut: &Break| span.start < cut.at && cut.at < span.end;
        ways.retain(|way| !way.is_empty() && way.iter().all(is_inside));
        ways
    }

    fn outline(&self, span: &Range<usize>) -> Outline {
        let mut outline = Outline::default();
        // The closer that each open bracket waits for, and where its content starts.
        let mut open: Vec<(u8, usize)> = Vec::new();
        for at in span.clone() {
            let previous = if at > span.start {
                self.code[at - 1]
            } else {
                b' '
            };
            let next = self.code.get(at + 1).copied().unwrap_or(b' ');
            let closer = match self.code[at] {
                b'>' if previous == b'-' => None,
                c if open.last().is_some_and(|&(closer, _)| closer == c) => {
                    let start = open.pop().map_or(at, |(_, start)| start);
                    if open.is_empty() && !b">|".contains(&c) {
                        outline.groups.push(start..at);
                    }
                    continue;
                }
                b'(' => Some(b')'),
                b'[' => Some(b']'),
                b'{' => Some(b'}'),
                // Generics and a closure's parameters, whose commas separate no arguments.
                b'<' if (is_word(previous) || previous == b':') && next != b'<' => Some(b'>'),
                b'|' if previous != b'|' && !b" |=".contains(&next) => Some(b'|'),
                _ => None,
            };
            match closer {
                Some(closer) => open.push((closer, at + 1)),
                None if open.is_empty() => outline.outside.push(at),
                None => {}
            }
        }
        let unclosed = open.first().filter(|(closer, _)| !b">|".contains(closer));
        outline
            .groups
            .extend(unclosed.map(|&(_, start)| start..span.end));
        outline
    }
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{breaks, is_word};

    fn drawn(line: &str, width: usize) -> String {
        let mut text = line.to_owned();
        for cut in breaks(line, width).iter().rev() {
            text.insert_str(cut.at, &format!("\n{}", " ".repeat(cut.indent)));
        }
        Vec::from_iter(text.lines().map(str::trim_end)).join("\n")
    }

    #[test]
    fn a_long_line_breaks_where_rustfmt_would() {
        for expected in [
            "let mut last_spoken =\n    vec![NEVER; game.turns()];",
            "fn play(\n    game: &Game,\n    map: HashMap<u32, u32>\n) -> u32 {",
            "(0..heads).map(|head| cards(head))\n    .sum()",
            "is_small_enough(number)\n    || is_large(number)",
            "show(\n    \"a, b = (c || d) // not code.\"\n);",
            "step(); // a remark",
        ] {
            let line = (expected.replace("(\n    ", "(").replace("\n)", ")"))
                .replace("\n    .", ".")
                .replace("\n    ", " ");
            assert_eq!(drawn(&line, 35), expected);
        }
    }

    proptest! {
        #[test]
        fn no_break_falls_inside_a_word_or_a_character(
            line in r#"([ab_é ]{1,6}|[-(){}<>|,.;"'\\/=\[\]]| = |, |\.f\(){0,30}"#,
            width in 0..50_usize,
        ) {
            for cut in breaks(&line, width) {
                prop_assert!(line.is_char_boundary(cut.at));
                let bytes = line.as_bytes();
                prop_assert!(!(is_word(bytes[cut.at - 1]) && is_word(bytes[cut.at])));
            }
        }
    }
}

//! Input labels that are sizes, and the order in which to show labels.

use std::collections::HashSet;

use super::model::{Group, Implementation, Input};

/// Words for sizes, from the least up.
const WORDS: &str = "empty tiny smaller small short medium long big large bigger larger huge";
/// A shorter word after a number is a unit, such as `ms`, whose labels needn't sort by their numbers.
const SHORTEST_NOUN: usize = 3;

impl Group {
    /// Lists the implementations in the order of the measurements, and the inputs in sorted order.
    pub(crate) fn list_names_and_inputs(&mut self) {
        let (mut names, mut labels) = (HashSet::new(), HashSet::new());
        for measurement in &self.measurements {
            if names.insert(&measurement.name) {
                self.implementations.push(Implementation {
                    name: measurement.name.clone(),
                    ..Implementation::default()
                });
            }
            if labels.insert(&measurement.input) {
                self.inputs.push(Input {
                    label: measurement.input.clone(),
                    ..Input::default()
                });
            }
        }
        sort(&mut self.inputs);
    }

    /// Whether the inputs are two or more sizes.
    pub(crate) fn is_sweep(&self) -> bool {
        let labels: Vec<&str> = self.inputs.iter().map(|input| &*input.label).collect();
        // `1 thread` goes with `8 threads`, but `1 hour` doesn't with `8 minutes`.
        let stem = |label| without_noun(label).1.get(..SHORTEST_NOUN);
        let is_size = |label| of(label).is_some() && stem(label) == stem(labels[0]);
        labels.len() > 1 && labels.iter().copied().all(is_size) && !are_versions(&labels)
    }

    /// What the sizes count: the group's axis, or `threads` where the last label is `8 threads`.
    pub(crate) fn size_name(&self) -> &str {
        let noun = self.inputs.last().map(|last| without_noun(&last.label).1);
        (self
            .axis
            .as_deref()
            .or(noun.filter(|noun| !noun.is_empty())))
        .unwrap_or("input size")
    }
}

/// The value of a label such as `2`, `0.001`, `1e6`, `1_000`, `10k`, `1 MiB`, `n=100`,
/// `8 threads` or `64x64`, which is 4,096. The value is finite and not negative, but may be zero.
pub(crate) fn of(label: &str) -> Option<f64> {
    let text = without_noun(without_key(label).trim()).0;
    if text.contains(['x', '×']) {
        // A side of zero would make a size of `0x10`.
        let side = |side: &str| number(side.trim()).filter(|&side| side > 0.0);
        let area: Option<f64> = text.split(['x', '×']).map(side).product();
        return area.filter(|area| area.is_finite());
    }
    let digits = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let value = number(digits.trim_end())? * multiplier(&text[digits.len()..])?;
    value.is_finite().then_some(value)
}

/// Whether the labels can only be versions: `1.2.3`, or `3.10` beside `3.9`, where a decimal
/// would have no final zero.
pub(crate) fn are_versions(labels: &[&str]) -> bool {
    let is_dotted = |label: &&str| {
        let is_number =
            |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
        label.contains('.') && label.split('.').all(is_number)
    };
    let minors = || {
        labels
            .iter()
            .filter_map(|label| Some(label.split_once('.')?.1))
    };
    let is_round =
        |minor: &str| minor.len() == 2 && minor.ends_with('0') && !minor.starts_with('0');
    labels.len() > 1
        && labels.iter().all(is_dotted)
        && (minors().any(|minor| minor.contains('.'))
            || minors().any(is_round) && minors().any(|minor| minor.len() == 1))
}

/// Where a word such as `small` or `Huge` comes among its kind.
fn rank_of_word(word: &str) -> Option<usize> {
    WORDS
        .split(' ')
        .position(|known| known.eq_ignore_ascii_case(word))
}

/// Sizes by value, then other labels in natural order, then those that start with a word for a size.
/// The empty label comes first.
pub(crate) fn sort(inputs: &mut [Input]) {
    let labels: Vec<&str> = inputs.iter().map(|input| &*input.label).collect();
    let by_value = !are_versions(&labels);
    inputs.sort_by_cached_key(|Input { label, .. }| {
        // The bits of floats that aren't negative are ordered as their values are.
        let size = of(label)
            .filter(|_| by_value)
            .map_or(u64::MAX, f64::to_bits);
        let first_word = label.split(|c: char| !c.is_alphabetic()).next();
        (
            !label.is_empty(),
            size,
            first_word.and_then(rank_of_word),
            natural_key(label),
        )
    });
}

/// Sorts runs of digits by value: `run 2` comes before `run 10`.
pub(crate) fn natural_key(text: &str) -> (Vec<u8>, String) {
    let mut key = Vec::with_capacity(text.len());
    for run in (text.as_bytes()).chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            let zeros = run.iter().take_while(|&&digit| digit == b'0').count();
            key.push(b'0');
            key.extend((run.len() - zeros).to_be_bytes());
            key.extend(&run[zeros..]);
        } else {
            key.extend(run.iter().map(u8::to_ascii_lowercase));
        }
    }
    (key, text.to_owned())
}

/// `8` and `threads`, from `8 threads`. The noun is empty where there is none, or it is a unit of bytes.
fn without_noun(label: &str) -> (&str, &str) {
    let is_noun = |word: &str| {
        word.len() >= SHORTEST_NOUN
            && word.chars().all(char::is_alphabetic)
            && multiplier(word).is_none()
    };
    let parts = label.rsplit_once([' ', '_']);
    parts
        .filter(|(_, word)| is_noun(word))
        .unwrap_or((label, ""))
}

fn without_key(label: &str) -> &str {
    match label.split_once(['=', ':']) {
        Some((key, value))
            if key.starts_with(char::is_alphabetic)
                && (key.chars()).all(|c| c.is_alphanumeric() || "_- ".contains(c)) =>
        {
            value
        }
        _ => label,
    }
}

fn number(text: &str) -> Option<f64> {
    if let Some((base, exponent)) = text.split_once('^') {
        return Some(f64::from(base.parse::<u8>().ok()?).powi(exponent.parse::<u8>().ok()?.into()));
    }
    if text.contains([',', '_']) {
        return crate::text::count::parse(text).ok().map(|n| n as f64);
    }
    let unsigned = text.starts_with(|c: char| c.is_ascii_digit() || c == '.');
    text.parse().ok().filter(|_| unsigned)
}

fn multiplier(suffix: &str) -> Option<f64> {
    // Alone, a small `m` or `g` may be a minute or a gram.
    if matches!(suffix, "m" | "g" | "t") {
        return None;
    }
    let suffix = suffix.to_ascii_lowercase();
    let prefix = (["bytes", "byte", "b"].iter())
        .find_map(|unit| suffix.strip_suffix(unit))
        .unwrap_or(&suffix);
    let (prefix, step) = match prefix.strip_suffix('i') {
        Some("") => return None,
        Some(prefix) => (prefix, 1024f64),
        None => (prefix, 1000f64),
    };
    let power = ["", "k", "m", "g", "t"].iter().position(|&p| p == prefix)?;
    Some(step.powi(power as i32))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_as_people_write_them() {
        for (label, value) in [
            ("0", 0.0),
            ("0.001", 0.001),
            ("1e6", 1e6),
            ("1_000", 1e3),
            ("1,000", 1e3),
            ("2^10", 1024.0),
            ("10k", 1e4),
            ("30M", 3e7),
            ("1KiB", 1024.0),
            ("1.5 MB", 1.5e6),
            ("64 bytes", 64.0),
            ("n=100", 100.0),
            ("8 threads", 8.0),
            ("10k items", 1e4),
            ("64x64", 4096.0),
            ("2 × 3 × 4 cells", 24.0),
            ("segment_size:512", 512.0),
        ] {
            assert_eq!(of(label), Some(value), "{label}");
        }
    }

    #[test]
    fn other_labels_are_not_sizes() {
        let labels = "|k|-1|-0|inf|NaN|1e999|1,5|0x10|3x|x3|10 ms|many threads|1.2.3|10ms|5m|2i|u8|foo/bar|8/2|1:2|a=1, b=2|３";
        for label in labels.split('|') {
            assert_eq!(of(label), None, "{label}");
        }
    }

    #[test]
    fn a_sweep_counts_one_thing() {
        let group = |labels: [&str; 2]| Group {
            inputs: Vec::from(labels.map(|label| Input {
                label: label.into(),
                ..Input::default()
            })),
            ..Group::default()
        };
        let threads = group(["1 thread", "8 threads"]);
        assert!(threads.is_sweep() && threads.size_name() == "threads");
        assert!(group(["64 bytes", "1 MiB"]).is_sweep());
        assert!(!group(["1 hour", "8 minutes"]).is_sweep());
    }

    #[test]
    fn sizes_sort_by_value_and_the_rest_naturally() {
        let sorted = [
            "", "0.5", "2", "10", "100", "1KiB", "16KiB", "1MiB", "a2", "A10", "b",
        ];
        let mut inputs = sorted.map(|label| Input {
            label: label.into(),
            ..Input::default()
        });
        inputs.reverse();
        sort(&mut inputs);
        assert_eq!(inputs.map(|input| input.label), sorted);
    }
}

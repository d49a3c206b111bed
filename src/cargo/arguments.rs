//! What follows `cargo bench` on a command line.

use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::text::escape;

/// The options of `cargo bench` whose value may be the next word.
const WITH_VALUE: [&str; 19] = [
    "--bench",
    "--bin",
    "--color",
    "--config",
    "--example",
    "--exclude",
    "--features",
    "--jobs",
    "--manifest-path",
    "--message-format",
    "--package",
    "--profile",
    "--target",
    "--target-dir",
    "--test",
    "-F",
    "-Z",
    "-j",
    "-p",
];

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct CargoArguments {
    pub manifest: Option<PathBuf>,
    pub target_folder: Option<PathBuf>,
    /// The other options, each with its value in the same word.
    pub options: Vec<String>,
    /// What cargo hands to each bench target: a filter, and whatever follows `--`.
    pub for_harness: Vec<String>,
}

impl CargoArguments {
    /// For a command that gives the harnesses their options itself.
    pub(crate) fn for_cargo_alone(words: &[String]) -> Result<Self> {
        let arguments = Self::parse(words);
        match arguments.for_harness.first() {
            None => Ok(arguments),
            Some(word) => Err(Error::input(format!(
                "`{}` is no option of cargo's; a filter goes before `--`, and benchbook sets the benchmarks' own options",
                escape::excerpt(word)
            ))),
        }
    }

    pub(crate) fn parse(words: &[String]) -> Self {
        let mut parsed = Self::default();
        let mut words = words.iter().map(String::as_str);
        while let Some(word) = words.next() {
            let (name, value) = match word.split_once('=') {
                Some((name, value)) if WITH_VALUE.contains(&name) => (name, Some(value)),
                _ if WITH_VALUE.contains(&word) => (word, words.next()),
                _ => (word, None),
            };
            match (name, value) {
                ("--", _) => parsed.for_harness.extend(words.by_ref().map(String::from)),
                ("--manifest-path", Some(path)) => parsed.manifest = Some(path.into()),
                ("--target-dir", Some(path)) => parsed.target_folder = Some(path.into()),
                // Building sets these itself.
                ("--no-run" | "--message-format", _) => {}
                (_, Some(value)) => parsed.options.push(format!("{name}={value}")),
                _ if word.starts_with('-') => parsed.options.push(word.into()),
                _ => parsed.for_harness.push(word.into()),
            }
        }
        parsed
    }

    /// The profile, by the name of its folder.
    pub(super) fn profile(&self) -> &str {
        match (self.options.iter()).find_map(|option| option.strip_prefix("--profile=")) {
            None | Some("bench") => "release",
            Some("dev" | "test") => "debug",
            Some(name) => name,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_never_taken_for_a_filter() {
        let line = "-p core --bench=io sort --manifest-path a/Cargo.toml --no-run -q -- --bench x";
        let words: Vec<String> = line.split(' ').map(String::from).collect();
        let parsed = CargoArguments::parse(&words);
        assert_eq!(parsed.options, ["-p=core", "--bench=io", "-q"]);
        assert_eq!(parsed.for_harness, ["sort", "--bench", "x"]);
        assert_eq!(parsed.manifest, Some("a/Cargo.toml".into()));
    }
}

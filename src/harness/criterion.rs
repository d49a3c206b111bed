//! Drives an unchanged criterion bench target through its command line.

use std::collections::HashSet;
use std::fmt;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use super::process::{self, Keep};
use crate::cargo::BenchTarget;
use crate::text::escape;

/// Criterion lists a longer id cut to this many bytes, or to the character before, and then `...`.
const LONGEST_TITLE: usize = 100;

/// Spares criterion the statistics and plots that nobody reads.
pub(crate) const NO_ANALYSIS: [&str; 2] = ["--nresamples=10", "--noplot"];

/// Picks benchmarks of one target.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Selector {
    Id(String),
    /// All whose id begins so, since the list cut it short.
    Prefix(String),
}

/// Why a run left no results.
#[derive(Debug, PartialEq)]
pub(crate) enum Fault {
    Overran,
    Failed(String),
    WroteNothing(&'static str),
}

/// The benchmarks that `target` would run with these arguments.
pub(crate) fn list(
    target: &BenchTarget,
    arguments: &[&str],
    home: &Path,
) -> Result<Vec<Selector>, Fault> {
    let output = start(target, &[arguments, &["--list"]].concat(), home, None)?;
    Ok(selectors(&output))
}

/// Measures the selected benchmarks into `home`, a folder that doesn't exist yet.
pub(crate) fn run(
    target: &BenchTarget,
    selector: &Selector,
    arguments: &[&str],
    home: &Path,
    limit: Option<Duration>,
) -> Result<(), Fault> {
    let filter = selector.regex();
    let output = start(target, &[arguments, &[&filter]].concat(), home, limit)?;
    if home
        .read_dir()
        .is_ok_and(|mut entries| entries.next().is_some())
    {
        Ok(())
    } else if output
        .lines()
        .any(|line| timeless_benchmark(line).is_some())
    {
        Err(Fault::WroteNothing(NO_TIME))
    } else {
        Err(Fault::WroteNothing(
            "it wrote no results; leave criterion's folder to CRITERION_HOME, and its filter to the command line",
        ))
    }
}

/// Why criterion saves nothing for a benchmark that [`timeless_benchmark`] names.
pub(crate) const NO_TIME: &str = "a sample took zero time, so criterion saved nothing; \
    give the work to `black_box`, or check what `iter_custom` returns";

/// The benchmark that a line of criterion's output complains of for taking no time.
pub(crate) fn timeless_benchmark(line: &str) -> Option<&str> {
    let (_, rest) = line.split_once("At least one measurement of benchmark ")?;
    Some(rest.rsplit_once(" took zero time")?.0)
}

pub(crate) fn command(target: &BenchTarget, arguments: &[&str], home: &Path) -> Command {
    let mut command = target.command(&target.program);
    command.arg("--bench").args(arguments);
    command.env("CRITERION_HOME", home);
    command
}

fn start(
    target: &BenchTarget,
    arguments: &[&str],
    home: &Path,
    limit: Option<Duration>,
) -> Result<String, Fault> {
    let mut command = command(target, arguments, home);
    let ended = process::run(&mut command, Keep::Everything, limit)
        .map_err(|cause| Fault::Failed(format!("it can't be started: {cause}")))?;
    let status = ended.status.ok_or(Fault::Overran)?;
    if status.success() {
        return Ok(ended.output);
    }
    let lines = || ended.output.lines().filter(|line| !line.trim().is_empty());
    let panic = lines()
        .skip_while(|line| !line.contains("panicked at"))
        .nth(1);
    Err(Fault::Failed(match (panic, lines().next_back()) {
        (Some(message), _) => format!("it panicked: {}", escape::excerpt(message)),
        (None, Some(last)) => format!("it ended with {status} after `{}`", escape::excerpt(last)),
        (None, None) => format!("it ended with {status}"),
    }))
}

fn selectors(listing: &str) -> Vec<Selector> {
    let titles: Vec<&str> = (listing.lines())
        .filter_map(|line| (line.strip_suffix(": benchmark")).or(line.strip_suffix(": bench")))
        .collect();
    let known: HashSet<&str> = titles.iter().copied().collect();
    let mut seen = HashSet::new();
    (titles.iter())
        .map(|&title| match title.rsplit_once(" #") {
            // A title that repeats is numbered.
            Some((first, number)) if number.parse::<u32>().is_ok() && known.contains(first) => {
                first
            }
            _ => title,
        })
        .filter(|&title| seen.insert(title))
        .map(|title| match title.strip_suffix("...") {
            Some(start) if title.len() >= LONGEST_TITLE => Selector::Prefix(start.into()),
            _ => Selector::Id(title.into()),
        })
        .collect()
}

impl Selector {
    pub(crate) fn text(&self) -> &str {
        let (Self::Id(text) | Self::Prefix(text)) = self;
        text
    }

    /// A filter for every version: `--exact` came late.
    pub(crate) fn regex(&self) -> String {
        let mut regex = String::from("^");
        for c in self.text().chars() {
            if r"\.+*?()|[]{}^$".contains(c) {
                regex.push('\\');
            }
            regex.push(c);
        }
        regex + if matches!(self, Self::Id(_)) { "$" } else { "" }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Overran => "it did not end in time",
            Self::Failed(reason) => reason,
            Self::WroteNothing(reason) => reason,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_listed_title_gives_a_filter_for_its_benchmark_alone() {
        let long = "x".repeat(LONGEST_TITLE);
        let listing = format!(
            "noise\nsum/a+b (1.5): benchmark\nold: bench\nissue #2: benchmark\nwait...: benchmark\n\
             {long}...: benchmark\n{long}... #2: benchmark\n"
        );
        let filters: Vec<_> = selectors(&listing).iter().map(Selector::regex).collect();
        let expected = [
            r"^sum/a\+b \(1\.5\)$",
            "^old$",
            "^issue #2$",
            r"^wait\.\.\.$",
        ];
        assert_eq!(filters[..4], expected);
        assert_eq!(filters[4..], [format!("^{long}")]);
    }
}

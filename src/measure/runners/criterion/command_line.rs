//! Drives an unchanged criterion bench target through its command line.

use std::collections::HashSet;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use crate::measure::process::{Process, Trouble};
use crate::measure::runner::Fault;
use crate::measure::runners::Executable;
use crate::measure::sample::Sample;

/// Criterion lists a longer id cut to this many bytes, or to the character before, and then `...`.
const LONGEST_TITLE: usize = 100;

/// Picks benchmarks of one target.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Selector {
    Id(String),
    /// All whose id begins so, since the list cut it short.
    Prefix(String),
}

/// The benchmarks that it would run with these arguments, and what listing them took.
pub(super) fn list(
    executable: &Executable,
    arguments: &[String],
    home: &Path,
) -> Result<(Vec<Selector>, Sample), Fault> {
    let (output, life) = start(executable, arguments, "--list", home, Duration::MAX)?;
    Ok((selectors(&output), life))
}

/// Measures the selected benchmarks into `home`, an empty folder. Returns what the process took.
pub(super) fn run(
    executable: &Executable,
    selector: &Selector,
    arguments: &[String],
    home: &Path,
    limit: Duration,
) -> Result<Sample, Trouble> {
    let (output, life) = start(executable, arguments, &selector.regex(), home, limit)?;
    if home
        .read_dir()
        .is_ok_and(|mut entries| entries.next().is_some())
    {
        return Ok(life);
    }
    let took_no_time = output
        .lines()
        .any(|line| timeless_benchmark(line).is_some());
    Err(failed(
        if took_no_time { NO_TIME } else { NO_RESULTS }.into(),
    ))
}

pub(crate) const NO_RESULTS: &str = "it wrote no results; leave criterion's folder to CRITERION_HOME, and its filter to the command line";

/// Why criterion saves nothing for a benchmark that [`timeless_benchmark`] names.
pub(crate) const NO_TIME: &str = "a sample took zero time, so criterion saved nothing; \
    give the work to `black_box`, or check what `iter_custom` returns";

/// The benchmark that a line of criterion's output complains of for taking no time.
pub(crate) fn timeless_benchmark(line: &str) -> Option<&str> {
    let (_, rest) = line.split_once("At least one measurement of benchmark ")?;
    Some(rest.rsplit_once(" took zero time")?.0)
}

fn failed(cause: String) -> Trouble {
    Trouble::Other(Fault::Failed(cause))
}

fn start(
    executable: &Executable,
    arguments: &[String],
    last_argument: &str,
    home: &Path,
    limit: Duration,
) -> Result<(String, Sample), Trouble> {
    let mut command = executable.command();
    command.arg("--bench").args(arguments).arg(last_argument);
    command.env("CRITERION_HOME", home).stdin(Stdio::null());
    let mut process = Process::start_logging(&mut command, true, limit)
        .map_err(|cause| failed(format!("it can't be started: {cause}")))?;
    let (exit, life) = process.finish()?;
    match exit.status.success() {
        true => Ok((process.log(), life)),
        false => Err(failed(process.cause_of_death(exit.status))),
    }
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
    fn text(&self) -> &str {
        let (Self::Id(text) | Self::Prefix(text)) = self;
        text
    }

    /// A filter for every version: `--exact` came late.
    fn regex(&self) -> String {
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

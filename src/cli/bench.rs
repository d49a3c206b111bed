//! `benchbook bench`, and the same under `cargo bench`.

use std::ffi::OsString;

use clap::{Args, Parser};

use super::build;
use crate::error::{Error, Result};
use crate::location::Location;
use crate::measure::plan::{Budget, Plan};
use crate::measure::{sources, suites};
use crate::report;
use crate::text::output;

/// Verify and measure the puzzles, store the results in results/local, and build the book
#[derive(Args)]
pub(super) struct Bench {
    /// A puzzle, or part of an id such as recitation/tuned; what it leaves out is kept
    filter: Option<String>,
    /// Shorter rounds, without the slowest cases
    #[arg(long)]
    quick: bool,
}

#[derive(Parser)]
#[command(bin_name = "cargo bench --")]
struct FromCargo {
    #[command(flatten)]
    options: Bench,
    #[arg(long, hide = true, action = clap::ArgAction::Count)]
    bench: u8,
}

pub(super) fn run_for_cargo() -> Result<()> {
    if !is_asked_to_measure(&Vec::from_iter(std::env::args_os())) {
        return Ok(());
    }
    FromCargo::parse().options.run()
}

/// Test runners start bench targets too, with flags of their own and without `--bench`.
fn is_asked_to_measure(arguments: &[OsString]) -> bool {
    let has = |flag: &str| arguments.iter().any(|argument| argument == flag);
    has("--bench") && !has("--test") && !has("--list")
}

impl Bench {
    pub(super) fn run(self) -> Result<()> {
        let location = Location::here()?;
        location.book()?;
        let plans = Plan::all(self.filter.as_deref())?;
        let stored = location.store.names()?;
        let is_about_puzzles = stored.is_empty()
            || location.store.root.join(sources::FOLDER).is_dir()
            || plans
                .iter()
                .any(|plan| stored.iter().any(|name| name == plan.name()));
        if self.filter.is_none() && !is_about_puzzles {
            return Err(Error::input(
                "`bench` measures benchbook's own puzzles, and this notebook is about other results; \
                 measure yours with `benchbook record SUITE -- cargo bench`, or use `benchbook import`",
            ));
        }
        let budget = if self.quick {
            Budget::QUICK
        } else {
            Budget::FULL
        };
        let suites = suites::measure(plans, &budget, &location.store)?;
        output::print(&format!("{}\n", report::suite::aligned(&suites)))?;
        build::build(&location).map(drop)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_cargo_bench_measures() {
        let measures = |line: &str| {
            super::is_asked_to_measure(&Vec::from_iter(line.split(' ').map(Into::into)))
        };
        assert!(measures("notebook --bench") && measures("notebook cards --quick --bench"));
        for line in [
            "notebook",
            "notebook cards --nocapture",
            "notebook --list --format terse",
            "notebook --list --bench",
            "notebook --test --bench",
        ] {
            assert!(!measures(line), "{line}");
        }
    }
}

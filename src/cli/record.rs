//! `benchbook record`.

use std::ffi::OsString;

use clap::Args;

use super::pattern::RememberedPatternArgs;
use crate::error::Result;
use crate::measure::lock;
use crate::measure::record::record;
use crate::report;
use crate::report::output;
use crate::results::location::Location;
use crate::results::model::Suite;
use crate::results::store::{ResultsKind, Unlisted};
use crate::text::say;

/// Run your own criterion benchmarks in rounds, and store the results in results/local
#[derive(Args)]
pub(super) struct Record {
    /// The name to store them under
    suite: String,
    /// How many rounds to measure; fewer than five gives wide intervals
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = clap::value_parser!(u32).range(2..=1000))]
    rounds: u32,
    /// Set aside the earlier local results of benchmarks that this run doesn't have
    #[arg(long)]
    drop: bool,
    #[command(flatten)]
    patterns: RememberedPatternArgs,
    /// What runs the benchmarks, such as `cargo bench`
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

impl Record {
    pub(super) fn run(self) -> Result<()> {
        let store = Location::store_here()?;
        // Read first: a bad name or a newer file should stop the run before it has cost any time.
        store.load(ResultsKind::Local, &self.suite)?;
        let _lock = lock::take(&store)?;
        let divide = |suite: &mut Suite| {
            self.patterns
                .apply(std::slice::from_mut(suite), &store, &self.suite)
        };
        let (suite, ending) = record(
            &self.suite,
            self.rounds as usize,
            &self.command,
            &store,
            divide,
        )?;
        if suite.measurements().all(|each| each.timing().is_none()) {
            ending.result()?;
        }
        let unlisted = if self.drop {
            Unlisted::SetAside
        } else {
            Unlisted::Keep
        };
        let suite = store.save_run(suite, unlisted)?;
        let path = store.path(ResultsKind::Local, &suite.name)?;
        say!("stored in {}", path.display());
        output::print(&report::suite::aligned(&[suite]))?;
        ending.result()
    }
}

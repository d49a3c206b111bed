//! `benchbook record`.

use std::ffi::OsString;

use clap::Args;

use crate::error::Result;
use crate::location::Location;
use crate::measure::record::record;
use crate::report;
use crate::store::ResultsKind;
use crate::text::{output, say};

/// Run your own criterion benchmarks in rounds, and store the results in results/local
#[derive(Args)]
pub(super) struct Record {
    /// The name to store them under
    suite: String,
    /// How many times to run the command; fewer than five gives wide intervals
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = clap::value_parser!(u32).range(2..=1000))]
    rounds: u32,
    /// What runs the benchmarks, such as `cargo bench`
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

impl Record {
    pub(super) fn run(self) -> Result<()> {
        let store = Location::store_here()?;
        let suite = record(
            &self.suite,
            self.rounds,
            &self.command[0],
            &self.command[1..],
            &store,
        )?;
        say!(
            "stored in {}",
            store.path(ResultsKind::Local, &suite.name)?.display()
        );
        output::print(&report::suite::aligned(&[suite]))
    }
}

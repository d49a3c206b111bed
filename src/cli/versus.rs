//! `benchbook versus`.

use std::time::Duration;

use clap::Args;

use super::gate::{self, GateOptions};
use crate::error::{Error, Result};
use crate::harness::arguments::CargoArguments;
use crate::report::changes::Gate;
use crate::study::options::{USUAL_TIME_LIMIT, seconds};
use crate::text::escape;
use crate::versus;

/// Measure the working tree against a git revision, in turns
#[derive(Args)]
pub(super) struct Versus {
    /// The old side: a branch, tag or commit
    revision: String,
    /// Only the benchmarks whose id contains this
    filter: Option<String>,
    #[command(flatten)]
    options: GateOptions,
    /// The longest that one call in a study may take
    #[arg(long, value_name = "SECONDS", default_value = USUAL_TIME_LIMIT, value_parser = seconds)]
    time_limit: Duration,
    /// For `cargo bench` on both sides, such as `--workspace` or `--features simd`
    #[arg(last = true)]
    cargo_arguments: Vec<String>,
}

impl Versus {
    pub(super) fn run(self) -> Result<()> {
        let arguments = CargoArguments::parse(&self.cargo_arguments);
        if let Some(word) = arguments.for_harness.first() {
            return Err(Error::input(format!(
                "`{}` is no option of cargo's; a filter goes before `--`, and versus sets the benchmarks' own options",
                escape::excerpt(word)
            )));
        }
        let filter = self.filter.unwrap_or_default();
        let asked = self.options.fail_slower;
        let (changes, percent) =
            versus::measure(&self.revision, &filter, asked, self.time_limit, &arguments)?;
        let gate = Gate {
            percent,
            strict: true,
        };
        gate::report(&changes, gate, self.options.format)
    }
}

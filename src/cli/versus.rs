//! `benchbook versus`.

use std::time::Duration;

use clap::Args;

use super::gate::{self, GateOptions};
use crate::cargo::{CargoArguments, Project, Revision};
use crate::error::Result;
use crate::measure::versus;
use crate::report::changes::Gate;
use crate::study::options::{USUAL_TIME_LIMIT, seconds};
use crate::text::{escape, say};

/// Measure the working tree, or a second revision, against a git revision
#[derive(Args)]
pub(super) struct Versus {
    /// The old side: a branch, tag or commit
    old: String,
    /// The new side, if this is a revision; otherwise the filter, and the new side is the working tree
    new: Option<String>,
    /// Only the benchmarks whose id contains this
    filter: Option<String>,
    /// The filter, where it is also the name of a revision
    #[arg(long = "filter", value_name = "TEXT", conflicts_with = "filter")]
    named_filter: Option<String>,
    #[command(flatten)]
    options: GateOptions,
    /// How long it may measure; by default 15 for each benchmark, and at least 90
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    budget: Option<Duration>,
    /// The longest that one call in a study may take
    #[arg(long, value_name = "SECONDS", default_value = USUAL_TIME_LIMIT, value_parser = seconds)]
    time_limit: Duration,
    /// For `cargo bench` on both sides, such as `--workspace` or `--features simd`
    #[arg(last = true)]
    cargo_arguments: Vec<String>,
}

impl Versus {
    pub(super) fn run(self) -> Result<()> {
        let arguments = CargoArguments::for_cargo_alone(&self.cargo_arguments)?;
        let project = Project::open(&arguments)?;
        let old = project.revision(&self.old)?;
        let (new, filter) = match (self.new, self.filter.or(self.named_filter)) {
            (Some(name), filter) if filter.is_some() || project.is_revision(&name) => {
                (project.revision(&name)?, filter)
            }
            (Some(word), _) => {
                say!(
                    "`{}` is no revision, so it is taken as the filter",
                    escape::excerpt(&word)
                );
                (Revision::WorkingTree, Some(word))
            }
            (None, filter) => (Revision::WorkingTree, filter),
        };
        let filter = filter.unwrap_or_default();
        let mut versus = versus::Versus {
            project: &project,
            revisions: [&old, &new],
            filter: &filter,
            percent: self.options.fail_slower,
            budget: self.budget,
            time_limit: self.time_limit,
        };
        let (changes, ending) = versus.measure()?;
        let gate = Gate {
            percent: versus.percent,
            needs_verdicts: true,
        };
        let verdict = gate::report(&changes, gate, self.options.format);
        ending.result().and(verdict)
    }
}

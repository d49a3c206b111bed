//! `benchbook history`.

use std::time::Duration;

use clap::Args;

use super::show::Format;
use crate::cargo::{CargoArguments, Project};
use crate::error::Result;
use crate::measure::{history, lock};
use crate::report::{output, steps};
use crate::results::location::Location;
use crate::results::store::{ResultsKind, Unlisted};
use crate::study::options::{USUAL_TIME_LIMIT, seconds};
use crate::text::{escape, say};

/// Find the commits that changed your benchmarks' speed, and store the results in results/local
#[derive(Args)]
pub(super) struct History {
    /// The commits to search, such as v1.0..main
    range: String,
    /// Only the benchmarks whose id contains this
    filter: Option<String>,
    /// Begin with the tagged commits, and not with some spread over the range
    #[arg(long)]
    tags: bool,
    /// Give every revision the benchmarks of this one
    #[arg(long, value_name = "REVISION")]
    benches_from: Option<String>,
    /// The name to store the results under
    #[arg(long, value_name = "SUITE", default_value = "history")]
    name: String,
    #[arg(long, value_enum, default_value = "table")]
    format: Format,
    /// How long it may measure, apart from building
    #[arg(long, value_name = "SECONDS", default_value = "180", value_parser = seconds)]
    budget: Duration,
    /// The longest that one call may take
    #[arg(long, value_name = "SECONDS", default_value = USUAL_TIME_LIMIT, value_parser = seconds)]
    time_limit: Duration,
    /// For `cargo bench` at every revision, such as `--workspace` or `--features simd`
    #[arg(last = true)]
    cargo_arguments: Vec<String>,
}

impl History {
    pub(super) fn run(self) -> Result<()> {
        let store = Location::store_here()?;
        // A bad name or a newer file should stop the run before it has cost any time.
        store.load(ResultsKind::Local, &self.name)?;
        let project = Project::open(&CargoArguments::for_cargo_alone(&self.cargo_arguments)?)?;
        let commits = project.commits(&self.range)?;
        let benches_from = self
            .benches_from
            .map(|name| project.hash(&name))
            .transpose()?;
        let _lock = lock::take(&store)?;
        let history = history::History {
            project: &project,
            commits: &commits,
            filter: self.filter.as_deref().unwrap_or_default(),
            by_tags: self.tags,
            benches_from: benches_from.as_deref(),
            budget: self.budget,
            time_limit: self.time_limit,
        };
        let suite = store.save_run(history.measure(&self.name)?, Unlisted::SetAside)?;
        let path = store.path(ResultsKind::Local, &suite.name)?;
        say!("stored in {}", path.display());
        let found = Vec::from_iter(suite.groups.iter().flat_map(|group| group.steps()));
        output::print(&match self.format {
            Format::Json => steps::json(&found),
            Format::Csv => steps::csv(&found),
            _ if found.is_empty() => "No step was found.\n".into(),
            Format::Table => steps::table(&found).aligned(),
            Format::Markdown => steps::table(&found).markdown(),
        })?;
        let doubts = (suite.groups.iter()).flat_map(|group| group.doubts(&group.inputs));
        let doubts = Vec::from_iter(doubts);
        for doubt in &doubts {
            say!("note: {}", escape::terminal(doubt));
        }
        if !doubts.is_empty() {
            say!(
                "to be surer, give it more time with --budget SECONDS or a filter, or use a quieter machine"
            );
        }
        Ok(())
    }
}

//! `benchbook compare`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::gate::{self, GateOptions};
use crate::error::Result;
use crate::import::{Saved, open};
use crate::report::changes::{self, Gate, Source, Threshold};
use crate::results::disk;

/// Compare two of anything that `show` reads, matching benchmarks by file, bench target and id
#[derive(Args)]
pub(super) struct Compare {
    /// The earlier results; PATH@BASELINE is a saved criterion baseline
    old: PathBuf,
    /// The later results
    new: PathBuf,
    #[command(flatten)]
    options: GateOptions,
    /// Only the benchmarks whose id contains this
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
}

impl Compare {
    pub(super) fn run(self) -> Result<()> {
        // A baseline is a fair old side, but would hide any change as the new one.
        let old = sources(&self.old, Saved::LatestLeft)?;
        let new = sources(&self.new, Saved::Latest)?;
        let percent = self.options.fail_slower;
        let threshold = percent.unwrap_or(Threshold::USUAL_PERCENT);
        let changes = changes::between(&old, &new, &self.filter.unwrap_or_default(), threshold);
        let gate = Gate {
            percent,
            needs_verdicts: percent.is_some(),
        };
        gate::report(&changes, gate, self.options.format)
    }
}

fn sources(path: &Path, saved: Saved) -> Result<Vec<Source>> {
    let suites = open::open_saved(path, saved)?;
    let mut files = open::results_files(path)?.into_iter();
    let source = |suite| Source {
        file: disk::stem(files.next().as_deref().unwrap_or(path)),
        suite,
    };
    Ok(suites.into_iter().map(source).collect())
}

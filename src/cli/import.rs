//! `benchbook import`.

use std::path::{Path, PathBuf};

use clap::Args;

use crate::error::Result;
use crate::import::open::open_one;
use crate::location::Location;
use crate::results::model::Suite;
use crate::store::{self, ResultsKind};
use crate::text::{say, units};

/// Store another tool's output in results/local
#[derive(Args)]
pub(super) struct Import {
    /// Anything that `show` reads
    path: PathBuf,
    /// The suite's name; by default that of the file or folder
    #[arg(long, value_name = "SUITE")]
    name: Option<String>,
}

impl Import {
    pub(super) fn run(self) -> Result<()> {
        let suite = read_as(&self.path, self.name)?;
        let store = Location::store_here()?;
        // A damaged or newer file of that name isn't ours to replace.
        let replaced = if store.load(ResultsKind::Local, &suite.name)?.is_some() {
            ", replacing what was there"
        } else {
            ""
        };
        let path = store.save(ResultsKind::Local, &suite)?;
        say!(
            "stored {} in {}{replaced}",
            units::plural(suite.measurements().count(), "benchmark"),
            path.display()
        );
        Ok(())
    }
}

/// The results at `path`, under a name that is safe to store.
pub(super) fn read_as(path: &Path, name: Option<String>) -> Result<Suite> {
    name.as_deref().map(store::check_name).transpose()?;
    let suite = open_one(path)?;
    Ok(Suite {
        name: name.unwrap_or_else(|| store::usable_name(&suite.name)),
        ..suite
    })
}

//! `benchbook import`.

use std::collections::HashSet;
use std::path::PathBuf;

use clap::Args;

use super::pattern::RememberedPatternArgs;
use crate::error::Result;
use crate::import::several::Files;
use crate::results::location::Location;
use crate::results::model::Suite;
use crate::results::store::{self, ResultsKind, Store};
use crate::text::{escape, say, units};

/// Store another tool's output in results/local
#[derive(Args)]
pub(super) struct Import {
    /// Anything that `show` reads. Several become rivals, named after their files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The suite's name; by default that of the file or folder
    #[arg(long, value_name = "SUITE")]
    name: Option<String>,
    #[command(flatten)]
    patterns: RememberedPatternArgs,
}

impl Import {
    pub(super) fn run(self) -> Result<()> {
        let (files, name) = open_as(&self.paths, self.name)?;
        let store = Location::store_here()?;
        // A damaged or newer file of that name isn't ours to replace.
        let replaced = if store.load(ResultsKind::Local, &name)?.is_some() {
            ", replacing what was there"
        } else {
            ""
        };
        let suite = self.patterns.join(files, &store, &name)?;
        let hint = hint_for_new_name(&suite, &store);
        let suite = store.save_run(suite, store::Unlisted::SetAside)?;
        let path = store.path(ResultsKind::Local, &suite.name)?;
        say!(
            "stored {} in {}{replaced}",
            units::plural(suite.measurements().count(), "benchmark"),
            path.display()
        );
        if let Some(hint) = hint {
            say!("note: {}", escape::terminal(&hint));
        }
        Ok(())
    }
}

/// The results at `paths`, and a name that is safe to store them under.
pub(super) fn open_as(paths: &[PathBuf], name: Option<String>) -> Result<(Files, String)> {
    name.as_deref().map(store::check_name).transpose()?;
    let files = Files::open(paths)?;
    let name = name.unwrap_or_else(|| store::usable_name(&files.name()));
    Ok((files, name))
}

/// Points out the suite that a new one was probably meant to replace.
fn hint_for_new_name(suite: &Suite, store: &Store) -> Option<String> {
    let names = store
        .names()
        .ok()
        .filter(|names| !names.contains(&suite.name))?;
    let ids: HashSet<&String> = suite.measurements().map(|m| &m.id).collect();
    let shared = |name: &String| {
        let load = |kind| store.load(kind, name).ok().flatten();
        let stored = load(ResultsKind::Reference).or_else(|| load(ResultsKind::Local));
        stored.map_or(0, |stored| {
            stored
                .measurements()
                .filter(|m| ids.contains(&m.id))
                .count()
        })
    };
    let is_near = |name: &String| strsim::jaro_winkler(name, &suite.name) > 0.85;
    let likeness = names
        .iter()
        .map(|name| ((shared(name), is_near(name)), name));
    let (_, meant) = likeness
        .filter(|(likeness, _)| *likeness > (0, false))
        .max()?;
    Some(format!(
        "`{}` is a new suite, so chapters on `{meant}` won't show it; to update that one, import with `--name {meant}`",
        suite.name
    ))
}

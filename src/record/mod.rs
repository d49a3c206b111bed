//! Runs someone's unchanged criterion benchmarks in rounds.

mod apart;
mod rounds;
mod whole;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use tempfile::TempDir;

use crate::error::{Error, Result};
use crate::measure::{machine, progress};
use crate::results::model::Suite;
use crate::store::{ResultsKind, Store};
use crate::text::say;
use apart::{Apart, CargoBench};
use rounds::Round;

/// Measures `rounds` rounds of `command`. The caller holds the store's lock for measuring.
///
/// `divide` groups the ids. It is tried on the first round, so that a slip in it costs only that.
pub(crate) fn record(
    name: &str,
    rounds: u32,
    command: &[OsString],
    store: &Store,
    divide: impl Fn(&mut Suite) -> Result<()>,
) -> Result<Suite> {
    let mut scratch = Scratch::new(store)?;
    let mut run = machine::run(Path::new("."), String::new());
    let cargo = CargoBench::build(command, &scratch.fresh())?;
    if let (Some(cargo), Some(machine)) = (&cargo, &mut run.machine) {
        cargo.describe_build(machine);
    }
    let targets = cargo.as_ref().map_or(&[][..], |cargo| &cargo.build.targets);
    crate::sources::watch_bench_targets(&mut run, &store.root, targets)?;
    let mut apart = cargo.and_then(|cargo| Apart::plan(cargo, &mut scratch));

    let mut done: Vec<Round> = Vec::new();
    let mut time_left = String::new();
    for round in 1..=rounds {
        say!("{name}: round {round} of {rounds}{time_left}");
        let started = Instant::now();
        let measured = match apart.as_mut().map(|apart| apart.round(&mut scratch)) {
            // It may need something that only cargo gives it, and if not, cargo shows the failure.
            Some(Err(failure)) if done.is_empty() => {
                say!("{name}: {failure}; running the command as it is instead");
                apart = None;
                None
            }
            measured => measured,
        };
        let measured = measured.unwrap_or_else(|| whole::round(command, &scratch.fresh()));
        done.push(measured.map_err(nothing_stored)?);
        if round == 1 {
            divide(&mut rounds::combine(&done).map_err(nothing_stored)?)?;
        }
        let left = progress::time_left(started.elapsed() * (rounds - round));
        time_left = format!(", {left}");
    }

    // The command line isn't kept: it may name a home folder.
    let order = match apart {
        Some(_) => "each in short runs of its own, in an order drawn by lot",
        None => "in their own order",
    };
    run.method = format!(
        "{rounds} rounds of the project's own benchmarks, {order}: the median of criterion's samples"
    );
    let mut suite = Suite {
        name: name.into(),
        runs: vec![run],
        ..rounds::combine(&done).map_err(nothing_stored)?
    };
    divide(&mut suite)?;
    Ok(suite)
}

fn nothing_stored(cause: Error) -> Error {
    Error::input(format!("nothing was stored: {cause}"))
}

/// Folders for criterion that no other run has been given, so that no stray process writes there.
struct Scratch {
    folder: TempDir,
    given: usize,
}

impl Scratch {
    fn new(store: &Store) -> Result<Self> {
        let all = store.folder(ResultsKind::Local).join(".recording");
        // What killed runs left. A link goes, and its target stays.
        let _ = fs::remove_dir_all(&all);
        let folder = fs::create_dir_all(&all)
            .and_then(|()| TempDir::new_in(std::path::absolute(&all)?))
            .map_err(|cause| Error::file(&all, cause))?;
        Ok(Self { folder, given: 0 })
    }

    /// A path at which there is nothing yet.
    fn fresh(&mut self) -> PathBuf {
        self.given += 1;
        self.folder.path().join(self.given.to_string())
    }
}

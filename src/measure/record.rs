//! Runs someone's unchanged criterion benchmarks in rounds.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use indicatif::HumanDuration;

use super::machine;
use crate::error::{Error, Result};
use crate::import;
use crate::results::model::{Outcome, Suite, Timing};
use crate::store::{ResultsKind, Store};
use crate::text::{escape, say};

/// Stores the suite only once every round has succeeded, and returns it as stored.
pub(crate) fn record(
    name: &str,
    rounds: u32,
    program: &OsStr,
    arguments: &[OsString],
    store: &Store,
) -> Result<Suite> {
    // Read first: a bad name or a newer file should stop the run before it has cost any time.
    store.load(ResultsKind::Local, name)?;
    let _lock = store.lock("measuring")?;
    // The command line isn't kept: it may name a home folder.
    let method = format!(
        "{rounds} rounds of the project's own benchmarks in their own order: the median of criterion's samples"
    );
    let run = machine::run(Path::new("."), method);

    let mut harvests = Vec::new();
    let mut time_left = String::new();
    for round in 1..=rounds {
        say!("{name}: round {round} of {rounds}{time_left}");
        let started = Instant::now();
        let folder = tempfile::tempdir().map_err(Error::output)?;
        harvests.push(run_round(program, arguments, folder.path())?);
        time_left = format!(
            ", about {} left",
            HumanDuration(started.elapsed() * (rounds - round))
        );
    }
    let suite = Suite {
        name: name.into(),
        runs: vec![run],
        ..combine(&harvests)?
    };
    store.save(ResultsKind::Local, &suite)?;
    Ok(store.load(ResultsKind::Local, name)?.unwrap_or(suite))
}

fn run_round(program: &OsStr, arguments: &[OsString], folder: &Path) -> Result<Suite> {
    let shown = escape::excerpt(&program.to_string_lossy());
    let status = Command::new(program)
        .args(arguments)
        .env("CRITERION_HOME", folder)
        .env("BENCHBOOK_RECORDING", "1")
        .stdout(std::io::stderr())
        .status();
    let status = status.map_err(|cause| Error::input(format!("cannot run `{shown}`: {cause}")))?;
    if !status.success() {
        return Err(Error::input(format!(
            "`{shown}` failed ({status}), so nothing was stored"
        )));
    }
    if folder
        .read_dir()
        .is_ok_and(|mut entries| entries.next().is_none())
    {
        return Err(Error::input(format!(
            "`{shown}` wrote no criterion results, so nothing was stored. Check that its filter matches a benchmark, \
             that its bench target has `harness = false`, and that it leaves criterion's folder to CRITERION_HOME"
        )));
    }
    import::criterion_folder(folder)
}

/// The first round's benchmarks, each with the median of every round.
fn combine(harvests: &[Suite]) -> Result<Suite> {
    let mut suite = harvests.first().cloned().unwrap_or_default();
    let ids: HashSet<String> = suite.measurements().map(|each| each.id.clone()).collect();
    let mut medians: HashMap<&str, Vec<f64>> = HashMap::new();
    for measurement in harvests.iter().flat_map(Suite::measurements) {
        if !ids.contains(&measurement.id) {
            let id = escape::excerpt(&measurement.id);
            return Err(Error::input(format!(
                "`{id}` was missing from the first round; every round must run the same benchmarks"
            )));
        }
        medians
            .entry(&measurement.id)
            .or_default()
            .extend(measurement.median());
    }
    for measurement in suite
        .groups
        .iter_mut()
        .flat_map(|group| &mut group.measurements)
    {
        let medians = medians.remove(&*measurement.id).unwrap_or_default();
        measurement.outcome = match medians.len() {
            timed if timed == harvests.len() => Outcome::Timed(Timing::Rounds {
                medians,
                single_call: false,
                centre: Default::default(),
            }),
            timed => Outcome::Failed(format!(
                "it gave a time in only {timed} of {} rounds",
                harvests.len()
            )),
        };
    }
    Ok(suite)
}

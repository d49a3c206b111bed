//! Runs someone's unchanged criterion benchmarks in rounds.

mod cargo_bench;
mod whole;

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use super::constants::{FEWEST_ROUNDS, LAYOUT_MARGIN};
use super::engine::{Ending, Engine, Rounds};
use super::machine;
use super::runner::{Fault, Runner};
use super::runners::Executable;
use super::runners::criterion::command_line;
use crate::cargo::LinkOrders;
use crate::error::{Error, Kind, Result};
use crate::results::model::{Group, Implementation, Input, Measurement, Outcome, Suite};
use crate::results::store::Store;
use crate::text::escape;
use cargo_bench::CargoBench;

/// What a first run of every benchmark found.
struct Benchmarks {
    /// With criterion's own groups, and the times of that run.
    suite: Suite,
    runners: Vec<(String, Box<dyn Runner>)>,
    /// The benchmarks that ran and wrote nothing, each with the cause.
    silent: BTreeMap<String, String>,
}

/// Measures `rounds` rounds of `command`. The caller holds the store's lock for measuring.
///
/// `divide` groups the ids. It is tried before the rounds, so that a slip in it costs little.
pub(crate) fn record(
    name: &str,
    rounds: usize,
    command: &[OsString],
    store: &Store,
    divide: impl Fn(&mut Suite) -> Result<()>,
) -> Result<(Suite, Ending)> {
    let mut run = machine::run(Path::new("."), String::new());
    let cargo = CargoBench::build(command).map_err(nothing_stored)?;
    if let (Some(cargo), Some(machine)) = (&cargo, &mut run.machine) {
        cargo.describe_build(machine);
    }
    let targets = cargo.as_ref().map_or(&[][..], |cargo| &cargo.build.targets);
    crate::sources::watch_bench_targets(&mut run, &store.root, targets)?;

    let executables = Vec::from_iter(targets.iter().map(Executable::of));
    let one_by_one = cargo
        .as_ref()
        .and_then(|cargo| cargo.benchmarks(&executables));
    let mut orders = (one_by_one.is_some())
        .then(|| LinkOrders::of(&Vec::from_iter(targets)).ok())
        .flatten();
    // The command line isn't kept: it may name a home folder.
    run.method = match one_by_one {
        Some(_) => format!(
            "{rounds} rounds of the project's own benchmarks, in short runs by lot: total time over calls"
        ),
        None => format!(
            "{rounds} rounds of the project's own benchmarks, in their own order: the median of criterion's samples"
        ),
    };
    let benchmarks = one_by_one.unwrap_or_else(|| whole::benchmarks(command));
    let Benchmarks {
        mut suite,
        runners,
        silent,
    } = benchmarks.map_err(|fault| nothing_stored(fault.into()))?;
    divide(&mut suite.clone())?;

    // The rounds are fixed, so the budget only gives long runs their full length in a small crate.
    let mut engine = Engine::new(Duration::from_secs(60), runners.len());
    let inputs: HashMap<&str, (usize, &str)> = (suite.groups.iter().enumerate())
        .flat_map(|(at, group)| {
            group
                .measurements
                .iter()
                .map(move |each| (&*each.id, (at, &*each.input)))
        })
        .collect();
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (id, runner) in runners {
        let place = inputs.get(&*id).copied();
        let entered = engine
            .enter(id.clone(), runner)
            .map_err(|fault| failure(&id, fault))?;
        groups.entry(place).or_default().push(entered);
    }
    let mut groups = Vec::from_iter(groups.into_values());
    let layout_margin = orders.is_none().then_some(LAYOUT_MARGIN);
    let plan = Rounds {
        count: rounds..=rounds,
        relink: &mut || Executable::relink(orders.as_mut(), &executables),
        is_settled: &|_| false,
        ends_at_failure: false,
    };
    let ending = engine.time(&mut groups, plan).map_err(nothing_stored)?;

    let rivals: HashMap<&str, _> = groups
        .iter()
        .flatten()
        .map(|rival| (&*rival.id, rival))
        .collect();
    for measurement in suite
        .groups
        .iter_mut()
        .flat_map(|group| &mut group.measurements)
    {
        let Some(rival) = rivals.get(&*measurement.id) else {
            continue;
        };
        if let Some(cause) = rival.failure.as_ref().filter(|cause| !is_silence(cause)) {
            return Err(failure(&rival.id, Fault::Failed(cause.clone())));
        }
        let timed = rival.measurement("", "", FEWEST_ROUNDS.min(rounds));
        (measurement.outcome, measurement.timed) = (timed.outcome, timed.timed);
        measurement.layout_margin = layout_margin;
    }
    for (id, cause) in silent {
        add_failed(&mut suite, id, cause);
    }
    (suite.name, suite.runs) = (name.into(), vec![run]);
    divide(&mut suite)?;
    Ok((suite, ending))
}

/// Whether a benchmark only left no time, which is stored as its failure and spares the others.
fn is_silence(cause: &str) -> bool {
    [
        command_line::NO_TIME,
        command_line::NO_RESULTS,
        super::runners::harness::MISSING,
    ]
    .contains(&cause)
}

fn failure(id: &str, fault: Fault) -> Error {
    nothing_stored(match fault {
        Fault::Failed(cause) => Error::input(format!("`{}` failed: {cause}", escape::excerpt(id))),
        Fault::Fatal(error) => error,
    })
}

fn nothing_stored(cause: Error) -> Error {
    match cause.kind() {
        Kind::Interrupted => cause,
        _ => Error::input(format!("nothing was stored: {cause}")),
    }
}

/// Lists a benchmark of which only the id is known.
fn add_failed(suite: &mut Suite, id: String, cause: String) {
    let known = suite.groups.iter().position(|group| group.name.is_empty());
    let place = known.unwrap_or_else(|| {
        suite.groups.push(Group {
            inputs: vec![Input::default()],
            unrelated: true,
            ..Group::default()
        });
        suite.groups.len() - 1
    });
    let group = &mut suite.groups[place];
    group.implementations.push(Implementation {
        name: id.clone(),
        ..Implementation::default()
    });
    let failed = Measurement::new(id.clone(), id, String::new(), Outcome::Failed(cause));
    group.measurements.push(failed);
}

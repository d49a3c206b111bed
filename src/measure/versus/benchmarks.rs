//! Finds each benchmark on both sides: by package, bench target and id.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use super::{Sides, failed};
use crate::cargo::{BenchTarget, Harness};
use crate::error::Result;
use crate::measure::runner::{Fault, Runner};
use crate::measure::runners::{Executable, any};
use crate::report::changes::Change;

pub(super) struct Benchmark {
    /// As the report shows it.
    pub id: String,
    pub runners: Sides<Option<Box<dyn Runner>>>,
}

#[derive(Default)]
pub(super) struct Found<'a> {
    pub benchmarks: Vec<Benchmark>,
    /// The programs that have a benchmark on both sides.
    pub executables: Vec<(&'a BenchTarget, Executable)>,
    /// For the bench targets that can't be measured.
    pub rows: Vec<Change>,
    pub warnings: Vec<String>,
}

/// The benchmarks whose id contains `filter`.
pub(super) fn find<'a>(
    built: Sides<&'a [BenchTarget]>,
    filter: &str,
    limit: Duration,
) -> Result<Found<'a>> {
    let (mut found, mut listed, mut unknown) = (Found::default(), Vec::new(), Vec::new());
    for (name, targets) in by_name(built) {
        let id = format!("bench target {name}");
        let harnesses = targets.map(|target| target.map(|target| target.harness));
        let executables =
            targets.map(|target| target.map(|target| (target, Executable::of(target))));
        match harnesses {
            [_, Some(Harness::Other)] => unknown.push(id),
            [Some(Harness::Other), None] => {}
            [Some(old), Some(new)] if old != new => {
                let cause = "the two sides use different harnesses, which time differently";
                found.rows.push(Change::unmeasured(id, cause.into()));
            }
            _ => match list_both(&executables, limit) {
                Ok(benchmarks) => listed.push((name, executables, benchmarks)),
                Err((side, Fault::Failed(cause))) => found.rows.push(failed(id, side, &cause)),
                Err((_, Fault::Fatal(error))) => return Err(error),
            },
        }
    }

    let mut uses: HashMap<String, usize> = HashMap::new();
    for benchmark in listed.iter().flat_map(|(_, _, benchmarks)| benchmarks) {
        *uses.entry(benchmark.id.clone()).or_default() += 1;
    }
    for (name, executables, mut benchmarks) in listed {
        for benchmark in benchmarks.iter_mut().filter(|each| uses[&each.id] > 1) {
            benchmark.id = format!("{} ({name})", benchmark.id);
        }
        benchmarks.retain(|benchmark| benchmark.id.contains(filter));
        if benchmarks
            .iter()
            .any(|each| each.runners.iter().all(Option::is_some))
        {
            found.executables.extend(executables.into_iter().flatten());
        }
        found.benchmarks.extend(benchmarks);
    }

    let cause = "its harness is not a study, criterion, divan or libtest; leave it out with a filter, or with `-- --bench NAME` for each of the others";
    for id in unknown {
        match id.contains(filter) || found.benchmarks.is_empty() {
            true => found.rows.push(Change::unmeasured(id, cause.into())),
            false => found.warnings.push(format!(
                "the filter leaves out the {id}, whose harness is unknown"
            )),
        }
    }
    Ok(found)
}

/// The bench targets, by a name that tells them apart.
fn by_name(built: Sides<&[BenchTarget]>) -> BTreeMap<String, Sides<Option<&BenchTarget>>> {
    let mut pairs: BTreeMap<String, Sides<Option<&BenchTarget>>> = BTreeMap::new();
    for (side, targets) in built.into_iter().enumerate() {
        for target in targets {
            let is_namesake =
                |other: &BenchTarget| other.name == target.name && other.package != target.package;
            let name = match built.into_iter().flatten().any(is_namesake) {
                true => format!("{}/{}", target.package, target.name),
                false => target.name.clone(),
            };
            pairs.entry(name).or_default()[side] = Some(target);
        }
    }
    pairs
}

/// The benchmarks of either side, in the new side's order. A fault comes with its side.
fn list_both(
    sides: &Sides<Option<(&BenchTarget, Executable)>>,
    limit: Duration,
) -> std::result::Result<Vec<Benchmark>, (usize, Fault)> {
    let (mut benchmarks, mut places) = (Vec::new(), HashMap::new());
    for side in [1, 0] {
        let Some((target, executable)) = &sides[side] else {
            continue;
        };
        for (id, runner) in
            any::list(target.harness, executable, limit).map_err(|fault| (side, fault))?
        {
            let place = *places.entry(id.clone()).or_insert(benchmarks.len());
            if place == benchmarks.len() {
                let runners = [None, None];
                benchmarks.push(Benchmark { id, runners });
            }
            benchmarks[place].runners[side] = Some(runner);
        }
    }
    Ok(benchmarks)
}

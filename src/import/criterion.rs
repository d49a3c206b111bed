//! Criterion's output folder, from 0.2 to 0.8.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;

use super::criterion_walk::{self as walk, ESTIMATES, IDENTITY, Record, SAMPLE};
use super::fault;
use super::rows::{self, Row};
use super::{criterion_names, json};
use crate::error::{Error, Result};
use crate::results::disk::{FILE_LIMIT, check_merged};
use crate::results::model::{Outcome, Run, Suite, Throughput};
use crate::results::size;
use crate::results::stats::Interval;
use crate::text::{decode, escape};

/// What criterion 0.4.0 saves, twice, for a call that outlasts a `--quick` run.
const PLACEHOLDER: f64 = 1e6;

#[derive(Deserialize)]
struct Identity {
    group_id: String,
    function_id: Option<String>,
    value_str: Option<String>,
    directory_name: Option<PathBuf>,
    #[serde(default)]
    throughput: Value,
}

/// Early versions write a pair of lists, which serde reads as these fields in order.
#[derive(Deserialize)]
struct Sample {
    iters: Vec<f64>,
    /// Total nanoseconds; null where the number wasn't finite.
    times: Vec<Option<f64>>,
}

#[derive(Deserialize)]
struct Estimates {
    #[serde(alias = "Median")]
    median: Estimate,
}

#[derive(Deserialize)]
struct Estimate {
    point_estimate: f64,
    confidence_interval: Bounds,
}

#[derive(Deserialize)]
struct Bounds {
    confidence_level: f64,
    lower_bound: f64,
    upper_bound: f64,
}

/// Which of each benchmark's saved measurements to read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Saved<'a> {
    /// The latest run. A benchmark that has only baselines is skipped.
    Latest,
    /// The latest run or, where that is gone, a baseline.
    LatestLeft,
    Baseline(&'a str),
}

/// A record, and the benchmark that it belongs to.
struct Located {
    record: Record,
    identity: Option<Identity>,
    /// The benchmark's folder, which is further up than the parent if a baseline's name has slashes.
    benchmark: PathBuf,
}

/// Reads a criterion folder, a part of one, or the project or target folder that holds one.
pub(crate) fn criterion_folder(path: &Path) -> Result<Suite> {
    criterion_saved(path, Saved::LatestLeft)
}

/// Reads the `saved` measurements of a folder that [`criterion_folder`] takes.
pub(super) fn criterion_saved(path: &Path, saved: Saved) -> Result<Suite> {
    let root = walk::root(path);
    let baseline = match saved {
        Saved::Baseline(name) => Some(name),
        Saved::Latest | Saved::LatestLeft => None,
    };
    let mut records = walk::records(&root, baseline)?;
    fault::check_count(records.len()).map_err(|cause| Error::file(path, cause))?;
    records.sort_by_cached_key(|record| size::natural_key(&record.folder.to_string_lossy()));
    // Every result is kept, so that the error is that of the first damaged file on every run.
    let located: Vec<_> = records.into_par_iter().map(Located::new).collect();
    let mut located = located.into_iter().collect::<Result<Vec<_>>>()?;
    located.retain(|found| baseline.is_none_or(|name| found.is(name)));
    let chosen: Vec<Located> = rows::gather(located, |found| found.benchmark.clone())
        .into_iter()
        .filter_map(|records| {
            (records.into_iter()).min_by_key(|found| (!found.is("new"), !found.is("base")))
        })
        .collect();
    if chosen.is_empty() {
        return Err(match baseline {
            Some(name) => no_baseline(path, name),
            None => Error::file(
                path,
                fault::with_formats("the folder holds no criterion results"),
            ),
        });
    }
    let rows: Vec<_> = (chosen.par_iter())
        .map(|found| {
            let stands_in = !found.is("new") && found.record.folder != root;
            let outcome = if saved == Saved::Latest && stands_in {
                Outcome::Skipped("its latest run is gone; PATH@BASELINE reads a saved one".into())
            } else {
                outcome(&found.record)?
            };
            Ok(found.row(outcome, &root))
        })
        .collect();
    let run = Run {
        tool: "criterion".into(),
        method: "the median of one run's samples".into(),
        ..Run::default()
    };
    let mut rows = rows.into_iter().collect::<Result<Vec<_>>>()?;
    criterion_names::place_the_rest(&mut rows);
    rows::suite(run, rows).map_err(|cause| Error::file(path, cause))
}

/// The calls and the nanoseconds of each sample of the one benchmark in a folder.
pub(crate) fn criterion_samples(path: &Path) -> std::result::Result<Vec<(f64, f64)>, &'static str> {
    const UNREADABLE: &str = "criterion's samples can't be read";
    let mut records = walk::records(path, None).map_err(|_| UNREADABLE)?;
    records.retain(|record| record.folder.ends_with("new"));
    let [record] = &records[..] else {
        return Err(match records.len() {
            0 => UNREADABLE,
            _ => "several benchmarks have this id; rename them",
        });
    };
    let Sample { iters, times } = read(record, SAMPLE).map_err(|_| UNREADABLE)?;
    let samples = iters
        .into_iter()
        .zip(times)
        .map(|(calls, time)| Some((calls, time?)));
    let samples = samples.collect::<Option<Vec<_>>>();
    samples
        .filter(|samples| !samples.is_empty())
        .ok_or(UNREADABLE)
}

fn no_baseline(path: &Path, name: &str) -> Error {
    let name = escape::excerpt(name);
    let advice = format!("`cargo bench -- --save-baseline {name}` saves it");
    Error::file(path, format!("it holds no baseline `{name}`; {advice}"))
}

impl Located {
    fn new(record: Record) -> Result<Self> {
        let identity: Option<Identity> = (record.has_identity)
            .then(|| read(&record, IDENTITY))
            .transpose()?;
        let parent = record.folder.parent().unwrap_or(&record.folder);
        let benchmark = (identity.as_ref())
            .and_then(|identity| identity.folder_among(parent.ancestors()))
            .unwrap_or(parent)
            .into();
        Ok(Self {
            record,
            identity,
            benchmark,
        })
    }

    fn is(&self, baseline: &str) -> bool {
        self.benchmark.join(baseline) == self.record.folder
    }

    fn row(&self, outcome: Outcome, root: &Path) -> Row {
        let Some(identity) = &self.identity else {
            let names = folder_names(&self.record, root);
            let mut row = Row::new(&names.join("/"), outcome);
            let levels = Vec::from_iter(names.iter().map(String::as_str));
            criterion_names::place_by_levels(&mut row, &levels);
            return row;
        };
        let id: Vec<_> = identity.parts().collect();
        let mut row = Row::new(&id.join("/"), outcome);
        if id.len() > 1 {
            let group = &identity.group_id;
            let function = identity.function_id.as_ref().unwrap_or(group);
            row.place(group, function, identity.value_str.as_deref().unwrap_or(""));
        }
        row.measurement.throughput = throughput(&identity.throughput);
        row
    }
}

impl Identity {
    fn parts(&self) -> impl Iterator<Item = &str> {
        let optional = [&self.function_id, &self.value_str].into_iter().flatten();
        std::iter::once(&self.group_id)
            .chain(optional)
            .map(String::as_str)
    }

    /// This benchmark's folder among a record's ancestors, which come nearest first. A baseline
    /// such as `parse/fix` repeats the name of the benchmark `parse`, so its latest run decides.
    fn folder_among<'a>(&self, ancestors: impl Iterator<Item = &'a Path>) -> Option<&'a Path> {
        let name = (self.directory_name.clone()).unwrap_or_else(|| self.parts().collect());
        let named: Vec<_> = ancestors.filter(|above| above.ends_with(&name)).collect();
        let holds_latest = |folder: &&&Path| {
            let text = std::fs::read_to_string(folder.join("new").join(IDENTITY));
            let latest = text.ok().and_then(|text| json::parse::<Self>(&text).ok());
            latest.is_some_and(|latest| latest.parts().eq(self.parts()))
        };
        let outer = named.iter().skip(1).rfind(holds_latest);
        outer.or(named.first()).copied()
    }
}

fn outcome(record: &Record) -> Result<Outcome> {
    if !record.has_sample && record.folder.join(ESTIMATES).is_file() {
        let Estimates { median } = read(record, ESTIMATES)?;
        let comparable = median.confidence_interval.confidence_level >= 0.95;
        // An invented sample leaves an interval of no width.
        let interval = (comparable.then(|| median.interval()))
            .filter(|interval| interval.high - interval.low > interval.low * 1e-12);
        return Ok(rows::timed(median.point_estimate, interval));
    }
    let Sample { iters, times } = read(record, SAMPLE)?;
    if iters.len() != times.len() {
        let cause = "it is damaged: its lists of iterations and times differ in length";
        return Err(Error::file(&record.folder.join(SAMPLE), cause));
    }
    Ok(sampled(&iters, &times))
}

/// The outcome of samples that made `iters` calls in `times` nanoseconds.
pub(super) fn sampled(iters: &[f64], times: &[Option<f64>]) -> Outcome {
    let single_calls = iters == [1.0, 1.0];
    let samples: Vec<_> = (times.iter().zip(iters))
        .map(|(total, calls)| total.unwrap_or(f64::NAN) / calls)
        .collect();
    match samples[..] {
        [PLACEHOLDER, PLACEHOLDER] if single_calls => Outcome::Failed(
            "criterion 0.4 saves no time for a call this long under --quick; run it without".into(),
        ),
        // Where one call outlasts a `--quick` run, criterion makes up a second a hair longer.
        [only, invented] if single_calls && (invented - only).abs() <= only * 1e-12 => {
            rows::timed(only, None)
        }
        _ => rows::sampled(&samples),
    }
}

fn throughput(recorded: &Value) -> Option<Throughput> {
    let amount = |pointer| recorded.pointer(pointer)?.as_f64().filter(|&n| n > 0.0);
    (["/Bytes", "/BytesDecimal", "/ElementsAndBytes/bytes"].into_iter())
        .find_map(amount)
        .or_else(|| Some(amount("/Bits")? / 8.0))
        .map(Throughput::Bytes)
        .or_else(|| amount("/Elements").map(Throughput::Elements))
}

fn read<T: DeserializeOwned>(record: &Record, file: &str) -> Result<T> {
    let path = record.folder.join(file);
    if !path.is_file() {
        return Err(Error::file(&path, "it is missing"));
    }
    let text = decode::read_file(&path, FILE_LIMIT).map_err(|cause| Error::file(&path, cause))?;
    if text.is_empty() {
        let cause = "it is empty, as criterion leaves it when the disk is full or the run is stopped; run the benchmark again";
        return Err(Error::file(&path, cause));
    }
    (check_merged(&text).and_then(|()| json::parse(&text)))
        .map_err(|cause| Error::file(&path, cause))
}

/// The folders from criterion's own down to the benchmark's: all the id that early versions leave.
fn folder_names(record: &Record, root: &Path) -> Vec<String> {
    let absolute = |path: &Path| dunce::canonicalize(path).unwrap_or_else(|_| path.into());
    let (folder, root) = (absolute(&record.folder), absolute(root));
    let benchmark = folder.parent().unwrap_or(&folder);
    let above = || benchmark.ancestors().skip(1);
    let top = (above()
        .take(3)
        .find(|above| above.ends_with("target/criterion")))
    .or_else(|| above().find(|&above| above == root))
    .or(benchmark.parent());
    (benchmark
        .iter()
        .skip(top.map_or(0, |top| top.iter().count())))
    .map(|name| name.to_string_lossy().into_owned())
    .collect()
}

impl Estimate {
    fn interval(&self) -> Interval {
        Interval {
            low: self.confidence_interval.lower_bound,
            high: self.confidence_interval.upper_bound,
        }
    }
}

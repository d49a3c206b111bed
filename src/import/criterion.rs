//! Criterion's output folder, from 0.2 to 0.8.

use std::path::Path;

use rayon::prelude::*;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;

use super::criterion_walk::{self as walk, ESTIMATES, IDENTITY, Record, SAMPLE};
use super::fault::{self, FILE_LIMIT, unreadable};
use super::json;
use super::rows::{self, Row};
use crate::error::{Error, Result};
use crate::results::model::{Outcome, Run, Suite, Throughput};
use crate::results::size;
use crate::stats::Interval;
use crate::text::decode;

#[derive(Deserialize)]
struct Identity {
    group_id: String,
    function_id: Option<String>,
    value_str: Option<String>,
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
    #[serde(alias = "Mean")]
    mean: Estimate,
    #[serde(alias = "Median")]
    median: Estimate,
    #[serde(alias = "Slope")]
    slope: Option<Estimate>,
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

/// Reads a criterion folder, a part of one, or the project or target folder that holds one.
pub(crate) fn criterion_folder(path: &Path) -> Result<Suite> {
    let root = walk::root(path);
    let mut records = walk::records(&root)?;
    if records.is_empty() {
        return Err(unreadable(path, "the folder holds no criterion results"));
    }
    fault::check_count(records.len()).map_err(|cause| unreadable(path, cause))?;
    records.sort_by_cached_key(|record| size::natural_key(&record.folder.to_string_lossy()));
    // Every result is kept, so that the error is that of the first damaged file on every run.
    let rows: Vec<_> = records.par_iter().map(|r| row(r, &root)).collect();
    let run = Run {
        tool: "criterion".into(),
        method: "the median of one run's samples".into(),
        ..Run::default()
    };
    rows::suite(run, rows.into_iter().collect::<Result<_>>()?)
        .map_err(|cause| unreadable(path, cause))
}

/// The interval that criterion's console prints for the only benchmark in `folder`.
pub(crate) fn criterion_estimate(folder: &Path) -> Result<Interval> {
    let records = walk::records(&walk::root(folder))?;
    let [record] = &records[..] else {
        let cause = format!("expected one criterion benchmark, found {}", records.len());
        return Err(Error::file(folder, cause));
    };
    let estimates: Estimates = read(record, ESTIMATES)?;
    Ok(estimates.slope.unwrap_or(estimates.mean).interval())
}

fn row(record: &Record, root: &Path) -> Result<Row> {
    if !record.has_identity {
        let names = folder_names(record, root);
        let mut row = Row::new(&names.join("/"), outcome(record)?);
        row.place_by_levels(&names.iter().map(String::as_str).collect::<Vec<_>>());
        return Ok(row);
    }
    let identity: Identity = read(record, IDENTITY)?;
    let group = identity.group_id.as_str();
    let (function, value) = (
        identity.function_id.as_deref(),
        identity.value_str.as_deref(),
    );
    let id: Vec<_> = [Some(group), function, value]
        .into_iter()
        .flatten()
        .collect();

    let mut row = Row::new(&id.join("/"), outcome(record)?);
    if id.len() > 1 {
        row.place(group, function.unwrap_or(group), value.unwrap_or(""));
    }
    row.measurement.throughput = throughput(&identity.throughput);
    Ok(row)
}

fn outcome(record: &Record) -> Result<Outcome> {
    if !record.has_sample && record.folder.join(ESTIMATES).is_file() {
        let Estimates { median, .. } = read(record, ESTIMATES)?;
        let comparable = median.confidence_interval.confidence_level >= 0.95;
        let interval = comparable.then(|| median.interval());
        return Ok(rows::timed(median.point_estimate, interval));
    }
    let Sample { iters, times } = read(record, SAMPLE)?;
    if iters.len() != times.len() {
        let cause = "it is damaged: its lists of iterations and times differ in length";
        return Err(unreadable(&record.folder.join(SAMPLE), cause));
    }
    let samples: Vec<_> = (times.iter().zip(iters))
        .map(|(total, calls)| total.unwrap_or(f64::NAN) / calls)
        .collect();
    Ok(rows::sampled(&samples))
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
        return Err(unreadable(&path, "it is missing"));
    }
    json::parse(&decode::read_file(&path, FILE_LIMIT)?).map_err(|cause| unreadable(&path, cause))
}

/// The folders from criterion's own down to the benchmark's: all the id that early versions leave.
fn folder_names(record: &Record, root: &Path) -> Vec<String> {
    let absolute = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.into());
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

//! What hyperfine's `--export-json` writes, in versions 1 and 2.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::fault::{self, Parsed};
use super::hyperfine_parameters::{self as parameters, Parameters};
use super::json::{self, Object};
use super::rows::{self, Row};
use crate::results::model::{Machine, Outcome, Run, Suite};
use crate::text::escape;

const NEWEST_SCHEMA: u64 = 2;

#[derive(Deserialize)]
struct Export {
    #[serde(default)]
    metadata: Value,
    results: Vec<Command>,
}

#[derive(Deserialize)]
struct Command {
    command: String,
    /// Version 1 puts a command's name in place of the command.
    name: Option<String>,
    parameters: Option<BTreeMap<String, Value>>,
    /// Early versions scan one parameter and don't record its name.
    parameter: Option<Value>,
    /// Version 2 lists runs; version 1 has the fields below.
    measurements: Option<Vec<Execution>>,
    times: Option<Vec<Option<f64>>>,
    median: Option<f64>,
    exit_codes: Option<Vec<Option<i64>>>,
    memory_usage_byte: Option<Vec<u64>>,
}

#[derive(Deserialize)]
struct Execution {
    time_wall_clock: Figure,
    memory_peak_resident: Option<Figure>,
    /// Null where a signal ended the command.
    #[serde(default = "success")]
    exit_code: Option<i64>,
}

#[derive(Deserialize)]
struct Figure {
    value: Option<f64>,
    /// Read only to refuse a unit that would make the value mean something else.
    #[serde(rename = "unit")]
    _unit: Option<KnownUnit>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum KnownUnit {
    Second,
    Byte,
}

fn success() -> Option<i64> {
    Some(0)
}

pub(super) fn read(export: &Object, schema: Option<u64>) -> Parsed<Suite> {
    if let Some(schema) = schema.filter(|&schema| schema > NEWEST_SCHEMA) {
        return Err(format!(
            "it has hyperfine's schema version {schema}, and the newest known is {NEWEST_SCHEMA}; upgrade benchbook"
        ));
    }
    let Export { metadata, results } = export.parse()?;
    fault::check_count(results.len())?;
    let mut rows: Vec<_> = results.iter().map(Command::row).collect::<Parsed<_>>()?;
    let mut method = String::from("the median wall-clock time of each command's runs");
    let peaks = results
        .iter()
        .flat_map(|result| result.memory_usage_byte.iter().flatten());
    if schema.is_none() && peaks.is_sorted() {
        drop_inherited_peaks(&mut rows, &results);
        if rows.iter().any(|row| row.measurement.peak_bytes.is_some()) {
            method += "; its peak memory may be that of its --setup or --prepare";
        }
    }
    let parameters: Vec<_> = results.iter().map(Command::parameters).collect();
    parameters::place(&mut rows, &parameters);

    let platform = ["os", "architecture"].map(|key| metadata["platform"][key].as_str());
    let os = platform.into_iter().flatten().collect::<Vec<_>>().join(" ");
    let run = Run {
        tool: json::tool("hyperfine", &metadata["hyperfine_version"]),
        date: json::date(&metadata["start_time"]),
        method,
        machine: (!os.is_empty()).then(|| Machine {
            os: Some(os),
            ..Machine::default()
        }),
        ..Run::default()
    };
    rows::suite(run, rows)
}

/// Version 1.20 records the highest peak of any process so far, `--setup` and `--prepare` included,
/// so its figures never fall. Only a rise above an earlier command can be a command's own.
fn drop_inherited_peaks(rows: &mut [Row], results: &[Command]) {
    let mut earlier = None;
    for (row, result) in rows.iter_mut().zip(results) {
        (row.measurement.peak_bytes).take_if(|peak| earlier.is_none_or(|earlier| *peak <= earlier));
        earlier = earlier.max(result.memory_usage_byte.iter().flatten().copied().max());
    }
}

impl Command {
    fn row(&self) -> Parsed<Row> {
        let id = self.name.as_ref().unwrap_or(&self.command);
        let runs = || self.measurements.iter().flatten();
        let failure = (self.exit_codes.iter().flatten().copied())
            .chain(runs().map(|run| run.exit_code))
            .find(|&code| code != success());
        let seconds = (self.times.iter().flatten().copied())
            .chain(runs().map(|run| run.time_wall_clock.value));
        let samples: Vec<_> = seconds.map(|s| s.unwrap_or(f64::NAN) * 1e9).collect();

        let outcome = match (failure, self.median) {
            (Some(Some(code)), _) => Outcome::Failed(format!("exited with code {code}")),
            (Some(None), _) => Outcome::Failed("ended by a signal".into()),
            (None, _) if !samples.is_empty() => rows::sampled(&samples),
            (None, Some(median)) => rows::timed(median * 1e9, None),
            (None, None) => return Err(format!("`{}` has no times", escape::excerpt(id))),
        };
        let peaks = runs().filter_map(|run| run.memory_peak_resident.as_ref()?.value);
        let peak = (self.memory_usage_byte.iter().flatten().copied())
            .chain(peaks.map(|bytes| bytes as u64))
            .max();
        let mut row = Row::new(id, outcome);
        row.measurement.peak_bytes = peak.filter(|&bytes| bytes > 0 && failure.is_none());
        Ok(row)
    }

    fn parameters(&self) -> Parameters<'_> {
        let named = self.parameters.iter().flatten();
        (named.map(|(name, value)| (name.as_str(), value)))
            .chain(self.parameter.iter().map(|value| ("parameter", value)))
            .map(|(name, value)| match value.get("value").unwrap_or(value) {
                Value::String(text) => (name, text.clone()),
                other => (name, other.to_string()),
            })
            .collect()
    }
}

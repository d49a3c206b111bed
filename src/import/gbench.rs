//! What Google Benchmark's `--benchmark_format=json` and `--benchmark_out` write.

use std::collections::HashSet;

use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use super::fault::{self, Parsed};
use super::json::Object;
use super::rows::{self, Row};
use super::{gbench_names, json};
use crate::results::model::{Cache, Machine, Outcome, Run, Suite, Throughput};
use crate::results::stats;
use crate::text::{escape, units};

/// Some versions record cache sizes a thousand times too large, which the first level gives away.
const LARGEST_FIRST_CACHE: u64 = 4 << 20;

/// Fields that may be absent, and hold text or a whole number. A counter is written as a fraction.
const NEVER_FRACTIONS: [&str; 9] = [
    "aggregate_name",
    "big_o",
    "error_message",
    "family_index",
    "per_family_instance_index",
    "repetitions",
    "run_name",
    "run_type",
    "skip_message",
];

#[derive(Deserialize)]
struct Report {
    #[serde(default)]
    context: Value,
    benchmarks: Vec<Entry>,
}

/// One repetition of a benchmark, or a statistic of its repetitions.
#[derive(Deserialize)]
#[serde(remote = "Self")]
struct Entry {
    name: String,
    run_name: Option<String>,
    run_type: Option<String>,
    aggregate_name: Option<String>,
    family_index: Option<u64>,
    per_family_instance_index: Option<u64>,
    repetitions: Option<u64>,
    real_time: Option<f64>,
    cpu_time: Option<f64>,
    #[serde(default)]
    time_unit: TimeUnit,
    bytes_per_second: Option<f64>,
    items_per_second: Option<f64>,
    max_bytes_used: Option<f64>,
    /// `error_occurred` and `skipped` are `true`, unless they are a user's counter of the same name.
    #[serde(default)]
    error_occurred: Value,
    #[serde(default)]
    skipped: Value,
    error_message: Option<String>,
    skip_message: Option<String>,
    iterations: Option<f64>,
    big_o: Option<String>,
    rms: Option<f64>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum TimeUnit {
    #[default]
    Ns,
    Us,
    Ms,
    S,
}

/// An entry, the benchmark it belongs to and, if it is a statistic, which one.
struct Part<'a> {
    id: &'a str,
    statistic: Option<&'a str>,
    entry: &'a Entry,
}

pub(super) fn read(report: &Object) -> Parsed<Suite> {
    let Report {
        context,
        benchmarks,
    } = report.parse()?;
    let names = benchmarks.iter().map(|entry| &*entry.name).collect();
    let parts =
        (benchmarks.iter().filter(|entry| !entry.is_complexity())).map(|entry| entry.part(&names));
    let benchmarks = rows::gather(parts, |part| {
        (
            part.id,
            part.entry.family_index,
            part.entry.per_family_instance_index,
        )
    });
    fault::check_count(benchmarks.len())?;
    let mut rows: Vec<_> = benchmarks
        .iter()
        .map(|parts| row(parts))
        .collect::<Parsed<_>>()?;
    gbench_names::place(&mut rows);
    let run = Run {
        tool: json::tool("Google Benchmark", &context["library_version"]),
        date: json::date(&context["date"]),
        method: "the median real time of each benchmark's repetitions".into(),
        machine: machine(&context),
        ..Run::default()
    };
    rows::suite(run, rows)
}

fn row(parts: &[Part]) -> Parsed<Row> {
    let id = parts[0].id;
    if let Some(outcome) = parts.iter().find_map(|part| part.entry.untimed()) {
        return Ok(Row::new(id, outcome));
    }
    let entries = |statistic| {
        let wanted = parts.iter().filter(move |part| part.statistic == statistic);
        wanted.map(|part| part.entry)
    };
    let centre = [None, Some("median"), Some("mean")]
        .into_iter()
        .find_map(|s| entries(s).next());
    let Some(centre) = centre.filter(|e| e.real_time.or(e.iterations).is_some()) else {
        return Err(format!("`{}` has no `real_time`", escape::excerpt(id)));
    };
    let samples: Vec<_> = entries(None).map(Entry::real_nanoseconds).collect();
    let outcome = if samples.is_empty() {
        let time = centre.real_nanoseconds();
        let spread = entries(Some("stddev")).next().zip(centre.repetitions);
        let interval =
            spread.and_then(|(s, n)| stats::mean_interval(time, s.real_nanoseconds(), n));
        rows::timed(time, interval)
    } else {
        rows::sampled(&samples)
    };
    let mut row = Row::new(id, outcome);
    if row.measurement.timing().is_some() {
        row.measurement.throughput = centre.throughput(id);
        let peaks = entries(None).filter_map(|entry| entry.max_bytes_used);
        row.measurement.peak_bytes = peaks.map(|bytes| bytes as u64).max();
    }
    Ok(row)
}

/// A user's counters follow the library's fields in the same object, and may have their names.
impl<'de> Deserialize<'de> for Entry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(WithoutCounters)
    }
}

struct WithoutCounters;

impl<'de> Visitor<'de> for WithoutCounters {
    type Value = Entry;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a benchmark")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Entry, A::Error> {
        let mut fields = Map::new();
        while let Some((key, value)) = map.next_entry::<String, Value>()? {
            if !(value.is_f64() && NEVER_FRACTIONS.contains(&&*key)) {
                fields.entry(key).or_insert(value);
            }
        }
        Entry::deserialize(Value::Object(fields)).map_err(de::Error::custom)
    }
}

impl Entry {
    /// A `_BigO` or `_RMS` entry fits a whole family and holds no time.
    fn is_complexity(&self) -> bool {
        self.real_time.is_none() && (self.big_o.is_some() || self.rms.is_some())
            || matches!(self.aggregate_name.as_deref(), Some("BigO" | "RMS"))
    }

    fn part<'a>(&'a self, names: &HashSet<&str>) -> Part<'a> {
        let (stem, suffix) = self.name.rsplit_once('_').unwrap_or((&self.name, ""));
        let is_statistic = match self.run_type.as_deref() {
            Some(run_type) => run_type == "aggregate",
            // Early versions mark a statistic by its suffix alone, and always write these two.
            None => {
                ["mean", "median", "stddev", "cv"].contains(&suffix)
                    && (["mean", "stddev"].iter()).all(|s| names.contains(&*format!("{stem}_{s}")))
            }
        };
        let own_name = if is_statistic { stem } else { &self.name };
        Part {
            id: self.run_name.as_deref().unwrap_or(own_name),
            statistic: is_statistic.then(|| self.aggregate_name.as_deref().unwrap_or(suffix)),
            entry: self,
        }
    }

    fn untimed(&self) -> Option<Outcome> {
        let reason = |message: &Option<String>| match message.as_deref() {
            None | Some("") => "no reason was given".into(),
            Some(message) => message.into(),
        };
        if self.error_occurred == true {
            Some(Outcome::Failed(reason(&self.error_message)))
        } else {
            (self.skipped == true).then(|| Outcome::Skipped(reason(&self.skip_message)))
        }
    }

    fn real_nanoseconds(&self) -> f64 {
        self.nanoseconds(self.real_time)
    }

    fn nanoseconds(&self, time: Option<f64>) -> f64 {
        let scale = match self.time_unit {
            TimeUnit::Ns => 1.0,
            TimeUnit::Us => 1e3,
            TimeUnit::Ms => 1e6,
            TimeUnit::S => 1e9,
        };
        time.unwrap_or(f64::NAN) * scale
    }

    /// Rates are by processor time unless the benchmark's name says otherwise.
    fn throughput(&self, id: &str) -> Option<Throughput> {
        let by_clock = id
            .split('/')
            .any(|part| matches!(part, "real_time" | "manual_time"));
        let time = self.cpu_time.filter(|_| !by_clock).or(self.real_time);
        let amount = |rate: Option<f64>| {
            let amount = units::round(rate? * self.nanoseconds(time) / 1e9, 9);
            (amount.is_finite() && amount > 0.0).then_some(amount)
        };
        (amount(self.bytes_per_second).map(Throughput::Bytes))
            .or_else(|| amount(self.items_per_second).map(Throughput::Elements))
    }
}

fn machine(context: &Value) -> Option<Machine> {
    let mut caches: Vec<_> = (context["caches"].as_array().into_iter().flatten())
        .filter(|cache| cache["type"] != "Instruction")
        .filter_map(|cache| {
            Some(Cache {
                level: cache["level"].as_u64()?.try_into().ok()?,
                bytes: cache["size"].as_u64().filter(|&bytes| bytes > 0)?,
            })
        })
        .collect();
    caches.sort_by_key(|cache| cache.level);
    if caches
        .first()
        .is_some_and(|c| c.level == 1 && c.bytes > LARGEST_FIRST_CACHE)
    {
        caches.clear();
    }
    let machine = Machine {
        cores: context["num_cpus"].as_u64().and_then(|n| n.try_into().ok()),
        caches,
        ..Machine::default()
    };
    (machine != Machine::default()).then_some(machine)
}

//! A suite's comparisons for programs to read: one row a measurement, as JSON or CSV.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::csv::{self, inert};
use crate::results::model::{Suite, Timing};
use crate::results::ranking::{self, Standing};

#[derive(Serialize)]
struct ShownRow {
    id: String,
    suite: String,
    name: String,
    input: String,
    status: &'static str,
    time_ns: Option<f64>,
    ratio: Option<f64>,
    ratio_low: Option<f64>,
    ratio_high: Option<f64>,
    peak_bytes: Option<u64>,
    reason: Option<String>,
    instructions: Option<u64>,
    allocations: Option<u64>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    metrics: BTreeMap<String, ShownReading>,
}

/// The fields of a [`ShownRow`] before its metrics.
const CSV_FIELDS: &str = "id suite name input status time_ns ratio ratio_low ratio_high peak_bytes reason instructions allocations";

#[derive(Default, Serialize)]
struct ShownReading {
    value: Option<f64>,
    low: Option<f64>,
    high: Option<f64>,
    unit: String,
}

pub(crate) fn json(suites: &[Suite], baseline: Option<&str>) -> String {
    serde_json::to_string_pretty(&rows(suites, baseline, str::to_owned))
        .expect("rows have only string keys")
        + "\n"
}

pub(crate) fn csv(suites: &[Suite], baseline: Option<&str>) -> String {
    let rows = rows(suites, baseline, inert);
    let metrics: BTreeSet<String> = rows
        .iter()
        .flat_map(|row| row.metrics.keys().cloned())
        .collect();
    let of_metric =
        |name| ["value", "low", "high", "unit"].map(|part| format!("metrics.{name}.{part}"));
    let heading =
        (CSV_FIELDS.split(' ').map(String::from)).chain(metrics.iter().flat_map(of_metric));
    let with_readings = |mut row: ShownRow| {
        let readings = metrics
            .iter()
            .map(|name| row.metrics.remove(name).unwrap_or_default());
        let readings = Vec::from_iter(readings);
        (row, readings)
    };
    csv::write(heading, rows.into_iter().map(with_readings))
}

fn rows(suites: &[Suite], baseline: Option<&str>, text: fn(&str) -> String) -> Vec<ShownRow> {
    let mut rows = Vec::new();
    for (suite, group) in suites
        .iter()
        .flat_map(|suite| suite.groups.iter().map(move |group| (suite, group)))
    {
        for ranked in ranking::rank_for(group, baseline, |_| true) {
            let measurement = ranked.measurement;
            let (ratio, bounds) = match ranked.standing {
                Standing::Unranked => (None, None),
                Standing::Behind(comparison) => (
                    Some(comparison.ratio.value),
                    comparison
                        .ratio
                        .interval
                        .map(|interval| (interval.low, interval.high)),
                ),
                Standing::Alone | Standing::Fastest | Standing::Tied => (
                    Some(1.0),
                    measurement
                        .timing()
                        .and_then(Timing::interval)
                        .map(|_| (1.0, 1.0)),
                ),
            };
            let metrics = group.metrics.iter().filter_map(|metric| {
                let mean = measurement.metrics.get(&metric.name)?.mean();
                let reading = ShownReading {
                    value: Some(mean.value),
                    low: Some(mean.value - mean.margin),
                    high: Some(mean.value + mean.margin),
                    unit: text(&metric.unit),
                };
                Some((text(&metric.name), reading))
            });
            rows.push(ShownRow {
                id: text(&measurement.id),
                suite: text(suite.title_of(group)),
                name: text(&measurement.name),
                input: text(&measurement.input),
                status: measurement.outcome.status(),
                time_ns: measurement.time(),
                ratio,
                ratio_low: bounds.map(|bounds| bounds.0),
                ratio_high: bounds.map(|bounds| bounds.1),
                peak_bytes: measurement.peak_bytes,
                reason: (measurement.outcome.reason())
                    .or(measurement
                        .why_no_ratio()
                        .filter(|_| measurement.like_empty_call))
                    .map(text),
                instructions: measurement
                    .counts
                    .as_ref()
                    .map(|counts| counts.instructions),
                allocations: measurement.allocations.map(|made| made.count),
                metrics: metrics.collect(),
            });
        }
    }
    rows
}

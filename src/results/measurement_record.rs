//! A measurement as a results file holds it.

use std::collections::BTreeMap;
use std::ops::Not;

use serde::{Deserialize, Serialize};

use super::counts::Counts;
use super::in_history::InHistory;
use super::metric::Reading;
use super::model::{Allocations, Centre, Measurement, Outcome, Place, Throughput, Timing, Way};
use crate::results::stats::Interval;
use crate::text::{escape::excerpt, paths::without_home_folders, units};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct MeasurementRecord {
    pub id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<String>,
    pub name: String,
    pub input: String,
    pub run: usize,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    rounds_ns: Vec<f64>,
    #[serde(default, skip_serializing_if = "Not::not")]
    single_call: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    centre: Option<Centre>,
    #[serde(skip_serializing_if = "Option::is_none")]
    timed: Option<Way>,
    #[serde(default, skip_serializing_if = "Not::not")]
    like_empty_call: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    layout_margin: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    in_history: Option<InHistory>,
    #[serde(skip_serializing_if = "Option::is_none")]
    median_ns: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    interval_ns: Option<[f64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    failed: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    skipped: Option<String>,
    #[serde(default, skip_serializing_if = "Not::not")]
    left_out: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    peak_bytes: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bytes: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    elements: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    allocations: Option<Allocations>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub metrics: BTreeMap<String, Reading>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counts: Option<Counts>,
    #[serde(skip_serializing_if = "Option::is_none")]
    alias: Option<Place>,
}

impl MeasurementRecord {
    pub(super) fn into_model(self) -> Result<Measurement, String> {
        let retimed = self.in_history.as_ref().and_then(|at| at.retimed.as_ref());
        let retimed = retimed.map(|pair| [&pair.before_ns[..], &pair.after_ns]);
        let retimed_ns = retimed.unwrap_or_default().concat();
        let mut times = self
            .rounds_ns
            .iter()
            .chain(&retimed_ns)
            .chain(&self.median_ns)
            .chain(self.interval_ns.iter().flatten());
        if times.any(|&time| time < 0.0) {
            return Err(format!("`{}` has a negative time", excerpt(&self.id)));
        }
        if retimed.is_some_and(|sides| sides.contains(&&[][..])) {
            return Err(format!("`{}` is `retimed` in no round", excerpt(&self.id)));
        }
        if self.interval_ns.is_some_and(|[low, high]| low > high) {
            return Err(format!(
                "`{}` has its interval backwards",
                excerpt(&self.id)
            ));
        }
        let outcome = match (self.failed, self.skipped, self.median_ns) {
            (Some(reason), ..) => Outcome::Failed(reason),
            (_, Some(reason), _) if self.left_out => Outcome::LeftOut(reason),
            (_, Some(reason), _) => Outcome::Skipped(reason),
            _ if !self.rounds_ns.is_empty() => Outcome::Timed(Timing::Rounds {
                times: self.rounds_ns,
                single_call: self.single_call,
                centre: self.centre.unwrap_or_default(),
            }),
            (.., Some(median)) => {
                let interval = self.interval_ns.map(|[low, high]| Interval { low, high });
                Outcome::Timed(Timing::OneRun { median, interval })
            }
            _ => {
                return Err(format!(
                    "`{}` has neither a time nor a reason",
                    excerpt(&self.id)
                ));
            }
        };
        Ok(Measurement {
            id: self.id,
            target: self.target,
            name: self.name,
            input: self.input,
            run: self.run,
            outcome,
            timed: self.timed,
            like_empty_call: self.like_empty_call,
            layout_margin: self.layout_margin,
            in_history: self.in_history,
            peak_bytes: self.peak_bytes,
            allocations: self.allocations,
            metrics: self.metrics,
            counts: self.counts,
            alias: self.alias,
            throughput: self
                .bytes
                .map(Throughput::Bytes)
                .or(self.elements.map(Throughput::Elements)),
        })
    }
}

impl From<&Measurement> for MeasurementRecord {
    fn from(measurement: &Measurement) -> Self {
        let mut record = Self {
            id: measurement.id.clone(),
            target: measurement.target.clone(),
            name: measurement.name.clone(),
            input: measurement.input.clone(),
            run: measurement.run,
            timed: measurement.timed,
            like_empty_call: measurement.like_empty_call,
            layout_margin: measurement.layout_margin,
            in_history: measurement.in_history.clone(),
            left_out: matches!(measurement.outcome, Outcome::LeftOut(_)),
            peak_bytes: measurement.peak_bytes,
            allocations: measurement.allocations,
            metrics: measurement.metrics.clone(),
            counts: measurement.counts.clone(),
            alias: measurement.alias.clone(),
            ..Self::default()
        };
        match &measurement.outcome {
            Outcome::Timed(Timing::Rounds {
                times,
                single_call,
                centre,
            }) => {
                record.rounds_ns = times.iter().copied().map(rounded).collect();
                record.single_call = *single_call;
                record.centre = Some(*centre).filter(|&centre| centre != Centre::Median);
            }
            Outcome::Timed(Timing::OneRun { median, interval }) => {
                record.median_ns = Some(rounded(*median));
                record.interval_ns = interval.map(|bounds| [bounds.low, bounds.high].map(rounded));
            }
            Outcome::Failed(reason) => record.failed = Some(without_home_folders(reason)),
            Outcome::Skipped(reason) | Outcome::LeftOut(reason) => {
                record.skipped = Some(without_home_folders(reason))
            }
        }
        for pair in record.in_history.iter_mut().flat_map(|at| &mut at.retimed) {
            for time in pair.before_ns.iter_mut().chain(&mut pair.after_ns) {
                *time = rounded(*time);
            }
        }
        match measurement.throughput {
            Some(Throughput::Bytes(bytes)) => record.bytes = Some(bytes),
            Some(Throughput::Elements(elements)) => record.elements = Some(elements),
            None => {}
        }
        record
    }
}

/// A time to the four digits that are stored.
pub(super) fn rounded(time: f64) -> f64 {
    let rounded = units::round(time, 4);
    if rounded.is_finite() { rounded } else { time }
}

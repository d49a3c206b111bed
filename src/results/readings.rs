//! What a metric's readings come to: figures, differences and the best trade-offs.

use std::collections::HashMap;

use super::metric::{BYTES, Metric, NANOSECONDS, Reading};
use super::model::{Group, Measurement, Suite};
use super::stats::Mean;
use crate::text::{escape, suggest, units};

impl Reading {
    pub(crate) fn mean(&self) -> Mean {
        Mean::of(&self.values).widened(self.resolution())
    }

    /// This reading less a rival's on the same input.
    pub(crate) fn less(&self, rival: &Self) -> Mean {
        Mean::difference(&self.values, &rival.values)
            .widened(self.resolution() + rival.resolution())
    }

    fn resolution(&self) -> f64 {
        self.margin.map_or(0.0, f64::abs)
    }
}

impl Metric {
    /// `12.4 kB`, `−3.20 dB`, `1,024`.
    pub(crate) fn text(&self, value: f64) -> String {
        let (sign, size) = (if value < 0.0 { "−" } else { "" }, value.abs());
        let number = match size {
            ..1e15 if size.fract() == 0.0 => units::grouped(size as u64),
            _ => units::significant(size),
        };
        match &*self.unit {
            BYTES => format!("{sign}{}", units::bytes(size)),
            NANOSECONDS => format!("{sign}{}", units::time(size)),
            unit @ ("" | "%" | "×") => format!("{sign}{number}{unit}"),
            unit => format!("{sign}{number} {unit}"),
        }
    }

    /// `12.4 kB`, or `< 300 kB` for a reading that is lost in its own margin.
    pub(crate) fn figure(&self, reading: &Reading) -> String {
        match reading.mean().value {
            value if value.abs() < reading.resolution() => {
                format!("< {}", self.text(reading.resolution()))
            }
            value => self.text(value),
        }
    }

    /// The measurement's [`Self::figure`], if it has a reading.
    pub(crate) fn figure_of(&self, measurement: &Measurement) -> Option<String> {
        Some(self.figure(measurement.metrics.get(&self.name)?))
    }

    /// `12.4 kB (12.3 kB to 12.5 kB)`, rounded outward.
    pub(crate) fn with_interval(&self, mean: Mean) -> String {
        let Some(interval) = mean.interval() else {
            return self.text(mean.value);
        };
        let up = |bound: f64| match bound < 0.0 {
            true => -units::round_down(-bound, 3),
            false => units::round_up(bound, 3),
        };
        let [low, high] = [-up(-interval.low), up(interval.high)].map(|bound| self.text(bound));
        format!("{} ({low} to {high})", self.text(mean.value))
    }

    /// A reading with everything known about it, for a tooltip.
    pub(crate) fn detail(&self, reading: &Reading) -> String {
        let mean = reading.mean();
        let figure = match mean.interval() {
            None if self.unit == BYTES && mean.value >= 1e3 && mean.value < 1e15 => {
                format!("{} B", units::grouped(mean.value as u64))
            }
            _ => self.with_interval(mean),
        };
        match reading.values.len() {
            1 => format!("{} {figure}", self.name),
            count => format!("{} {figure}, mean of {count} values", self.name),
        }
    }

    /// `lower is better`.
    pub(crate) fn direction(&self) -> &'static str {
        if self.higher_is_better {
            "higher is better"
        } else {
            "lower is better"
        }
    }

    /// The measurement's reading, or an error that says it is missing.
    pub(crate) fn reading_of<'a>(&self, case: &'a Measurement) -> Result<&'a Reading, String> {
        case.metrics.get(&self.name).ok_or_else(|| {
            let [metric, name] = [&self.name, &case.name].map(|text| escape::excerpt(text));
            format!("these results don't record the {metric} of `{name}`")
        })
    }
}

impl Group {
    /// The metric of this name, or an error with the nearest names.
    pub(crate) fn metric(&self, name: &str) -> Result<&Metric, String> {
        let found = self.metrics.iter().find(|metric| metric.name == name);
        found.ok_or_else(|| {
            let hint = match &self.metrics[..] {
                [] => "they have none, and a study records one with `.metric(…)`".into(),
                known => suggest::nearest(name, known.iter().map(|metric| &*metric.name)),
            };
            let name = escape::excerpt(name);
            format!("no metric `{name}` in these results; {hint}")
        })
    }

    /// Lists those of the `known` metrics that its measurements have readings of, and it lacks.
    pub(crate) fn adopt_metrics<'a>(&mut self, known: impl IntoIterator<Item = &'a Metric>) {
        for metric in known {
            let is_read = |case: &Measurement| case.metrics.contains_key(&metric.name);
            if self.metrics.iter().all(|own| own.name != metric.name)
                && self.measurements.iter().any(is_read)
            {
                self.metrics.push(metric.clone());
            }
        }
    }
}

impl Suite {
    /// A copy without the readings of metrics that have another unit in the `newer` results.
    pub(super) fn without_metrics_redefined_in(&self, newer: &Suite) -> Suite {
        let metrics = newer.groups.iter().flat_map(|group| &group.metrics);
        let metrics: HashMap<_, _> = metrics.map(|new| (&new.name, new)).collect();
        let mut copy = self.clone();
        for group in &mut copy.groups {
            for old in &mut group.metrics {
                let Some(&new) = metrics.get(&old.name) else {
                    continue;
                };
                for case in (group.measurements.iter_mut()).filter(|_| old.unit != new.unit) {
                    case.metrics.remove(&old.name);
                }
                old.clone_from(new);
            }
        }
        copy
    }
}

/// Of points that are a time and a value, those that no other beats on one and equals or beats on
/// the other. They are given by index, from the fastest.
#[cfg(feature = "notebook")]
pub(crate) fn best_trade_offs(points: &[(f64, f64)], higher_is_better: bool) -> Vec<usize> {
    let cost = |n: usize| points[n].1 * if higher_is_better { -1.0 } else { 1.0 };
    let mut order = Vec::from_iter(0..points.len());
    order.sort_by(|&a, &b| (points[a].0.total_cmp(&points[b].0)).then(cost(a).total_cmp(&cost(b))));
    let mut best: Vec<usize> = Vec::new();
    for n in order {
        if (best.last()).is_none_or(|&last| cost(n) < cost(last) || points[n] == points[last]) {
            best.push(n);
        }
    }
    best
}

//! From a flat list of benchmarks to groups of implementations and inputs.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use super::fault::Parsed;
use crate::results::model::{
    Group, Implementation, Input, Measurement, Outcome, Run, Suite, Timing,
};
use crate::results::size;
use crate::stats::{self, Interval};

/// A measurement and the comparison that it belongs to.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Row {
    /// A [`Group::name`].
    pub group: String,
    /// The group takes the first that its rows name.
    pub axis: Option<String>,
    pub measurement: Measurement,
}

impl Row {
    /// A benchmark named after its id, with no group and no input.
    pub(super) fn new(id: &str, outcome: Outcome) -> Self {
        Self {
            group: String::new(),
            axis: None,
            measurement: Measurement::new(id.into(), id.into(), String::new(), outcome),
        }
    }

    pub(super) fn place(&mut self, group: &str, name: &str, input: &str) {
        self.group = group.into();
        self.measurement.name = name.into();
        self.measurement.input = input.into();
    }

    /// Places a criterion id whose parts aren't labelled. The second of two levels is a function,
    /// unless it looks like a value as `Debug` prints it.
    pub(super) fn place_by_levels(&mut self, levels: &[&str]) {
        let is_value = |text: &str| size::of(text).is_some() || text.contains(['{', '(', '[', '"']);
        match levels {
            [] | [_] => {}
            [group, value] if is_value(value) => self.place(group, group, value),
            [group, function, value @ ..] => self.place(group, function, &value.join("/")),
        }
    }
}

/// Groups and implementations keep the order of `rows`, and inputs are sorted. No row is lost: a
/// repeated id, or a name repeated on one input, is numbered as `name (2)`.
pub(crate) fn assemble(mut rows: Vec<Row>) -> Vec<Group> {
    number_repeats(rows.iter_mut().map(|row| ("", &mut row.measurement.id)));
    (gather(rows, |row| row.group.clone()).into_iter())
        .map(group)
        .collect()
}

fn group(rows: Vec<Row>) -> Group {
    let name = rows[0].group.clone();
    let axis = rows.iter().find_map(|row| row.axis.clone());
    let mut measurements: Vec<_> = rows.into_iter().map(|row| row.measurement).collect();
    number_repeats((measurements.iter_mut()).map(|m| (m.input.as_str(), &mut m.name)));

    let mut inputs: Vec<_> = distinct(measurements.iter().map(|m| &m.input))
        .map(|label| Input {
            label,
            ..Input::default()
        })
        .collect();
    size::sort(&mut inputs);
    let ranks: HashMap<_, _> = inputs.iter().map(|input| &input.label).zip(0..).collect();
    let mut series = gather(measurements, |m| m.name.clone());
    for measurements in &mut series {
        measurements.sort_by_cached_key(|m| -> usize { ranks[&m.input] });
    }
    Group {
        name,
        axis,
        work_unit: None,
        unrelated: false,
        implementations: (series.iter())
            .map(|measurements| Implementation {
                name: measurements[0].name.clone(),
                ..Implementation::default()
            })
            .collect(),
        inputs,
        measurements: series.into_iter().flatten().collect(),
    }
}

/// Collects items with equal keys, in order of first appearance. No list is empty.
pub(super) fn gather<T, K: Eq + Hash>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<Vec<T>> {
    let mut places = HashMap::new();
    let mut lists: Vec<Vec<T>> = Vec::new();
    for item in items {
        let place = *places.entry(key(&item)).or_insert_with(|| {
            lists.push(Vec::new());
            lists.len() - 1
        });
        lists[place].push(item);
    }
    lists
}

/// The owners that have some item in common with another owner.
pub(super) fn sharing<T: Copy + Eq + Hash>(owned: impl Iterator<Item = (T, T)>) -> HashSet<T> {
    (gather(owned, |&(_, item)| item).into_iter())
        .filter(|owners| owners.iter().any(|owner| *owner != owners[0]))
        .flatten()
        .map(|(owner, _)| owner)
        .collect()
}

/// Splits a group whose rows vary different things, as one chart has one axis.
pub(super) fn separate_axes(rows: &mut [Row]) {
    for group in gather(rows, |row| row.group.clone()) {
        if group.iter().all(|row| row.axis == group[0].axis) {
            continue;
        }
        for row in group {
            if let Some(axis) = &row.axis {
                row.group = format!("{} by {axis}", row.group).trim_start().into();
            }
        }
    }
}

fn distinct<'a>(texts: impl Iterator<Item = &'a String>) -> impl Iterator<Item = String> {
    let mut seen = HashSet::new();
    texts.filter(move |&text| seen.insert(text)).cloned()
}

/// Makes each text unique within its scope, without taking a name that another already has.
fn number_repeats<'a>(texts: impl Iterator<Item = (&'a str, &'a mut String)>) {
    let texts: Vec<_> = texts.collect();
    let mut uses: HashMap<_, usize> = (texts.iter())
        .map(|(scope, text)| ((*scope, text.to_string()), 0))
        .collect();
    if uses.len() == texts.len() {
        return;
    }
    for (scope, text) in texts {
        let key = (scope, text.clone());
        let mut count = uses[&key] + 1;
        if count > 1 {
            while uses.contains_key(&(scope, format!("{text} ({count})"))) {
                count += 1;
            }
            *text = format!("{text} ({count})");
        }
        uses.insert(key, count);
    }
}

pub(super) fn suite(run: Run, rows: Vec<Row>) -> Parsed<Suite> {
    if rows.is_empty() {
        return Err("it holds no benchmarks".into());
    }
    Ok(Suite {
        runs: vec![run],
        groups: assemble(rows),
        ..Suite::default()
    })
}

/// The median of samples in nanoseconds, with its interval.
pub(super) fn sampled(samples: &[f64]) -> Outcome {
    match samples.iter().find(|&&sample| !is_time(sample)) {
        Some(&sample) => timed(sample, None),
        None if samples.is_empty() => Outcome::Failed("no time was recorded".into()),
        None => timed(stats::median(samples), stats::median_interval(samples)),
    }
}

/// A failure unless `median` is a time. An interval that can't be the median's is dropped.
pub(super) fn timed(median: f64, interval: Option<Interval>) -> Outcome {
    if !is_time(median) {
        let fault = if median < 0.0 {
            "negative"
        } else {
            "not a finite number"
        };
        return Outcome::Failed(format!("the recorded time is {fault}"));
    }
    Outcome::Timed(Timing::OneRun {
        // Minus zero would be printed with its sign.
        median: median.abs(),
        interval: interval.filter(|i| i.low > 0.0 && i.high.is_finite() && i.covers(median)),
    })
}

fn is_time(nanoseconds: f64) -> bool {
    nanoseconds.is_finite() && nanoseconds >= 0.0
}

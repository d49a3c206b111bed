//! From a flat list of benchmarks to groups of implementations and inputs.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use super::fault::Parsed;
use crate::results::model::{Group, Measurement, Outcome, Run, Suite, Timing};
use crate::results::size;
use crate::results::stats::{self, Interval};

pub(super) const NO_BENCHMARKS: &str = "it holds no benchmarks";

/// A measurement and the comparison that it belongs to.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Row {
    /// A [`Group::name`].
    pub group: String,
    /// The group takes the first that its rows name.
    pub axis: Option<String>,
    /// The benchmark is nobody's rival. The group is unrelated if all its rows are.
    pub unrelated: bool,
    pub measurement: Measurement,
}

impl Row {
    /// A benchmark named after its id, with no group and no input.
    pub(super) fn new(id: &str, outcome: Outcome) -> Self {
        Self {
            group: String::new(),
            axis: None,
            unrelated: false,
            measurement: Measurement::new(id.into(), id.into(), String::new(), outcome),
        }
    }

    pub(super) fn place(&mut self, group: &str, name: &str, input: &str) {
        self.group = group.into();
        self.measurement.name = name.into();
        self.measurement.input = input.into();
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
    let mut group = Group {
        name: rows[0].group.clone(),
        axis: rows.iter().find_map(|row| row.axis.clone()),
        unrelated: rows.iter().all(|row| row.unrelated),
        measurements: rows.into_iter().map(|row| row.measurement).collect(),
        ..Group::default()
    };
    number_repeats((group.measurements.iter_mut()).map(|m| (m.input.as_str(), &mut m.name)));
    group.list_names_and_inputs();
    let names = Vec::from_iter(group.implementations.iter().map(|rival| &*rival.name));
    if size::are_versions(&names) {
        (group.implementations).sort_by_cached_key(|rival| size::natural_key(&rival.name));
    }
    group.unrelated &= group.implementations.len() > 1;

    let names: HashMap<_, usize> = group
        .implementations
        .iter()
        .map(|i| &i.name)
        .zip(0..)
        .collect();
    let inputs: HashMap<_, usize> = group
        .inputs
        .iter()
        .map(|input| &input.label)
        .zip(0..)
        .collect();
    group
        .measurements
        .sort_by_cached_key(|m| (names[&m.name], inputs[&m.input]));
    group
}

/// The rows of some groups, for a suite that has `runs_before` other runs ahead of theirs.
pub(super) fn of(groups: &[Group], runs_before: usize) -> Vec<Row> {
    let mut rows = Vec::new();
    for group in groups {
        for mut measurement in group.measurements.iter().cloned() {
            measurement.run += runs_before;
            if let Some(counts) = &mut measurement.counts {
                counts.run += runs_before;
            }
            rows.push(Row {
                group: group.name.clone(),
                axis: group.axis.clone(),
                unrelated: group.unrelated,
                measurement,
            });
        }
    }
    rows
}

/// Puts two tools' results in one suite, where no group mixes them.
pub(super) fn join(mut first: Suite, second: Suite) -> Suite {
    let mut rows = of(&first.groups, 0);
    let taken: HashSet<_> = first.groups.iter().map(|group| &group.name).collect();
    for mut row in of(&second.groups, first.runs.len()) {
        if taken.contains(&row.group) {
            row.group = format!("{} {}", second.runs[0].tool, row.group)
                .trim_end()
                .into();
        }
        rows.push(row);
    }
    first.groups = assemble(rows);
    first.runs.extend(second.runs);
    first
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
        return Err(NO_BENCHMARKS.into());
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
        None => timed(stats::median(samples), sampled_interval(samples)),
    }
}

/// hyperfine subtracts the shell's start-up, and writes zero where that took longer than usual. A
/// bound of zero allows no ratio, so then a few zeros are left out.
fn sampled_interval(samples: &[f64]) -> Option<Interval> {
    let of_all = stats::median_interval(samples).filter(|interval| interval.low > 0.0);
    of_all.or_else(|| {
        let positive = Vec::from_iter(samples.iter().copied().filter(|&time| time > 0.0));
        let interval = stats::median_interval(&positive)?;
        (3 * positive.len() >= 2 * samples.len()).then(|| Interval {
            low: interval.low.min(stats::median(samples)),
            ..interval
        })
    })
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

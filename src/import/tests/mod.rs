//! The fixtures are the real tools' output, less host names and paths.

mod criterion;
mod detection;
mod divan;
mod gbench;
mod hyperfine;
mod identity;
mod libtest;
mod rivals;
mod robustness;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::fault::FORMATS;
use crate::error::{Kind, Result};
use crate::results::model::{Group, Measurement, Outcome, Suite, Timing};
use crate::results::stats::Interval;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures")
        .join(name)
}

fn fixture_text(name: &str) -> String {
    std::fs::read_to_string(fixture(name))
        .unwrap()
        .replace("\r\n", "\n")
}

fn try_read(text: &str) -> Result<Suite> {
    super::detect::text(text, Path::new("saved.out")).inspect(assert_sound)
}

fn read(text: &str) -> Suite {
    try_read(text).unwrap()
}

/// The message, which must name the file.
fn refusal(result: Result<Suite>, file: &str) -> String {
    let error = result.unwrap_err();
    let message = error.to_string();
    assert_eq!(error.kind(), Kind::Input);
    assert!(message.contains(file), "{message}");
    message
}

#[track_caller]
fn assert_refused(text: &str, cause: &str) {
    let message = refusal(try_read(text), "saved.out");
    assert!(message.contains(cause), "{message}");
}

fn measurements(suite: &Suite) -> impl Iterator<Item = &Measurement> {
    suite.groups.iter().flat_map(|group| &group.measurements)
}

fn find<'a>(suite: &'a Suite, id: &str) -> &'a Measurement {
    measurements(suite).find(|m| m.id == id).expect(id)
}

fn interval(measurement: &Measurement) -> Option<Interval> {
    match measurement.outcome {
        Outcome::Timed(Timing::OneRun { interval, .. }) => interval,
        _ => panic!("not timed in one run: {measurement:?}"),
    }
}

#[track_caller]
fn assert_median(measurement: &Measurement, expected: f64) {
    let median = measurement.time().unwrap();
    assert!(
        (median - expected).abs() <= expected * 1e-9,
        "{median} for {expected}"
    );
}

/// Each group as `name: implementation | implementation @ input | input`, after `?` if unrelated.
fn layout(suite: &Suite) -> Vec<String> {
    let lines = suite.groups.iter().map(|group| {
        let names: Vec<_> = group.implementations.iter().map(|i| &*i.name).collect();
        let inputs: Vec<_> = group.inputs.iter().map(|i| &*i.label).collect();
        let line = format!(
            "{}{}: {} @ {}",
            if group.unrelated { "? " } else { "" },
            group.name,
            names.join(" | "),
            inputs.join(" | ")
        );
        line.trim_end_matches(" @ ").into()
    });
    lines.collect()
}

/// What the model promises of every suite.
fn assert_sound(suite: &Suite) {
    assert_eq!(suite.runs.len(), 1);
    assert!(!suite.groups.is_empty());
    let (mut ids, mut groups) = (HashSet::new(), HashSet::new());
    for group in &suite.groups {
        assert!(groups.insert(&group.name));
        let names: HashSet<_> = group.implementations.iter().map(|i| &i.name).collect();
        let inputs: HashSet<_> = group.inputs.iter().map(|i| &i.label).collect();
        assert_eq!(names.len(), group.implementations.len());
        assert_eq!(inputs.len(), group.inputs.len());
        let mut cells = HashSet::new();
        for m in &group.measurements {
            assert!(
                ids.insert(&m.id) && cells.insert((&m.name, &m.input)),
                "{m:?}"
            );
            assert!(
                names.contains(&m.name) && inputs.contains(&m.input),
                "{m:?}"
            );
            if let Some(median) = m.time() {
                assert!(median.is_finite() && median.is_sign_positive(), "{m:?}");
                assert!(
                    interval(m).is_none_or(|i| i.low > 0.0 && i.covers(median)),
                    "{m:?}"
                );
            }
        }
    }
}

//! An invented study of crates, with a second parameter, metrics and a rival build.

use super::study::takes;
use crate::results::build::{Build, RivalBuild};
use crate::results::metric::{Metric, Reading};
use crate::results::model::{Group, Machine, Measurement, Outcome, Parameter, Run, Suite};

/// Nanoseconds at 100 and at 10,000 bytes of level 1, and of level 9; then the size in bytes.
const CODECS: [(&str, [f64; 4], f64); 3] = [
    ("quick", [10.0, 10.0, 10.0, 10.0], 5000.0),
    ("tight", [5.0, 20.0, 20.0, 80.0], 2000.0),
    ("poor", [90.0, 90.0, 90.0, 90.0], 6000.0),
];

/// The suite `pack`, with the groups `text/level %=1` and `text/level %=9`.
pub(super) fn crates() -> Suite {
    let build = |rival| Build {
        used_crates: ["zip-it".into()].into(),
        dependencies: [("zip-it", "1.2.3"), ("libc", "0.2.1")]
            .map(|(name, version)| (name.into(), version.into()))
            .into(),
        rival,
        ..Build::default()
    };
    let native = RivalBuild {
        name: "native".into(),
        adds: "-Ctarget-cpu=native".into(),
    };
    let run = Run {
        builds: vec![build(None), build(Some(native))],
        machine: Some(Machine {
            rustc: Some("rustc 1.95.0".into()),
            ..Machine::default()
        }),
        ..Run::default()
    };
    Suite {
        name: "pack".into(),
        runs: vec![run],
        groups: vec![group("1", 0), group("9", 2)],
        ..Suite::default()
    }
}

fn group(level: &str, first_time: usize) -> Group {
    let parameter = Parameter {
        kind: "text".into(),
        name: "level %".into(),
        value: level.into(),
    };
    let metric = |name: &str, unit: &str, higher_is_better| Metric {
        name: name.into(),
        unit: unit.into(),
        higher_is_better,
    };
    let mut group = Group {
        name: parameter.group_name(),
        axis: Some("bytes".into()),
        work_unit: Some("byte".into()),
        parameter: Some(parameter),
        metrics: vec![metric("size", "B", false), metric("net gain", "dB", true)],
        ..Group::default()
    };
    for (name, times, size) in CODECS {
        for (input, &time) in ["100", "10000"].into_iter().zip(&times[first_time..]) {
            let id = format!("{}/{name}/{input}", group.name);
            let mut case = Measurement::new(id, name.into(), input.into(), takes(time));
            // The seeds move a gain far more than the codecs do.
            let gains = [-20.0, 0.0, 20.0].map(|seed| seed - size / 1e3);
            let readings = [("size", vec![size]), ("net gain", gains.into())];
            case.metrics.extend(readings.map(|(name, values)| {
                let margin = None;
                (name.into(), Reading { values, margin })
            }));
            group.measurements.push(case);
        }
    }
    group.list_names_and_inputs();
    group
}

/// The study, with another outcome for one codec at 10,000 bytes of level 9.
pub(super) fn crates_with(name: &str, outcome: Outcome) -> Suite {
    let mut suite = crates();
    let mut cases = suite.groups[1].measurements.iter_mut();
    let case = cases.rfind(|case| case.name == name).unwrap();
    (case.outcome, case.metrics) = (outcome, Default::default());
    suite
}

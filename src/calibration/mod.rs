//! Measures the method itself: how often it tells identical code apart, how small a real slowdown it
//! finds, and how far taking turns moves a time.

mod designs;
mod tables;
mod trial;
mod workloads;

use std::collections::HashMap;
use std::time::Duration;

use crate::error::Result;
use crate::measure::case::Case;
use crate::measure::machine;
use crate::measure::remote::Executable;
use crate::measure::rounds::Budget;
use crate::measure::schedule;
use crate::results::model::{
    Group, Implementation, Input, Measurement, Outcome, Run, Suite, Timing,
};
use crate::store::{ResultsKind, Store};
use crate::study::session;
use designs::{Design, LONG_TIME, SHORT_TIME};
use trial::Trial;

const SUITE: &str = "calibration";
const SIDES: [&str; 2] = ["first", "second"];
const TIME_LIMIT: Duration = Duration::from_secs(60);

/// `paces` are those that a calibration gives its workers.
pub(crate) fn serve_if_asked(paces: &[f64]) {
    if !paces.is_empty() {
        workloads::studies(paces).serve_if_asked();
    }
}

/// Stores the suite `calibration`, in which each input is one pair. A quick run has one of each kind.
pub(crate) fn measure(store: &Store, quick: bool) -> Result<()> {
    let _lock = session::lock(store)?;
    store.load(ResultsKind::Local, SUITE)?;
    let method = format!(
        "{} s for a pair of short calls and {} s for long ones, at most, in {}",
        SHORT_TIME.as_secs(),
        LONG_TIME.as_secs(),
        Budget::FULL.method()
    );
    let run = Run {
        quick,
        ..machine::own_run(&store.root, method)
    };
    let mut trials = verify(designs::all(quick))?;
    let bookings = trials.iter().map(|trial| trial.booking(quick)).collect();
    schedule::spread(bookings, Duration::MAX, |index, _| trials[index].visit())?;

    let mut groups: Vec<Group> = Vec::new();
    for trial in trials {
        if groups.last().is_none_or(|last| last.name != trial.group()) {
            groups.push(group(trial.group()));
        }
        let group = groups.last_mut().expect("one was just added");
        for (label, timings) in trial.into_pairs() {
            add_pair(group, label, timings);
        }
    }
    let suite = Suite {
        name: SUITE.into(),
        runs: vec![run],
        groups,
        ..Suite::default()
    };
    store
        .save_run(suite, crate::store::Unlisted::SetAside)
        .map(drop)
}

/// Probes each case once, however many trials it is in.
fn verify(designs: Vec<Design>) -> Result<Vec<Trial>> {
    let mut executable = Executable::this();
    executable.arguments.push("--paces".into());
    executable.arguments.extend(
        workloads::paces()
            .iter()
            .map(|pace| pace.to_string().into()),
    );
    let mut verified = HashMap::new();
    for id in designs.iter().flat_map(|design| &design.ids) {
        if !verified.contains_key(id) {
            verified.insert(id.clone(), Case::verify(&executable, id, None, TIME_LIMIT)?);
        }
    }
    let trial = |design: Design| {
        let cases = design.ids.each_ref().map(|id| verified[id].clone());
        Trial::new(design, cases)
    };
    Ok(designs.into_iter().map(trial).collect())
}

fn add_pair(group: &mut Group, label: String, timings: Vec<Timing>) {
    for (side, timing) in SIDES.into_iter().zip(timings) {
        let id = format!("{SUITE}/{}/{side}/{label}", group.name);
        let outcome = Outcome::Timed(timing);
        group
            .measurements
            .push(Measurement::new(id, side.into(), label.clone(), outcome));
    }
    group.inputs.push(Input {
        label,
        ..Input::default()
    });
}

fn group(name: &str) -> Group {
    Group {
        name: name.into(),
        axis: Some("pair".into()),
        implementations: SIDES
            .map(|side| Implementation {
                name: side.into(),
                ..Implementation::default()
            })
            .into(),
        ..Group::default()
    }
}

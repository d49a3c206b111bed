//! Measures the method itself: how often it tells identical code apart, how small a real slowdown it
//! finds, and how far taking turns moves a time.

mod tables;
mod workloads;

use std::collections::HashMap;
use std::time::Duration;

use crate::error::{Error, Result};
use crate::import;
use crate::measure::case::Case;
use crate::measure::functions;
use crate::measure::machine;
use crate::measure::protocol::Sampling;
use crate::measure::quiet::Lookout;
use crate::measure::remote::Executable;
use crate::measure::rounds::{self, Budget};
use crate::measure::schedule::{self, Booking};
use crate::results::model::{
    Group, Implementation, Input, Measurement, Outcome, Run, Suite, Timing,
};
use crate::store::{ResultsKind, Store};
use crate::study::session;
use tables::Unlike;

const SUITE: &str = "calibration";
const SIDES: [&str; 2] = ["first", "second"];
const TIME_LIMIT: Duration = Duration::from_secs(60);

/// Percents of slowdown with their numbers of trials.
const SHORT_TRIALS: [(u64, usize); 7] =
    [(0, 200), (1, 30), (2, 6), (3, 30), (5, 6), (10, 3), (20, 3)];
const LONG_TRIALS: [(u64, usize); 2] = [(0, 5), (5, 10)];
const RELOCATED_TRIALS: usize = 6;
const CRITERION_TRIALS: usize = 18;
const SHORT_TIME: Duration = Duration::from_secs(1);
const LONG_TIME: Duration = Duration::from_secs(10);
/// criterion on its own: its usual number of samples, in half a pair's time.
const ALONE: Sampling = Sampling {
    warm_up: Duration::from_millis(100),
    samples: 100,
    length: Duration::from_millis(4),
};

/// A pair whose visits are spread over the run among all the others', so that no condition has the
/// quiet minute to itself.
struct Trial {
    group: String,
    label: String,
    cases: [Case; 2],
    method: Method,
    /// It waits for a quiet core as a run with its budget would.
    lookout: Lookout,
    /// The first case's times without its rival. Those in turns are in each case's probe.
    undisturbed: Vec<f64>,
    alone: Vec<Timing>,
}

#[derive(Clone, Copy)]
enum Method {
    /// Two cases, in turns, for so long in all.
    Turns(Duration),
    /// Two cases, each left to criterion.
    Criterion,
    /// One case, undisturbed as the first and beside a rival as the second, for so long in all.
    /// Both count as calls of `length`, whatever they took when they were probed.
    Bias { length: Duration, time: Duration },
}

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
    let mut trials = trials(quick)?;
    let bookings = trials.iter().map(|trial| trial.booking(quick)).collect();
    schedule::spread(bookings, Duration::MAX, |index, _| trials[index].visit())?;

    let mut groups: Vec<Group> = Vec::new();
    for trial in trials {
        if groups.last().is_none_or(|group| group.name != trial.group) {
            groups.push(group(&trial.group));
        }
        trial.add_to(groups.last_mut().expect("one was just added"));
    }
    let suite = Suite {
        name: SUITE.into(),
        runs: vec![run],
        groups,
        ..Suite::default()
    };
    store.save_run(suite).map(drop)
}

fn trials(quick: bool) -> Result<Vec<Trial>> {
    let mut executable = Executable::this();
    executable.arguments.push("--paces".into());
    executable.arguments.extend(
        workloads::paces()
            .iter()
            .map(|pace| pace.to_string().into()),
    );
    let (mut verified, mut trials) = (HashMap::new(), Vec::new());
    let mut add = |group: &str, label: String, ids: &[String; 2], method| -> Result<()> {
        for id in ids {
            if !verified.contains_key(id) {
                verified.insert(id.clone(), Case::verify(&executable, id, None, TIME_LIMIT)?);
            }
        }
        let mut cases = ids.each_ref().map(|id| verified[id].clone());
        if let Method::Bias { length, .. } = method {
            cases.iter_mut().for_each(|case| case.probe.warm = length);
        }
        trials.push(Trial {
            group: group.into(),
            label,
            cases,
            method,
            lookout: match method {
                Method::Turns(time) => Lookout::within(time),
                // Busy moments are the harder test of bias, and it needs every round.
                _ => Lookout::default(),
            },
            undisturbed: Vec::new(),
            alone: Vec::new(),
        });
        Ok(())
    };
    let numbered = |count: usize| {
        (0..if quick { 1 } else { count }).map(|trial| (trial, (trial + 1).to_string()))
    };
    let name = |percent| {
        if percent == 0 {
            "identical".into()
        } else {
            format!("planted-{percent}")
        }
    };
    for (percent, count) in SHORT_TRIALS {
        for (trial, label) in numbered(count) {
            add(
                &name(percent),
                label,
                &workloads::short_pair(trial, percent),
                Method::Turns(SHORT_TIME),
            )?;
        }
    }
    for (percent, count) in LONG_TRIALS {
        for (trial, label) in numbered(count) {
            add(
                &format!("long-{}", name(percent)),
                label,
                &workloads::long_pair(trial, percent),
                Method::Turns(LONG_TIME),
            )?;
        }
    }
    for (trial, label) in numbered(RELOCATED_TRIALS) {
        add(
            "relocated",
            label,
            &workloads::relocated_pair(trial),
            Method::Turns(SHORT_TIME),
        )?;
    }
    for (trial, label) in numbered(CRITERION_TRIALS) {
        add(
            "criterion",
            label,
            &workloads::short_pair(trial, 0),
            Method::Criterion,
        )?;
    }
    for Unlike {
        label,
        ids,
        length,
        time,
    } in tables::unlike_pairs()
    {
        add("bias", label, &ids, Method::Bias { length, time })?;
    }
    Ok(trials)
}

impl Trial {
    fn booking(&self, quick: bool) -> Booking {
        let cost = functions::cost(&self.cases);
        let (cost, visits, time) = match self.method {
            Method::Turns(time) => (cost, *Budget::FULL.rounds.end(), time),
            Method::Criterion => (SHORT_TIME, 1, Duration::MAX),
            Method::Bias { time, .. } => (cost * 3 / 2, u32::MAX, time),
        };
        let most = if quick { visits.min(2) } else { visits };
        Booking {
            title: self.group.clone(),
            cost,
            rivals: self.cases.len(),
            visits: most.min(2)..=most,
            most_time: time,
        }
    }

    fn visit(&mut self) -> Result<()> {
        match self.method {
            Method::Turns(_) => {
                let cost = functions::cost(&self.cases);
                self.lookout.visit(cost, |lookout| {
                    functions::visit(&mut self.cases, lookout).map(drop)
                })?;
            }
            Method::Criterion => {
                for case in &self.cases {
                    let (median, interval) = import::criterion_mean(&case.sample_alone(ALONE)?)
                        .map_err(|cause| {
                            Error::input(format!(
                                "cannot read criterion's estimate of {}: {cause}",
                                case.id
                            ))
                        })?;
                    let interval = Some(interval);
                    self.alone.push(Timing::OneRun { median, interval });
                }
            }
            Method::Bias { .. } => {
                let alone = functions::visit_and_time_alone(&mut self.cases, &mut self.lookout)?;
                self.undisturbed.push(alone);
            }
        }
        Ok(())
    }

    fn add_to(self, group: &mut Group) {
        let is_single_call = !self.cases[0].probe.is_sampled();
        let in_rounds = |visits| rounds::timing(is_single_call, visits);
        let [first, second] = self.cases.map(|case| case.probe.visits);
        let timings = match self.method {
            Method::Turns(_) => [first, second].map(in_rounds).into(),
            Method::Criterion => self.alone,
            Method::Bias { .. } => [self.undisturbed, first].map(in_rounds).into(),
        };
        let label = self.label;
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

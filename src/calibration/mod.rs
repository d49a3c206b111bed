//! Measures the method itself: how often it tells identical code apart, how small a real slowdown it
//! finds, and how far taking turns moves a time.

mod workloads;

use std::collections::HashMap;
use std::time::Duration;

use crate::error::Result;
use crate::measure::functions::{self, Case};
use crate::measure::machine;
use crate::measure::protocol::Sampling;
use crate::measure::remote::Executable;
use crate::measure::rounds::{self, Budget};
use crate::measure::schedule::{self, Booking};
use crate::measure::turns::Manner;
use crate::results::model::{
    Group, Implementation, Input, Measurement, Outcome, Run, Suite, Timing,
};
use crate::store::{ResultsKind, Store};
use crate::study::session;

const SUITE: &str = "calibration";
const SIDES: [&str; 2] = ["first", "second"];
const TIME_LIMIT: Duration = Duration::from_secs(60);

/// Percents of slowdown with their numbers of trials.
const SHORT_TRIALS: [(u64, usize); 7] =
    [(0, 100), (1, 30), (2, 6), (3, 30), (5, 6), (10, 3), (20, 3)];
const LONG_TRIALS: [(u64, usize); 2] = [(0, 5), (5, 10)];
const RELOCATED_TRIALS: usize = 6;
const CRITERION_TRIALS: usize = 18;
/// For short, medium and long calls. A time that depends on a shared cache varies severalfold.
const BIAS_VISITS: [u32; 3] = [240, 120, 80];
const SHORT_TIME: Duration = Duration::from_secs(1);
const LONG_TIME: Duration = Duration::from_secs(10);
/// criterion on its own: its usual number of samples, in half a pair's time.
const ALONE: Sampling = Sampling {
    warm_up: Duration::from_millis(100),
    samples: 100,
    length: Duration::from_millis(4),
};

/// Pairs whose visits are spread over the run among all the others', so that no condition has the
/// quiet minute to itself.
struct Trial {
    group: String,
    /// One for each pair.
    labels: Vec<String>,
    cases: Vec<Case>,
    method: Method,
    /// Each visit's times: first and second of one pair, then of the next.
    visits: Vec<Vec<f64>>,
    alone: Vec<Timing>,
}

#[derive(Clone, Copy)]
enum Method {
    /// Two cases, in turns, for so long in all.
    Turns(Duration),
    /// Two cases, each left to criterion.
    Criterion,
    /// Any cases, each undisturbed as the first of its pair and in turns with the others as the second.
    Bias(u32),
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
    schedule::spread(bookings, Duration::MAX, |index| trials[index].visit())?;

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
    let mut add = |group: &str, labels: Vec<String>, ids: &[String], method| -> Result<()> {
        for id in ids {
            if !verified.contains_key(id) {
                verified.insert(id.clone(), Case::verify(&executable, id, None, TIME_LIMIT)?);
            }
        }
        let cases = ids.iter().map(|id| verified[id].clone()).collect();
        trials.push(Trial {
            group: group.into(),
            labels,
            cases,
            method,
            visits: Vec::new(),
            alone: Vec::new(),
        });
        Ok(())
    };
    let numbered = |count: usize| {
        (0..if quick { 1 } else { count }).map(|trial| (trial, vec![(trial + 1).to_string()]))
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
    for (rivals, visits) in workloads::unlike_rivals().into_iter().zip(BIAS_VISITS) {
        let (labels, ids): (Vec<_>, Vec<_>) = rivals.into_iter().unzip();
        add("bias", labels, &ids, Method::Bias(visits))?;
    }
    Ok(trials)
}

impl Trial {
    fn booking(&self, quick: bool) -> Booking {
        let cost = functions::cost(&self.cases);
        let (cost, visits, time) = match self.method {
            Method::Turns(time) => (cost, *Budget::FULL.rounds.end(), time),
            Method::Criterion => (SHORT_TIME, 1, Duration::MAX),
            Method::Bias(visits) => (2 * cost, visits, Duration::MAX),
        };
        let most = if quick { visits.min(2) } else { visits };
        Booking {
            title: self.group.clone(),
            cost,
            visits: most.min(2)..=most,
            most_time: time,
        }
    }

    fn visit(&mut self) -> Result<()> {
        match self.method {
            Method::Turns(_) => self
                .visits
                .push(functions::visit(&self.cases, Manner::InTurns)?),
            Method::Criterion => {
                for case in &self.cases {
                    let (median, interval) = case.sample_alone(ALONE)?;
                    let interval = Some(interval);
                    self.alone.push(Timing::OneRun { median, interval });
                }
            }
            Method::Bias(_) => {
                let mut manners = [Manner::Undisturbed, Manner::InTurns];
                fastrand::shuffle(&mut manners);
                let mut times = vec![0.0; 2 * self.cases.len()];
                for manner in manners {
                    let places = times
                        .iter_mut()
                        .skip(usize::from(manner == Manner::InTurns))
                        .step_by(2);
                    places
                        .zip(functions::visit(&self.cases, manner)?)
                        .for_each(|(place, time)| *place = time);
                }
                self.visits.push(times);
            }
        }
        Ok(())
    }

    fn add_to(self, group: &mut Group) {
        let is_single_call = !self.cases[0].probe.is_sampled();
        let mut timings = rounds::timings(&self.visits, |_| is_single_call)
            .into_iter()
            .chain(self.alone);
        for label in self.labels {
            for (side, timing) in SIDES.into_iter().zip(&mut timings) {
                let id = format!("{SUITE}/{}/{side}/{label}", group.name);
                group.measurements.push(Measurement::new(
                    id,
                    side.into(),
                    label.clone(),
                    Outcome::Timed(timing),
                ));
            }
            group.inputs.push(Input {
                label,
                ..Input::default()
            });
        }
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

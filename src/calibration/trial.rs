//! Times one pair, in visits that are spread over the run among all the others', so that no condition
//! has the quiet minute to itself.

use std::time::Duration;

use super::designs::{Design, Method, SHORT_TIME};
use crate::error::{Error, Result};
use crate::import;
use crate::measure::case::Case;
use crate::measure::functions;
use crate::measure::protocol::Sampling;
use crate::measure::quiet::Lookout;
use crate::measure::rounds::{self, Budget};
use crate::measure::schedule::Booking;
use crate::results::model::Timing;
use crate::text::say;

/// criterion on its own: its usual number of samples, in half a pair's time.
const ALONE: Sampling = Sampling {
    warm_up: Duration::from_millis(100),
    samples: 100,
    length: Duration::from_millis(4),
};

pub(super) struct Trial {
    design: Design,
    cases: [Case; 2],
    /// Its own and not the schedule's, so that it waits for a quiet core as a run with its budget would.
    lookout: Lookout,
    /// Each case's times without its rival. Those beside it are in the case's probe.
    undisturbed: [Vec<f64>; 2],
    by_criterion: Vec<Timing>,
}

impl Trial {
    pub(super) fn new(design: Design, mut cases: [Case; 2]) -> Self {
        if let Method::Bias(exposure) = design.method {
            // So that a slow spell in the probe can't put it among calls of another length.
            for case in &mut cases {
                case.probe.warm = exposure.length;
            }
            if functions::all_take_turns(&cases) != exposure.is_in_turns {
                let how = if exposure.is_in_turns {
                    "apart"
                } else {
                    "in turns"
                };
                let label = &design.label;
                say!("note: `{label}` runs {how} on this machine, unlike in the method chapter");
            }
        }
        Self {
            lookout: match design.method {
                Method::Rounds(time) => Lookout::within(time),
                // Busy moments are the harder test of bias, and it needs every round.
                _ => Lookout::default(),
            },
            design,
            cases,
            undisturbed: Default::default(),
            by_criterion: Vec::new(),
        }
    }

    pub(super) fn group(&self) -> &str {
        &self.design.group
    }

    pub(super) fn booking(&self, quick: bool) -> Booking {
        let cost = functions::cost(&self.cases);
        let (cost, visits, time) = match self.design.method {
            Method::Rounds(time) => (cost, *Budget::FULL.rounds.end(), time),
            Method::Criterion => (SHORT_TIME, 1, Duration::MAX),
            Method::Bias(exposure) => (cost * 2, u32::MAX, exposure.time),
        };
        let most = if quick { visits.min(2) } else { visits };
        Booking {
            title: self.group().into(),
            cost,
            rivals: self.cases.len(),
            visits: most.min(2)..=most,
            most_time: time,
        }
    }

    pub(super) fn visit(&mut self) -> Result<()> {
        match self.design.method {
            Method::Rounds(_) => {
                let cost = functions::cost(&self.cases);
                self.lookout.visit(cost, |lookout| {
                    functions::visit(&mut self.cases, lookout).map(drop)
                })?;
            }
            Method::Criterion => {
                for case in &self.cases {
                    self.by_criterion.push(by_criterion(case)?);
                }
            }
            Method::Bias(_) => {
                let alone = functions::visit_and_time_alone(&mut self.cases, &mut self.lookout)?;
                for (times, time) in self.undisturbed.iter_mut().zip(alone) {
                    times.push(time);
                }
            }
        }
        Ok(())
    }

    /// Labels, each with two timings to compare. A trial of bias has a pair for either case.
    pub(super) fn into_pairs(self) -> Vec<(String, Vec<Timing>)> {
        let is_single_call = !self.cases[0].probe.is_sampled();
        let timing = |visits| rounds::timing(is_single_call, visits);
        let timings = |sides: [_; 2]| sides.map(timing).into();
        let [first, second] = self.cases.map(|case| case.probe.visits);
        let label = self.design.label;
        match self.design.method {
            Method::Rounds(_) => vec![(label, timings([first, second]))],
            Method::Criterion => vec![(label, self.by_criterion)],
            Method::Bias(_) => {
                let [first_alone, second_alone] = self.undisturbed;
                vec![
                    (label.clone(), timings([first_alone, first])),
                    (format!("{label} rival"), timings([second_alone, second])),
                ]
            }
        }
    }
}

fn by_criterion(case: &Case) -> Result<Timing> {
    let id = &case.id;
    let (median, interval) =
        import::criterion_mean(&case.sample_alone(ALONE)?).map_err(|cause| {
            Error::input(format!("cannot read criterion's estimate of {id}: {cause}"))
        })?;
    Ok(Timing::OneRun {
        median,
        interval: Some(interval),
    })
}

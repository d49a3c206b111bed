//! Runs a program that times all of its benchmarks by itself, once a round, and reads its report.

use std::cell::RefCell;
use std::collections::HashMap;
use std::process::Stdio;
use std::rc::Rc;
use std::time::Duration;

use super::Executable;
use crate::import;
use crate::measure::method::Method;
use crate::measure::process::Process;
use crate::measure::runner::{Fault, Round, Runner, Running, Runs};
use crate::measure::sample::{LongRun, Sample};
use crate::results::model::{Suite, Way};

pub(crate) const MISSING: &str = "a later round gave it no time";

/// The nanoseconds of each benchmark, or why it has none.
type Times = HashMap<String, Result<f64, String>>;

pub(crate) struct Harness {
    run: Box<dyn FnMut() -> Result<Suite, Fault>>,
    /// From the run of the latest round.
    times: Times,
    round: usize,
}

/// One benchmark of a [`Harness`].
pub(crate) struct Reported {
    harness: Rc<RefCell<Harness>>,
    id: String,
    first_time: Result<f64, String>,
}

impl Harness {
    /// A runner for each benchmark of the first round's `report`. `run` makes the later ones.
    pub(crate) fn share(
        report: &Suite,
        run: impl FnMut() -> Result<Suite, Fault> + 'static,
    ) -> Vec<(String, Reported)> {
        let mut first_times = times(report);
        let harness = Rc::new(RefCell::new(Self {
            run: Box::new(run),
            times: first_times.clone(),
            round: 0,
        }));
        let runners = report.measurements().filter_map(|measurement| {
            let (id, first_time) = first_times.remove_entry(&measurement.id)?;
            let runner = Reported {
                harness: harness.clone(),
                id: id.clone(),
                first_time,
            };
            Some((id, runner))
        });
        runners.collect()
    }
}

impl Reported {
    pub(crate) fn has_time(&self) -> bool {
        self.first_time.is_ok()
    }
}

/// Runs a bench target of divan or libtest, and reads what it prints.
pub(crate) fn printed_report(executable: &Executable) -> Result<Suite, Fault> {
    let mut command = executable.command();
    command.arg("--bench").stdin(Stdio::null());
    let mut process = Process::start_logging(&mut command, true, Duration::MAX)
        .map_err(|cause| Fault::Failed(format!("it can't be started: {cause}")))?;
    let (exit, _) = process.finish()?;
    if !exit.status.success() {
        return Err(Fault::Failed(process.cause_of_death(exit.status)));
    }
    import::detect::text(&process.log(), "its output".as_ref())
        .map_err(|cause| Fault::Failed(cause.to_string()))
}

fn times(report: &Suite) -> Times {
    let times = report.measurements().map(|measurement| {
        let reason = measurement.outcome.reason().unwrap_or("it took no time");
        let time = measurement.time().filter(|&time| time > 0.0);
        (measurement.id.clone(), time.ok_or_else(|| reason.into()))
    });
    times.collect()
}

impl Runner for Reported {
    fn long_run(&mut self, _: Duration) -> Result<LongRun, Fault> {
        let time = self.first_time.clone().map_err(Fault::Failed)?;
        Ok(LongRun {
            samples: vec![Sample::by_the_clock(1, time)],
            way: Way::Whole,
            bytes: 0,
        })
    }

    fn start(&mut self, round: Round, _: &Method) -> Result<Box<dyn Running + '_>, Fault> {
        Ok(Runs::new(1, move || {
            let state = &mut *self.harness.borrow_mut();
            if state.round != round.index {
                (state.times, state.round) = (times(&(state.run)()?), round.index);
            }
            let missing = || Err(MISSING.into());
            let time = state.times.get(&self.id).cloned().unwrap_or_else(missing);
            Ok(Sample::by_the_clock(1, time.map_err(Fault::Failed)?))
        }))
    }
}

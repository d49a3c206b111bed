//! Measures the cases of studies, each in a worker process of its own.

use std::time::Duration;

use super::counts::Counter;
use super::os::Pinned;
use super::probe::{LONGEST_WARMED, Probe};
use super::protocol::{JOB_VARIABLE, Job, Reply, Sampling, Task, WarmUp};
use super::remote::{Executable, Remote};
use super::tether::Tether;
use super::turns::{self, Contestant, Manner, Pace, SLICE};
use crate::error::{Error, Result};
use crate::results::counts::Counts;
use crate::scratch::Scratch;
use crate::stats::Interval;
use crate::text::escape;

/// Starting a worker, and ending it.
const OVERHEAD: Duration = Duration::from_millis(3);
/// How many times the time limit a call may take under valgrind.
const VALGRINDS_PATIENCE: u32 = 10;

/// A benchmark whose answer is verified, ready to be timed.
#[derive(Clone, Debug)]
pub(crate) struct Case {
    pub executable: Executable,
    pub id: String,
    /// A case on the same input whose answer this one's must equal.
    pub witness: Option<String>,
    /// The longest that one call may take.
    pub limit: Duration,
    pub probe: Probe,
}

/// The ids of an executable's benchmarks.
pub(crate) fn list(executable: &Executable, limit: Duration) -> Result<Vec<String>> {
    let tether = tether()?;
    let mut remote = Remote::start(
        executable,
        &Job::List,
        "the list of benchmarks",
        limit,
        None,
        &tether,
    )?;
    match remote.reply()? {
        Reply::Cases(ids) => Ok(ids),
        other => Err(remote.unexpected(&other)),
    }
}

impl Case {
    /// Calls the benchmark in a fresh process, for its answer, its memory and its rough cost.
    pub(crate) fn verify(
        executable: &Executable,
        id: &str,
        witness: Option<String>,
        limit: Duration,
    ) -> Result<Self> {
        let mut case = Self {
            executable: executable.clone(),
            id: id.into(),
            witness,
            limit,
            probe: Probe::default(),
        };
        let tether = tether()?;
        let mut remote = case.start(
            Task::Probe {
                witness: case.witness.clone(),
            },
            None,
            &tether,
        )?;
        match remote.reply()? {
            Reply::Probed(probe) => case.probe = probe,
            other => return Err(remote.unexpected(&other)),
        }
        Ok(case)
    }

    /// Leaves it to criterion alone, for as long as `sampling` says. Returns the time and the interval
    /// that criterion's console would print.
    pub(crate) fn sample_alone(&self, sampling: Sampling) -> Result<(f64, Interval)> {
        let scratch = Scratch::folder(&std::env::temp_dir(), "benchbook-")
            .map_err(|cause| Error::file(&std::env::temp_dir(), cause))?;
        let (tether, folder) = (tether()?, scratch.path().into());
        let mut remote = self.start(Task::SampleAlone { sampling, folder }, None, &tether)?;
        let reply = remote.reply()?;
        let estimate = || {
            let Reply::Estimated(text) = &reply else {
                return None;
            };
            let estimates: serde_json::Value = serde_json::from_str(text).ok()?;
            let (mean, bounds) = (
                &estimates["mean"],
                &estimates["mean"]["confidence_interval"],
            );
            let (low, high) = (
                bounds["lower_bound"].as_f64()?,
                bounds["upper_bound"].as_f64()?,
            );
            Some((mean["point_estimate"].as_f64()?, Interval { low, high }))
        };
        estimate().ok_or_else(|| remote.unexpected(&reply))
    }

    /// Counts one call under valgrind. `counter` holds this case's executable.
    pub(crate) fn count(&self, counter: &Counter) -> Result<Counts> {
        let job = serde_json::to_string(&Job::Case {
            id: self.id.clone(),
            task: Task::Count,
        });
        let environment = [(
            JOB_VARIABLE.into(),
            job.expect("a job has only string keys"),
        )];
        let limit = self.limit.saturating_mul(VALGRINDS_PATIENCE);
        let counted = counter.count(&tether()?, &self.executable.arguments, &environment, limit);
        counted.map_err(|cause| {
            Error::input(format!(
                "cannot count {}: {cause}",
                escape::terminal(&self.id)
            ))
        })
    }

    fn start(&self, task: Task, core: Option<usize>, tether: &Tether) -> Result<Remote> {
        let job = Job::Case {
            id: self.id.clone(),
            task,
        };
        Remote::start(&self.executable, &job, &self.id, self.limit, core, tether)
    }
}

/// Whether these rivals are timed by their first call in a process. Either all are or none is.
pub(crate) fn are_cold(rivals: &[Case]) -> bool {
    rivals.iter().all(|case| case.probe.warm > LONGEST_WARMED)
}

fn sampling(rivals: &[Case]) -> Sampling {
    let sampled = rivals
        .iter()
        .map(|case| &case.probe)
        .filter(|probe| probe.is_sampled());
    Sampling::in_turns(sampled.map(|probe| probe.warm).max().unwrap_or_default())
}

/// About how long a visit takes.
pub(crate) fn cost(rivals: &[Case]) -> Duration {
    let (sampling, cold) = (sampling(rivals), are_cold(rivals));
    let time = |probe: &Probe| match probe.is_sampled() {
        true => (sampling.length.max(probe.warm) + probe.warm) * (sampling.samples + 1),
        false if cold => probe.cold,
        false => probe.cold + probe.warm,
    };
    rivals.iter().map(|case| OVERHEAD + time(&case.probe)).sum()
}

/// Starts a process for each rival, and returns their times in nanoseconds a call.
pub(crate) fn visit(rivals: &[Case], manner: Manner) -> Result<Vec<f64>> {
    let together = rivals.iter().filter_map(|case| case.probe.peak_bytes).sum();
    let order = turns::drawn_order(rivals.len());
    // Rivals in turns are alive together.
    let at_once = match manner {
        Manner::InTurns if crate::memory::can_hold(together) => rivals.len().max(1),
        _ => 1,
    };
    let core = turns::draw_core();
    let setting = Setting {
        core,
        cold: are_cold(rivals),
        sampling: sampling(rivals),
        has_company: at_once > 1,
    };
    let mut times = vec![0.0; rivals.len()];
    for company in order.chunks(at_once) {
        let tether = tether()?;
        let start = |&index: &usize| Runner::start(&rivals[index], setting, &tether);
        let mut runners: Vec<Runner> = company.iter().map(start).collect::<Result<_>>()?;
        runners.iter_mut().try_for_each(Runner::await_readiness)?;
        let pinned = Pinned::to(core.as_slice());
        runners.iter_mut().try_for_each(Runner::warm_up)?;
        let measured = turns::take_turns(&mut runners).map_err(|(_, error)| error)?;
        drop(pinned);
        runners.iter_mut().try_for_each(Runner::check_answer)?;
        for (&index, time) in company.iter().zip(measured) {
            times[index] = time;
        }
    }
    Ok(times)
}

fn tether() -> Result<Tether> {
    Tether::new().map_err(|cause| Error::input(format!("cannot start a process: {cause}")))
}

/// What the rivals of one visit have in common.
#[derive(Clone, Copy)]
struct Setting {
    core: Option<usize>,
    cold: bool,
    sampling: Sampling,
    has_company: bool,
}

struct Runner {
    remote: Remote,
    pace: Pace,
    is_stopped: bool,
}

impl Runner {
    fn start(case: &Case, setting: Setting, tether: &Tether) -> Result<Self> {
        let Setting {
            core,
            cold,
            sampling,
            has_company,
        } = setting;
        let probe = &case.probe;
        let own_core = core.filter(|_| !probe.uses_cores && !probe.waits);
        let (task, pace) = if probe.is_sampled() {
            let task = Task::Sample {
                core: own_core,
                sampling,
            };
            (task, Pace::Samples(sampling.samples))
        } else {
            let task = Task::Call {
                core: own_core,
                warm_up: match probe.warm {
                    _ if cold => WarmUp::Never,
                    length if length <= SLICE => WarmUp::InItsTurn,
                    _ => WarmUp::BeforeItsTurn,
                },
                by_own_time: probe.can_be_sliced(),
                verified: probe.answer.clone(),
                witness: case.witness.clone(),
            };
            let is_sliced = has_company && probe.can_be_sliced() && probe.warm > SLICE;
            (
                task,
                if is_sliced {
                    Pace::Sliced(probe.warm)
                } else {
                    Pace::Whole
                },
            )
        };
        Ok(Self {
            remote: case.start(task, core, tether)?,
            pace,
            is_stopped: false,
        })
    }

    fn await_readiness(&mut self) -> Result<()> {
        match self.remote.reply()? {
            Reply::Waiting => Ok(()),
            other => Err(self.remote.unexpected(&other)),
        }
    }

    fn warm_up(&mut self) -> Result<()> {
        let Pace::Samples(_) = self.pace else {
            return Ok(());
        };
        self.remote.go();
        self.await_readiness()
    }

    fn check_answer(&mut self) -> Result<()> {
        if let Pace::Samples(_) = self.pace {
            return Ok(());
        }
        self.remote.go();
        match self.remote.reply()? {
            Reply::Checked => Ok(()),
            other => Err(self.remote.unexpected(&other)),
        }
    }
}

impl Contestant for Runner {
    type Fault = Error;

    fn pace(&self) -> Pace {
        self.pace
    }

    fn take_turn(&mut self) -> Result<Option<Vec<f64>>> {
        if self.is_stopped {
            self.remote.resume();
        } else {
            self.remote.go();
        }
        let reply = match self.pace {
            Pace::Sliced(_) => self.remote.reply_within(SLICE)?,
            _ => Some(self.remote.reply()?),
        };
        self.is_stopped = reply.is_none();
        match reply {
            None => self.remote.stop(),
            Some(Reply::Waiting) => {}
            Some(Reply::Timed(samples)) => return Ok(Some(samples)),
            Some(other) => return Err(self.remote.unexpected(&other)),
        }
        Ok(None)
    }
}

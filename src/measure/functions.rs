//! Measures the cases of studies, each in a worker process of its own.

use std::time::Duration;

use super::counts::Counter;
use super::os::Pinned;
use super::probe::{LONGEST_WARMED, Probe};
use super::protocol::{JOB_VARIABLE, Job, Reply, Sampling, Task, WarmUp};
use super::quiet;
use super::remote::{Executable, Remote};
use super::tether::Tether;
use super::turns::{self, Contestant, Pace, SLICE};
use crate::error::{Error, Result};
use crate::results::counts::Counts;
use crate::scratch::Scratch;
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

    /// Leaves it to criterion alone, for as long as `sampling` says. Returns criterion's `estimates.json`.
    pub(crate) fn sample_alone(&self, sampling: Sampling) -> Result<String> {
        let scratch = Scratch::folder(&std::env::temp_dir(), "benchbook-")
            .map_err(|cause| Error::file(&std::env::temp_dir(), cause))?;
        let (tether, folder) = (tether()?, scratch.path().into());
        let mut remote = self.start(Task::SampleAlone { sampling, folder }, None, &tether)?;
        match remote.reply()? {
            Reply::Estimated(text) => Ok(text),
            other => Err(remote.unexpected(&other)),
        }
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
fn are_cold(rivals: &[Case]) -> bool {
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
pub(crate) fn visit(rivals: &mut [Case]) -> Result<Vec<f64>> {
    visit_in(Setting::of(rivals), rivals)
}

/// Makes a visit, and returns the first rival's time when it is left undisturbed instead. The two are
/// taken on one core, in an order drawn by lot.
pub(crate) fn alone_and_in_turns(rivals: &mut [Case]) -> Result<f64> {
    let setting = Setting::of(rivals);
    let mut alone = 0.0;
    for way in turns::drawn_order(2) {
        match way {
            0 => alone = time_together(&[&rivals[0]], setting)?[0],
            _ => _ = visit_in(setting, rivals)?,
        }
    }
    Ok(alone)
}

fn visit_in(setting: Setting, rivals: &mut [Case]) -> Result<Vec<f64>> {
    let together = rivals.iter().filter_map(|case| case.probe.peak_bytes).sum();
    // Rivals in turns are alive together.
    let at_once = match crate::memory::can_hold(together) {
        true => rivals.len().max(1),
        false => 1,
    };
    let mut times = vec![0.0; rivals.len()];
    for company in turns::drawn_order(rivals.len()).chunks(at_once) {
        let cases = Vec::from_iter(company.iter().map(|&index| &rivals[index]));
        for (&index, time) in company.iter().zip(time_together(&cases, setting)?) {
            times[index] = time;
            rivals[index].probe.visits.push(time);
        }
    }
    Ok(times)
}

fn time_together(cases: &[&Case], setting: Setting) -> Result<Vec<f64>> {
    let tether = tether()?;
    let start = |case: &&Case| Runner::start(case, setting, cases.len() > 1, &tether);
    let mut runners: Vec<Runner> = cases.iter().map(start).collect::<Result<_>>()?;
    runners.iter_mut().try_for_each(Runner::await_readiness)?;
    let pinned = Pinned::to(setting.core.as_slice());
    runners.iter_mut().try_for_each(Runner::warm_up)?;
    let times = turns::take_turns(&mut runners).map_err(|(_, error)| error)?;
    drop(pinned);
    runners.iter_mut().try_for_each(Runner::check_answer)?;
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
}

impl Setting {
    fn of(rivals: &[Case]) -> Self {
        Self {
            core: quiet::best_core(),
            cold: are_cold(rivals),
            sampling: sampling(rivals),
        }
    }
}

struct Runner {
    remote: Remote,
    pace: Pace,
    is_stopped: bool,
}

impl Runner {
    fn start(case: &Case, setting: Setting, has_company: bool, tether: &Tether) -> Result<Self> {
        let Setting {
            core,
            cold,
            sampling,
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
                    Pace::Sliced(probe.expected())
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

    fn take_turn(&mut self, is_displaced: bool) -> Result<Option<Vec<f64>>> {
        // Its first turn too comes after others have pushed its input out of the caches.
        if let Pace::Sliced(_) = self.pace {
            self.remote.resume(is_displaced);
        }
        if !self.is_stopped {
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

//! Workers that are alive together, and take turns.

use super::case::{self, Case};
use super::lineup;
use super::os::Pinned;
use super::protocol::{Reply, Sampling, Task, WarmUp};
use super::remote::Remote;
use super::tether::Tether;
use super::turns::{self, Contestant, Pace};
use crate::error::{Error, Result};

/// What the rivals of one visit have in common.
#[derive(Clone, Copy)]
pub(super) struct Setting {
    /// Whether a long call is the first in its process.
    pub cold: bool,
    pub sampling: Sampling,
}

pub(super) struct Company {
    runners: Vec<Runner>,
    _tether: Tether,
}

impl Company {
    /// Returns once every worker has its input, and waits for its first timed turn.
    pub(super) fn start(cases: &[&Case], setting: Setting) -> Result<Self> {
        let tether = case::tether()?;
        let start = |case: &&Case| Runner::start(case, setting, cases.len() > 1, &tether);
        let mut runners: Vec<Runner> = cases.iter().map(start).collect::<Result<_>>()?;
        runners.iter_mut().try_for_each(Runner::await_readiness)?;
        runners.iter_mut().try_for_each(Runner::warm_up)?;
        Ok(Self {
            runners,
            _tether: tether,
        })
    }

    /// Each one's time on that core, in nanoseconds a call.
    pub(super) fn time(mut self, core: Option<usize>) -> Result<Vec<f64>> {
        let pinned = Pinned::to(core.as_slice());
        if let Some(core) = core {
            for runner in &self.runners {
                runner.remote.meet_on(core, runner.needs_one_core);
            }
        }
        let times = turns::take_turns(&mut self.runners).map_err(|(_, error)| error)?;
        drop(pinned);
        self.runners.iter_mut().try_for_each(Runner::check_answer)?;
        Ok(times)
    }
}

/// The time of a case that nothing disturbs. It makes its input on that core too.
pub(super) fn time_alone(case: &Case, setting: Setting, core: Option<usize>) -> Result<f64> {
    let pinned = Pinned::to(core.filter(|_| case.probe.needs_one_core()).as_slice());
    let company = Company::start(&[case], setting)?;
    drop(pinned);
    Ok(company.time(core)?[0])
}

struct Runner {
    remote: Remote,
    pace: Pace,
    needs_one_core: bool,
    is_stopped: bool,
}

impl Runner {
    fn start(case: &Case, setting: Setting, has_company: bool, tether: &Tether) -> Result<Self> {
        let (Setting { cold, sampling }, probe) = (setting, &case.probe);
        let (task, pace) = if probe.is_sampled() {
            (
                Task::Sample {
                    sampling,
                    has_company,
                    calls_if_cold: lineup::calls_if_cold(probe),
                },
                Pace::Samples(sampling.samples),
            )
        } else {
            let task = Task::Call {
                warm_up: if cold {
                    WarmUp::default()
                } else {
                    lineup::warm_up(probe, case.primer.as_deref())
                },
                by_own_time: probe.can_be_sliced(),
                verified: probe.answer.clone(),
                witness: case.witness.clone(),
            };
            let length = probe.expected();
            let slice = lineup::slice(probe).filter(|_| has_company);
            (
                task,
                slice.map_or(Pace::Whole, |slice| Pace::Sliced { length, slice }),
            )
        };
        Ok(Self {
            remote: case.start(task, tether)?,
            pace,
            needs_one_core: probe.needs_one_core(),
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
        if let Pace::Sliced { .. } = self.pace {
            self.remote.resume(is_displaced);
        }
        if !self.is_stopped {
            self.remote.go();
        }
        let reply = match self.pace {
            Pace::Sliced { slice, .. } => self.remote.reply_within(slice)?,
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

//! One benchmark of a study, and the jobs that a worker process does for it.

use std::time::Duration;

use super::counts::Counter;
use super::probe::Probe;
use super::protocol::{JOB_VARIABLE, Job, Reply, Sampling, Task};
use super::remote::{Executable, Remote};
use super::tether::Tether;
use crate::error::{Error, Result};
use crate::results::counts::Counts;
use crate::text::escape;

/// How many times the time limit a call may take under valgrind.
const VALGRINDS_PATIENCE: u32 = 10;

/// A benchmark whose answer is verified, ready to be timed.
#[derive(Clone, Debug)]
pub(crate) struct Case {
    pub executable: Executable,
    pub id: String,
    /// A case on the same input whose answer this one's must equal.
    pub witness: Option<String>,
    /// The same implementation on a smaller input, which may stand in for a dear warm-up.
    pub primer: Option<String>,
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
            primer: None,
            limit,
            probe: Probe::default(),
        };
        let tether = tether()?;
        let mut remote = case.start(
            Task::Probe {
                witness: case.witness.clone(),
            },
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
        let scratch = tempfile::TempDir::with_prefix("benchbook-")
            .map_err(|cause| Error::file(&std::env::temp_dir(), cause))?;
        let (tether, folder) = (tether()?, scratch.path().into());
        let mut remote = self.start(Task::SampleAlone { sampling, folder }, &tether)?;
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

    pub(super) fn start(&self, task: Task, tether: &Tether) -> Result<Remote> {
        let job = Job::Case {
            id: self.id.clone(),
            task,
        };
        Remote::start(&self.executable, &job, &self.id, self.limit, tether)
    }
}

pub(super) fn tether() -> Result<Tether> {
    Tether::new().map_err(|cause| Error::input(format!("cannot start a process: {cause}")))
}

//! One piece of measuring, handed to a fresh process so that no benchmark inherits another's heap.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::import;
use crate::stats::Interval;
use crate::store::{ResultsKind, Store};

/// Holds a worker's job. An environment variable keeps workers out of the public commands.
pub(super) const JOB_VARIABLE: &str = "BENCHBOOK_JOB";
pub(super) const EMPTY_CALL: &str = "empty-call";

/// What to call.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Subject {
    pub puzzle: String,
    /// None for the empty call.
    pub implementation: Option<String>,
    pub size: u64,
    /// Calls that count as one, which is how the calibration plants a slowdown.
    pub repeats: u32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Sampling {
    pub warm_up: Duration,
    pub measuring: Duration,
    pub samples: usize,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Job {
    Call(Subject),
    Sample(Subject, Sampling),
}

/// What a single call gave.
#[derive(Serialize, Deserialize)]
pub(super) struct Called {
    pub answer: u128,
    pub nanoseconds: f64,
    pub peak_bytes: Option<u64>,
}

impl Subject {
    pub(super) fn new(puzzle: &str, implementation: Option<&str>, size: u64) -> Self {
        Self {
            puzzle: puzzle.into(),
            implementation: implementation.map(String::from),
            size,
            repeats: 1,
        }
    }

    pub(super) fn id(&self) -> String {
        match &self.implementation {
            Some(name) => format!("{}/{name}/{}", self.puzzle, self.size),
            None => format!("{}/{EMPTY_CALL}", self.puzzle),
        }
    }
}

/// The right to measure in one notebook, and a scratch folder for criterion.
pub(super) struct Workbench {
    scratch: PathBuf,
    _lock: File,
}

impl Workbench {
    /// Two runs at once would slow each other down, so the second waits.
    pub(super) fn claim(store: &Store) -> Result<Self> {
        let scratch = store.folder(ResultsKind::Local).join(".criterion");
        if std::env::var_os("CRITERION_HOME").is_some_and(|home| home == scratch) {
            return Err(Error::input(
                "`benchbook record` is running this command, which would wait for it for ever; \
                 benchbook's own benchmarks run in rounds already, so run them directly",
            ));
        }
        Ok(Self {
            scratch,
            _lock: store.lock("measuring")?,
        })
    }

    /// Emptied each time: criterion never removes anything, and Ctrl-C leaves it as it is.
    pub(super) fn fresh_folder(&self) -> Result<&Path> {
        let _ = fs::remove_dir_all(&self.scratch);
        fs::create_dir(&self.scratch).map_err(|cause| Error::file(&self.scratch, cause))?;
        Ok(&self.scratch)
    }

    pub(super) fn call(&self, subject: &Subject) -> Result<Called> {
        let reply = self.spawn(subject, &Job::Call(subject.clone()))?;
        let last_line = reply.lines().last().unwrap_or_default();
        serde_json::from_str(last_line)
            .map_err(|cause| Error::check(format!("{} gave no answer: {cause}", subject.id())))
    }

    /// The median of criterion's samples, in nanoseconds.
    pub(super) fn sample(&self, subject: &Subject, sampling: Sampling) -> Result<f64> {
        let folder = self.fresh_folder()?;
        self.spawn(subject, &Job::Sample(subject.clone(), sampling))?;
        // criterion exits 0 even when it couldn't write, so count what arrived.
        let lost = |cause: String| {
            Error::input(format!(
                "criterion stored no time for {} (is the disk full?): {cause}",
                subject.id()
            ))
        };
        let harvest = import::criterion_folder(folder).map_err(|cause| lost(cause.to_string()))?;
        match harvest
            .measurements()
            .filter_map(|each| each.median())
            .collect::<Vec<_>>()[..]
        {
            [median] => Ok(median),
            ref others => Err(lost(format!("it holds {} times, not one", others.len()))),
        }
    }

    /// The interval that criterion itself gave for the last [`Self::sample`].
    pub(super) fn criterions_interval(&self) -> Result<Interval> {
        import::criterion_estimate(&self.scratch)
    }

    fn spawn(&self, subject: &Subject, job: &Job) -> Result<String> {
        let output = std::env::current_exe().and_then(|program| {
            Command::new(program)
                .env(JOB_VARIABLE, serde_json::to_string(job)?)
                .env("CRITERION_HOME", &self.scratch)
                .env_remove("CARGO_CRITERION_PORT")
                .stdin(Stdio::null())
                .output()
        });
        let output = output.map_err(|cause| {
            Error::input(format!(
                "cannot start a process for {}: {cause}",
                subject.id()
            ))
        })?;
        if output.status.success() {
            return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
        }
        let said = String::from_utf8_lossy(&output.stderr);
        let message = format!(
            "{} failed ({}): {}",
            subject.id(),
            output.status,
            said.trim().trim_start_matches("error: ")
        );
        Err(if output.status.code() == Some(2) {
            Error::input(message)
        } else {
            Error::check(message)
        })
    }
}

impl Drop for Workbench {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.scratch);
    }
}

//! A benchmark's process, which can be stopped and continued, and which outlives neither its time
//! limit nor us.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use super::runner::Fault;
use super::sample::Sample;
use super::signals;
use crate::os::{self, Exit, Tether};
use crate::text::{escape, units};

/// A signal is noticed within this time.
const LONGEST_WAIT: Duration = Duration::from_millis(100);
/// Only the end of a log is ever read, so a longer one is emptied.
const LONGEST_LOG: u64 = 16 << 20;

pub(crate) struct Process {
    pub child: Child,
    /// What it wrote to standard error. Unlike a pipe, a file needs no reader beside the benchmark.
    log: File,
    limit: Duration,
    /// How long it has run since it last made progress, less any time that it was granted.
    waited: Duration,
    granted: Duration,
    /// How long it has run, and since when if it is not stopped.
    ran: Duration,
    running_since: Option<Instant>,
    /// Once it has, its id may be another's.
    has_ended: bool,
    tether: Tether,
}

/// Why a process gave nothing.
pub(crate) enum Trouble {
    Overran(Duration),
    Other(Fault),
}

impl Process {
    /// It is ended if it makes no progress within `limit`.
    pub(crate) fn start(command: &mut Command, limit: Duration) -> io::Result<Self> {
        Self::start_logging(command, false, limit)
    }

    /// With `logs_output`, its standard output goes to the log too.
    pub(crate) fn start_logging(
        command: &mut Command,
        logs_output: bool,
        limit: Duration,
    ) -> io::Result<Self> {
        let log = tempfile::Builder::new()
            .append(true)
            .tempfile()?
            .into_file();
        command.stderr(log.try_clone()?);
        if logs_output {
            command.stdout(log.try_clone()?);
        }
        let mut tether = Tether::new()?;
        let started = Instant::now();
        Ok(Self {
            child: tether.spawn(command)?,
            log,
            limit,
            waited: Duration::ZERO,
            granted: Duration::ZERO,
            ran: Duration::ZERO,
            running_since: Some(started),
            has_ended: false,
            tether,
        })
    }

    /// Starts its time limit again, with so much more for what it has been asked to do.
    pub(crate) fn grant(&mut self, time: Duration) {
        (self.waited, self.granted) = (Duration::ZERO, time);
    }

    /// Lets it run until `event` returns something, or else for a `slice` of time, and then stops it.
    /// `event` may wait as long as it is told.
    pub(crate) fn run_until<T>(
        &mut self,
        slice: Option<Duration>,
        mut event: impl FnMut(&mut Child, Duration) -> Option<T>,
    ) -> Result<Option<T>, Trouble> {
        if self.running_since.is_none() {
            self.running_since = Some(Instant::now());
            os::system().set_stopped(&self.child, false);
        }
        loop {
            let patience = slice.unwrap_or(LONGEST_WAIT);
            if let Some(outcome) = event(&mut self.child, patience) {
                return Ok(Some(outcome));
            }
            signals::check().map_err(|error| Trouble::Other(error.into()))?;
            // Not by the clock, so that a pause by Ctrl-Z isn't taken for a hang.
            self.waited += patience;
            if self.waited >= self.limit.saturating_add(self.granted) {
                return Err(Trouble::Overran(self.limit));
            }
            if self.log.metadata().is_ok_and(|log| log.len() > LONGEST_LOG) {
                let _ = self.log.set_len(0);
            }
            if slice.is_some() {
                os::system().set_stopped(&self.child, true);
                self.ran += self
                    .running_since
                    .take()
                    .map_or(Duration::ZERO, |at| at.elapsed());
                return Ok(None);
            }
        }
    }

    /// Lets it run for a `slice` of time. If it ends, returns how, and its whole life as one call.
    pub(crate) fn run(
        &mut self,
        slice: Option<Duration>,
    ) -> Result<Option<(Exit, Sample)>, Trouble> {
        let wait = |child: &mut Child, patience| os::system().wait(child, patience).transpose();
        let Some(exit) = self.run_until(slice, wait)? else {
            return Ok(None);
        };
        let mut exit = exit.map_err(|cause| Trouble::Other(Fault::Failed(cause.to_string())))?;
        self.has_ended = true;
        let wall = self.ran + self.running_since.map_or(Duration::ZERO, |at| exit.at - at);
        let mut sample = Sample::by_the_clock(1, wall.as_nanos() as f64);
        if let Some(account) = &mut exit.account {
            self.tether.add_descendants(account);
            let own = account.main_thread_time.min(wall);
            let idle = wall.saturating_sub(own + account.queued);
            let others = account.time.saturating_sub(own);
            sample.own = own.as_nanos() as f64;
            sample.elsewhere = idle.max(others).as_nanos() as f64;
        }
        Ok(Some((exit, sample)))
    }

    pub(crate) fn finish(&mut self) -> Result<(Exit, Sample), Trouble> {
        Ok(self.run(None)?.expect("only a slice ends early"))
    }

    pub(crate) fn log(&mut self) -> String {
        let mut bytes = Vec::new();
        let _ = (self.log.seek(SeekFrom::Start(0))).and_then(|_| self.log.read_to_end(&mut bytes));
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// Why a program in Rust has ended with this `status`, as far as its log tells.
    pub(crate) fn cause_of_death(&mut self, status: ExitStatus) -> String {
        let log = self.log();
        let lines = Vec::from_iter(log.lines().filter(|line| !line.trim().is_empty()));
        let panic = lines
            .iter()
            .rposition(|line| line.contains(" panicked at "));
        match (panic.map(|at| &lines[at..]), lines.last()) {
            _ if log.contains("has overflowed its stack") => "it overflowed its stack".into(),
            (Some([first, message, ..]), _) => {
                let place = first.split_once(" panicked at ").unwrap_or_default().1;
                escape::terminal(&format!("it panicked at {place} {message}"))
            }
            (_, Some(last)) => format!("it ended with {status} after `{}`", escape::excerpt(last)),
            (_, None) => format!("it ended with {status}"),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if !self.has_ended {
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }
}

impl From<Trouble> for Fault {
    fn from(trouble: Trouble) -> Self {
        match trouble {
            Trouble::Overran(limit) => Self::Failed(format!(
                "it was ended at the time limit of {}",
                units::time(limit.as_nanos() as f64)
            )),
            Trouble::Other(fault) => fault,
        }
    }
}

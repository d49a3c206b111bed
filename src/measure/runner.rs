//! What the engine asks of a benchmark, whatever program holds it.

use std::time::Duration;

use super::method::Method;
use super::sample::{LongRun, Sample};
use crate::error::Error;

/// Drives one benchmark in one build.
pub(crate) trait Runner {
    /// Runs it by itself in a fresh process, for about `length`.
    fn long_run(&mut self, length: Duration) -> Result<LongRun, Fault>;
    /// Makes it ready for its first turn in a round.
    fn start(&mut self, round: Round, method: &Method) -> Result<Box<dyn Running + '_>, Fault>;
}

/// A benchmark in the middle of a round. Dropping it ends its process.
pub(crate) trait Running {
    /// About how many turns it will take.
    fn turns(&self) -> f64;
    /// Returns all that it timed, once this was its last turn.
    fn take_turn(&mut self) -> Result<Option<Sample>, Fault>;
    /// Verifies its answer, once its rivals have theirs.
    fn check(&mut self) -> Result<(), Fault> {
        Ok(())
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Round {
    /// Counts from 0, and decides the seeds.
    pub index: usize,
    /// How many rivals are in it.
    pub rivals: usize,
}

#[derive(Debug)]
pub(crate) enum Fault {
    /// The benchmark is at fault, as this says.
    Failed(String),
    /// The run can't go on.
    Fatal(Error),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Fatal(error)
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Failed(cause) => Self::check(cause),
            Fault::Fatal(error) => error,
        }
    }
}

/// So many turns, each of which is a whole run of a program.
#[cfg(feature = "notebook")]
pub(crate) struct Runs<F> {
    count: u32,
    left: u32,
    run: F,
    total: Sample,
}

#[cfg(feature = "notebook")]
impl<F: FnMut() -> Result<Sample, Fault>> Runs<F> {
    pub(crate) fn new(count: u32, run: F) -> Box<Self> {
        Box::new(Self {
            count,
            left: count,
            run,
            total: Sample::default(),
        })
    }
}

#[cfg(feature = "notebook")]
impl<F: FnMut() -> Result<Sample, Fault>> Running for Runs<F> {
    fn turns(&self) -> f64 {
        self.count.into()
    }

    fn take_turn(&mut self) -> Result<Option<Sample>, Fault> {
        self.total += (self.run)()?;
        self.left -= 1;
        Ok((self.left == 0).then_some(self.total))
    }
}

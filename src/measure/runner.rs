//! What the engine asks of a benchmark, whatever program holds it.

use std::iter::Sum;
use std::time::Duration;

use super::method::Method;
use crate::error::Error;
use crate::results::model::Way;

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

pub(crate) struct LongRun {
    /// In the order taken. The first holds whatever only a first call pays.
    pub samples: Vec<Sample>,
    /// The most that it can share, for all that the samples say.
    pub way: Way,
}

/// Some calls, and the nanoseconds that they took together.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Sample {
    pub calls: u64,
    /// By the clock.
    pub wall: f64,
    /// The same, without the time in which another program had the core.
    pub own: f64,
    /// What it spent waiting, and what its other threads and processes spent working.
    pub elsewhere: f64,
    /// Time off the clock, such as for making inputs.
    pub untimed: f64,
}

#[derive(Debug)]
pub(crate) enum Fault {
    /// The benchmark is at fault, as this says.
    Failed(String),
    /// The run can't go on.
    Fatal(Error),
}

impl Sample {
    /// Calls of which only the time by the clock is known.
    pub(crate) fn by_the_clock(calls: u64, wall: f64) -> Self {
        Self {
            calls,
            wall,
            own: wall,
            ..Self::default()
        }
    }

    /// The time of a call: total time over calls, by the clock that suits the way of timing.
    pub(crate) fn time(&self, way: Way) -> f64 {
        let total = match way {
            Way::InTurns | Way::Apart => self.own,
            Way::Whole => self.wall,
        };
        total / self.calls as f64
    }

    pub(crate) fn length(&self) -> Duration {
        Duration::from_nanos((self.wall + self.untimed) as u64)
    }
}

impl std::ops::AddAssign for Sample {
    fn add_assign(&mut self, other: Self) {
        self.calls += other.calls;
        self.wall += other.wall;
        self.own += other.own;
        self.elsewhere += other.elsewhere;
        self.untimed += other.untimed;
    }
}

impl<'a> Sum<&'a Self> for Sample {
    fn sum<I: Iterator<Item = &'a Self>>(samples: I) -> Self {
        let mut total = Self::default();
        samples.for_each(|&sample| total += sample);
        total
    }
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

//! Timed calls.

use std::iter::Sum;
use std::time::Duration;

use crate::results::model::Way;

pub(crate) struct LongRun {
    /// In the order taken. The first holds whatever only a first call pays.
    pub samples: Vec<Sample>,
    /// The most that it can share, for all that the samples say.
    pub way: Way,
    /// The memory that a call uses with its input, where that is known.
    pub bytes: u64,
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

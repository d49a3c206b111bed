//! What the engine and its workers say to each other.
//!
//! A worker is the measuring program started again, with its job in an environment variable, which
//! keeps workers out of the public commands. It replies in lines of JSON, and waits for a line
//! before each turn.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::probe::{Answer, Probe};

pub(super) const JOB_VARIABLE: &str = "BENCHBOOK_JOB";
/// Tells a reply from whatever the program printed before it became a worker.
pub(super) const REPLY_MARK: &str = "benchbook-reply ";

#[derive(Serialize, Deserialize)]
pub(super) enum Job {
    /// Replies with [`Reply::Cases`].
    List,
    Case {
        id: String,
        task: Task,
    },
}

#[derive(Serialize, Deserialize)]
pub(super) enum Task {
    /// Calls it untimed, and checks its answer against the known one, or else the `witness` case's.
    Probe { witness: Option<String> },
    /// Gives criterion a turn to warm up, and one for each sample, or without company for all.
    Sample {
        sampling: Sampling,
        has_company: bool,
        /// The untimed calls at the start of a turn that finds its data gone.
        calls_if_cold: u32,
    },
    /// Leaves it to criterion, which writes into `folder`.
    SampleAlone { sampling: Sampling, folder: PathBuf },
    /// Times one call, and checks its answer in a turn of its own.
    Call {
        warm_up: WarmUp,
        by_own_time: bool,
        verified: Answer,
        witness: Option<String>,
    },
    /// Makes one call for valgrind to count.
    Count,
}

/// The untimed calls before a single timed one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct WarmUp {
    /// Another case, which is called once.
    pub primer: Option<String>,
    /// Calls on its own input.
    pub calls: u32,
    /// Whether the last of them is made in its turn, and so fetches what the rivals pushed out of the caches.
    pub ends_in_its_turn: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Sampling {
    pub warm_up: Duration,
    pub samples: u32,
    /// How long one sample should take.
    pub length: Duration,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Reply {
    Cases(Vec<String>),
    /// What it does from now on, in words, should it fail.
    Stage(String),
    /// It waits for its next turn.
    Waiting,
    Probed(Probe),
    /// Samples, in nanoseconds a call.
    Timed(Vec<f64>),
    /// The text of criterion's `estimates.json`.
    Estimated(String),
    Checked,
    /// Its answer differs from that of `witness`, or without one from the known answer.
    Wrong {
        answer: String,
        expected: String,
        witness: Option<String>,
    },
    Panicked(String),
    /// Something of ours failed, and not the measured code.
    Broken(String),
}

impl Sampling {
    /// criterion takes no fewer than ten. More rounds are worth more than more samples, and a short
    /// visit fits in a quiet spell.
    pub(super) const SAMPLES: RangeInclusive<u32> = 10..=20;
    /// A shorter turn would be mostly the switch to it.
    const SHORTEST: Duration = Duration::from_micros(100);
    const LONGEST: Duration = Duration::from_millis(1);

    /// For rivals in turns, which all take as many samples as the slowest has time for. The shorter
    /// the turns, the less the machine changes within a lap.
    pub(super) fn in_turns(slowest: Duration) -> Self {
        let (fewest, most) = Self::SAMPLES.into_inner();
        let fitting = (Self::SHORTEST * most).div_duration_f64(slowest) as u32;
        Self {
            warm_up: Duration::from_micros(500),
            samples: fitting.clamp(fewest, most),
            // criterion rounds up to whole calls, so the slowest makes one.
            length: (slowest / 2).clamp(Self::SHORTEST, Self::LONGEST),
        }
    }
}

//! What the engine and a study's workers say to each other.
//!
//! A worker is the study's program started again, with its job in an environment variable, which
//! keeps workers out of the public commands. Both sides then write lines of JSON.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::answer::Answer;
use super::approximate::Approximate;
use super::method::Method;
use super::sample::Sample;
use crate::results::metric::Reading;
use crate::results::model::{Allocations, Throughput};

/// `versus` speaks to another revision's build, so this goes up with any change to these types.
pub(crate) const VERSION: u32 = 3;
pub(crate) const JOB_VARIABLE: &str = "BENCHBOOK_JOB";
/// Tells a reply from whatever the program printed before it became a worker.
pub(crate) const REPLY_MARK: &str = "benchbook-reply ";

#[derive(Serialize, Deserialize)]
pub(crate) enum Job {
    /// Is answered by [`Reply::Benchmarks`].
    List,
    Benchmark {
        id: String,
        task: Task,
    },
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Task {
    /// Verifies answers against the known ones or the `witness`'s, and then calls it for so long.
    LongRun {
        length: Duration,
        witness: Option<String>,
    },
    /// Warms it up, times it in turns, and replies with an answer.
    Round(RoundTask),
    /// Makes one call for valgrind to count.
    Count,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct RoundTask {
    pub method: Method,
    /// The first of the timed calls' seeds.
    pub seed: u64,
    /// The seed of the call whose answer is checked.
    pub checked_seed: u64,
    /// For criterion's files.
    pub folder: PathBuf,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Order {
    GoOn,
    /// Compares the answer with that of this benchmark, and is answered by [`Reply::Waiting`].
    CompareWith(String),
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Reply {
    /// A worker's first words, in every version.
    Version(u32),
    Benchmarks(Vec<Listed>),
    /// What it does from now on, in words, should it fail.
    Stage(String),
    /// The nanoseconds that its set-up took in a round.
    SetUp(f64),
    /// It waits for an order.
    Waiting,
    LongRun(Vec<Sample>, Facts),
    Timed(Sample),
    Answered(Answer),
    /// The measured code is at fault, as this says.
    Wrong(String),
    /// Something of ours failed.
    Broken(String),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Listed {
    pub id: String,
    /// The first other implementation on its input, which is the baseline unless this one is.
    pub witness: Option<String>,
}

/// What a long run finds out besides times.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Facts {
    /// The verified answer for each seed from 0.
    pub answers: Vec<Answer>,
    /// The answer for seed 0, where another build's must be near it.
    pub approximate: Option<Approximate>,
    /// For each of the first seeds, the value of each of the study's metrics.
    pub metrics: Vec<Vec<f64>>,
    /// The memory that its set-up keeps.
    pub set_up_bytes: Option<Reading>,
    /// How far the first call raised the memory in use, and to what with its input.
    pub peak_bytes: Option<u64>,
    pub used_bytes: u64,
    pub allocations: Option<Allocations>,
    pub throughput: Option<Throughput>,
    /// Whether it takes no longer than a call that does nothing.
    pub like_empty_call: bool,
}

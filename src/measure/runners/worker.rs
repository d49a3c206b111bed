//! Runs a study's benchmark in worker processes.

mod connection;

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;
use std::time::Duration;

use tempfile::TempDir;

use super::Executable;
use crate::error::Error;
use crate::measure::answer::Answer;
use crate::measure::constants::{MOST_SET_UP_BYTES_IN_TURNS, MOST_WAITING_BYTES, TURN};
use crate::measure::counts::Counter;
use crate::measure::method::Method;
use crate::measure::protocol::{Facts, JOB_VARIABLE, Job, Listed, Order, Reply, RoundTask, Task};
use crate::measure::runner::{Fault, Round, Runner, Running};
use crate::measure::sample::{LongRun, Sample};
use crate::results::counts::Counts;
use crate::results::model::Way;
use crate::text::{escape, units};
use connection::Connection;

#[derive(Clone)]
pub(crate) struct Worker {
    executable: Executable,
    id: String,
    /// The longest that one call may take.
    limit: Duration,
    /// The benchmark whose answers this one's must equal.
    pub witness: Option<String>,
    /// Shared by the implementations that are measured on one input.
    pub peers: Peers,
    /// Known after the long run.
    pub facts: Facts,
    /// The nanoseconds of its set-up, by round. A round that is played again replaces its first try.
    pub set_up_times: BTreeMap<usize, f64>,
}

/// The answers that rivals gave in rounds, by seed.
#[derive(Clone, Default)]
pub(crate) struct Peers(Rc<RefCell<HashMap<usize, Vec<Answer>>>>);

/// The benchmarks of a study's program.
#[cfg(feature = "notebook")]
pub(crate) fn list(executable: &Executable, limit: Duration) -> Result<Vec<Listed>, Fault> {
    let mut connection = Connection::open(executable, &Job::List, "the study", limit)?;
    match connection.reply()? {
        Reply::Benchmarks(listed) => Ok(listed),
        other => Err(connection.unexpected(&other)),
    }
}

impl Worker {
    pub(crate) fn new(executable: &Executable, listed: Listed, limit: Duration) -> Box<Self> {
        Box::new(Self {
            executable: executable.clone(),
            id: listed.id,
            limit,
            witness: listed.witness,
            peers: Peers::default(),
            facts: Facts::default(),
            set_up_times: BTreeMap::new(),
        })
    }

    /// Counts one call under valgrind. `counter` holds this program.
    pub(crate) fn count(counter: &Counter, id: &str, limit: Duration) -> Result<Counts, Error> {
        let job = Job::Benchmark {
            id: id.into(),
            task: Task::Count,
        };
        let job = serde_json::to_string(&job).expect("a job has only string keys");
        let arguments = Vec::from_iter(std::env::args_os().skip(1));
        // valgrind is slower still, but counts only short calls.
        let counted = counter.count(
            &arguments,
            &[(JOB_VARIABLE.into(), job)],
            limit.saturating_mul(10),
        );
        counted.map_err(|cause| {
            Error::input(format!("cannot count {}: {cause}", escape::terminal(id)))
        })
    }

    /// Whether its process may stay until its rivals have their answers.
    fn can_wait(&self) -> bool {
        self.facts.used_bytes <= MOST_WAITING_BYTES
    }

    fn open(&self, task: Task) -> Result<Connection, Fault> {
        let job = Job::Benchmark {
            id: self.id.clone(),
            task,
        };
        Connection::open(&self.executable, &job, &self.id, self.limit)
    }
}

impl Runner for Worker {
    fn long_run(&mut self, length: Duration) -> Result<LongRun, Fault> {
        let witness = self.witness.clone();
        let mut connection = self.open(Task::LongRun { length, witness })?;
        connection.grant = length;
        let samples;
        (samples, self.facts) = match connection.reply()? {
            Reply::LongRun(samples, facts) => (samples, facts),
            other => return Err(connection.unexpected(&other)),
        };
        // Waiting for a reply allows for the whole long run, and so ends only a call that hangs.
        let limit = self.limit.as_nanos() as f64;
        if samples.iter().any(|sample| sample.time(Way::Whole) > limit) {
            return Err(Fault::Failed(format!(
                "a call of {} took over {}; if it needs longer, raise --time-limit",
                escape::terminal(&self.id),
                units::time(limit)
            )));
        }
        let mut kept = self.facts.set_up_bytes.iter().flat_map(|kept| &kept.values);
        let is_light = kept.all(|&bytes| bytes <= MOST_SET_UP_BYTES_IN_TURNS);
        let way = match self.executable.is_direct && is_light {
            true => Way::InTurns,
            false => Way::Apart,
        };
        let bytes = self.facts.used_bytes;
        Ok(LongRun {
            samples,
            way,
            bytes,
        })
    }

    fn start(&mut self, round: Round, method: &Method) -> Result<Box<dyn Running + '_>, Fault> {
        // With no rival to agree with, the checked call needs a seed whose answer is verified.
        let has_peers = round.rivals > 1 && Rc::strong_count(&self.peers.0) > 1 && self.can_wait();
        let checked_seed = match has_peers {
            true => round.index,
            false => round.index % self.facts.answers.len(),
        };
        let folder = TempDir::new().map_err(|cause| Error::file(&std::env::temp_dir(), cause))?;
        let mut connection = self.open(Task::Round(RoundTask {
            method: *method,
            seed: (round.index as u64 + 1) << 32,
            checked_seed: checked_seed as u64,
            folder: folder.path().into(),
        }))?;
        connection.grant = 2 * (method.round_length().saturating_sub(method.step()));
        connection.await_readiness()?;
        (self.set_up_times).extend(connection.set_up_time.map(|time| (round.index, time)));
        let turn = method.slice().unwrap_or(method.step().max(TURN));
        Ok(Box::new(Turns {
            worker: self,
            connection,
            slice: method.slice(),
            turns: method.timed_length().div_duration_f64(turn),
            is_stopped: false,
            checked_seed,
            answer: Answer::default(),
            _folder: folder,
        }))
    }
}

struct Turns<'a> {
    worker: &'a Worker,
    connection: Connection,
    slice: Option<Duration>,
    turns: f64,
    is_stopped: bool,
    checked_seed: usize,
    answer: Answer,
    _folder: TempDir,
}

impl Running for Turns<'_> {
    fn turns(&self) -> f64 {
        self.turns
    }

    fn take_turn(&mut self) -> Result<Option<Sample>, Fault> {
        if !self.is_stopped {
            self.connection.send(&Order::GoOn);
        }
        let reply = self.connection.reply_within(self.slice)?;
        self.is_stopped = reply.is_none();
        let sample = match reply {
            None | Some(Reply::Waiting) => return Ok(None),
            // To the worker, being stopped looks like waiting.
            Some(Reply::Timed(sample)) if self.slice.is_some() => Sample {
                elsewhere: 0.0,
                ..sample
            },
            Some(Reply::Timed(sample)) => sample,
            Some(other) => return Err(self.connection.unexpected(&other)),
        };
        self.answer = match self.connection.reply()? {
            Reply::Answered(answer) => answer,
            other => return Err(self.connection.unexpected(&other)),
        };
        if self.worker.can_wait() {
            let mut peers = self.worker.peers.0.borrow_mut();
            (peers.entry(self.checked_seed).or_default()).push(self.answer.clone());
        } else {
            self.verify()?;
            self.connection.close();
        }
        Ok(Some(sample))
    }

    fn check(&mut self) -> Result<(), Fault> {
        match self.worker.can_wait() {
            true => self.verify(),
            false => Ok(()),
        }
    }
}

impl Turns<'_> {
    /// Answers that print alike are equal. Others may be too, which only the worker can tell.
    fn verify(&mut self) -> Result<(), Fault> {
        let verified = self.worker.facts.answers.get(self.checked_seed);
        let is_agreed = match verified {
            Some(verified) => *verified == self.answer,
            None => {
                let answers = &self.worker.peers.0.borrow()[&self.checked_seed];
                answers.len() > 1 && answers.iter().all(|peer| *peer == self.answer)
            }
        };
        match (&self.worker.witness, verified) {
            _ if is_agreed => Ok(()),
            (Some(witness), _) => {
                self.connection.send(&Order::CompareWith(witness.clone()));
                self.connection.await_readiness()
            }
            (None, Some(verified)) if verified.unordered != self.answer.unordered => {
                Err(Fault::Failed(escape::terminal(&format!(
                    "{} first gave {}, but after more calls {} for the same input; if both are right, say so with `.same_answer_by(…)`",
                    self.worker.id, verified.excerpt, self.answer.excerpt
                ))))
            }
            (None, _) => Ok(()),
        }
    }
}

//! The fresh process that does one job, so that no benchmark inherits another's heap.

mod channel;
mod footprint;
mod rewarm;
mod sampler;

use std::time::{Duration, Instant};

use super::os::{self, Usage};
use super::probe::{Answer, LONGEST_REPEATED, Probe};
use super::protocol::{JOB_VARIABLE, Job, Reply, Task};
use super::{allocations, counts};
use channel::Channel;
use footprint::Baseline;

/// Differences below this are the clocks' own.
const CLOCK_NOISE: Duration = Duration::from_micros(20);

/// The benchmarks of one program, each known by its id.
pub(crate) trait Cases {
    fn ids(&self) -> Vec<String>;
    /// Makes the case's input.
    fn load(&self, id: &str) -> Option<Box<dyn Subject + '_>>;
}

/// Is handed the one call, with its input ready, and makes it.
pub(crate) type Around<'a> = &'a mut dyn FnMut(&mut dyn FnMut());

/// An implementation with its input.
pub(crate) trait Subject {
    /// How long so many calls take, without making their inputs or dropping their answers.
    fn time(&mut self, calls: u64) -> Duration;
    /// Makes one call, and keeps its answer.
    fn call(&mut self, around: Around);
    fn answer(&mut self) -> Answer;
    /// Compares the kept answer with the known one, or else with what the case `witness` gives.
    fn check(&mut self, witness: Option<&str>) -> Result<(), Mismatch>;
    /// The bytes and the elements that a call processes, where they are stated.
    fn throughput(&self) -> (Option<u64>, Option<u64>);
}

pub(crate) struct Mismatch {
    pub expected: Answer,
    pub is_known: bool,
}

/// If this process was started as a worker, does its job and exits.
pub(crate) fn serve_if_asked(cases: &dyn Cases) {
    let Ok(job) = std::env::var(JOB_VARIABLE) else {
        return;
    };
    let channel = Channel::open();
    let last_reply = match serde_json::from_str(&job) {
        Ok(Job::List) => Reply::Cases(cases.ids()),
        Ok(Job::Case { id, task }) => {
            channel.stage("making its input");
            let baseline = match task {
                Task::Probe { .. } => Baseline::now(),
                _ => Baseline::default(),
            };
            match cases.load(&id) {
                Some(mut subject) => work(&mut *subject, task, cases, baseline, channel),
                None => Reply::Broken("a second start of the program doesn't have it".into()),
            }
        }
        Err(cause) => Reply::Broken(format!(
            "it was built with another version of benchbook: {cause}"
        )),
    };
    channel.finish(&last_reply)
}

pub(crate) fn is_worker() -> bool {
    std::env::var_os(JOB_VARIABLE).is_some()
}

fn work(
    subject: &mut dyn Subject,
    task: Task,
    cases: &dyn Cases,
    baseline: Baseline,
    channel: &Channel,
) -> Reply {
    channel.stage("running");
    match task {
        Task::Probe { witness } => {
            let probe = probe(subject, baseline, channel);
            check(subject, witness, channel).unwrap_or(Reply::Probed(probe))
        }
        Task::Sample {
            sampling,
            has_company,
            calls_if_cold,
        } => sampler::in_turns(subject, sampling, has_company, calls_if_cold, channel),
        Task::SampleAlone { sampling, folder } => sampler::alone(subject, sampling, &folder),
        Task::Call {
            warm_up,
            by_own_time,
            verified,
            witness,
        } => {
            if let Some(mut primer) = warm_up.primer.and_then(|id| cases.load(&id)) {
                primer.time(1);
            }
            for calls_left in (0..warm_up.calls).rev() {
                if calls_left == 0 && warm_up.ends_in_its_turn {
                    channel.await_turn();
                }
                subject.time(1);
            }
            subject.call(&mut |call| {
                if !warm_up.ends_in_its_turn {
                    channel.await_turn();
                }
                let spent = Spent::on(call);
                let time = spent
                    .usage
                    .filter(|_| by_own_time)
                    .map_or(spent.wall, |usage| usage.own_time);
                channel.send(&Reply::Timed(vec![time.as_nanos().max(1) as f64]));
                channel.wait();
            });
            // The same text needs no second opinion. A hash set's may differ, and still be right.
            let is_same = subject.answer() == verified;
            let wrong = if is_same {
                None
            } else {
                check(subject, witness, channel)
            };
            wrong.unwrap_or(Reply::Checked)
        }
        Task::Count => {
            subject.time(1);
            subject.call(&mut counts::around);
            Reply::Checked
        }
    }
}

fn probe(subject: &mut dyn Subject, baseline: Baseline, channel: &Channel) -> Probe {
    let mut probe = Probe::default();
    (probe.bytes, probe.elements) = subject.throughput();
    subject.call(&mut |call| {
        let footprint = baseline.footprint_of(|| {
            probe.allocations = allocations::during(|| Spent::on(&mut *call).describe(&mut probe));
        });
        probe.peak_bytes = footprint.map(|memory| memory.rise);
        probe.used_bytes = footprint.map_or(0, |memory| memory.before + memory.rise);
    });
    probe.cold = probe.warm;
    for _ in 0..2 {
        if probe.warm < LONGEST_REPEATED {
            channel.stage("running");
            let (used_cores, quickest) = (probe.uses_cores, probe.warm);
            subject.call(&mut |call| Spent::on(call).describe(&mut probe));
            probe.uses_cores |= used_cores;
            probe.warm = probe.warm.min(quickest);
        }
    }
    probe.kept_bytes = baseline.data_since().min(probe.used_bytes);
    probe.answer = subject.answer();
    probe
}

/// The reply for a wrong answer.
fn check(subject: &mut dyn Subject, witness: Option<String>, channel: &Channel) -> Option<Reply> {
    channel.stage(&match &witness {
        Some(witness) => format!("being checked against {witness}"),
        None => "being checked".into(),
    });
    let mismatch = subject.check(witness.as_deref()).err()?;
    Some(Reply::Wrong {
        answer: subject.answer().excerpt,
        expected: mismatch.expected.excerpt,
        witness: witness.filter(|_| !mismatch.is_known),
    })
}

/// What one call used.
struct Spent {
    wall: Duration,
    usage: Option<Usage>,
}

impl Spent {
    fn on(call: &mut dyn FnMut()) -> Self {
        let before = os::system().usage();
        let started = Instant::now();
        call();
        let wall = started.elapsed();
        let usage = before
            .zip(os::system().usage())
            .map(|(before, after)| Usage {
                own_time: after.own_time - before.own_time,
                other_threads_time: after
                    .other_threads_time
                    .saturating_sub(before.other_threads_time),
                waits: after.waits - before.waits,
            });
        Self { wall, usage }
    }

    fn describe(&self, probe: &mut Probe) {
        probe.warm = self.wall;
        let Some(usage) = self.usage else {
            return;
        };
        probe.uses_cores = usage.other_threads_time > CLOCK_NOISE.max(usage.own_time / 100);
        probe.waits = usage.waits > 0 && usage.own_time < self.wall.mul_f64(0.99);
        if probe.can_be_sliced() {
            // Leaves out whatever else had the core meanwhile.
            probe.warm = self.wall.min(usage.own_time);
        }
    }
}

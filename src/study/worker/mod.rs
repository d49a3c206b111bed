//! The fresh process that does one job, so that no benchmark inherits another's heap.

pub(crate) mod allocations;
mod channel;
mod long_run;
mod round;
mod set_up;
mod timer;

use super::Studies;
use crate::measure::counts;
use crate::measure::protocol::{JOB_VARIABLE, Job, Reply, Task, VERSION};
use crate::os;
use channel::Channel;
use timer::Timer;

/// If this process was started as a worker, does its job and exits.
pub(super) fn serve_if_asked(studies: &Studies) {
    let Ok(job) = std::env::var(JOB_VARIABLE) else {
        return;
    };
    os::system().prefer_fast_cores();
    let mut channel = Channel::open();
    let Ok(job) = serde_json::from_str(&job) else {
        // Every version can read these two, and stops at the first that it knows.
        channel.send(&Reply::Broken(
            "it was built with another version of benchbook".into(),
        ));
        channel.finish(&Reply::Version(VERSION))
    };
    channel.send(&Reply::Version(VERSION));
    let last_reply = match (job, studies.plans()) {
        (_, Err(misuse)) => Reply::Wrong(misuse.to_string()),
        (Job::List, _) => Reply::Benchmarks(studies.list()),
        (Job::Benchmark { id, task }, _) => match studies.load(&id) {
            Some(subject) => work(&mut Timer::new(subject), task, &mut channel),
            None => Reply::Broken("a second start of the program doesn't have it".into()),
        },
    };
    channel.finish(&last_reply)
}

pub(crate) fn is_worker() -> bool {
    std::env::var_os(JOB_VARIABLE).is_some()
}

fn work(timer: &mut Timer, task: Task, channel: &mut Channel) -> Reply {
    let outcome = match task {
        Task::LongRun { length, witness } => {
            long_run::run(timer, length, witness.as_deref(), channel)
        }
        Task::Round(round) => round::play(timer, &round, channel),
        Task::Count => {
            let subject = &mut timer.subject;
            subject.set_up(&mut |set_up| set_up());
            subject.prepare(1, 1);
            subject.run();
            subject.prepare(0, 1);
            subject.call(&mut counts::around);
            Ok(Reply::Waiting)
        }
    };
    outcome.unwrap_or_else(Reply::Wrong)
}

//! A benchmark's first process: its answers, its memory, and then a plain loop of calls.

use std::time::{Duration, Instant};

use super::channel::Channel;
use super::timer::Timer;
use super::{allocations, set_up};
use crate::measure::constants::{BATCH, METRIC_SEEDS, TURN, VERIFIED_SEEDS, VERIFYING};
use crate::measure::protocol::{Facts, Reply};
use crate::measure::sample::Sample;
use crate::os;
use crate::os::memory::{self, Baseline};

pub(super) fn run(
    timer: &mut Timer,
    length: Duration,
    witness: Option<&str>,
    channel: &mut Channel,
) -> Result<Reply, String> {
    // The first reading of the accounts may allocate, which would count as the first call's.
    os::system().usage();
    let baseline = Baseline::now();
    let mut facts = Facts {
        set_up_bytes: set_up::weigh(&mut *timer.subject, channel),
        ..Facts::default()
    };
    let started = Instant::now();
    channel.stage("making its input");
    timer.subject.prepare(0, 1);
    facts.throughput = timer.subject.throughput();
    channel.stage("running");
    let mut samples = vec![timer.call(|call| {
        let footprint = baseline.footprint_of(|| {
            facts.allocations = allocations::during(call).map(|counted| counted.asked)
        });
        facts.peak_bytes = footprint.map(|memory| memory.rise);
        facts.used_bytes = footprint.map_or(0, |memory| memory.before + memory.rise);
    })];
    memory::settle_allocator();

    for seed in 1.. {
        channel.stage("having its answer read");
        let metrics = timer.subject.metrics()?;
        let has_metrics = !metrics.is_empty();
        if has_metrics && seed <= METRIC_SEEDS {
            facts.metrics.push(metrics);
        }
        facts.answers.push(timer.subject.answer()?);
        if seed == 1 {
            facts.approximate = timer.subject.approximate();
        }
        channel.compare(&mut *timer.subject, witness)?;
        channel.stage("running");
        let is_late = started.elapsed() > VERIFYING && !(has_metrics && seed < METRIC_SEEDS);
        if seed == VERIFIED_SEEDS || timer.subject.is_replayed() || is_late {
            break;
        }
        timer.subject.prepare(seed, 1);
        timer.subject.call(&mut |call| call());
    }

    timer.seed = 1 << 16;
    let end = Instant::now() + length;
    while samples.len() == 1 || Instant::now() < end {
        samples.push(timer.time(u64::MAX, TURN));
    }
    let is_brief = |sample: &Sample| sample.own / (sample.calls as f64) < BATCH.as_nanos() as f64;
    facts.like_empty_call = samples.last().is_some_and(is_brief) && timer.is_like_empty_call();
    Ok(Reply::LongRun(samples, facts))
}

//! A benchmark's process in a round: it warms up, is timed in turns, and has an answer checked.

use std::path::Path;
use std::time::Duration;

use criterion::{Criterion, SamplingMode};

use super::channel::Channel;
use super::set_up;
use super::timer::Timer;
use crate::measure::constants::{HORIZON, SAMPLES, TURN};
use crate::measure::method::Method;
use crate::measure::protocol::{Order, Reply, RoundTask};
use crate::measure::sample::Sample;
use crate::os::memory;

pub(super) fn play(
    timer: &mut Timer,
    task: &RoundTask,
    channel: &mut Channel,
) -> Result<Reply, String> {
    let method = &task.method;
    memory::settle_allocator();
    let set_up_time = set_up::time(&mut *timer.subject, channel);
    channel.stage("running");
    // Warming up uses seeds of its own, so that rivals are timed on the same ones.
    timer.seed = task.seed + (1 << 31);
    // Calls take about as long to bring a structure into the caches as it took to make.
    if set_up_time > method.step() {
        timer.time(u64::MAX, set_up_time.min(HORIZON));
    }
    method.warm_up_with(|| timer.time(u64::MAX, TURN));

    let is_single = !method.is_sampled() && method.calls() == 1;
    timer.seed = if is_single {
        task.checked_seed
    } else {
        task.seed
    };
    // A long call is checked itself, unless keeping its answer would leave out the time to free it.
    let keeps_answer =
        is_single && !timer.subject.frees_answers() && method.time() > TURN.as_nanos() as f64;
    let sample = if keeps_answer {
        timer.subject.prepare(task.checked_seed, 1);
        channel.await_turn();
        timer.call(|call| call())
    } else if method.is_sampled() {
        by_criterion(timer, method, &task.folder, channel)
    } else {
        let mut total = Sample::default();
        while total.calls < method.calls() {
            channel.await_turn();
            total += timer.time(method.calls() - total.calls, TURN);
        }
        total
    };
    channel.send(&Reply::Timed(sample));

    if !keeps_answer {
        timer.subject.prepare(task.checked_seed, 1);
        timer.subject.call(&mut |call| call());
    }
    let answer = timer.subject.answer()?;
    // It waits for its rivals, which may need the memory.
    memory::return_freed_pages();
    channel.send(&Reply::Answered(answer));
    if let Order::CompareWith(witness) = channel.wait() {
        channel.compare(&mut *timer.subject, Some(&witness))?;
    }
    Ok(Reply::Waiting)
}

/// criterion chooses how many calls make a sample, and each sample is a turn. The function is warm
/// already, so the calls by which criterion finds its speed count too.
fn by_criterion(
    timer: &mut Timer,
    method: &Method,
    folder: &Path,
    channel: &mut Channel,
) -> Sample {
    let mut criterion = Criterion::default()
        .without_plots()
        .output_directory(folder)
        .warm_up_time(TURN / 2)
        .measurement_time(method.timed_length())
        .sample_size(SAMPLES as usize)
        // Its analysis is of one process, so nothing reads it.
        .nresamples(SAMPLES as usize);
    let mut group = criterion.benchmark_group("round");
    group.sampling_mode(SamplingMode::Flat);
    let (mut total, mut in_this_turn) = (Sample::default(), TURN);
    group.bench_function("calls", |bencher| {
        if in_this_turn >= TURN / 2 {
            channel.await_turn();
            in_this_turn = Duration::ZERO;
        }
        bencher.iter_custom(|calls| {
            let sample = timer.time(calls, Duration::MAX);
            total += sample;
            in_this_turn += sample.length();
            // criterion can't store a sample that took no time.
            Duration::from_nanos(sample.wall as u64 + 1)
        });
    });
    group.finish();
    total
}

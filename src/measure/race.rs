//! A rough comparison on any one input, in this process and without storing anything.

use std::hint::black_box;
use std::time::{Duration, Instant};

use crate::puzzles::catalog::Call;
use crate::results::model::Timing;

const ROUNDS: usize = 5;
/// A batch of calls lasts this long at least, so that the clock's own cost doesn't show.
const SHORTEST_BATCH: Duration = Duration::from_millis(10);
/// A slower call is made only once.
const LONGEST_REPEATED: Duration = Duration::from_millis(500);

/// Each call's answer and timing. What `announce` returns lives as long as that call's first run.
pub(crate) fn race<T>(calls: &[Call], announce: impl Fn(usize) -> T) -> Vec<(u128, Timing)> {
    let first_call = |(index, call): (usize, &Call)| {
        let _announcement = announce(index);
        let start = Instant::now();
        (call(), start.elapsed())
    };
    let first_calls: Vec<(u128, Duration)> = calls.iter().enumerate().map(first_call).collect();

    let mut medians = vec![Vec::new(); calls.len()];
    for round in 0..ROUNDS {
        for index in (0..calls.len()).map(|place| (place + round) % calls.len()) {
            if first_calls[index].1 <= LONGEST_REPEATED {
                medians[index].push(time_batch(&calls[index]));
            }
        }
    }
    let results = first_calls
        .into_iter()
        .zip(medians)
        .map(|((answer, elapsed), medians)| {
            let once = Timing::OneRun {
                median: elapsed.as_nanos() as f64,
                interval: None,
            };
            (
                answer,
                if medians.is_empty() {
                    once
                } else {
                    Timing::Rounds {
                        medians,
                        single_call: false,
                        centre: Default::default(),
                    }
                },
            )
        });
    results.collect()
}

fn time_batch(call: &Call) -> f64 {
    // The allocator may tidy up after the previous implementation in this one's first call.
    black_box(call());
    let start = Instant::now();
    let mut calls = 0u64;
    while calls == 0 || start.elapsed() < SHORTEST_BATCH {
        let batch = calls.max(1);
        for _ in 0..batch {
            black_box(call());
        }
        calls += batch;
    }
    start.elapsed().as_nanos() as f64 / calls as f64
}

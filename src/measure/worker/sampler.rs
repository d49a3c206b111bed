//! criterion takes the samples of a short call, each in a turn of its own.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::Subject;
use super::channel::Channel;
use crate::measure::protocol::{Reply, Sampling};

/// The fewest that criterion takes without a warning.
const RESAMPLES: usize = 1001;
const NAME: &str = "sample";

#[derive(Deserialize)]
struct Samples {
    iters: Vec<f64>,
    times: Vec<f64>,
}

#[derive(Deserialize)]
struct Estimates {
    mean: Estimate,
}

#[derive(Deserialize)]
struct Estimate {
    confidence_interval: Bounds,
}

#[derive(Deserialize)]
struct Bounds {
    lower_bound: f64,
    upper_bound: f64,
}

/// `folder` is new, and criterion's alone. The error is the cause.
pub(super) fn sample(
    subject: &mut dyn Subject,
    rewarms: bool,
    sampling: Sampling,
    folder: &Path,
    channel: &Channel,
) -> Result<Reply, String> {
    let mut criterion = Criterion::default()
        .without_plots()
        .output_directory(folder)
        .warm_up_time(sampling.warm_up)
        .measurement_time(sampling.length * sampling.samples)
        .sample_size(sampling.samples as usize)
        .nresamples(RESAMPLES);
    // Fetches what the rivals pushed out of the caches.
    let rewarm = |subject: &mut dyn Subject| {
        if rewarms {
            subject.time(1);
        }
    };
    rewarm(subject);
    channel.await_turn();

    // criterion sizes its samples by how long the warm-up's batches took, waiting included, so they
    // share one turn. It doesn't say when they end, but its rule is this one.
    let mut warmed = Duration::ZERO;
    let mut group = criterion.benchmark_group(NAME);
    // Samples of equal length deserve equal weight in a median.
    group.sampling_mode(SamplingMode::Flat);
    group.bench_function(NAME, |bencher| {
        bencher.iter_custom(|calls| {
            if warmed > sampling.warm_up {
                channel.await_turn();
                rewarm(subject);
            }
            let started = Instant::now();
            let time = subject.time(calls);
            warmed += started.elapsed();
            // criterion stores nothing once a sample is zero.
            time.max(Duration::from_nanos(1))
        });
    });
    group.finish();

    let stored = folder.join(NAME).join(NAME).join("new");
    let Samples { iters, times } = read(&stored.join("sample.json"))?;
    let bounds = read::<Estimates>(&stored.join("estimates.json"))?
        .mean
        .confidence_interval;
    Ok(Reply::Timed {
        samples: times
            .iter()
            .zip(iters)
            .map(|(time, calls)| time / calls)
            .collect(),
        criterions_interval: Some([bounds.lower_bound, bounds.upper_bound]),
    })
}

/// criterion carries on when it can't write, so only its files tell.
fn read<T: DeserializeOwned>(path: &Path) -> Result<T, String> {
    let lost = |cause: &dyn std::fmt::Display| {
        format!(
            "criterion couldn't write {} (is the disk full?): {cause}",
            path.display()
        )
    };
    serde_json::from_slice(&fs::read(path).map_err(|cause| lost(&cause))?)
        .map_err(|cause| lost(&cause))
}

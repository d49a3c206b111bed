//! criterion takes the samples of a short call.

use std::fs;
use std::path::Path;
use std::time::Duration;

use criterion::{Criterion, SamplingMode};

use super::Subject;
use super::channel::Channel;
use super::rewarm::rewarm;
use crate::measure::protocol::{Reply, Sampling};

/// The fewest that criterion takes without a warning.
const RESAMPLES: usize = 1001;
const NAME: &str = "sample";

/// Gives criterion one turn to warm up, and one for each sample. Without company all the samples are
/// one turn, since even a word with the engine costs a call some of its caches.
///
/// The process ends with the last sample. criterion's analysis, which nothing reads, would take as
/// long as the samples, and so halve the number of rounds.
pub(super) fn in_turns(
    subject: &mut dyn Subject,
    sampling: Sampling,
    has_company: bool,
    calls_if_cold: u32,
    channel: &Channel,
) -> Reply {
    subject.time(1);
    channel.await_turn();
    let mut samples = Vec::with_capacity(sampling.samples as usize);
    let mut next_batch = Some(1);
    // One may pass for a batch of the warm-up.
    let with_spare = Sampling {
        samples: sampling.samples + 1,
        ..sampling
    };
    run(Criterion::default(), with_spare, &mut |calls| {
        // criterion sizes its samples by how long the warm-up took, waiting included, so that is
        // one turn. It doesn't say when it ends, but until then each batch is twice the last.
        next_batch = next_batch
            .filter(|&next| next == calls)
            .map(|next| 2 * next);
        if next_batch.is_some() {
            return subject.time(calls);
        }
        if has_company || samples.is_empty() {
            channel.await_turn();
            rewarm(
                || subject.time(1).as_nanos() as f64,
                calls_if_cold,
                &samples,
            );
        }
        let time = subject.time(calls);
        samples.push(time.as_nanos().max(1) as f64 / calls as f64);
        if samples.len() == sampling.samples as usize {
            channel.finish(&Reply::Timed(std::mem::take(&mut samples)));
        }
        time
    });
    Reply::Broken("criterion took too few samples".into())
}

/// Lets criterion work as it usually does, in `folder`, and replies with its own estimate.
pub(super) fn alone(subject: &mut dyn Subject, sampling: Sampling, folder: &Path) -> Reply {
    let criterion = Criterion::default().output_directory(folder);
    run(criterion, sampling, &mut |calls| subject.time(calls));
    let path = folder.join(NAME).join(NAME).join("new/estimates.json");
    match fs::read_to_string(&path) {
        Ok(estimates) => Reply::Estimated(estimates),
        // criterion carries on when it can't write.
        Err(cause) => Reply::Broken(format!(
            "criterion couldn't write {} (is the disk full?): {cause}",
            path.display()
        )),
    }
}

fn run(criterion: Criterion, sampling: Sampling, time: &mut dyn FnMut(u64) -> Duration) {
    let mut criterion = criterion
        .without_plots()
        .warm_up_time(sampling.warm_up)
        .measurement_time(sampling.length * sampling.samples)
        .sample_size(sampling.samples as usize)
        .nresamples(RESAMPLES);
    let mut group = criterion.benchmark_group(NAME);
    // Samples of equal length deserve equal weight in a median.
    group.sampling_mode(SamplingMode::Flat);
    group.bench_function(NAME, |bencher| {
        // criterion can't size or store a sample that took no time.
        bencher.iter_custom(|calls| time(calls).max(Duration::from_nanos(1)));
    });
    group.finish();
}

//! The fresh process that does one [`Job`].

use std::hint::black_box;
use std::io::Write;
use std::time::Instant;

use criterion::{Criterion, SamplingMode};

use super::job::{Called, JOB_VARIABLE, Job, Sampling, Subject};
use super::memory;
use crate::error::{Error, Result};
use crate::puzzles::catalog::{Call, Problem};

/// The fewest that criterion takes without a warning. We use its samples, not its bootstrap.
const RESAMPLES: usize = 1001;

/// Does this process's job, if it was started for one.
pub(crate) fn run_if_asked() -> Option<Result<()>> {
    let job = std::env::var(JOB_VARIABLE).ok()?;
    Some(
        serde_json::from_str(&job)
            .map_err(|cause| Error::input(format!("{JOB_VARIABLE}: {cause}")))
            .and_then(run),
    )
}

fn run(job: Job) -> Result<()> {
    let (Job::Call(subject) | Job::Sample(subject, _)) = &job;
    let problem = (crate::puzzles::find(&subject.puzzle)?.of_size)(subject.size);
    let call = bind(subject, &*problem)?;
    match job {
        Job::Call(_) => {
            let ((answer, elapsed), peak_bytes) = memory::peak_during(|| {
                let start = Instant::now();
                (black_box(call()), start.elapsed())
            });
            let called = Called {
                answer,
                nanoseconds: elapsed.as_nanos() as f64,
                peak_bytes,
            };
            let reply = serde_json::to_string(&called).expect("a reply is flat");
            writeln!(std::io::stdout(), "{reply}").map_err(Error::output)
        }
        Job::Sample(ref subject, sampling) => {
            sample(&subject.id(), &call, sampling);
            Ok(())
        }
    }
}

fn bind<'a>(subject: &Subject, problem: &'a dyn Problem) -> Result<Call<'a>> {
    let call = match &subject.implementation {
        Some(name) => problem.call(name)?,
        None => problem.empty_call(),
    };
    Ok(match subject.repeats {
        1 => call,
        repeats => Box::new(move || (0..repeats).fold(0, |_, _| black_box(call()))),
    })
}

fn sample(id: &str, call: &Call, sampling: Sampling) {
    let mut criterion = Criterion::default()
        .without_plots()
        .warm_up_time(sampling.warm_up)
        .measurement_time(sampling.measuring)
        .sample_size(sampling.samples)
        .nresamples(RESAMPLES);
    let mut group = criterion.benchmark_group("benchbook");
    // Samples of equal length deserve equal weight in a median.
    group.sampling_mode(SamplingMode::Flat);
    group.bench_function(id, |bencher| bencher.iter(call));
    group.finish();
}

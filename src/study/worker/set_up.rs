//! Runs a benchmark's set-up, if it has one, and finds what that costs.

use std::time::{Duration, Instant};

use super::allocations;
use super::channel::Channel;
use crate::measure::protocol::Reply;
use crate::os::memory::{self, Baseline};
use crate::results::describe::MEMORY_RESOLUTION;
use crate::results::metric::Reading;
use crate::study::subject::Subject;

const STAGE: &str = "being set up";

/// Returns how long it took, and tells the engine.
pub(super) fn time(subject: &mut dyn Subject, channel: &mut Channel) -> Duration {
    let mut time = Duration::ZERO;
    subject.set_up(&mut |set_up| {
        channel.stage(STAGE);
        let started = Instant::now();
        set_up();
        time = started.elapsed();
        channel.send(&Reply::SetUp(time.as_nanos() as f64));
    });
    time
}

/// Returns the bytes that it keeps.
pub(super) fn weigh(subject: &mut dyn Subject, channel: &mut Channel) -> Option<Reading> {
    let (mut counted, mut resident) = (None, None);
    channel.stage("making its input");
    subject.set_up(&mut |set_up| {
        channel.stage(STAGE);
        memory::return_freed_pages();
        let baseline = Baseline::now();
        counted = allocations::during(set_up).map(|counted| counted.kept as f64);
        resident = baseline.footprint_of(|| ()).map(|now| now.before as f64);
    });
    // Rust's allocator doesn't see what a C library or a mapping holds.
    let margin = MEMORY_RESOLUTION as f64;
    let is_most = |counted: &f64| resident.is_none_or(|all| all <= 2.0 * counted + margin);
    let (bytes, margin) = match counted.filter(is_most) {
        Some(counted) => (counted, None),
        None => (resident?, Some(margin)),
    };
    Some(Reading {
        values: vec![bytes],
        margin,
    })
}

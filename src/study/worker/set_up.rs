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
    reading(counted, resident)
}

/// The `counted` bytes are exact, but Rust's allocator doesn't see what a C library or a mapping holds.
fn reading(counted: Option<f64>, resident: Option<f64>) -> Option<Reading> {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn resident_memory_stands_in_only_where_the_allocator_saw_under_half() {
        let read = |counted, resident| {
            reading(counted, resident).map(|read| (read.values[0], read.margin.is_some()))
        };
        assert_eq!(read(Some(40e6), Some(70e6)), Some((40e6, false)));
        assert_eq!(read(Some(64.0), Some(4096.0)), Some((64.0, false)));
        assert_eq!(read(Some(64.0), None), Some((64.0, false)));
        assert_eq!(read(Some(64.0), Some(70e6)), Some((70e6, true)));
        assert_eq!(read(None, Some(70e6)), Some((70e6, true)));
        assert_eq!(read(None, None), None);
    }
}

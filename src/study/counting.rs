//! Adds valgrind's counts to the benchmarks that are short enough for it.

use std::sync::Mutex;
use std::thread;
use std::time::Duration;

use super::grid::Grid;
use crate::error::Result;
use crate::measure::counts::Counter;
use crate::measure::progress::Progress;
use crate::measure::runners::worker::Worker;
use crate::results::model::Measurement;
use crate::text::{say, units};

/// valgrind takes about a hundred times as long.
const LONGEST_COUNTED: Duration = Duration::from_millis(500);

/// Counts don't depend on the machine's load, so every core takes some.
pub(super) fn count(grids: &mut [Grid], counter: &Counter, limit: Duration) -> Result<()> {
    // The counter holds only this program, whose cells are the first of each row.
    let cells = grids.iter_mut().flat_map(|grid| {
        let implementations = grid.plan.implementations.iter();
        let usual = implementations.filter(|own| own.build.is_none()).count();
        (grid.rows.iter_mut()).flat_map(move |row| row.iter_mut().take(usual))
    });
    let measurements = cells.filter_map(|cell| cell.measurement.as_mut());
    let timed = measurements.filter(|measurement| measurement.timing().is_some());
    let is_short =
        |timed: &&mut Measurement| timed.time() <= Some(LONGEST_COUNTED.as_nanos() as f64);
    let (short, long): (Vec<_>, Vec<_>) = timed.partition(is_short);
    say!(
        "counting {} under valgrind",
        units::plural(short.len(), "benchmark")
    );
    if !long.is_empty() {
        let (long, limit) = (
            units::plural(long.len(), "benchmark"),
            LONGEST_COUNTED.as_millis(),
        );
        say!("note: {long} with calls over {limit} ms would take it too long, and get no counts");
    }
    let total = short.len();
    let queue = Mutex::new((short.into_iter(), Progress::after_a_line("counting")));
    let lock = || {
        queue
            .lock()
            .expect("nothing panics while it holds the queue")
    };
    let next = || {
        let (cells, progress) = &mut *lock();
        let left = cells.len();
        progress.show(1.0 - left as f64 / total as f64, &format!("{left} to go"));
        cells.next()
    };
    let work = || {
        while let Some(timed) = next() {
            let counts = Worker::count(counter, &timed.id, limit);
            // After a failure the other threads find nothing more to do.
            timed.counts = Some(counts.inspect_err(|_| lock().0.by_ref().for_each(drop))?);
        }
        Ok(())
    };
    thread::scope(|scope| {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let mut threads = Vec::from_iter((0..cores).map(|_| scope.spawn(work))).into_iter();
        threads.try_for_each(|thread| thread.join().expect("counting doesn't panic"))
    })
}

//! Chooses the core for a round.
//!
//! Two hardware threads share one core. While a neighbour uses the other, unlike code slows
//! unequally. The gauge is a loop of our own, so no rival's luck has a say.

use std::hint::black_box;
use std::sync::LazyLock;
use std::thread;
use std::time::{Duration, Instant};

use crate::os::{self, Pinned};

const MOST_CORES_TRIED: usize = 4;

/// None where a process can't be kept on one core.
pub(super) fn quietest() -> Option<usize> {
    static FASTEST: LazyLock<Vec<usize>> = LazyLock::new(|| os::system().fastest_cores());
    let cores = fastrand::choose_multiple(FASTEST.iter().copied(), MOST_CORES_TRIED);
    cores.into_iter().min_by_key(|&core| {
        let _pinned = Pinned::to(Some(core));
        gauge()
    })
}

/// The time for work that never waits for a result, and so needs the whole core.
fn gauge() -> Duration {
    let started = Instant::now();
    // Another program that wants this core takes it now, and shows in the time.
    thread::yield_now();
    for step in 0..black_box(30_000_u32) {
        for lane in 0..8 {
            black_box(step ^ lane);
        }
    }
    started.elapsed()
}

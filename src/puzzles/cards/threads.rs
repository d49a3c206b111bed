//! A pool of threads for one call, where there is room for one.

use std::{env, thread};

use rayon::{ThreadBuilder, ThreadPoolBuilder};

const STACK_BYTES: usize = 1 << 20;

/// Runs `work` on a fresh pool, or returns nothing if its threads can't start.
pub(super) fn on_all_cores<T: Send>(work: impl FnOnce() -> T + Send) -> Option<T> {
    let threads = count();
    if !has_room_for(threads) {
        return None;
    }
    // Some schedulers keep new threads on one core for longer than a call lasts. With fewer
    // threads than cores, the system knows better which ones are free.
    let cores = core_affinity::get_core_ids().filter(|cores| cores.len() == threads);
    let run = |thread: ThreadBuilder| {
        if let Some(cores) = &cores {
            core_affinity::set_for_current(cores[thread.index()]);
        }
        thread.run();
    };
    ThreadPoolBuilder::new()
        .num_threads(threads)
        .stack_size(STACK_BYTES)
        .build_scoped(run, |pool| pool.install(work))
        .ok()
}

/// As much again as the stack covers a thread's guard pages and queues.
pub(super) fn stack_bytes() -> u64 {
    count().saturating_mul(2 * STACK_BYTES) as u64
}

/// Rayon's own rule: a thread a core, unless its variable says otherwise.
fn count() -> usize {
    let asked = env::var("RAYON_NUM_THREADS").ok();
    asked
        .and_then(|threads| threads.parse().ok())
        .filter(|&threads| threads > 0)
        .unwrap_or_else(|| thread::available_parallelism().map_or(1, usize::from))
}

/// Glibc maps up to 128 MiB of address space for a new thread's heap. Under `ulimit -v` that can
/// leave none for another thread's first allocation, which aborts the process.
fn has_room_for(threads: usize) -> bool {
    let bytes = threads.saturating_mul((128 << 20) + 2 * STACK_BYTES);
    let mut probe = memmap2::MmapOptions::new();
    !cfg!(target_os = "linux") || probe.len(bytes).no_reserve_swap().map_anon().is_ok()
}

//! Threads for one call, where there is room for them.

use std::{panic, thread};

const STACK_BYTES: usize = 1 << 20;

/// Runs `work` on a fresh thread for each core, or on this one if none can start.
pub(super) fn on_all_cores<T: Send>(work: impl Fn() -> T + Sync) -> Vec<T> {
    let threads = Some(count())
        .filter(|&threads| has_room_for(threads))
        .unwrap_or(0);
    // Some schedulers keep new threads on one core for longer than a call lasts. With fewer
    // threads than cores, the system knows better which ones are free.
    let cores = core_affinity::get_core_ids().filter(|cores| cores.len() == threads);
    let run = |index: usize| {
        if let Some(cores) = &cores {
            core_affinity::set_for_current(cores[index]);
        }
        work()
    };
    thread::scope(|scope| {
        let start = |index| {
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            builder.spawn_scoped(scope, move || run(index)).ok()
        };
        let started: Vec<_> = (0..threads).map_while(start).collect();
        if started.is_empty() {
            return vec![work()];
        }
        let ended = started.into_iter().map(|thread| thread.join());
        ended
            .map(|result| result.unwrap_or_else(|cause| panic::resume_unwind(cause)))
            .collect()
    })
}

/// As much again as the stack covers a thread's guard pages.
pub(super) fn stack_bytes() -> u64 {
    count().saturating_mul(2 * STACK_BYTES) as u64
}

fn count() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// Glibc maps up to 128 MiB of address space for a new thread's heap. Under `ulimit -v` that can
/// leave none for another thread's first allocation, which aborts the process.
fn has_room_for(threads: usize) -> bool {
    let bytes = threads.saturating_mul((128 << 20) + 2 * STACK_BYTES);
    let mut probe = memmap2::MmapOptions::new();
    !cfg!(target_os = "linux") || probe.len(bytes).no_reserve_swap().map_anon().is_ok()
}

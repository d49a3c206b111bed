//! Whether a table would fit, asked before it is allocated: a failed allocation aborts.

use std::{fs, hint::black_box};

/// Small tables aren't worth the system calls.
const ALWAYS_FITS: u64 = 1 << 20;

pub(crate) fn can_hold(bytes: u64) -> bool {
    bytes <= ALWAYS_FITS || (can_reserve(bytes) && available().is_none_or(|free| bytes <= free))
}

/// Catches a limit on address space, such as `ulimit -v`.
fn can_reserve(bytes: u64) -> bool {
    let mut probe = Vec::<u8>::new();
    let reserved = usize::try_from(bytes).is_ok_and(|bytes| probe.try_reserve_exact(bytes).is_ok());
    black_box(&probe);
    reserved
}

/// Linux grants more than it has and kills the process later, so ask what is really there.
fn available() -> Option<u64> {
    let meminfo = fs::read_to_string("/proc/meminfo").ok()?;
    let machine =
        bytes_in(&meminfo, "MemAvailable:")? + bytes_in(&meminfo, "SwapFree:").unwrap_or(0);
    let container = fs::read_to_string("/sys/fs/cgroup/memory.max").ok();
    Some(
        machine.min(
            container
                .and_then(|limit| limit.trim().parse().ok())
                .unwrap_or(u64::MAX),
        ),
    )
}

/// A figure from one of `/proc`'s tables, whose lines read `Key: 123 kB`.
pub(crate) fn bytes_in(table: &str, key: &str) -> Option<u64> {
    let line = table.lines().find_map(|line| line.strip_prefix(key))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
}

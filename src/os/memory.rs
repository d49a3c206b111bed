//! Memory as the kernel sees it, so that mapped pages count as well as the heap.

use std::fs;

/// The data that a process held before it had an input.
#[derive(Clone, Copy)]
pub(crate) struct Baseline(u64);

/// Memory in bytes, leaving out the program's own code.
#[derive(Clone, Copy)]
pub(crate) struct Footprint {
    /// What the process had gained over its baseline when the call began.
    pub before: u64,
    /// How far the call raised that.
    pub rise: u64,
}

impl Baseline {
    pub(crate) fn now() -> Self {
        Self(Resident::now().map_or(0, |now| now.data()))
    }

    /// None on systems without Linux's `/proc`.
    pub(crate) fn footprint_of(self, call: impl FnOnce()) -> Option<Footprint> {
        // The call could reuse, unseen, what making its input has freed.
        return_freed_pages();
        // Resets the high-water mark. Where that is refused, a fresh process has little above it anyway.
        let _ = fs::write("/proc/self/clear_refs", "5");
        let before = Resident::now();
        call();
        let (before, after) = before.zip(Resident::now())?;
        let code_paged_in = after.file_backed.saturating_sub(before.file_backed);
        Some(Footprint {
            before: before.data().saturating_sub(self.0),
            rise: after.peak.saturating_sub(before.total + code_paged_in),
        })
    }
}

/// glibc moves its thresholds for mapping and for returning memory as a program frees, so an input's
/// maker could change what a call pays. This fixes them where a long-running program ends up.
pub(crate) fn settle_allocator() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: these only set two of the allocator's numbers.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 32 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 64 << 20);
    }
}

pub(crate) fn return_freed_pages() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it only hands free pages back to the system.
    unsafe {
        libc::malloc_trim(0);
    }
}

struct Resident {
    total: u64,
    file_backed: u64,
    peak: u64,
}

impl Resident {
    fn now() -> Option<Self> {
        let status = fs::read_to_string("/proc/self/status").ok()?;
        let bytes = |key| {
            let value = status.lines().find_map(|line| line.strip_prefix(key))?;
            Some(value.trim().strip_suffix(" kB")?.parse::<u64>().ok()? << 10)
        };
        Some(Self {
            total: bytes("VmRSS:")?,
            file_backed: bytes("RssFile:")?,
            peak: bytes("VmHWM:")?,
        })
    }

    fn data(&self) -> u64 {
        self.total.saturating_sub(self.file_backed)
    }
}

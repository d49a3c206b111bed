//! Memory as the kernel sees it, so that mapped pages count as well as the heap.

use std::fs;

/// The data that a process held before it had an input.
#[derive(Clone, Copy)]
pub(super) struct Baseline(u64);

impl Baseline {
    pub(super) fn now() -> Self {
        Self(data())
    }

    /// The bytes that it has gained, and not freed. Zero where that is unknown.
    pub(super) fn data_since(self) -> u64 {
        return_freed_pages();
        data().saturating_sub(self.0)
    }
}

fn data() -> u64 {
    Resident::now().map_or(0, |now| now.total.saturating_sub(now.file_backed))
}

fn return_freed_pages() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it only hands free pages back to the system.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// How far the call raised this process's resident memory, leaving out the program's own code.
/// None on systems without Linux's `/proc`.
pub(super) fn peak_during(call: impl FnOnce()) -> Option<u64> {
    // The call could reuse, unseen, what making its input has freed.
    return_freed_pages();
    // Resets the high-water mark. Where that is refused, a fresh process has little above it anyway.
    let _ = fs::write("/proc/self/clear_refs", "5");
    let before = Resident::now();
    call();
    before.zip(Resident::now()).map(|(before, after)| {
        let code_paged_in = after.file_backed.saturating_sub(before.file_backed);
        after.peak.saturating_sub(before.total + code_paged_in)
    })
}

struct Resident {
    total: u64,
    file_backed: u64,
    peak: u64,
}

impl Resident {
    fn now() -> Option<Self> {
        let status = fs::read_to_string("/proc/self/status").ok()?;
        let bytes = |key| crate::memory::bytes_in(&status, key);
        Some(Self {
            total: bytes("VmRSS:")?,
            file_backed: bytes("RssFile:")?,
            peak: bytes("VmHWM:")?,
        })
    }
}

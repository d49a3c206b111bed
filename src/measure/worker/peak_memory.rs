//! Peak memory as the kernel sees it, so that mapped pages count as well as the heap.

use std::fs;

/// How far the call raised this process's resident memory, leaving out the program's own code.
/// None on systems without Linux's `/proc`.
pub(super) fn during(call: impl FnOnce()) -> Option<u64> {
    // The call could reuse, unseen, what making its input has freed.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it only hands free pages back to the system.
    unsafe {
        libc::malloc_trim(0);
    }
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

//! Memory as the kernel sees it, so that mapped pages count as well as the heap.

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

    /// None if the system doesn't say.
    pub(crate) fn footprint_of(self, call: impl FnOnce()) -> Option<Footprint> {
        // The call could reuse, unseen, what making its input has freed.
        return_freed_pages();
        let ballast = Ballast::up_to_the_peak();
        let before = Resident::now();
        call();
        let (before, after) = before.zip(Resident::now())?;
        let code_paged_in = after.file_backed.saturating_sub(before.file_backed);
        Some(Footprint {
            before: before.data().saturating_sub(self.0 + ballast.bytes),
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
    #[cfg(target_os = "macos")]
    super::macos::return_freed_pages();
}

/// Memory that is held to close the gap to an earlier peak, below which a rise wouldn't show.
#[derive(Default)]
struct Ballast {
    blocks: Vec<Vec<u8>>,
    /// By how much it raised the resident size.
    bytes: u64,
}

impl Ballast {
    fn up_to_the_peak() -> Self {
        /// A block may reuse freed pages, and then another is needed.
        const MOST_BLOCKS: usize = 16;

        let mut ballast = Self::default();
        if cfg!(target_os = "linux") {
            // Linux can reset its peak instead. Where that is refused, a fresh process has little above it anyway.
            let _ = std::fs::write("/proc/self/clear_refs", "5");
            return ballast;
        }
        let without = Resident::now().map_or(0, |now| now.total);
        while let Some(now) = Resident::now() {
            ballast.bytes = now.total.saturating_sub(without);
            if now.total >= now.peak || ballast.blocks.len() == MOST_BLOCKS {
                break;
            }
            let gap = (now.peak - now.total) as usize;
            ballast.blocks.push(std::hint::black_box(vec![1; gap]));
        }
        ballast
    }
}

struct Resident {
    total: u64,
    file_backed: u64,
    peak: u64,
}

impl Resident {
    #[cfg(any(target_os = "macos", windows))]
    fn now() -> Option<Self> {
        #[cfg(target_os = "macos")]
        let (total, peak) = super::macos::resident_bytes()?;
        #[cfg(windows)]
        let (total, peak) = super::windows::resident_bytes()?;
        Some(Self {
            total,
            file_backed: 0,
            peak,
        })
    }

    #[cfg(not(any(target_os = "macos", windows)))]
    fn now() -> Option<Self> {
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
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

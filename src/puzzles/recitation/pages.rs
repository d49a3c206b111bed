//! What the system and the processor can do to bring memory closer: huge pages and prefetching.
//! Both are hints, and a game goes the same way without them.

use memmap2::MmapMut;

pub(super) const HUGE_PAGE: usize = 2 << 20;

/// Zeroed words, on huge pages where the system offers them.
pub(super) enum Pages {
    Huge(MmapMut, usize),
    Ordinary(Vec<u32>),
}

impl Pages {
    pub(super) fn zeroed(words: usize) -> Self {
        let bytes = words * size_of::<u32>();
        // Clearing a whole huge page would outlast a short game.
        match (bytes >= HUGE_PAGE).then(|| map_huge(bytes)).flatten() {
            Some(map) => Self::Huge(map, bytes),
            None => Self::Ordinary(vec![0; words]),
        }
    }

    pub(super) fn words(&mut self) -> &mut [u32] {
        match self {
            Self::Huge(map, bytes) => {
                let to_boundary = map.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
                bytemuck::cast_slice_mut(&mut map[to_boundary..][..*bytes])
            }
            Self::Ordinary(words) => words,
        }
    }
}

#[cfg(target_os = "linux")]
fn map_huge(bytes: usize) -> Option<MmapMut> {
    // One page more leaves room to start on a page boundary.
    let map = MmapMut::map_anon(bytes.next_multiple_of(HUGE_PAGE) + HUGE_PAGE).ok()?;
    map.advise(memmap2::Advice::HugePage).ok()?;
    Some(map)
}

#[cfg(not(target_os = "linux"))]
fn map_huge(_bytes: usize) -> Option<MmapMut> {
    None
}

/// Starts loading a word into the cache, without waiting for it. Any index is harmless.
#[inline(always)]
pub(super) fn prefetch(words: &[u32], index: usize) {
    let address = words.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE, and a prefetch changes nothing and never faults, whatever
    // the address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: `prfm` is in the base instruction set. It changes no register, flag or memory and
    // never faults, whatever the address.
    unsafe {
        std::arch::asm!(
            "prfm pldl1keep, [{}]",
            in(reg) address,
            options(nostack, readonly, preserves_flags),
        );
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = address;
}

//! Zeroed memory on huge pages, where the system offers them.

use memmap2::MmapMut;

pub(super) const HUGE_PAGE: usize = 2 << 20;

pub(super) enum Pages {
    Huge(MmapMut),
    Ordinary(Vec<u32>),
}

impl Pages {
    /// At least `words` zeros.
    pub(super) fn zeroed(words: usize) -> Self {
        match map_huge(words * size_of::<u32>()) {
            Some(map) => Self::Huge(map),
            None => Self::Ordinary(vec![0; words]),
        }
    }

    pub(super) fn words(&mut self) -> &mut [u32] {
        match self {
            Self::Huge(map) => {
                let unaligned = map.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
                bytemuck::cast_slice_mut(&mut map[unaligned..])
            }
            Self::Ordinary(words) => words,
        }
    }
}

/// A huge page is cleared whole, which a small table would not repay.
#[cfg(target_os = "linux")]
fn map_huge(bytes: usize) -> Option<MmapMut> {
    if bytes < HUGE_PAGE {
        return None;
    }
    // One page more leaves room to start on a page boundary.
    let map = MmapMut::map_anon(bytes.next_multiple_of(HUGE_PAGE) + HUGE_PAGE).ok()?;
    map.advise(memmap2::Advice::HugePage).ok()?;
    Some(map)
}

#[cfg(not(target_os = "linux"))]
fn map_huge(_bytes: usize) -> Option<MmapMut> {
    None
}

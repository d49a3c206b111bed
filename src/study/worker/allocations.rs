//! Counts what one call asks of the global allocator.

use std::alloc::{GlobalAlloc, Layout};
use std::hint::black_box;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use crate::results::model::Allocations;

static IS_COUNTING: AtomicBool = AtomicBool::new(false);
static COUNT: AtomicU64 = AtomicU64::new(0);
static BYTES: AtomicU64 = AtomicU64::new(0);
static FREED_BYTES: AtomicU64 = AtomicU64::new(0);

/// Makes the studies in this program count allocations.
///
/// Write `benchbook::count_allocations!();` once, outside any function. It sets the global
/// allocator, so if you have your own, name it instead: `count_allocations!(MiMalloc)`.
///
/// Counting is off while calls are timed, which leaves one test of a flag each time that memory is allocated or freed.
#[macro_export]
macro_rules! count_allocations {
    () => {
        $crate::count_allocations!(::std::alloc::System);
    };
    ($allocator:path) => {
        $crate::count_allocations!($allocator = $allocator);
    };
    ($type:ty = $allocator:expr) => {
        #[global_allocator]
        static BENCHBOOK_ALLOCATOR: $crate::CountingAllocator<$type> =
            $crate::CountingAllocator($allocator);
    };
}

/// What [`count_allocations!`] installs.
#[doc(hidden)]
pub struct CountingAllocator<A>(pub A);

#[inline(always)]
fn note(bytes: usize) {
    #[cold]
    fn add(bytes: usize) {
        COUNT.fetch_add(1, Relaxed);
        BYTES.fetch_add(bytes as u64, Relaxed);
    }
    if IS_COUNTING.load(Relaxed) {
        add(bytes);
    }
}

#[inline(always)]
fn note_freed(bytes: usize) {
    #[cold]
    fn add(bytes: usize) {
        FREED_BYTES.fetch_add(bytes as u64, Relaxed);
    }
    if IS_COUNTING.load(Relaxed) {
        add(bytes);
    }
}

// SAFETY: every request goes to the inner allocator unchanged, and counting allocates nothing.
unsafe impl<A: GlobalAlloc> GlobalAlloc for CountingAllocator<A> {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        note(layout.size());
        // SAFETY: the caller's promises are the same.
        unsafe { self.0.alloc(layout) }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        note(layout.size());
        // SAFETY: the caller's promises are the same.
        unsafe { self.0.alloc_zeroed(layout) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        note(size);
        note_freed(layout.size());
        // SAFETY: the caller's promises are the same.
        unsafe { self.0.realloc(block, layout, size) }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        note_freed(layout.size());
        // SAFETY: the caller's promises are the same.
        unsafe { self.0.dealloc(block, layout) }
    }
}

pub(super) struct Counted {
    pub asked: Allocations,
    /// The bytes that it allocated and didn't free.
    pub kept: u64,
}

/// Counts the call's allocations, on all threads. None if the allocator isn't ours.
pub(super) fn during(call: impl FnOnce()) -> Option<Counted> {
    let is_installed = count(|| drop(black_box(Box::new(0u8)))).asked.count > 0;
    Some(count(call)).filter(|_| is_installed)
}

fn count(call: impl FnOnce()) -> Counted {
    IS_COUNTING.store(true, Relaxed);
    call();
    IS_COUNTING.store(false, Relaxed);
    let [count, bytes, freed] = [&COUNT, &BYTES, &FREED_BYTES].map(|sum| sum.swap(0, Relaxed));
    Counted {
        asked: Allocations { count, bytes },
        kept: bytes.saturating_sub(freed),
    }
}

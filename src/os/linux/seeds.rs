//! Random numbers that repeat, for a program under valgrind.

use std::hint::black_box;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::os::FIXED_SEEDS;

/// Nothing in the program calls [`fixed_getrandom`], so the linker would drop it.
pub(super) fn keep() {
    black_box(fixed_getrandom as unsafe extern "C" fn(_, _, _) -> _);
}

/// Stands in for the C library's `getrandom`, from which hash maps take their seeds: a small map's
/// wrong branches would otherwise differ from run to run. Only valgrind calls it, for its name.
///
/// # Safety
///
/// `buffer` must have room for `length` bytes.
#[unsafe(export_name = "_vgr00000ZU_libcZdsoZa_getrandom")]
unsafe extern "C" fn fixed_getrandom(buffer: *mut u8, length: usize, flags: u32) -> isize {
    static CALLS: AtomicU64 = AtomicU64::new(0);

    // SAFETY: the name is a C string. `malloc` calls this function, so it mustn't allocate.
    if unsafe { libc::getenv(FIXED_SEEDS.as_ptr()) }.is_null() {
        // SAFETY: these are the caller's own arguments to `getrandom`.
        return unsafe { libc::syscall(libc::SYS_getrandom, buffer, length, flags) } as isize;
    }
    let mut random = fastrand::Rng::with_seed(CALLS.fetch_add(1, Ordering::Relaxed));
    for at in 0..length {
        // SAFETY: the caller gave room for `length` bytes.
        unsafe { buffer.add(at).write(random.u8(..)) };
    }
    length as isize
}

//! The part of counting that runs in the counted program.

use std::ffi::CStr;
use std::hint::black_box;

/// Callgrind's client requests, from its header: the tool's two letters, then a number.
const REQUESTS: usize = (b'C' as usize) << 24 | (b'T' as usize) << 16;
const START_INSTRUMENTATION: usize = REQUESTS + 4;
const STOP_INSTRUMENTATION: usize = REQUESTS + 5;

/// Set in a counted program, whose random numbers are then the same in every run.
pub(super) const FIXED_SEEDS: &CStr = c"BENCHBOOK_FIXED_SEEDS";

/// Whether [`around`] can reach valgrind on this kind of processor.
pub(super) const IS_SUPPORTED: bool = cfg!(any(target_arch = "x86_64", target_arch = "aarch64"));

/// Marks the call that is counted, with all that other threads do meanwhile. Outside valgrind it
/// only makes the call.
pub(crate) fn around(call: &mut dyn FnMut()) {
    #[cfg(target_os = "linux")]
    black_box(fixed_getrandom as unsafe extern "C" fn(_, _, _) -> _);
    request(START_INSTRUMENTATION);
    // Valgrind drops the straight code before a request, so the call must never be inlined.
    black_box(call)();
    request(STOP_INSTRUMENTATION);
}

/// Runs the instructions that valgrind takes for a request, and that a real processor ignores.
#[inline(always)]
#[cfg_attr(
    not(any(target_arch = "x86_64", target_arch = "aarch64")),
    allow(unused_variables)
)]
fn request(code: usize) {
    let arguments = [code, 0, 0, 0, 0, 0];
    // SAFETY: the rotations add up to whole turns and the exchange is of a register with itself.
    // Valgrind reads the six words, and writes only the result's register.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") arguments.as_ptr(),
            inout("rdx") 0usize => _,
            options(nostack),
        );
    }
    // SAFETY: as above, with an `orr` of a register with itself.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        std::arch::asm!(
            "ror x12, x12, #3", "ror x12, x12, #13", "ror x12, x12, #51", "ror x12, x12, #61",
            "orr x10, x10, x10",
            in("x4") arguments.as_ptr(),
            inout("x3") 0usize => _,
            options(nostack),
        );
    }
}

/// Stands in for the C library's `getrandom`, from which hash maps take their seeds: a small map's
/// wrong branches would otherwise differ from run to run. Only valgrind calls it, for its name.
///
/// # Safety
///
/// `buffer` must have room for `length` bytes.
#[cfg(target_os = "linux")]
#[unsafe(export_name = "_vgr00000ZU_libcZdsoZa_getrandom")]
unsafe extern "C" fn fixed_getrandom(buffer: *mut u8, length: usize, flags: u32) -> isize {
    use std::sync::atomic::{AtomicU64, Ordering};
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

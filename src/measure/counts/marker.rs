//! The part of counting that runs in the counted program.

use std::hint::black_box;

use crate::os;

/// Callgrind's client requests, from its header: the tool's two letters, then a number.
const REQUESTS: usize = (b'C' as usize) << 24 | (b'T' as usize) << 16;
const START_INSTRUMENTATION: usize = REQUESTS + 4;
const STOP_INSTRUMENTATION: usize = REQUESTS + 5;

/// Whether [`around`] can reach valgrind on this kind of processor.
pub(super) const IS_SUPPORTED: bool = cfg!(any(target_arch = "x86_64", target_arch = "aarch64"));

/// Marks the call that is counted, with all that other threads do meanwhile. Outside valgrind it
/// only makes the call.
pub(crate) fn around(call: &mut dyn FnMut()) {
    os::system().allow_fixed_seeds();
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

//! Processor time, from the cycles that Windows counts for each thread.
//!
//! On x86-64 these are ticks of the time-stamp counter, whose rate is fixed. On Arm their rate
//! follows the core's frequency, so there is no such clock.

use std::sync::LazyLock;
use std::time::Duration;

use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::Threading::GetCurrentThread;
use windows_sys::Win32::System::WindowsProgramming::{QueryProcessCycleTime, QueryThreadCycleTime};

#[derive(Clone, Copy)]
pub(super) struct Clock {
    cycles_a_second: f64,
}

impl Clock {
    pub(super) fn get() -> Option<Self> {
        static RATE: LazyLock<Option<f64>> = LazyLock::new(rate);
        RATE.map(|cycles_a_second| Self { cycles_a_second })
    }

    pub(super) fn of_this_thread(self) -> Option<Duration> {
        thread_cycles().map(|cycles| self.time(cycles))
    }

    pub(super) fn of_process(self, process: HANDLE) -> Option<Duration> {
        let mut cycles = 0;
        // SAFETY: the call checks the handle, and fills in the number.
        (unsafe { QueryProcessCycleTime(process, &mut cycles) } != 0).then(|| self.time(cycles))
    }

    fn time(self, cycles: u64) -> Duration {
        Duration::from_secs_f64(cycles as f64 / self.cycles_a_second)
    }
}

fn thread_cycles() -> Option<u64> {
    let mut cycles = 0;
    // SAFETY: the call fills in the number.
    (unsafe { QueryThreadCycleTime(GetCurrentThread(), &mut cycles) } != 0).then_some(cycles)
}

/// Times the time-stamp counter while this thread spins. None unless the thread's cycles keep step
/// with it, as they may not in an emulator.
#[cfg(target_arch = "x86_64")]
fn rate() -> Option<f64> {
    use std::time::Instant;

    /// Long enough for 0.05%, by a clock with steps of 0.1 µs.
    const SPIN: Duration = Duration::from_micros(500);
    /// A try fails if the thread loses its core.
    const TRIES: usize = 200;

    // SAFETY: every x86-64 processor has the instruction.
    let ticks = || unsafe { std::arch::x86_64::_rdtsc() };
    let mut rates = Vec::new();
    for _ in 0..TRIES {
        let (first_cycle, first_tick, started) = (thread_cycles()?, ticks(), Instant::now());
        while started.elapsed() < SPIN {}
        let (ticks, time) = (ticks().wrapping_sub(first_tick) as f64, started.elapsed());
        let cycles = (thread_cycles()? - first_cycle) as f64;
        if (cycles / ticks - 1.0).abs() < 0.02 {
            rates.push(ticks / time.as_secs_f64());
        }
        if rates.len() == 3 {
            rates.sort_by(f64::total_cmp);
            return Some(rates[1]);
        }
    }
    None
}

#[cfg(not(target_arch = "x86_64"))]
fn rate() -> Option<f64> {
    None
}

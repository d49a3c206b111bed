//! Windows can pin and stop a process. Both need a precise processor clock, to tell that a call uses
//! only one thread, and to leave out the time for which it was stopped.

mod clock;
mod cores;
mod job;
mod plain;

use std::io;
use std::os::windows::io::AsRawHandle;
use std::process::Child;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use ntapi::ntpsapi::{NtResumeProcess, NtSuspendProcess};
use windows_sys::Win32::Foundation::{FILETIME, HANDLE, WAIT_OBJECT_0, WAIT_TIMEOUT};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    GetCurrentProcess, GetProcessTimes, INFINITE, WaitForSingleObject,
};

use super::{Account, Exit, System, Usage};
use clock::Clock;
pub(super) use job::Group;
pub(crate) use plain::{
    AtExit, CONTINUE_SIGNAL, create_private_folder, hang_up_signal, make_executable, symlink,
    take_standard_streams,
};

pub(super) struct Windows;

impl System for Windows {
    fn can_stop(&self) -> bool {
        Clock::get().is_some()
    }

    fn set_stopped(&self, child: &Child, stopped: bool) {
        let process = child.as_raw_handle().cast();
        // SAFETY: the handle is open as long as the child is borrowed.
        unsafe {
            match stopped {
                true => NtSuspendProcess(process),
                false => NtResumeProcess(process),
            }
        };
    }

    fn cores(&self) -> Vec<usize> {
        Clock::get().map_or(Vec::new(), |_| cores::allowed())
    }

    fn fastest_cores(&self) -> Vec<usize> {
        cores::fastest(self.cores())
    }

    fn pin(&self, cores: &[usize]) {
        cores::pin(cores);
    }

    fn usage(&self) -> Option<Usage> {
        /// Windows doesn't say why a thread lost its core, so it may always have waited.
        static WAITS: AtomicU64 = AtomicU64::new(0);

        let clock = Clock::get()?;
        Some(Usage {
            all_threads_time: clock.of_process(this_process())?,
            own_time: clock.of_this_thread()?,
            waits: WAITS.fetch_add(1, Relaxed),
        })
    }

    fn wait(&self, child: &mut Child, patience: Duration) -> io::Result<Option<Exit>> {
        let milliseconds = patience.as_millis().min(u128::from(INFINITE - 1)) as u32;
        // SAFETY: the handle is open as long as the child is borrowed.
        match unsafe { WaitForSingleObject(child.as_raw_handle(), milliseconds) } {
            WAIT_OBJECT_0 => Ok(Some(Exit {
                at: Instant::now(),
                status: child.wait()?,
                account: account(child.as_raw_handle()),
            })),
            WAIT_TIMEOUT => Ok(None),
            _ => Err(io::Error::last_os_error()),
        }
    }
}

fn this_process() -> HANDLE {
    // SAFETY: it returns a constant.
    unsafe { GetCurrentProcess() }
}

fn account(process: HANDLE) -> Option<Account> {
    let mut times = [FILETIME::default(); 4];
    let [created, ended, kernel, user] = &mut times;
    // SAFETY: the call fills in the four.
    (unsafe { GetProcessTimes(process, created, ended, kernel, user) } != 0).then_some(())?;
    // These two advance only at the scheduler's tick, every 16 ms.
    let [_, _, kernel, user] = times.map(|time| {
        let steps = u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
        Duration::from_nanos(100 * steps)
    });
    let precise = Clock::get().and_then(|clock| clock.of_process(process));
    let time = precise.unwrap_or(kernel + user);
    Some(Account {
        time,
        system_time: match kernel.is_zero() {
            true => Duration::ZERO,
            false => time
                .mul_f64(kernel.div_duration_f64(kernel + user))
                .min(time),
        },
        main_thread_time: precise.unwrap_or_default(),
        queued: Duration::ZERO,
        peak_bytes: memory(process)?.PeakWorkingSetSize as u64,
    })
}

fn memory(process: HANDLE) -> Option<PROCESS_MEMORY_COUNTERS> {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&counters) as u32;
    // SAFETY: the call fills in as many bytes as it is told.
    (unsafe { K32GetProcessMemoryInfo(process, &mut counters, size) } != 0).then_some(counters)
}

/// This process's bytes now, and at their most. The pages of its code are among them.
pub(super) fn resident_bytes() -> Option<(u64, u64)> {
    let counters = memory(this_process())?;
    Some((
        counters.WorkingSetSize as u64,
        counters.PeakWorkingSetSize as u64,
    ))
}

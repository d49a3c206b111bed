//! Pinning, signals and the scheduler's accounts.

mod cores;
mod orphans;
mod seeds;

use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::time::{Duration, Instant};
use std::{fs, io, mem, ptr};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, PidfdFlags, Signal, kill_process, pidfd_open};
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};
use rustix::time::{ClockId, clock_gettime};

use super::portable::Portable;
use super::unix::duration;
use super::{Account, Exit, System, Usage};

pub(super) struct Linux;

impl System for Linux {
    fn can_stop(&self) -> bool {
        true
    }

    fn set_stopped(&self, child: &Child, stopped: bool) {
        let signal = if stopped { Signal::STOP } else { Signal::CONT };
        let _ = kill_process(Pid::from_child(child), signal);
    }

    fn cores(&self) -> Vec<usize> {
        let set = sched_getaffinity(None).unwrap_or_default();
        Vec::from_iter((0..CpuSet::MAX_CPU).filter(|&core| set.is_set(core)))
    }

    fn fastest_cores(&self) -> Vec<usize> {
        cores::fastest(self.cores(), cores::DEVICES.as_ref())
    }

    fn pin(&self, cores: &[usize]) {
        let mut set = CpuSet::new();
        cores.iter().for_each(|&core| set.set(core));
        let _ = sched_setaffinity(None, &set);
    }

    fn usage(&self) -> Option<Usage> {
        // SAFETY: all zeros is a valid `rusage`, which the call fills in. rustix lacks this call.
        let waits = unsafe {
            let mut usage: libc::rusage = mem::zeroed();
            libc::getrusage(libc::RUSAGE_THREAD, &mut usage);
            usage.ru_nvcsw as u64
        };
        Some(Usage {
            all_threads_time: clock_gettime(ClockId::ProcessCPUTime).try_into().ok()?,
            own_time: clock_gettime(ClockId::ThreadCPUTime).try_into().ok()?,
            waits,
        })
    }

    fn this_program(&self) -> io::Result<PathBuf> {
        Ok("/proc/self/exe".into())
    }

    fn isolate_memory(&self, command: &mut Command) {
        // A hook makes the child a copy of us, without our code's pages, and not a sharer of them all.
        // SAFETY: the hook does nothing.
        unsafe { command.pre_exec(|| Ok(())) };
    }

    fn wait(&self, child: &mut Child, patience: Duration) -> io::Result<Option<Exit>> {
        let Ok(handle) = pidfd_open(Pid::from_child(child), PidfdFlags::empty()) else {
            return Portable.wait(child, patience);
        };
        let mut watched = [PollFd::new(&handle, PollFlags::IN)];
        if poll(&mut watched, Timespec::try_from(patience).ok().as_ref()) != Ok(1) {
            return Ok(None);
        }
        let at = Instant::now();
        let account = account(child);
        Ok(Some(Exit {
            status: child.wait()?,
            at,
            account,
        }))
    }

    fn adopt_orphans(&self, is_on: bool) {
        orphans::adopt(is_on);
    }

    fn claim(&self, child: u32) {
        orphans::claim(child);
    }

    fn release(&self, children: &[u32]) {
        orphans::release(children);
    }

    fn allow_fixed_seeds(&self) {
        seeds::keep();
    }
}

/// The level and the bytes of each cache that holds data, on a core of the fastest kind.
pub(super) fn data_caches() -> Vec<(u8, u64)> {
    let core = Linux.fastest_cores().first().copied().unwrap_or(0);
    cores::data_caches(core, cores::DEVICES.as_ref())
}

/// Reads the accounts of a child that has ended, and leaves it to be reaped.
fn account(child: &Child) -> Option<Account> {
    // SAFETY: all zeros is a valid `rusage`. Unlike libc's `waitid`, the system call fills one in.
    let (code, usage) = unsafe {
        let mut usage: libc::rusage = mem::zeroed();
        let (flags, no_details) = (
            libc::WEXITED | libc::WNOWAIT,
            ptr::null_mut::<libc::siginfo_t>(),
        );
        let code = libc::syscall(
            libc::SYS_waitid,
            libc::P_PID,
            child.id(),
            no_details,
            flags,
            &raw mut usage,
        );
        (code, usage)
    };
    let schedule =
        fs::read_to_string(format!("/proc/{}/schedstat", child.id())).unwrap_or_default();
    let mut times = schedule
        .split(' ')
        .map(|field| Duration::from_nanos(field.parse().unwrap_or(0)));
    (code == 0).then(|| Account {
        time: duration(usage.ru_utime) + duration(usage.ru_stime),
        system_time: duration(usage.ru_stime),
        main_thread_time: times.next().unwrap_or_default(),
        queued: times.next().unwrap_or_default(),
        peak_bytes: usage.ru_maxrss as u64 * 1024,
    })
}

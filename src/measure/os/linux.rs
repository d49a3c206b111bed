//! Pinning, signals and the scheduler's accounts.

use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::os::unix::thread::JoinHandleExt;
use std::process::{Child, Command};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};
use std::{env, fs, io, mem, ptr};

use super::portable::Portable;
use super::{Account, Exit, System, Usage, resident};

pub(super) struct Linux;

impl System for Linux {
    fn can_slice(&self) -> bool {
        true
    }

    fn cores(&self) -> Vec<usize> {
        // SAFETY: all zeros is an empty set, whose size is passed with it and bounds every index.
        unsafe {
            let mut set: libc::cpu_set_t = mem::zeroed();
            libc::sched_getaffinity(0, size_of_val(&set), &mut set);
            let all = 0..libc::CPU_SETSIZE as usize;
            all.filter(|&core| libc::CPU_ISSET(core, &set)).collect()
        }
    }

    fn pin(&self, cores: &[usize]) {
        set_affinity(0, cores);
    }

    fn pin_thread(&self, thread: &JoinHandle<()>, core: usize) {
        let set = set_of(&[core]);
        // SAFETY: as in `set_affinity`. A thread's id is valid for as long as its handle is.
        unsafe {
            libc::pthread_setaffinity_np(thread.as_pthread_t() as _, size_of_val(&set), &set)
        };
    }

    fn pin_child(&self, child: &Child, core: usize) {
        set_affinity(child.id() as libc::pid_t, &[core]);
    }

    fn set_stopped(&self, child: &Child, stopped: bool) {
        let signal = if stopped {
            libc::SIGSTOP
        } else {
            libc::SIGCONT
        };
        // SAFETY: a signal touches none of our memory.
        unsafe { libc::kill(child.id() as libc::pid_t, signal) };
    }

    fn fetch_into_caches(&self, child: &Child) {
        // Where processes may not read each other's memory, the child fetches it by itself.
        let _ = resident::read_through(child.id());
    }

    fn usage(&self) -> Option<Usage> {
        // SAFETY: all zeros is a valid `rusage`, which the call fills in.
        let waits = unsafe {
            let mut usage: libc::rusage = mem::zeroed();
            libc::getrusage(libc::RUSAGE_THREAD, &mut usage);
            usage.ru_nvcsw as u64
        };
        // In this order, the time between the two readings is never put down to other threads.
        let all_threads = clock(libc::CLOCK_PROCESS_CPUTIME_ID)?;
        let own_time = clock(libc::CLOCK_THREAD_CPUTIME_ID)?;
        Some(Usage {
            own_time,
            other_threads_time: all_threads.saturating_sub(own_time),
            waits,
        })
    }

    fn this_program(&self) -> io::Result<Command> {
        let mut command = Command::new("/proc/self/exe");
        command.arg0(env::args_os().next().unwrap_or_default());
        Ok(command)
    }

    fn isolate_memory(&self, command: &mut Command) {
        // A hook makes the child a copy of us, without our code's pages, and not a sharer of them all.
        // SAFETY: the hook does nothing.
        unsafe { command.pre_exec(|| Ok(())) };
    }

    fn wait(&self, child: &mut Child, patience: Duration) -> io::Result<Option<Exit>> {
        // SAFETY: the call takes two numbers.
        let handle = unsafe { libc::syscall(libc::SYS_pidfd_open, child.id(), 0) };
        if handle < 0 {
            return Portable.wait(child, patience);
        }
        // SAFETY: the descriptor is new, so nothing else owns it.
        let handle = unsafe { OwnedFd::from_raw_fd(handle as i32) };
        if !becomes_readable(&handle, patience) {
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
}

/// Thread 0 is the caller.
fn set_affinity(thread: libc::pid_t, cores: &[usize]) {
    let set = set_of(cores);
    // SAFETY: the set's size is passed with it. An empty one is refused, harmlessly.
    unsafe { libc::sched_setaffinity(thread, size_of_val(&set), &set) };
}

fn set_of(cores: &[usize]) -> libc::cpu_set_t {
    // SAFETY: as in `cores`, where the indexes come from.
    unsafe {
        let mut set: libc::cpu_set_t = mem::zeroed();
        cores.iter().for_each(|&core| libc::CPU_SET(core, &mut set));
        set
    }
}

fn clock(id: libc::clockid_t) -> Option<Duration> {
    // SAFETY: all zeros is a valid `timespec`, which the call fills in.
    let (code, time) = unsafe {
        let mut time: libc::timespec = mem::zeroed();
        (libc::clock_gettime(id, &mut time), time)
    };
    (code == 0).then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

fn becomes_readable(handle: &OwnedFd, patience: Duration) -> bool {
    let mut watch = libc::pollfd {
        fd: handle.as_raw_fd(),
        events: libc::POLLIN,
        revents: 0,
    };
    let milliseconds = patience.as_millis().clamp(1, i32::MAX as u128) as i32;
    // SAFETY: `watch` is the one entry that the call is told of.
    unsafe { libc::poll(&mut watch, 1, milliseconds) > 0 }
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
    let duration =
        |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    (code == 0).then(|| Account {
        time: duration(usage.ru_utime) + duration(usage.ru_stime),
        main_thread_time: times.next().unwrap_or_default(),
        queued: times.next().unwrap_or_default(),
        waits: usage.ru_nvcsw as u64,
        peak_bytes: usage.ru_maxrss as u64 * 1024,
    })
}

//! macOS has processor clocks and can stop a process, but keeps the choice of a core to itself.

use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ExitStatus};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{io, mem, ptr};

use super::unix::duration;
use super::{Account, Exit, System, Usage};

pub(super) struct MacOs;

impl System for MacOs {
    fn can_stop(&self) -> bool {
        true
    }

    fn set_stopped(&self, child: &Child, stopped: bool) {
        let signal = if stopped {
            libc::SIGSTOP
        } else {
            libc::SIGCONT
        };
        // SAFETY: the call takes only numbers.
        unsafe { libc::kill(child.id() as i32, signal) };
    }

    fn prefer_fast_cores(&self) {
        // The scheduler gives this class the performance cores first.
        let class = libc::qos_class_t::QOS_CLASS_USER_INTERACTIVE;
        // SAFETY: the call takes only numbers.
        unsafe { libc::pthread_set_qos_class_self_np(class, 0) };
    }

    fn usage(&self) -> Option<Usage> {
        /// The kernel sums the threads' times in two steps, between which a thread may end.
        static MOST_NANOSECONDS: AtomicU64 = AtomicU64::new(0);

        // SAFETY: all zeros is valid for both, and the calls fill them in.
        let (own, usage) = unsafe {
            let (mut own, mut usage): (libc::timespec, libc::rusage) = mem::zeroed();
            let failed = libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut own) != 0
                || libc::getrusage(libc::RUSAGE_SELF, &mut usage) != 0;
            (!failed).then_some((own, usage))?
        };
        let all = (duration(usage.ru_utime) + duration(usage.ru_stime)).as_nanos() as u64;
        Some(Usage {
            own_time: Duration::new(own.tv_sec as u64, own.tv_nsec as u32),
            all_threads_time: Duration::from_nanos(
                MOST_NANOSECONDS.fetch_max(all, Relaxed).max(all),
            ),
            // macOS counts most waits among the involuntary switches.
            waits: (usage.ru_nvcsw + usage.ru_nivcsw) as u64,
        })
    }

    fn wait(&self, child: &mut Child, patience: Duration) -> io::Result<Option<Exit>> {
        if !ends_within(child, patience)? {
            return Ok(None);
        }
        let at = Instant::now();
        // SAFETY: all zeros is a valid `siginfo_t`, which the call fills in.
        retry(|| unsafe {
            let flags = libc::WEXITED | libc::WNOWAIT;
            libc::waitid(libc::P_PID, child.id(), &mut mem::zeroed(), flags)
        })?;
        let is_alone = resources(child.id())
            .is_some_and(|used| used.ri_child_user_time + used.ri_child_system_time == 0);
        // Only reaping a child tells the peak memory of the processes that it started.
        // SAFETY: all zeros is a valid `rusage`.
        let (mut status, mut usage) = (0, unsafe { mem::zeroed() });
        // SAFETY: the call fills in the two.
        retry(|| unsafe { libc::wait4(child.id() as i32, &mut status, 0, &mut usage) })?;
        let time = duration(usage.ru_utime) + duration(usage.ru_stime);
        Ok(Some(Exit {
            status: ExitStatus::from_raw(status),
            at,
            account: Some(Account {
                time,
                system_time: duration(usage.ru_stime),
                main_thread_time: if is_alone { time } else { Duration::ZERO },
                queued: Duration::ZERO,
                peak_bytes: usage.ru_maxrss as u64,
            }),
        }))
    }

    fn placement(&self) -> &'static str {
        "on cores of the system's choice, with a study asking for performance cores"
    }
}

fn retry(mut call: impl FnMut() -> i32) -> io::Result<()> {
    while call() < 0 {
        let cause = io::Error::last_os_error();
        if cause.kind() != io::ErrorKind::Interrupted {
            return Err(cause);
        }
    }
    Ok(())
}

fn ends_within(child: &Child, patience: Duration) -> io::Result<bool> {
    // SAFETY: the call takes nothing, and nothing else owns the descriptor that it returns.
    let queue = unsafe {
        match libc::kqueue() {
            ..0 => return Err(io::Error::last_os_error()),
            queue => OwnedFd::from_raw_fd(queue),
        }
    };
    let watched = libc::kevent {
        ident: child.id() as usize,
        filter: libc::EVFILT_PROC,
        flags: libc::EV_ADD,
        fflags: libc::NOTE_EXIT,
        data: 0,
        udata: ptr::null_mut(),
    };
    let patience = libc::timespec {
        // The kernel refuses more.
        tv_sec: patience.as_secs().min(i32::MAX as u64) as i64,
        tv_nsec: patience.subsec_nanos().into(),
    };
    let mut event = watched;
    // SAFETY: each list has room for the one event that it is said to hold.
    let events = unsafe { libc::kevent(queue.as_raw_fd(), &watched, 1, &mut event, 1, &patience) };
    // A child that has ended already can't be watched, and that error comes as an event too.
    match event.data as i32 {
        _ if events < 1 => Ok(false),
        code if event.flags & libc::EV_ERROR != 0 && code != libc::ESRCH => {
            Err(io::Error::from_raw_os_error(code))
        }
        _ => Ok(true),
    }
}

fn resources(process: u32) -> Option<libc::rusage_info_v4> {
    // SAFETY: all zeros is a valid record of this version, which the call fills in.
    unsafe {
        let mut used: libc::rusage_info_v4 = mem::zeroed();
        let code =
            libc::proc_pid_rusage(process as i32, libc::RUSAGE_INFO_V4, (&raw mut used).cast());
        (code == 0).then_some(used)
    }
}

/// This process's bytes now, and at their most. Its code isn't among them.
pub(super) fn resident_bytes() -> Option<(u64, u64)> {
    let used = resources(std::process::id())?;
    Some((used.ri_phys_footprint, used.ri_lifetime_max_phys_footprint))
}

pub(super) fn return_freed_pages() {
    unsafe extern "C" {
        fn malloc_zone_pressure_relief(zone: *mut libc::c_void, goal: usize) -> usize;
    }
    // SAFETY: it only hands free pages back to the system. No zone means all, and no goal as many as it can.
    unsafe { malloc_zone_pressure_relief(ptr::null_mut(), 0) };
}

//! Ends the processes that left a benchmark's process group, as `timeout` and `setsid` do.
//!
//! While a run lasts, Linux makes us the parent of every orphan below us. So a child of ours that we
//! didn't start is what a benchmark left behind.

use std::fs;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustix::process::{self, Pid, Signal, WaitOptions};

/// Our children that are no orphans, during a run.
struct Own {
    /// Those that we had before it, or can't end.
    spared: Vec<u32>,
    /// Those that it has started, and not yet released.
    claimed: Vec<u32>,
}

static OWN: Mutex<Option<Own>> = Mutex::new(None);

fn own() -> MutexGuard<'static, Option<Own>> {
    OWN.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn adopt(is_on: bool) {
    let _ = process::set_child_subreaper(is_on.then(process::getpid));
    *own() = is_on.then(|| Own {
        spared: children(),
        claimed: Vec::new(),
    });
}

pub(super) fn claim(child: u32) {
    own().iter_mut().for_each(|own| own.claimed.push(child));
}

/// Forgets these children, which have ended. Once no benchmark is running, ends every orphan.
pub(super) fn release(ended: &[u32]) {
    let Some(Own { spared, claimed }) = &mut *own() else {
        return;
    };
    claimed.retain(|child| !ended.contains(child));
    // An orphan's own children become ours when it ends.
    while claimed.is_empty()
        && let Some(orphan) = children().into_iter().find(|child| !spared.contains(child))
    {
        let pid = Pid::from_raw(orphan as i32).expect("a process's id is not 0");
        match process::kill_process(pid, Signal::KILL) {
            Ok(()) => _ = process::waitpid(Some(pid), WaitOptions::empty()),
            Err(_) => spared.push(orphan),
        }
    }
}

fn children() -> Vec<u32> {
    let parent = std::process::id().to_string();
    let is_child = |pid: &u32| {
        let stat = fs::read(format!("/proc/{pid}/stat")).unwrap_or_default();
        // The process's name comes in brackets, and then its state and its parent.
        let fields = stat.rsplit(|&byte| byte == b')').next().unwrap_or_default();
        fields.split(|&byte| byte == b' ').nth(2) == Some(parent.as_bytes())
    };
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let pids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    pids.filter(is_child).collect()
}

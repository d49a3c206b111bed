//! What the engine asks of the operating system. Only Linux gives all of it; elsewhere calls are
//! timed by the wall clock, on whichever core the system picks.

#[cfg(feature = "notebook")]
pub(crate) mod command_line;
#[cfg(target_os = "linux")]
mod linux;
pub(crate) mod memory;
pub(crate) mod names;
#[cfg(target_os = "linux")]
mod orphans;
mod portable;
mod tether;

use std::io;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

pub(crate) use tether::Tether;

/// Makes Linux behave like the other systems.
#[cfg(target_os = "linux")]
const WHOLE_CALLS_VARIABLE: &str = "BENCHBOOK_WHOLE_CALLS";

/// What a system doesn't offer does nothing.
pub(crate) trait System: Sync {
    /// Whether processes can be stopped, and charged for their own time.
    fn can_stop(&self) -> bool {
        false
    }
    fn set_stopped(&self, _: &Child, _stopped: bool) {}
    /// The cores that the calling thread may use; none where that can't be set.
    fn cores(&self) -> Vec<usize> {
        Vec::new()
    }
    /// Confines the calling thread, and whatever it starts from now on.
    fn pin(&self, _cores: &[usize]) {}
    fn usage(&self) -> Option<Usage> {
        None
    }
    /// A path that starts this program again, even once its file has been rebuilt.
    fn this_program(&self) -> io::Result<PathBuf> {
        std::env::current_exe()
    }
    /// Keeps our own memory out of the peak that the command will report.
    fn isolate_memory(&self, _: &mut Command) {}
    /// Waits up to `patience` for the child to end.
    fn wait(&self, child: &mut Child, patience: Duration) -> io::Result<Option<Exit>>;
    /// While this is on, whatever a child leaves running is ended when the child is released.
    fn adopt_orphans(&self, _is_on: bool) {}
    /// Notes a child that is no orphan.
    fn claim(&self, _child: u32) {}
    fn release(&self, _children: &[u32]) {}
}

/// What the calling thread and its process have used so far.
#[derive(Clone, Copy)]
pub(crate) struct Usage {
    pub own_time: Duration,
    pub all_threads_time: Duration,
    /// How often the thread gave up its core to wait for something.
    pub waits: u64,
}

pub(crate) struct Exit {
    pub status: ExitStatus,
    pub at: Instant,
    pub account: Option<Account>,
}

/// What a program used in its whole life.
pub(crate) struct Account {
    /// Of all its threads, and the children that it waited for.
    pub time: Duration,
    /// The part of `time` that was spent in the kernel.
    #[cfg_attr(not(feature = "notebook"), expect(dead_code))]
    pub system_time: Duration,
    pub main_thread_time: Duration,
    /// How long its main thread was ready to run while another had the core.
    pub queued: Duration,
    pub peak_bytes: u64,
}

pub(crate) fn system() -> &'static dyn System {
    #[cfg(target_os = "linux")]
    static WHOLE_CALLS: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
        std::env::var_os(WHOLE_CALLS_VARIABLE).is_some_and(|on| !on.is_empty())
    });
    #[cfg(target_os = "linux")]
    if !*WHOLE_CALLS {
        return &linux::Linux;
    }
    &portable::Portable
}

/// The signal of a closed terminal, unless `nohup` has had it ignored.
pub(crate) fn hang_up_signal() -> Option<i32> {
    #[cfg(unix)]
    // SAFETY: all zeros is a valid `sigaction`, which the call fills in. It changes nothing.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut action);
        (action.sa_sigaction != libc::SIG_IGN).then_some(libc::SIGHUP)
    }
    #[cfg(not(unix))]
    None
}

/// Confines the calling thread to a core until it is dropped.
pub(crate) struct Pinned {
    before: Vec<usize>,
}

impl Pinned {
    pub(crate) fn to(core: Option<usize>) -> Option<Self> {
        let (core, before) = (core?, system().cores());
        system().pin(&[core]);
        Some(Self { before })
    }
}

impl Drop for Pinned {
    fn drop(&mut self) {
        system().pin(&self.before);
    }
}

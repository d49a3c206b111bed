//! What the engine asks of the operating system. Only Linux gives all of it; elsewhere calls are
//! timed whole, by the wall clock, on whichever core the system picks.

#[cfg(target_os = "linux")]
mod linux;
pub(super) mod names;
mod portable;
#[cfg(target_os = "linux")]
mod resident;

use std::io;
use std::process::{Child, Command, ExitStatus};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// Makes Linux behave like the other systems.
#[cfg(target_os = "linux")]
const WHOLE_CALLS_VARIABLE: &str = "BENCHBOOK_WHOLE_CALLS";

pub(super) trait System: Sync {
    /// Whether processes can be pinned, stopped and charged for their own time.
    fn can_slice(&self) -> bool;
    /// The cores that the calling thread may use; none where that can't be set.
    fn cores(&self) -> Vec<usize>;
    /// Confines the calling thread, and whatever it starts from now on.
    fn pin(&self, cores: &[usize]);
    fn pin_thread(&self, thread: &JoinHandle<()>, core: usize);
    /// Confines the child's main thread.
    fn pin_child(&self, child: &Child, core: usize);
    fn set_stopped(&self, child: &Child, stopped: bool);
    /// Reads a stopped child's data, so that the caller's core has it in its caches again.
    fn fetch_into_caches(&self, child: &Child);
    fn usage(&self) -> Option<Usage>;
    /// Starts this program again, even once its file has been rebuilt.
    fn this_program(&self) -> io::Result<Command>;
    /// Keeps our own memory out of the peak that the command will report.
    fn isolate_memory(&self, command: &mut Command);
    /// Waits up to `patience` for the child to end.
    fn wait(&self, child: &mut Child, patience: Duration) -> io::Result<Option<Exit>>;
}

/// What the calling thread and its process have used so far.
#[derive(Clone, Copy)]
pub(super) struct Usage {
    pub own_time: Duration,
    pub other_threads_time: Duration,
    /// How often the thread gave up its core to wait for something.
    pub waits: u64,
}

pub(super) struct Exit {
    pub status: ExitStatus,
    pub at: Instant,
    pub account: Option<Account>,
}

/// What a program used in its whole life.
pub(super) struct Account {
    /// Of all its threads, and the children that it waited for.
    pub time: Duration,
    pub main_thread_time: Duration,
    /// How long its main thread was ready to run while another had the core.
    pub queued: Duration,
    pub waits: u64,
    pub peak_bytes: u64,
}

pub(super) fn system() -> &'static dyn System {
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

/// Confines the calling thread to some cores until it is dropped.
pub(super) struct Pinned {
    before: Vec<usize>,
}

impl Pinned {
    pub(super) fn to(cores: &[usize]) -> Self {
        let before = system().cores();
        system().pin(cores);
        Self { before }
    }
}

impl Drop for Pinned {
    fn drop(&mut self) {
        system().pin(&self.before);
    }
}

//! All that differs by operating system. docs/systems.md says what each one offers.

mod ancestors;
#[cfg(feature = "notebook")]
pub(crate) mod command_line;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
pub(crate) mod memory;
pub(crate) mod names;
mod portable;
#[cfg(test)]
mod tests;
mod tether;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::ffi::CStr;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus};
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{env, io};

pub(crate) use ancestors::start_of_ancestor;
use family::Group;
pub(crate) use family::{
    AtExit, CONTINUE_SIGNAL, create_private_folder, hang_up_signal, make_executable, symlink,
    take_standard_streams,
};
pub(crate) use tether::Tether;
#[cfg(unix)]
use unix as family;
#[cfg(windows)]
use windows as family;

/// Turns off all that a system offers: every call is then timed whole, by the wall clock.
const WHOLE_CALLS_VARIABLE: &str = "BENCHBOOK_WHOLE_CALLS";

/// Set in a counted program, whose random numbers are then the same in every run.
pub(crate) const FIXED_SEEDS: &CStr = c"BENCHBOOK_FIXED_SEEDS";

/// Whether programs are ELF files, whose functions lld can shuffle.
pub(crate) const HAS_LINK_ORDERS: bool = cfg!(target_os = "linux");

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
    /// Those of them that are of the fastest kind.
    fn fastest_cores(&self) -> Vec<usize> {
        self.cores()
    }
    /// Confines the calling thread, and whatever it starts from now on.
    fn pin(&self, _cores: &[usize]) {}
    /// Asks for a fast core for the calling thread, where it can't be pinned to one.
    fn prefer_fast_cores(&self) {}
    /// Where turns are taken, in words.
    fn placement(&self) -> &'static str {
        match self.cores().is_empty() {
            true => "on cores of the system's choice",
            false => "on the quietest of the fastest cores",
        }
    }
    fn usage(&self) -> Option<Usage> {
        None
    }
    /// A path that starts this program again, even once its file has been rebuilt.
    fn this_program(&self) -> io::Result<PathBuf> {
        env::current_exe()
    }
    /// Keeps our own memory out of the peak that the command will report.
    fn isolate_memory(&self, _: &mut Command) {}
    /// Waits up to `patience` for the child to end. Once it has, it must not be killed or waited for.
    fn wait(&self, child: &mut Child, patience: Duration) -> io::Result<Option<Exit>>;
    /// While this is on, whatever a child leaves running is ended when the child is released.
    fn adopt_orphans(&self, _is_on: bool) {}
    /// Notes a child that is no orphan.
    fn claim(&self, _child: u32) {}
    fn release(&self, _children: &[u32]) {}
    /// Links in what makes [`FIXED_SEEDS`] work under valgrind.
    fn allow_fixed_seeds(&self) {}
}

/// What the calling thread and its process have used so far.
#[derive(Clone, Copy)]
pub(crate) struct Usage {
    pub own_time: Duration,
    pub all_threads_time: Duration,
    /// Rises whenever the thread may have given up its core to wait for something.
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
    /// Outside Linux, of all the threads of its first process. Zero if that isn't known.
    pub main_thread_time: Duration,
    /// How long its main thread was ready to run while another had the core.
    pub queued: Duration,
    pub peak_bytes: u64,
}

pub(crate) fn system() -> &'static dyn System {
    static WHOLE_CALLS: LazyLock<bool> =
        LazyLock::new(|| env::var_os(WHOLE_CALLS_VARIABLE).is_some_and(|on| !on.is_empty()));
    if !*WHOLE_CALLS {
        #[cfg(target_os = "linux")]
        return &linux::Linux;
        #[cfg(target_os = "macos")]
        return &macos::MacOs;
        #[cfg(windows)]
        return &windows::Windows;
    }
    &portable::Portable
}

/// What this system gives the method, in words for a run's record.
pub(crate) fn offers() -> String {
    let (clock, long_calls) = match system().can_stop() {
        true => ("processor and wall clocks", "can be paused"),
        false => ("the wall clock only", "run whole"),
    };
    format!(
        "{clock}; turns {}; long calls {long_calls}",
        system().placement()
    )
}

/// A path by which other processes can start this program. On Linux it has no spaces, and holds
/// even if a build has just replaced this program's file.
pub(crate) fn path_for_others() -> io::Result<PathBuf> {
    match cfg!(target_os = "linux") {
        true => Ok(format!("/proc/{}/exe", std::process::id()).into()),
        false => env::current_exe(),
    }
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

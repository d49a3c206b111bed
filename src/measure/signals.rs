//! Ctrl-C, Ctrl-Z and the signals that end a run.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use crate::error::{Error, Result};
use crate::os;

#[derive(Default)]
struct Flags {
    /// While this is set, a signal does what it always does.
    is_unwatched: Arc<AtomicBool>,
    received: Arc<AtomicUsize>,
    was_continued: Arc<AtomicBool>,
}

static FLAGS: LazyLock<Flags> = LazyLock::new(|| {
    let flags = Flags::default();
    flags.is_unwatched.store(true, Relaxed);
    // Registering fails only for signals that can't be caught.
    for signal in [SIGINT, SIGTERM].into_iter().chain(os::hang_up_signal()) {
        let _ = flag::register_conditional_default(signal, Arc::clone(&flags.is_unwatched));
        let _ = flag::register(signal, Arc::clone(&flags.is_unwatched));
        let _ = flag::register_usize(signal, Arc::clone(&flags.received), signal as usize);
    }
    if let Some(signal) = os::CONTINUE_SIGNAL {
        let _ = flag::register(signal, Arc::clone(&flags.was_continued));
    }
    flags
});

/// How many [`Delay`]s there are.
static DELAYS: AtomicUsize = AtomicUsize::new(0);

/// While any lives, the first signal only makes [`check`] fail, so that the run can clean up.
pub(super) struct Delay(());

impl Delay {
    pub(super) fn begin() -> Self {
        if DELAYS.fetch_add(1, Relaxed) == 0 {
            FLAGS.is_unwatched.store(false, Relaxed);
        }
        Self(())
    }

    /// Lets `work` finish although a signal has come. A second signal still ends us at once.
    #[cfg(feature = "notebook")]
    pub(super) fn finish<T>(&self, work: impl FnOnce() -> T) -> T {
        let earlier = FLAGS.received.swap(0, Relaxed);
        let outcome = work();
        FLAGS.received.fetch_max(earlier, Relaxed);
        outcome
    }
}

impl Drop for Delay {
    fn drop(&mut self) {
        if DELAYS.fetch_sub(1, Relaxed) > 1 {
            return;
        }
        FLAGS.is_unwatched.store(true, Relaxed);
        // Only Ctrl-C asks for the results so far.
        let signal = FLAGS.received.swap(0, Relaxed) as i32;
        if ![0, SIGINT].contains(&signal) {
            let _ = low_level::emulate_default_handler(signal);
        }
    }
}

/// A [`Delay`] during which the processes that a benchmark leaves behind are ended too.
pub(super) struct Watch {
    _delay: Delay,
}

impl Watch {
    pub(super) fn begin() -> Self {
        let _delay = Delay::begin();
        os::system().adopt_orphans(true);
        Self { _delay }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        os::system().adopt_orphans(false);
    }
}

pub(super) fn check() -> Result<()> {
    match FLAGS.received.load(Relaxed) {
        0 => Ok(()),
        _ => Err(Error::interrupted()),
    }
}

/// Whether this program has been stopped and continued since the last time that this was asked.
pub(super) fn was_paused() -> bool {
    FLAGS.was_continued.swap(false, Relaxed)
}

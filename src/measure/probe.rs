//! What is known of a call, from one untimed look and from its visits, and how it is therefore timed.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::os;
use crate::results::model::Allocations;
use crate::stats;

/// A longer call would take criterion's ten samples too long.
pub(super) const LONGEST_SAMPLED: Duration = Duration::from_millis(10);
/// Where every rival's call is longer, none is warmed up.
pub(super) const LONGEST_WARMED: Duration = Duration::from_millis(100);
/// The first two calls may do what no later one does, such as filling a table or growing the heap,
/// so one that is shorter than this is tried again.
pub(super) const LONGEST_REPEATED: Duration = Duration::from_millis(300);
/// A first call within this factor of the quickest of three may only have met a slower spell.
const LIKE_FIRST_CALL: f64 = 1.5;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Probe {
    /// The first call in a fresh process.
    pub cold: Duration,
    /// The quickest of the first three calls, or the first where that was long.
    pub warm: Duration,
    /// Whether other threads or processes did some of the work.
    pub uses_cores: bool,
    /// Whether it slept, or waited for input or output.
    pub waits: bool,
    pub peak_bytes: Option<u64>,
    /// The data that stays in memory between calls, such as the input. Zero where that is unknown.
    pub kept_bytes: u64,
    /// The same at the peak of a call.
    pub used_bytes: u64,
    pub allocations: Option<Allocations>,
    pub answer: Answer,
    pub bytes: Option<u64>,
    pub elements: Option<u64>,
    /// Its time in each visit so far, in nanoseconds.
    #[serde(skip)]
    pub visits: Vec<f64>,
}

/// As much of an answer as travels between processes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Answer {
    /// The start of its text.
    pub excerpt: String,
    /// A hash of all its text.
    pub fingerprint: u64,
}

impl Probe {
    pub(crate) fn is_sampled(&self) -> bool {
        self.warm <= LONGEST_SAMPLED
    }

    /// Whether it was called again, and was then hardly quicker.
    pub(crate) fn starts_at_full_speed(&self) -> bool {
        self.cold < LONGEST_REPEATED && !self.starts_slowly()
    }

    pub(super) fn starts_slowly(&self) -> bool {
        self.cold > self.warm.mul_f64(LIKE_FIRST_CALL)
    }

    /// How long its next call will take beside its rivals'. Each was probed in a spell of its own,
    /// and one that ran out of turns early would leave the others a stretch to themselves.
    pub(super) fn expected(&self) -> Duration {
        match &self.visits[..] {
            [] => self.warm,
            visits => Duration::from_nanos(stats::geometric_mean(visits).round() as u64),
        }
    }

    /// Whether its time on one core is its whole time, so that it may be stopped and continued.
    pub(super) fn can_be_sliced(&self) -> bool {
        os::system().can_slice() && self.needs_one_core()
    }

    /// The memory at the peak of a call that needs only one core, where that was measured.
    pub(crate) fn bytes_on_one_core(&self) -> Option<u64> {
        (self.needs_one_core() && self.peak_bytes.is_some()).then_some(self.used_bytes)
    }

    pub(super) fn needs_one_core(&self) -> bool {
        !self.uses_cores && !self.waits
    }
}

/// Hashes a text of any length, and keeps its start.
#[derive(Default)]
pub(crate) struct AnswerWriter {
    start: Vec<u8>,
    hasher: std::hash::DefaultHasher,
}

const EXCERPT_LENGTH: usize = 60;

impl AnswerWriter {
    pub(crate) fn finish(self) -> Answer {
        let text = String::from_utf8_lossy(&self.start);
        Answer {
            excerpt: match text.char_indices().nth(EXCERPT_LENGTH) {
                Some((end, _)) => format!("{}…", &text[..end]),
                None => text.trim_end().into(),
            },
            fingerprint: std::hash::Hasher::finish(&self.hasher),
        }
    }
}

impl std::io::Write for AnswerWriter {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        let room = (4 * (EXCERPT_LENGTH + 1)).saturating_sub(self.start.len());
        self.start.extend(bytes.iter().take(room));
        std::hash::Hasher::write(&mut self.hasher, bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn visits_replace_the_probes_length() {
        let mut probe = Probe {
            warm: Duration::from_millis(900),
            ..Probe::default()
        };
        assert_eq!(probe.expected(), probe.warm);
        probe.visits = vec![2e8, 8e8];
        assert_eq!(probe.expected(), Duration::from_millis(400));
    }
}

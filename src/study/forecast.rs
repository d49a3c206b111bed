//! What an implementation's calls on smaller inputs say about its next one.

use std::time::Duration;

use crate::measure::case::Case;

/// A shorter call is mostly page faults, which don't grow with the work.
const SHORTEST_TELLING: Duration = Duration::from_millis(5);

#[derive(Clone, Default)]
pub(super) struct Forecast {
    latest: Option<Latest>,
    /// The first of its cases that gained nothing from the calls before it.
    pub primer: Option<String>,
}

#[derive(Clone)]
struct Latest {
    work: f64,
    seconds: f64,
    bytes: Option<u64>,
}

impl Forecast {
    pub(super) fn learn(&mut self, case: &Case, work: f64) {
        let probe = &case.probe;
        if probe.warm <= SHORTEST_TELLING {
            return;
        }
        self.latest = Some(Latest {
            work,
            seconds: probe.warm.as_secs_f64(),
            bytes: probe.bytes_on_one_core(),
        });
        if self.primer.is_none() && probe.starts_at_full_speed() {
            self.primer = Some(case.id.clone());
        }
    }

    /// Zero where nothing is known.
    pub(super) fn seconds(&self, work: f64) -> f64 {
        (self.latest.as_ref()).map_or(0.0, |latest| latest.seconds * work / latest.work)
    }

    /// The most memory to expect, if the call is long and would leave a second core idle. It allows
    /// for a table that grows with the square of the work.
    pub(super) fn bytes_on_one_core(&self, work: f64) -> Option<u64> {
        let latest = self.latest.as_ref()?;
        Some((latest.bytes? as f64 * (work / latest.work).powi(2)) as u64)
    }
}

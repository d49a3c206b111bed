//! Times both sides of a criterion benchmark at once, on one core that they share.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crate::harness::criterion::{self, Selector};
use crate::harness::target::BenchTarget;
use crate::import::criterion_mean;
use crate::measure::sharing;
use crate::versus::Sides;

const SHORTEST_SLOT: Duration = Duration::from_micros(500);
const LONGEST_SLOT: Duration = Duration::from_millis(40);
/// A benchmark whose trial run takes longer is not shared.
const LONGEST_TRIAL: Duration = Duration::from_secs(30);

pub(super) struct Sharing {
    /// The last is the filter.
    arguments: Vec<String>,
    slot: Duration,
    /// The old side's nanoseconds a call when it ran alone. Shared, only the ratio is true.
    call: f64,
}

impl Sharing {
    /// None unless both sides work on one thread without waiting. `call` is a call's nanoseconds.
    pub(super) fn of(
        selector: &Selector,
        arguments: Vec<&str>,
        targets: [&BenchTarget; 2],
        call: f64,
        scratch: &Path,
    ) -> Option<Self> {
        let sharing = Self {
            arguments: arguments
                .into_iter()
                .map(String::from)
                .chain([selector.regex()])
                .collect(),
            // A longer call may have more to lose from the caches.
            slot: Duration::from_nanos(call as u64 / 10).clamp(SHORTEST_SLOT, LONGEST_SLOT),
            call,
        };
        let home = tempfile::tempdir_in(scratch).ok()?;
        let can_share =
            |target| sharing::can_share(&mut sharing.command(target, home.path()), LONGEST_TRIAL);
        targets.into_iter().all(can_share).then_some(sharing)
    }

    /// None if anything goes wrong.
    pub(super) fn time_both(
        &self,
        targets: &Sides<BenchTarget>,
        limit: Duration,
        scratch: &Path,
    ) -> Option<Sides<f64>> {
        let folder = tempfile::tempdir_in(scratch).ok()?;
        let [old, new] = ["old", "new"].map(|side| folder.path().join(side));
        let mut commands = [
            self.command(&targets.old, &old),
            self.command(&targets.new, &new),
        ];
        sharing::share_core(&mut commands, self.slot, limit)
            .ok()
            .filter(|&ended_well| ended_well)?;
        // Only the sum of the samples has its fair share of stops.
        Some(Sides {
            old: self.call,
            new: self.call * criterion_mean(&new)? / criterion_mean(&old)?,
        })
    }

    fn command(&self, target: &BenchTarget, home: &Path) -> Command {
        criterion::command(
            target,
            &Vec::from_iter(self.arguments.iter().map(String::as_str)),
            home,
        )
    }
}

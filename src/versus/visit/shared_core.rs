//! Times both sides of a criterion benchmark at once, on one core that they share.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use serde::Deserialize;

use crate::harness::criterion::{self, Selector};
use crate::harness::target::BenchTarget;
use crate::measure::sharing;
use crate::versus::Sides;

const SHORTEST_SLOT: Duration = Duration::from_millis(1);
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

#[derive(Deserialize)]
struct Samples {
    iters: Vec<f64>,
    times: Vec<f64>,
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
        Some(Sides {
            old: self.call,
            new: self.call * mean_time(&new)? / mean_time(&old)?,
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

/// Over all the samples of the one benchmark in `folder`: only their sum has its fair share of stops.
fn mean_time(folder: &Path) -> Option<f64> {
    let Ok(stored) = fs::read(folder.join("new/sample.json")) else {
        return fs::read_dir(folder)
            .ok()?
            .flatten()
            .find_map(|entry| mean_time(&entry.path()));
    };
    let Samples { iters, times } = serde_json::from_slice(&stored).ok()?;
    Some(times.iter().sum::<f64>() / iters.iter().sum::<f64>()).filter(|time| time.is_normal())
}

//! Times an unchanged criterion benchmark, as briefly as its version and settings allow.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use super::Failure;
use super::shared_core::Sharing;
use crate::cargo::BenchTarget;
use crate::harness::criterion::{self, Fault, Selector};
use crate::import;
use crate::results::model::{Suite, Timing};
use crate::versus::{Side, Sides};

/// A short run that takes this much longer than listing did has slow calls, or a group's own settings.
const SHORT_RUN: Duration = Duration::from_millis(300);
/// A run is given up after this, and fifty times the old side's first.
const PATIENCE: Duration = Duration::from_secs(60);

/// How criterion is told to be brief. Every version that takes one takes the later ones too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Pace {
    /// Ten samples in 10 ms.
    Short,
    /// Doubles the calls until 100 ms have passed, whatever times a group sets.
    Quick,
    /// All that versions before 0.4 take.
    WholeSeconds,
}

/// What listing a target's benchmarks showed of it.
#[derive(Clone, Copy)]
pub(in crate::versus) struct Manners {
    pace: Pace,
    startup: Duration,
}

pub(in crate::versus) struct Visit {
    selector: Selector,
    pace: Pace,
    limit: Option<Duration>,
    /// None where the sides run one after the other.
    sharing: Option<Sharing>,
}

impl Pace {
    fn arguments(self) -> Vec<&'static str> {
        let own: &[&str] = match self {
            Self::Short => &[
                "--warm-up-time=0.003",
                "--measurement-time=0.01",
                "--sample-size=10",
            ],
            // The level is how far two samples may differ: the rounds average out the rest.
            Self::Quick => &["--quick", "--significance-level=0.5"],
            Self::WholeSeconds => &[
                "--warm-up-time=1",
                "--measurement-time=1",
                "--sample-size=10",
            ],
        };
        [own, &criterion::NO_ANALYSIS].concat()
    }

    /// For a shared core, where samples are as short as a `call` of so many nanoseconds allows.
    fn shared_arguments(self, call: f64) -> Option<Vec<String>> {
        let samples = format!("--sample-size={}", ((1e7 / call) as u32).clamp(10, 100));
        let short = ["--warm-up-time=0.002", "--measurement-time=0.01", &samples];
        let arguments = match self {
            Self::Short => [&short[..], &criterion::NO_ANALYSIS].concat(),
            Self::Quick => self.arguments(),
            Self::WholeSeconds => return None,
        };
        Some(arguments.into_iter().map(String::from).collect())
    }
}

impl Manners {
    /// Asks a bench target for its benchmarks. The error is the cause.
    pub(super) fn with_ids(
        target: &BenchTarget,
        scratch: &Path,
    ) -> Result<(Vec<String>, Self), String> {
        let list = |pace: Pace| {
            let started = Instant::now();
            let listed = criterion::list(target, &pace.arguments(), scratch)?;
            Ok::<_, Fault>((listed, pace, started.elapsed()))
        };
        let (listed, pace, startup) = list(Pace::Short)
            .or_else(|_| list(Pace::WholeSeconds))
            .map_err(|fault| fault.to_string())?;
        let mut ids = Vec::new();
        for selector in listed {
            if let Selector::Id(id) = selector {
                ids.push(id);
                continue;
            }
            // Only its results have a long id in full.
            let results = harvest(target, &selector, pace.max(Pace::Quick), None, scratch);
            let results = results.map_err(|fault| fault.to_string())?;
            ids.extend(results.measurements().map(|timed| timed.id.clone()));
        }
        Ok((ids, Self { pace, startup }))
    }
}

impl Visit {
    /// Tries the benchmark on each side that is given, and returns how to visit it and its times.
    pub(super) fn prepare(
        id: &str,
        sides: Sides<Option<(&BenchTarget, Manners)>>,
        scratch: &Path,
    ) -> Result<(Self, Sides<Option<f64>>), Failure> {
        let paces = [sides.old, sides.new].into_iter().flatten();
        let mut visit = Self {
            selector: Selector::Id(id.into()),
            pace: paces
                .map(|(_, manners)| manners.pace)
                .fold(Pace::Short, Pace::max),
            limit: None,
            sharing: None,
        };
        let mut attempt = |side| {
            let Some((target, manners)) = *sides.get(side) else {
                return Ok(None);
            };
            let started = Instant::now();
            let time = visit.first_time(target, manners, scratch);
            visit.limit.get_or_insert(PATIENCE + started.elapsed() * 50);
            time.map(Some).map_err(|fault| Failure::new(side, fault))
        };
        // Where both fail, the working tree's failure is the one to mend.
        let (old, new) = (attempt(Side::Old), attempt(Side::New)?);
        let old = old?;
        if let (Some((old_target, _)), Some((new_target, _)), Some(call)) =
            (sides.old, sides.new, old)
        {
            let arguments = visit.pace.shared_arguments(call);
            visit.sharing = arguments.and_then(|arguments| {
                Sharing::of(
                    &visit.selector,
                    arguments,
                    [old_target, new_target],
                    call,
                    scratch,
                )
            });
        }
        Ok((visit, Sides { old, new }))
    }

    /// Times both sides on a shared core, or else one straight after the other, in an order drawn by
    /// lot. That also tells what went wrong on the shared core, if anything did.
    pub(super) fn time_both(
        &self,
        targets: &Sides<BenchTarget>,
        scratch: &Path,
    ) -> Result<Sides<f64>, Failure> {
        let limit = self.limit.unwrap_or(PATIENCE);
        if let Some(times) = self
            .sharing
            .as_ref()
            .and_then(|sharing| sharing.time_both(targets, limit, scratch))
        {
            return Ok(times);
        }
        let time = |side| {
            let time = self.time(targets.get(side), self.limit, scratch);
            time.map_err(|fault| Failure::new(side, fault))
        };
        if fastrand::bool() {
            let (old, new) = (time(Side::Old)?, time(Side::New)?);
            Ok(Sides { old, new })
        } else {
            let (new, old) = (time(Side::New)?, time(Side::Old)?);
            Ok(Sides { old, new })
        }
    }

    /// Changes the pace where a short run turns out long.
    fn first_time(
        &mut self,
        target: &BenchTarget,
        manners: Manners,
        scratch: &Path,
    ) -> Result<f64, Fault> {
        if self.pace == Pace::Short {
            match self.time(target, Some(manners.startup * 2 + SHORT_RUN), scratch) {
                Err(Fault::Overran) => self.pace = Pace::Quick,
                ended => return ended,
            }
        }
        self.time(target, self.limit, scratch)
    }

    fn time(
        &self,
        target: &BenchTarget,
        limit: Option<Duration>,
        scratch: &Path,
    ) -> Result<f64, Fault> {
        let results = harvest(target, &self.selector, self.pace, limit, scratch)?;
        let failed = |cause: &str| Fault::Failed(cause.into());
        let [only] = results.measurements().collect::<Vec<_>>()[..] else {
            return Err(failed("several benchmarks have this id; rename them"));
        };
        // Disturbances only add time, so the interval's low end, the second of ten samples, is
        // steadier than the median. Two quick samples have no such order statistic.
        let interval = only.timing().and_then(Timing::interval);
        let low = interval
            .filter(|_| self.pace != Pace::Quick)
            .map(|interval| interval.low);
        let time = low.or(only.time()).filter(|&time| time > 0.0);
        time.ok_or_else(|| failed(only.outcome.reason().unwrap_or("it took no time")))
    }
}

fn harvest(
    target: &BenchTarget,
    selector: &Selector,
    pace: Pace,
    limit: Option<Duration>,
    scratch: &Path,
) -> Result<Suite, Fault> {
    let home = scratch.join(format!("{:x}", fastrand::u64(..)));
    let results =
        criterion::run(target, selector, &pace.arguments(), &home, limit).and_then(|()| {
            import::criterion_folder(&home).map_err(|cause| Fault::Failed(cause.to_string()))
        });
    let _ = fs::remove_dir_all(&home);
    results
}

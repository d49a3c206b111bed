//! Times one benchmark once on each side, in the way of its harness.

mod criterion;
mod shared_core;
mod study;

use std::fmt::Display;
use std::path::Path;
use std::time::Duration;

use super::{Side, Sides};
use crate::cargo::{BenchTarget, Harness};

/// The benchmarks of one side's bench target.
pub(super) struct Offer {
    pub ids: Vec<String>,
    /// None for a study.
    manners: Option<criterion::Manners>,
    /// The longest that one call in a study may take.
    time_limit: Duration,
}

pub(super) enum Visit {
    Criterion(criterion::Visit),
    Study(study::Visit),
}

pub(super) struct Failure {
    pub side: Side,
    pub cause: String,
}

impl Offer {
    /// Asks a bench target for its benchmarks. The error is the cause.
    pub(super) fn of(
        target: &BenchTarget,
        time_limit: Duration,
        scratch: &Path,
    ) -> Result<Self, String> {
        let (ids, manners) = if target.harness == Harness::Study {
            (study::ids(target, time_limit)?, None)
        } else {
            let (ids, manners) = criterion::Manners::with_ids(target, scratch)?;
            (ids, Some(manners))
        };
        Ok(Self {
            ids,
            manners,
            time_limit,
        })
    }
}

impl Visit {
    /// Tries the benchmark on each side that has it, and returns how to visit it and its rough times.
    pub(super) fn prepare(
        id: &str,
        sides: Sides<Option<(&BenchTarget, &Offer)>>,
        scratch: &Path,
    ) -> Result<(Self, Sides<Option<f64>>), Failure> {
        let criterions =
            sides.map(|side| side.and_then(|(target, offer)| Some((target, offer.manners?))));
        let studies = sides.map(|side| {
            side.and_then(|(target, offer)| {
                offer
                    .manners
                    .is_none()
                    .then_some((target, offer.time_limit))
            })
        });
        match (
            studies.old.or(studies.new),
            criterions.old.or(criterions.new),
        ) {
            (None, _) => criterion::Visit::prepare(id, criterions, scratch)
                .map(|(visit, times)| (Self::Criterion(visit), times)),
            (_, None) => {
                study::Visit::prepare(id, studies).map(|(visit, times)| (Self::Study(visit), times))
            }
            _ => Err(Failure::new(
                Side::Old,
                "only one side is a study, so they are timed differently",
            )),
        }
    }

    /// Nanoseconds a call on each side, measured close together in an order drawn by lot.
    pub(super) fn time_both(
        &mut self,
        targets: &Sides<BenchTarget>,
        scratch: &Path,
    ) -> Result<Sides<f64>, Failure> {
        match self {
            Self::Criterion(visit) => visit.time_both(targets, scratch),
            Self::Study(visit) => visit.time_both(targets),
        }
    }
}

impl Failure {
    fn new(side: Side, cause: impl Display) -> Self {
        let cause = cause.to_string();
        Self { side, cause }
    }
}

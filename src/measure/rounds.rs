//! Times sets of rival functions in rounds. A round is one visit.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::functions::{self, Case};
use super::os;
use super::probe::LONGEST_SAMPLED;
use super::protocol::Sampling;
use super::schedule::{self, Booking};
use super::turns::{Manner, SLICE};
use crate::error::Result;
use crate::results::model::{Centre, Timing};

/// How many rounds rivals get.
#[derive(Clone)]
pub(crate) struct Budget {
    pub rounds: RangeInclusive<u32>,
    /// Rounds beyond the fewest are added while the whole run is expected to end within this.
    pub time: Duration,
}

impl Budget {
    pub(crate) const FULL: Self = Self {
        rounds: 3..=48,
        time: Duration::from_secs(270),
    };
    pub(crate) const QUICK: Self = Self {
        rounds: 3..=6,
        time: Duration::from_secs(35),
    };

    pub(crate) fn less(self, spent: Duration) -> Self {
        Self {
            time: self.time.saturating_sub(spent),
            ..self
        }
    }

    /// The method in words, for a run's record.
    pub(crate) fn method(&self) -> String {
        let long_calls = match os::system().can_slice() {
            true => format!(
                "in turns of {} ms, or whole if it waits or uses several cores",
                SLICE.as_millis()
            ),
            false => "whole, on any core".into(),
        };
        format!(
            "{} to {} rounds spread over the run, in fresh processes that take turns by lot: the median of {} to {} criterion samples, or for a call over {} ms one call, {long_calls}",
            self.rounds.start(),
            self.rounds.end(),
            Sampling::SAMPLES.start(),
            Sampling::SAMPLES.end(),
            LONGEST_SAMPLED.as_millis()
        )
    }
}

/// Each rival's timing, in the shape of `lineups`, none of which is empty.
pub(crate) fn time(lineups: &[Vec<Case>], budget: &Budget) -> Result<Vec<Vec<Timing>>> {
    let booking = |rivals: &Vec<Case>| Booking {
        title: format!("{} and its rivals", rivals[0].id),
        cost: functions::cost(rivals),
        visits: budget.rounds.clone(),
        most_time: Duration::MAX,
    };
    let mut visits = vec![Vec::new(); lineups.len()];
    schedule::spread(
        lineups.iter().map(booking).collect(),
        budget.time,
        |index| {
            visits[index].push(functions::visit(&lineups[index], Manner::InTurns)?);
            Ok(())
        },
    )?;
    let timed = lineups.iter().zip(visits);
    Ok(timed
        .map(|(rivals, visits)| timings(&visits, |rival| !rivals[rival].probe.is_sampled()))
        .collect())
}

/// Turns the times of each visit into the timing of each rival.
pub(crate) fn timings(visits: &[Vec<f64>], is_single_call: impl Fn(usize) -> bool) -> Vec<Timing> {
    let rivals = 0..visits.first().map_or(0, Vec::len);
    let timing = |rival| Timing::Rounds {
        medians: visits.iter().map(|times| times[rival]).collect(),
        single_call: is_single_call(rival),
        centre: Centre::GeometricMean,
    };
    rivals.map(timing).collect()
}

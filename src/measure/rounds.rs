//! Times sets of rival functions in rounds. A round is one visit.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::case::Case;
use super::functions;
use super::lineup;
use super::os;
use super::probe::LONGEST_SAMPLED;
use super::protocol::Sampling;
use super::schedule::{self, Booking};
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
        time: Duration::from_secs(290),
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
                "whole if it waits or uses several cores, or else {}",
                lineup::method()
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
pub(crate) fn time(mut lineups: Vec<Vec<Case>>, budget: &Budget) -> Result<Vec<Vec<Timing>>> {
    let booking = |rivals: &Vec<Case>| Booking {
        title: format!("{} and its rivals", rivals[0].id),
        cost: functions::cost(rivals),
        rivals: rivals.len(),
        visits: budget.rounds.clone(),
        most_time: Duration::MAX,
    };
    let bookings = lineups.iter().map(booking).collect();
    schedule::spread(bookings, budget.time, |index, lookout| {
        functions::visit(&mut lineups[index], lookout).map(drop)
    })?;
    let timed = |case: Case| timing(!case.probe.is_sampled(), case.probe.visits);
    let lineup = |rivals: Vec<Case>| rivals.into_iter().map(timed).collect();
    Ok(lineups.into_iter().map(lineup).collect())
}

/// The timing of a rival that had these times in its visits.
pub(crate) fn timing(single_call: bool, visits: Vec<f64>) -> Timing {
    Timing::Rounds {
        times: visits,
        single_call,
        centre: Centre::GeometricMean,
    }
}

//! Spreads many short visits to each set of rivals over the whole run.
//!
//! A busy neighbour slows unlike code unequally, for seconds at a time, so visits in a row would
//! agree with each other and not with the next run. Only the clock decides how many there are,
//! never the results, so the intervals stay valid.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use super::progress::{Progress, time_left};
use super::quiet::{self, Lookout};
use crate::error::Result;

/// Visits beyond the fewest get at least one part in so many of the budget, so that dear rivals
/// can't starve the cheap ones.
const RESERVED_PART: u32 = 6;

/// Rivals that are visited together.
pub(crate) struct Booking {
    pub title: String,
    /// A guess at how long a visit takes.
    pub cost: Duration,
    pub rivals: usize,
    /// The fewest visits, whatever they cost, and the most.
    pub visits: RangeInclusive<u32>,
    /// Visits beyond the fewest stay within this, in all.
    pub most_time: Duration,
}

struct State {
    booking: Booking,
    done: u32,
    target: u32,
    /// Where in its share of the run the next visit falls, from 0 to 1.
    lot: f64,
}

/// Calls `visit` with bookings' indexes, as often as fits in `budget`.
pub(crate) fn spread(
    bookings: Vec<Booking>,
    budget: Duration,
    mut visit: impl FnMut(usize, &mut Lookout) -> Result<()>,
) -> Result<()> {
    let started = Instant::now();
    let mut states: Vec<State> = bookings
        .into_iter()
        .map(|booking| State {
            booking,
            done: 0,
            target: 0,
            lot: fastrand::f64(),
        })
        .collect();
    let mut progress = Progress::new("timing");
    let mut lookout = Lookout::within(budget);
    loop {
        let left = allot(
            &mut states,
            budget.saturating_sub(started.elapsed()),
            budget / RESERVED_PART,
        );
        let Some(index) = next(&states, || lookout.stays_busy()) else {
            return Ok(());
        };
        let state = &mut states[index];
        let done = started.elapsed().div_duration_f64(started.elapsed() + left);
        progress.show(
            done,
            &format!("{}: {}", time_left(left), state.booking.title),
        );
        let cost = lookout.visit(state.booking.cost, |lookout| visit(index, lookout))?;
        state.booking.cost = (state.booking.cost * state.done + cost) / (state.done + 1);
        state.done += 1;
        state.lot = fastrand::f64();
    }
}

/// The one that is due first. Where that would wait out a busy spell, a long visit that never waits
/// uses the time, if its share of the run has begun.
fn next(states: &[State], stays_busy: impl FnOnce() -> bool) -> Option<usize> {
    let first = |is_wanted: &dyn Fn(&State) -> bool| {
        (0..states.len())
            .filter(|&index| states[index].done < states[index].target && is_wanted(&states[index]))
            .min_by(|&a, &b| states[a].moment().total_cmp(&states[b].moment()))
    };
    let due = first(&|_| true)?;
    let now = states[due].moment();
    let long = first(&|state| {
        !quiet::is_short(state.booking.cost)
            && f64::from(state.done) <= now * f64::from(state.target)
    });
    Some(
        long.filter(|&long| long != due && stays_busy())
            .unwrap_or(due),
    )
}

/// Sets the targets so that the rest takes `time`, or more if visits beyond the fewest would have
/// less than `reserved` in all. Returns how long it will take.
fn allot(states: &mut [State], time: Duration, reserved: Duration) -> Duration {
    let done = |state: &State| state.done;
    let fewest = |state: &State| *state.booking.visits.start();
    let effort = most_effort(states, time, done).max(most_effort(states, reserved, fewest));
    for state in &mut *states {
        state.target = state.visits_at(effort);
    }
    Duration::from_secs_f64(seconds_at(states, effort, done))
}

/// The greatest effort at which the visits beyond `counted` fit in `time`.
fn most_effort(states: &[State], time: Duration, counted: fn(&State) -> u32) -> f64 {
    let fits = |effort| seconds_at(states, effort, counted) <= time.as_secs_f64();
    if fits(f64::INFINITY) {
        return f64::INFINITY;
    }
    let ample = |state: &State| f64::from(*state.booking.visits.end()) / state.worth();
    let (mut low, mut high) = (0.0, states.iter().map(ample).fold(0.0, f64::max));
    for _ in 0..24 {
        let middle = f64::midpoint(low, high);
        *if fits(middle) { &mut low } else { &mut high } = middle;
    }
    low
}

fn seconds_at(states: &[State], effort: f64, counted: fn(&State) -> u32) -> f64 {
    let seconds = |state: &State| {
        let visits = state.visits_at(effort).saturating_sub(counted(state));
        f64::from(visits) * state.booking.cost.as_secs_f64()
    };
    states.iter().map(seconds).sum()
}

impl State {
    /// Visits in proportion to this make the sum of all the times' variances least (Neyman's allocation).
    fn worth(&self) -> f64 {
        (self.booking.rivals as f64 / self.booking.cost.as_secs_f64()).sqrt()
    }

    fn visits_at(&self, effort: f64) -> u32 {
        let Booking {
            cost,
            visits,
            most_time,
            ..
        } = &self.booking;
        let fitting = (effort * self.worth()).min(most_time.div_duration_f64(*cost));
        (fitting as u32).clamp(*visits.start(), *visits.end())
    }

    fn moment(&self) -> f64 {
        (f64::from(self.done) + self.lot) / f64::from(self.target)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn booking(seconds: u64, visits: RangeInclusive<u32>) -> Booking {
        Booking {
            title: String::new(),
            cost: Duration::from_secs(seconds),
            rivals: 1,
            visits,
            most_time: Duration::MAX,
        }
    }

    /// Each booking is a visit's seconds, and its rivals. Returns their visits, and the seconds in all.
    fn allotted<const N: usize>(
        bookings: [(u64, usize); N],
        time: u64,
        reserved: u64,
    ) -> ([u32; N], u64) {
        let mut states = bookings.map(|(seconds, rivals)| State {
            booking: Booking {
                rivals,
                ..booking(seconds, 4..=30)
            },
            done: 0,
            target: 0,
            lot: 0.0,
        });
        let left = allot(
            &mut states,
            Duration::from_secs(time),
            Duration::from_secs(reserved),
        );
        (states.map(|state| state.target), left.as_secs())
    }

    #[test]
    fn cheap_rivals_get_more_visits_and_dear_ones_their_fewest() {
        assert_eq!(
            allotted([(1, 1), (4, 1), (50, 1)], 260, 0),
            ([20, 10, 4], 260)
        );
        assert_eq!(allotted([(1, 1), (50, 1)], 9999, 0), ([30, 30], 1530));
    }

    #[test]
    fn more_rivals_are_worth_more_visits() {
        assert_eq!(allotted([(1, 1), (1, 9)], 32, 0), ([8, 24], 32));
    }

    #[test]
    fn cheap_rivals_keep_a_share_when_dear_ones_take_all_the_time() {
        assert_eq!(allotted([(1, 1), (50, 1)], 100, 8), ([12, 4], 212));
    }

    #[test]
    fn a_long_visit_fills_a_busy_spell_but_only_within_its_share_of_the_run() {
        let state = |seconds, done, target| State {
            booking: booking(seconds, 0..=30),
            done,
            target,
            lot: 0.9,
        };
        let next_when = |busy, long_done| next(&[state(0, 2, 30), state(5, long_done, 3)], || busy);
        assert_eq!(next_when(false, 0), Some(0));
        assert_eq!(next_when(true, 0), Some(1));
        assert_eq!(next_when(true, 1), Some(0));
    }

    #[test]
    fn visits_are_spread_over_the_whole_run() {
        let mut order = Vec::new();
        let bookings = vec![booking(0, 30..=30), booking(0, 3..=3)];
        spread(bookings, Duration::ZERO, |index, _| {
            order.push(index);
            Ok(())
        })
        .unwrap();
        assert_eq!(order.len(), 33);
        assert!(
            order.chunks(11).all(|third| third.contains(&1)),
            "{order:?}"
        );
    }
}

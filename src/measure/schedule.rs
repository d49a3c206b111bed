//! Spreads many short visits to each set of rivals over the whole run.
//!
//! A busy neighbour slows unlike code unequally, for seconds at a time, so visits in a row would
//! agree with each other and not with the next run. Only the clock decides how many there are,
//! never the results, so the intervals stay valid.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use super::progress::{Progress, time_left};
use crate::error::Result;

/// Rivals that are visited together.
pub(crate) struct Booking {
    pub title: String,
    /// A guess at how long a visit takes.
    pub cost: Duration,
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
    mut visit: impl FnMut(usize) -> Result<()>,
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
    loop {
        let left = allot(
            &mut states,
            budget.saturating_sub(started.elapsed()),
            budget / 100,
        );
        let due = states
            .iter_mut()
            .enumerate()
            .filter(|(_, state)| state.done < state.target);
        let Some((index, state)) = due.min_by(|a, b| a.1.moment().total_cmp(&b.1.moment())) else {
            return Ok(());
        };
        let done = started.elapsed().div_duration_f64(started.elapsed() + left);
        progress.show(
            done,
            &format!("{}: {}", time_left(left), state.booking.title),
        );
        let began = Instant::now();
        visit(index)?;
        state.booking.cost = (state.booking.cost * state.done + began.elapsed()) / (state.done + 1);
        state.done += 1;
        state.lot = fastrand::f64();
    }
}

/// Gives every booking the same time, within its bounds, so that the rest takes `time`. Returns how
/// long it will take.
fn allot(states: &mut [State], time: Duration, least_share: Duration) -> Duration {
    let needed = |states: &[State], share: f64| -> f64 {
        let time_for = |state: &State| {
            f64::from(state.visits_in(share).saturating_sub(state.done))
                * state.booking.cost.as_secs_f64()
        };
        states.iter().map(time_for).sum()
    };
    let mut share = f64::INFINITY;
    if needed(states, share) > time.as_secs_f64() {
        let longest = states
            .iter()
            .map(|state| state.booking.cost * *state.booking.visits.end())
            .max();
        let (mut low, mut high) = (0.0, longest.unwrap_or_default().as_secs_f64());
        for _ in 0..24 {
            let middle = f64::midpoint(low, high);
            *if needed(states, middle) > time.as_secs_f64() {
                &mut high
            } else {
                &mut low
            } = middle;
        }
        // Dear rivals' fewest visits mustn't starve the cheap ones.
        share = low.max(least_share.as_secs_f64());
    }
    for state in &mut *states {
        state.target = state.visits_in(share);
    }
    Duration::from_secs_f64(needed(states, share))
}

impl State {
    fn visits_in(&self, seconds: f64) -> u32 {
        let fitting = (seconds.min(self.booking.most_time.as_secs_f64())
            / self.booking.cost.as_secs_f64()) as u32;
        fitting.clamp(*self.booking.visits.start(), *self.booking.visits.end())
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
            visits,
            most_time: Duration::MAX,
        }
    }

    #[test]
    fn cheap_rivals_get_more_visits_and_dear_ones_their_fewest() {
        let mut states = [1, 4, 50].map(|seconds| State {
            booking: booking(seconds, 4..=30),
            done: 0,
            target: 0,
            lot: 0.0,
        });
        let left = allot(&mut states, Duration::from_secs(270), Duration::ZERO);
        assert_eq!(
            (states.map(|state| state.target), left.as_secs()),
            ([30, 10, 4], 270)
        );
    }

    #[test]
    fn cheap_rivals_keep_a_share_when_dear_ones_take_all_the_time() {
        let mut states = [1, 50].map(|seconds| State {
            booking: booking(seconds, 4..=30),
            done: 0,
            target: 0,
            lot: 0.0,
        });
        allot(
            &mut states,
            Duration::from_secs(100),
            Duration::from_secs(12),
        );
        assert_eq!(states.map(|state| state.target), [12, 4]);
    }

    #[test]
    fn visits_are_spread_over_the_whole_run() {
        let mut order = Vec::new();
        let bookings = vec![booking(0, 30..=30), booking(0, 3..=3)];
        spread(bookings, Duration::ZERO, |index| {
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

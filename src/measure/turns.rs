//! Rivals take turns on one core, so that they meet the same machine.

use std::collections::HashSet;
use std::process::Child;
use std::time::Duration;

use super::os;
use crate::stats;

/// One side of a visit, whose time goes on only in its turns.
pub(super) trait Contestant {
    type Fault;

    fn pace(&self) -> Pace;
    /// Returns its samples, in nanoseconds a call, once it has had its last turn. It is displaced
    /// unless the turn before was its own.
    fn take_turn(&mut self, is_displaced: bool) -> Result<Option<Vec<f64>>, Self::Fault>;
}

#[derive(Clone, Copy)]
pub(super) enum Pace {
    /// Up to so many turns, each of which gives a sample.
    Samples(u32),
    /// One call of about this length, in slices.
    Sliced { length: Duration, slice: Duration },
    /// One call, which is never stopped.
    Whole,
}

/// Lets a stopped process go on, on the caller's core. It isn't charged for fetching its data back.
pub(super) fn resume(child: &Child, is_displaced: bool) {
    if is_displaced {
        os::system().fetch_into_caches(child);
    }
    os::system().set_stopped(child, false);
}

/// `0..count`, in an order drawn by lot.
pub(super) fn drawn_order(count: usize) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    fastrand::shuffle(&mut order);
    order
}

/// Runs the contestants to their ends, and returns each one's time or the first fault and whose it is.
pub(super) fn take_turns<C: Contestant>(
    contestants: &mut [C],
) -> Result<Vec<f64>, (usize, C::Fault)> {
    let mut taken = vec![0; contestants.len()];
    let mut samples = vec![Vec::new(); contestants.len()];
    let mut queue: Vec<(f64, usize)> = (contestants.iter().zip(0..))
        .map(|(contestant, index)| (contestant.pace().moment(0), index))
        .collect();
    let mut latest = None;
    loop {
        let Some(first) = (0..queue.len()).min_by(|&a, &b| queue[a].0.total_cmp(&queue[b].0))
        else {
            return Ok(times(&samples));
        };
        let (_, index) = queue.swap_remove(first);
        let contestant = &mut contestants[index];
        taken[index] += 1;
        let is_displaced = latest.replace(index) != Some(index);
        match contestant
            .take_turn(is_displaced)
            .map_err(|fault| (index, fault))?
        {
            Some(own) => samples[index] = own,
            None => queue.push((contestant.pace().moment(taken[index]), index)),
        }
    }
}

/// Those with equally many samples have run the same laps.
fn times(samples: &[Vec<f64>]) -> Vec<f64> {
    let mut times = vec![0.0; samples.len()];
    for count in HashSet::<usize>::from_iter(samples.iter().map(Vec::len)) {
        let rivals =
            Vec::from_iter((0..samples.len()).filter(|&index| samples[index].len() == count));
        let laps: Vec<&[f64]> = rivals.iter().map(|&index| &*samples[index]).collect();
        for (&index, time) in rivals.iter().zip(stats::lap_medians(&laps)) {
            times[index] = time;
        }
    }
    times
}

impl Pace {
    /// When the next turn is due, with the visit running from 0 to 1. A slower rival has more turns,
    /// so all span the whole of it. Samples stay close to their rivals', and only their order is drawn.
    fn moment(self, taken: u32) -> f64 {
        let lot = fastrand::f64();
        match self {
            Self::Samples(count) => (f64::from(taken) + 0.5 + lot * 1e-6) / f64::from(count),
            Self::Sliced { length, slice } => {
                (f64::from(taken) + lot) / length.div_duration_f64(slice).max(1.0)
            }
            Self::Whole => lot,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    struct Logged<'a> {
        name: u8,
        pace: Pace,
        turns_left: u32,
        log: &'a RefCell<Vec<u8>>,
    }

    impl Contestant for Logged<'_> {
        type Fault = ();

        fn pace(&self) -> Pace {
            self.pace
        }

        fn take_turn(&mut self, is_displaced: bool) -> Result<Option<Vec<f64>>, ()> {
            assert_eq!(is_displaced, self.log.borrow().last() != Some(&self.name));
            self.log.borrow_mut().push(self.name);
            self.turns_left -= 1;
            Ok((self.turns_left == 0).then(|| vec![self.name.into(); 3]))
        }
    }

    fn order(rivals: [(Pace, u32); 2]) -> Vec<u8> {
        let log = RefCell::default();
        let mut contestants = [1, 2].map(|name| {
            let (pace, turns_left) = rivals[usize::from(name) - 1];
            Logged {
                name,
                pace,
                turns_left,
                log: &log,
            }
        });
        let times = take_turns(&mut contestants).unwrap();
        assert!(
            (times[0] - 1.0).abs() + (times[1] - 2.0).abs() < 1e-9,
            "{times:?}"
        );
        log.into_inner()
    }

    #[test]
    fn every_lap_has_both_rivals_in_an_order_drawn_by_lot() {
        fastrand::seed(1);
        let order = order([(Pace::Samples(200), 200); 2]);
        assert!(order.chunks(2).all(|lap| lap[0] != lap[1]));
        let leaders: Vec<u8> = order.into_iter().step_by(2).collect();
        let repeats = leaders.windows(2).filter(|pair| pair[0] == pair[1]).count();
        assert!((70..130).contains(&repeats), "{repeats}");
    }

    #[test]
    fn a_slower_rival_gets_more_turns_all_along() {
        let slice = Duration::from_millis(40);
        let order = order([30, 10].map(|turns| {
            (
                Pace::Sliced {
                    length: slice * turns,
                    slice,
                },
                turns,
            )
        }));
        let in_first_half = order[..20].iter().filter(|&&name| name == 2).count();
        assert_eq!(in_first_half, 5);
    }
}

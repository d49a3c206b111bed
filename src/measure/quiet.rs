//! Finds a core that is quiet.
//!
//! Two hardware threads share one core. While a neighbour uses the other, unlike code slows unequally,
//! so a ratio would depend on how much of a run was busy. The gauge is a loop of our own, read before
//! a visit, so no rival's luck has a say in when it is timed.

use std::hint::black_box;
use std::time::{Duration, Instant};
use std::{mem, thread};

use super::os::{self, Pinned};
use crate::stats;

const MOST_CORES_TRIED: usize = 4;
/// A gauge that takes this many times its good reading is sharing its core.
const BUSY: f64 = 1.15;
/// The good reading is the one that so many of the looks have matched. A rarer quiet isn't worth a wait.
const GOOD_SHARE: f64 = 0.25;
/// About as long as a quiet spell lasts, so a longer visit gains nothing by starting in one.
const LONGEST_SPELL: Duration = Duration::from_secs(1);
/// Waiting takes at most so many times as long as the short visits. A few rounds that are all quiet
/// say more than many that are mixed.
const MOST_WAITING: u32 = 3;
/// And at most one part in so many of the run's budget.
const WAITING_PART: u32 = 4;
const LONGEST_WAIT: Duration = Duration::from_secs(2);
/// A core that is busy for this long is likely to stay so.
const PATIENCE: Duration = Duration::from_millis(100);
const PAUSE: Duration = Duration::from_millis(5);

/// Whether a visit that takes `cost` gains by starting in a quiet spell.
pub(super) fn is_short(cost: Duration) -> bool {
    cost < LONGEST_SPELL
}

/// Each call sleeps briefly, and returns the time since the one before.
fn pauses() -> impl FnMut() -> Duration {
    let mut clock = Instant::now();
    move || {
        thread::sleep(PAUSE);
        mem::replace(&mut clock, Instant::now()).elapsed()
    }
}

/// The quietest of a few cores, and its worst reading in about a millisecond, which a mere flicker of
/// quiet doesn't outlast.
fn look() -> Option<(usize, f64)> {
    let read = |core, times| {
        let _pinned = Pinned::to(&[core]);
        let readings = (0..times).map(|_| stats::median(&[(); 7].map(|()| gauge())));
        (core, readings.fold(0.0, f64::max))
    };
    let cores = fastrand::choose_multiple(os::system().cores(), MOST_CORES_TRIED);
    let glances = cores.into_iter().map(|core| read(core, 1));
    let (core, _) = glances.min_by(|a, b| a.1.total_cmp(&b.1))?;
    Some(read(core, 12))
}

/// The seconds for work that never waits for a result, and so needs the whole core.
fn gauge() -> f64 {
    let started = Instant::now();
    for step in 0..black_box(4_000_u32) {
        for lane in 0..8 {
            black_box(step ^ lane);
        }
    }
    started.elapsed().as_secs_f64()
}

/// Picks each visit's core, and holds short visits back while every core is busy. By default it never waits.
#[derive(Default)]
pub(crate) struct Lookout {
    /// The most that it may wait in all.
    allowance: Duration,
    /// The first reading for each visit, in order of size.
    readings: Vec<f64>,
    /// Whether the present visit is short enough to gain by waiting.
    may_wait: bool,
    visited: Duration,
    waited: Duration,
}

impl Lookout {
    pub(crate) fn within(budget: Duration) -> Self {
        Self {
            allowance: budget / WAITING_PART,
            ..Self::default()
        }
    }

    /// Makes a visit that should take `cost`. Returns the time to charge for it, which includes an
    /// even share of all the waiting if it could have waited itself.
    pub(crate) fn visit<E>(
        &mut self,
        cost: Duration,
        visit: impl FnOnce(&mut Self) -> Result<(), E>,
    ) -> Result<Duration, E> {
        self.may_wait = is_short(cost);
        let (began, waited) = (Instant::now(), self.waited);
        visit(self)?;
        let time = began.elapsed().saturating_sub(self.waited - waited);
        Ok(match self.may_wait {
            true => self.charge(time),
            false => time,
        })
    }

    /// The core on which to start now, where processes can be pinned.
    pub(super) fn core(&mut self) -> Option<usize> {
        self.wait(look, pauses())
    }

    /// Waits a little for a quiet core. Returns whether a short visit would have to wait on.
    pub(super) fn stays_busy(&mut self) -> bool {
        self.outlasts_patience(look, pauses())
    }

    fn outlasts_patience(
        &mut self,
        mut look: impl FnMut() -> Option<(usize, f64)>,
        mut pause: impl FnMut() -> Duration,
    ) -> bool {
        let limit = self.waited + PATIENCE;
        while look().is_some_and(|(_, reading)| self.is_worth_waiting(reading)) {
            if self.waited >= limit {
                return true;
            }
            self.waited += pause();
        }
        false
    }

    fn wait(
        &mut self,
        mut look: impl FnMut() -> Option<(usize, f64)>,
        mut pause: impl FnMut() -> Duration,
    ) -> Option<usize> {
        let (mut core, mut reading) = look()?;
        let place = self.readings.partition_point(|&other| other < reading);
        self.readings.insert(place, reading);
        let limit = self.waited + LONGEST_WAIT;
        while self.may_wait && self.is_worth_waiting(reading) && self.waited < limit {
            self.waited += pause();
            (core, reading) = look()?;
        }
        Some(core)
    }

    fn is_worth_waiting(&self, reading: f64) -> bool {
        let good = (self.readings).get((self.readings.len() as f64 * GOOD_SHARE) as usize);
        let earned = (self.visited * MOST_WAITING).min(self.allowance);
        good.is_some_and(|good| reading > good * BUSY) && self.waited < earned
    }

    fn charge(&mut self, time: Duration) -> Duration {
        self.visited += time;
        match self.waited.is_zero() {
            true => time,
            false => time.mul_f64(1.0 + self.waited.div_duration_f64(self.visited)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    /// After visits of a second that met these readings.
    fn after(readings: &[f64]) -> Lookout {
        let mut readings = readings.to_vec();
        readings.sort_by(f64::total_cmp);
        Lookout {
            visited: SECOND * readings.len() as u32,
            readings,
            may_wait: true,
            allowance: Duration::MAX,
            waited: Duration::ZERO,
        }
    }

    /// The tenths of a second that it waits, where so many readings are busy.
    fn tenths(lookout: &mut Lookout, busy: usize) -> u128 {
        let before = lookout.waited;
        let mut readings = (0..).map(|look| (look, if look < busy { 1.6 } else { 1.05 }));
        let core = lookout.wait(|| readings.next(), || SECOND / 10);
        let tenths = (lookout.waited - before).as_millis() / 100;
        assert_eq!(core, Some(tenths as usize), "the last look gives the core");
        tenths
    }

    #[test]
    fn a_visit_waits_until_a_core_is_quiet() {
        let mut lookout = after(&[1.0; 20]);
        assert_eq!([0, 3].map(|busy| tenths(&mut lookout, busy)), [0, 3]);
    }

    #[test]
    fn waiting_is_bounded_for_one_visit_and_for_the_run() {
        let waits = |mut lookout: Lookout| [(); 4].map(|()| tenths(&mut lookout, 99));
        let of_run = |visited, allowance| Lookout {
            visited: SECOND * visited,
            allowance: SECOND * allowance,
            ..after(&[1.0; 20])
        };
        assert_eq!(waits(of_run(1, 99)), [20, 10, 0, 0]);
        assert_eq!(waits(of_run(99, 5)), [20, 20, 10, 0]);
    }

    #[test]
    fn nothing_waits_where_quiet_is_rare_or_unknown() {
        assert_eq!(tenths(&mut after(&[1.0, 1.6, 1.6, 1.6, 1.6]), 99), 0);
        assert_eq!(tenths(&mut after(&[]), 99), 0);
        after(&[1.0; 9]).wait(|| None, || panic!("there is no gauge"));
    }

    #[test]
    fn only_a_lasting_spell_outlasts_patience() {
        let outlasts = |mut lookout: Lookout, busy| {
            let mut readings = (0..).map(|look| (0, if look < busy { 1.6 } else { 1.05 }));
            let stays_busy = lookout.outlasts_patience(|| readings.next(), || PATIENCE / 4);
            (stays_busy, lookout.waited)
        };
        assert_eq!(outlasts(after(&[1.0; 20]), 2), (false, PATIENCE / 2));
        assert_eq!(outlasts(after(&[1.0; 20]), 99), (true, PATIENCE));
        assert_eq!(outlasts(after(&[]), 99), (false, Duration::ZERO));
    }

    #[test]
    fn only_a_short_visit_waits() {
        for (cost, expected) in [(SECOND / 2, 3), (SECOND, 0)] {
            let visit = |lookout: &mut Lookout| match tenths(lookout, 3) {
                waited if waited == expected => Ok(()),
                waited => Err(waited),
            };
            after(&[1.0; 20]).visit(cost, visit).unwrap();
        }
    }

    #[test]
    fn every_visit_pays_an_even_share_of_the_waiting() {
        let mut lookout = after(&[1.0; 7]);
        assert_eq!(lookout.charge(SECOND), SECOND);
        tenths(&mut lookout, 99);
        assert_eq!(lookout.charge(2 * SECOND), SECOND * 24 / 10);
    }

    #[test]
    fn looking_leaves_the_caller_its_cores() {
        let cores = os::system().cores();
        assert_eq!(
            Lookout::default()
                .core()
                .is_some_and(|core| cores.contains(&core)),
            !cores.is_empty()
        );
        assert_eq!(os::system().cores(), cores);
    }
}

//! A benchmark that is being measured, with what is known of it so far.

use std::time::Duration;

use super::constants::{DISAGREEMENT, FEWEST_ROUNDS, FEWEST_SETTLED_ROUNDS, PRECISION, TURN};
use super::method::{self, Method};
use super::runner::{Fault, Runner};
use super::sample::Sample;
use crate::results::model::{Centre, Measurement, Outcome, Timing, Way};
use crate::results::stats::{self, Interval, Ratio};
use crate::text::{escape, say};

pub(crate) struct Rival<R: ?Sized> {
    pub id: String,
    pub method: Method,
    pub rounds: Vec<Sample>,
    /// Why it left the run.
    pub failure: Option<String>,
    /// How long its rounds have taken in all, with starting and checking.
    pub(super) spent: Duration,
    /// How long another long run would be. None once its rounds needn't be compared with one.
    unchecked: Option<Duration>,
    pub runner: Box<R>,
}

impl<R: Runner + ?Sized> Rival<R> {
    /// Gives the benchmark its long run, and a second where the first asks for long rounds.
    pub(crate) fn new(id: String, mut runner: Box<R>, length: Duration) -> Result<Self, Fault> {
        let long_run = runner.long_run(length)?;
        let mut method = Method::of(&long_run);
        // What always runs whole, or gave one sample, does in a round just what it did in the long run.
        let is_like_a_round = long_run.way == Way::Whole || long_run.samples.len() == 1;
        let unchecked = (!is_like_a_round).then_some(length);
        if unchecked.is_some() && method.is_unusual() {
            method = method.confirmed_by(Method::of(&runner.long_run(length)?));
        }
        // Behind a dear maker, a long run may have timed too little to compare anything with.
        let unchecked = unchecked.filter(|_| method.warm.wall > TURN.as_nanos() as f64);
        Ok(Self {
            id,
            method,
            rounds: Vec::new(),
            failure: None,
            spent: Duration::ZERO,
            unchecked,
            runner,
        })
    }

    /// Compares its rounds with its long run. Returns whether it must be timed in another way.
    pub(super) fn revise(&mut self) -> Result<bool, Fault> {
        if self.rounds.len() < FEWEST_ROUNDS {
            return Ok(false);
        }
        if self.method.way != Way::Whole && !method::fits_one_core(&self.rounds.iter().sum()) {
            self.method.way = Way::Whole;
            return Ok(true);
        }
        let Some(length) = self.unchecked.take() else {
            return Ok(false);
        };
        let time = stats::mean(&self.times());
        let side = |method: &Method| {
            let ratio = time / method.time();
            (ratio > DISAGREEMENT, ratio < 1.0 / DISAGREEMENT)
        };
        if side(&self.method) == (false, false) {
            return Ok(false);
        }
        let again = Method::of(&self.runner.long_run(length)?);
        if side(&again) != side(&self.method) {
            return Ok(false);
        }
        say!(
            "note: short rounds of {} disagree with its long run, so its rounds will be as long as that",
            escape::terminal(&self.id)
        );
        self.method = self.method.like_the_long_run();
        Ok(true)
    }
}

impl<R: Clone> Rival<R> {
    /// The same benchmark again, to be timed against itself.
    pub(crate) fn twin(&self) -> Self {
        Self {
            id: self.id.clone(),
            rounds: Vec::new(),
            failure: None,
            unchecked: None,
            runner: self.runner.clone(),
            ..*self
        }
    }
}

impl<R: ?Sized> Rival<R> {
    /// The nanoseconds of a call, in each round.
    pub(crate) fn times(&self) -> Vec<f64> {
        let time = |round: &Sample| round.time(self.method.way);
        self.rounds.iter().map(time).collect()
    }

    /// About how long its next round will take.
    pub(super) fn cost(&self) -> Duration {
        match self.rounds.len() as u32 {
            0 => self.method.round_length(),
            rounds => self.spent / rounds,
        }
    }

    pub(super) fn start_over(&mut self) {
        (self.rounds, self.spent) = (Vec::new(), Duration::ZERO);
    }

    /// Its result. With fewer rounds than `fewest`, as after Ctrl-C, it is left out.
    pub(crate) fn measurement(&self, name: &str, input: &str, fewest: usize) -> Measurement {
        let outcome = match &self.failure {
            Some(cause) => Outcome::Failed(cause.clone()),
            None if self.rounds.len() < fewest => Outcome::LeftOut(INTERRUPTED.into()),
            None => Outcome::Timed(Timing::Rounds {
                times: self.times(),
                single_call: self.rounds.iter().all(|round| round.calls == 1),
                centre: Centre::Mean,
            }),
        };
        Measurement {
            timed: matches!(outcome, Outcome::Timed(_)).then_some(self.method.way),
            ..Measurement::new(self.id.clone(), name.into(), input.into(), outcome)
        }
    }
}

pub(crate) const INTERRUPTED: &str = "the run was interrupted";

/// Whether more rounds would be wasted: each rival's ratio to the first, or a lone one's time, is precise.
pub(crate) fn are_precise<R: ?Sized>(rivals: &[Rival<R>]) -> bool {
    let timed = rivals.iter().filter(|rival| rival.failure.is_none());
    let times = Vec::from_iter(timed.map(Rival::times));
    let is_narrow = |interval: Option<Interval>| {
        interval.is_some_and(|Interval { low, high }| (high / low).sqrt() <= 1.0 + PRECISION)
    };
    let ratio = |own: &[f64], first: &[f64]| Ratio::of_rounds(own, first, stats::TAIL)?.interval;
    times.iter().all(|own| own.len() >= FEWEST_SETTLED_ROUNDS)
        && match &times[..] {
            [] => true,
            [lone] => is_narrow(stats::interval_of_mean(lone)),
            [first, others @ ..] => others.iter().all(|own| is_narrow(ratio(own, first))),
        }
}

//! The one measuring loop: a long run for each benchmark, and then rounds for all.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use super::constants::{LONG_RUN, LONG_RUNS_SHARE, NOISE_WITHOUT_TURNS, WARM_UP_RUN};
use super::core;
use super::progress::{Progress, time_left};
use super::rival::Rival;
use super::runner::{Fault, Runner};
use super::schedule::{self, Tier};
use super::signals::{self, Watch};
use super::turns::{self, Order};
use crate::error::{Error, Kind, Result};
use crate::results::model::Way;
use crate::text::say;

/// One run. While it lasts, a signal ends the benchmarks' processes before it ends ours.
pub(crate) struct Engine {
    started: Instant,
    budget: Duration,
    /// How long each long run is.
    pub(super) long_run: Duration,
    pub(super) order: Order,
    /// How many long runs there will be, and how many have begun.
    benchmarks: usize,
    entered: usize,
    progress: Progress,
    _signals: Watch,
}

/// What a command decides about its rounds.
pub(crate) struct Rounds<'a, R: ?Sized> {
    /// A rival gets the fewest whatever they cost, and more as far as the budget goes.
    pub count: RangeInclusive<usize>,
    /// Is called before each round, to link the programs in a new order.
    pub relink: &'a mut dyn FnMut() -> Result<()>,
    /// Whether a group needs no more rounds.
    pub is_settled: &'a dyn Fn(&[Rival<R>]) -> bool,
    /// Otherwise a rival that fails only leaves its group.
    pub ends_at_failure: bool,
}

/// Whether Ctrl-C cut the rounds short.
#[derive(Clone, Copy, PartialEq)]
#[must_use]
pub(crate) enum Ending {
    Complete,
    Interrupted,
}

impl Ending {
    /// What the command returns, once it has stored the results.
    pub(crate) fn result(self) -> Result<()> {
        match self {
            Self::Complete => Ok(()),
            Self::Interrupted => Err(Error::interrupted()),
        }
    }
}

impl Engine {
    pub(crate) fn new(budget: Duration, benchmarks: usize) -> Self {
        let share = budget.mul_f64(LONG_RUNS_SHARE / benchmarks.max(1) as f64);
        Self {
            started: Instant::now(),
            budget,
            long_run: match share < WARM_UP_RUN {
                true => *LONG_RUN.start(),
                false => share.min(*LONG_RUN.end()),
            },
            order: Order::ByLot,
            benchmarks,
            entered: 0,
            progress: Progress::new("verifying"),
            _signals: Watch::begin(),
        }
    }

    /// Verifies a benchmark and gives it its long run.
    pub(crate) fn enter<R: Runner + ?Sized>(
        &mut self,
        id: String,
        runner: Box<R>,
    ) -> std::result::Result<Rival<R>, Fault> {
        let benchmarks = self.benchmarks.max(1) as f64;
        self.progress.show(self.entered as f64 / benchmarks, &id);
        self.entered += 1;
        Rival::new(id, runner, self.long_run)
    }

    /// Times each group of rivals in rounds.
    pub(crate) fn time<R: Runner + ?Sized>(
        mut self,
        groups: &mut [Vec<Rival<R>>],
        rounds: Rounds<R>,
    ) -> Result<Ending> {
        self.progress = Progress::new("timing");
        match self.play(groups, rounds) {
            Err(error) if error.kind() == Kind::Interrupted => {
                say!("interrupted; keeping what has enough rounds");
                Ok(Ending::Interrupted)
            }
            outcome => outcome.map(|()| Ending::Complete),
        }
    }

    fn play<R: Runner + ?Sized>(
        &mut self,
        groups: &mut [Vec<Rival<R>>],
        rounds: Rounds<R>,
    ) -> Result<()> {
        let mut tiers = Vec::from_iter((0..groups.len()).flat_map(|at| divide(at, &groups[at])));
        let mut linking = Duration::ZERO;
        for index in 0.. {
            tiers.retain_mut(|tier| update(tier, &groups[tier.group], &rounds));
            let left = self.budget.saturating_sub(self.started.elapsed());
            let Some(plan) = schedule::plan(&mut tiers, &rounds.count, left, linking) else {
                break;
            };
            let elapsed = self.started.elapsed();
            let status = format!("round {}, {}", index + 1, time_left(plan.length));
            (self.progress).show(elapsed.div_duration_f64(elapsed + plan.length), &status);

            let started = Instant::now();
            // Ctrl-C reaches the linker too, whose failure is then no news.
            (rounds.relink)().or_else(|error| signals::check().and(Err(error)))?;
            linking = started.elapsed();

            let mut due = vec![Vec::new(); groups.len()];
            for (tier, _) in tiers.iter().zip(plan.due).filter(|(_, is_due)| *is_due) {
                due[tier.group].extend(&tier.members);
            }
            let mut order = Vec::from_iter((0..groups.len()).filter(|&at| !due[at].is_empty()));
            fastrand::shuffle(&mut order);
            for at in order {
                let (group, due) = (&mut groups[at], &due[at]);
                if play_round(group, due, index, self.order, rounds.ends_at_failure)? {
                    groups[at].iter_mut().for_each(Rival::start_over);
                    tiers.retain(|tier| tier.group != at);
                    tiers.extend(divide(at, &groups[at]));
                }
            }
        }
        Ok(())
    }
}

fn divide<R: ?Sized>(index: usize, group: &[Rival<R>]) -> Vec<Tier> {
    schedule::tiers(index, &Vec::from_iter(group.iter().map(Rival::cost)))
}

/// Brings a tier up to date, and returns whether it needs more rounds.
fn update<R: ?Sized>(tier: &mut Tier, group: &[Rival<R>], rounds: &Rounds<R>) -> bool {
    tier.members.retain(|&rival| group[rival].failure.is_none());
    let members = || tier.members.iter().map(|&rival| &group[rival]);
    tier.cost = members().map(Rival::cost).sum::<Duration>().as_secs_f64();
    let variance = |rival: &Rival<R>| match rival.method.way == Way::InTurns {
        true => 1.0,
        false => NOISE_WITHOUT_TURNS.powi(2),
    };
    tier.variance = members().map(variance).sum();
    tier.done = members().map(|rival| rival.rounds.len()).min().unwrap_or(0);
    !tier.members.is_empty() && (tier.done < *rounds.count.start() || !(rounds.is_settled)(group))
}

/// Gives the `due` rivals a round. Returns whether one must be timed in another way from the start.
fn play_round<R: Runner + ?Sized>(
    group: &mut [Rival<R>],
    due: &[usize],
    index: usize,
    order: Order,
    ends_at_failure: bool,
) -> Result<bool> {
    let fail = |rival: &mut Rival<R>, fault| match fault {
        Fault::Failed(cause) if !ends_at_failure => {
            rival.failure = Some(cause);
            Ok(())
        }
        fault => Err(Error::from(fault)),
    };
    let samples = loop {
        signals::check()?;
        signals::was_paused();
        let rivals = (group.iter_mut().enumerate())
            .filter(|(at, rival)| due.contains(at) && rival.failure.is_none());
        match turns::play(rivals, index, order, core::quietest()) {
            // The clock ran on during Ctrl-Z, so the round is played again.
            Ok(_) if signals::was_paused() => {}
            Ok(samples) => break samples,
            Err((at, fault)) => fail(&mut group[at], fault)?,
        }
    };
    for &(at, sample, spent) in &samples {
        group[at].rounds.push(sample);
        group[at].spent += spent;
    }
    let mut is_revised = false;
    for (at, ..) in samples {
        match group[at].revise() {
            Ok(revised) => is_revised |= revised,
            Err(fault) => fail(&mut group[at], fault)?,
        }
    }
    Ok(is_revised)
}

//! The engine's decisions, on benchmarks whose times come from a formula and not from a clock.

use std::cell::RefCell;
use std::time::Duration;

use super::constants::{HORIZON, SLICE, TURN};
use super::method::Method;
use super::rival::Rival;
use super::runner::{Fault, Round, Runner, Running};
use super::sample::{LongRun, Sample};
use super::turns::{self, Order};
use crate::results::model::Way;
use crate::results::stats;

const MICROSECOND: f64 = 1e3;
const MILLISECOND: f64 = 1e6;

/// Where a call stands: in which process, and after how many calls and nanoseconds in it.
#[derive(Clone, Copy, Default)]
struct Moment {
    process: u32,
    call: u64,
    elapsed: f64,
    is_in_round: bool,
}

/// Its formula gives the nanoseconds that a call works, and that it waits.
struct Fake {
    formula: fn(Moment) -> (f64, f64),
    now: Moment,
}

thread_local!(static TURNS: RefCell<Vec<usize>> = RefCell::default());

impl Fake {
    fn restart(&mut self, is_in_round: bool) {
        self.now = Moment {
            process: self.now.process + 1,
            is_in_round,
            ..Moment::default()
        };
    }

    /// Calls it for one turn.
    fn sample(&mut self, most_calls: u64) -> Sample {
        let mut sample = Sample::default();
        while sample.calls < most_calls && sample.length() < TURN {
            let (own, elsewhere) = (self.formula)(self.now);
            sample += Sample {
                own,
                elsewhere,
                ..Sample::by_the_clock(1, own + elsewhere)
            };
            self.now.call += 1;
            self.now.elapsed += own + elsewhere;
        }
        sample
    }
}

impl Runner for Fake {
    fn long_run(&mut self, length: Duration) -> Result<LongRun, Fault> {
        self.restart(false);
        let mut samples = vec![self.sample(1)];
        let end = self.now.elapsed + length.as_nanos() as f64;
        while self.now.elapsed < end {
            samples.push(self.sample(u64::MAX));
        }
        let way = Way::InTurns;
        Ok(LongRun {
            samples,
            way,
            bytes: 0,
        })
    }

    fn start(&mut self, _: Round, method: &Method) -> Result<Box<dyn Running + '_>, Fault> {
        self.restart(true);
        method.warm_up_with(|| self.sample(u64::MAX));
        let calls = match method.is_sampled() {
            true => method.timed_length().div_duration_f64(method.step()) as u64,
            false => method.calls(),
        };
        Ok(Box::new((self, calls, Sample::default())))
    }
}

impl Running for (&mut Fake, u64, Sample) {
    fn turns(&self) -> f64 {
        self.1 as f64
    }

    fn take_turn(&mut self) -> Result<Option<Sample>, Fault> {
        let (fake, calls, total) = self;
        TURNS.with_borrow_mut(|turns| turns.push(std::ptr::from_ref(*fake).addr()));
        *total += fake.sample(*calls - total.calls);
        Ok((total.calls == *calls).then_some(*total))
    }
}

fn entered(formula: fn(Moment) -> (f64, f64), seconds: f64) -> Rival<Fake> {
    let now = Moment::default();
    let runner = Box::new(Fake { formula, now });
    Rival::new("fake".into(), runner, Duration::from_secs_f64(seconds)).unwrap()
}

/// Its time after 100 rounds, and how it was timed.
fn measured(formula: fn(Moment) -> (f64, f64), seconds: f64) -> (f64, Method) {
    fastrand::seed(1);
    let mut rival = entered(formula, seconds);
    while rival.rounds.len() < 100 {
        let round = turns::play([(0, &mut rival)], 0, Order::ByLot, None).unwrap();
        rival.rounds.push(round[0].1);
        if rival.revise().unwrap() {
            rival.start_over();
        }
    }
    (stats::mean(&rival.times()), rival.method)
}

#[track_caller]
fn assert_near(time: f64, truth: f64) {
    assert!((time / truth - 1.0).abs() < 0.06, "{time} is not {truth}");
}

#[test]
fn a_steady_function_has_short_rounds_in_turns() {
    let (time, method) = measured(|_| (10.0 * MICROSECOND, 0.0), 0.2);
    assert_near(time, 10.0 * MICROSECOND);
    assert!(method.is_sampled() && method.round_length() < Duration::from_millis(10));
}

#[test]
fn a_cost_that_comes_once_in_50_ms_is_counted_by_the_shortest_long_run() {
    fn flushing<const FLUSH: u32>(now: Moment) -> (f64, f64) {
        let flush = f64::from(FLUSH * u32::from(now.call % 3000 == 2999));
        (10.0 * MICROSECOND + flush * MILLISECOND, 0.0)
    }
    let truth = |flush: f64| (30.0 + flush) * MILLISECOND / 3000.0;
    assert_near(measured(flushing::<3>, 0.2).0, truth(3.0));
    assert_near(measured(flushing::<20>, 0.2).0, truth(20.0));
}

#[test]
fn a_modest_cost_in_every_fourth_of_some_long_calls_is_counted() {
    let every_fourth = |now: Moment| {
        (
            if now.call % 4 == 3 { 20.0 } else { 10.0 } * MILLISECOND,
            0.0,
        )
    };
    assert_near(measured(every_fourth, 0.2).0, 12.5 * MILLISECOND);
}

#[test]
fn a_rare_wait_is_counted_too() {
    let syncing = |now: Moment| {
        (
            MICROSECOND,
            f64::from(now.call % 9000 == 8999) * 9.0 * MILLISECOND,
        )
    };
    let (time, method) = measured(syncing, 0.2);
    assert_near(time, 2.0 * MICROSECOND);
    assert_eq!(method.way, Way::Whole);
}

#[test]
fn a_warm_up_of_half_a_second_is_sat_out() {
    let by_time = |now: Moment| {
        (
            if now.elapsed < 500.0 * MILLISECOND {
                20.0
            } else {
                10.0
            } * MICROSECOND,
            0.0,
        )
    };
    let by_calls = |now: Moment| {
        (
            if now.call < 100_000 { 5.0 } else { 10.0 } * MICROSECOND,
            0.0,
        )
    };
    for formula in [by_time, by_calls] {
        assert_near(measured(formula, 1.5).0, 10.0 * MICROSECOND);
    }
}

#[test]
fn nothing_is_decided_from_a_first_call() {
    let lazy = |now: Moment| {
        (
            200.0 * MILLISECOND,
            f64::from(now.call == 0) * 2000.0 * MILLISECOND,
        )
    };
    let (time, method) = measured(lazy, 0.2);
    assert_near(time, 200.0 * MILLISECOND);
    assert_eq!(method.time(), time);

    let waits_later = |now: Moment| (MILLISECOND, f64::from(now.call > 0) * 9.0 * MILLISECOND);
    assert_near(measured(waits_later, 0.2).0, 10.0 * MILLISECOND);
}

#[test]
fn what_only_one_long_run_saw_doesnt_lengthen_the_rounds() {
    let slow_spell = |now: Moment| {
        let is_slow = now.process == 1 && now.elapsed < 60.0 * MILLISECOND;
        (if is_slow { 20.0 } else { 10.0 } * MICROSECOND, 0.0)
    };
    assert!(!entered(slow_spell, 0.2).method.is_unusual());
}

#[test]
fn a_function_that_waits_only_in_rounds_is_timed_by_the_clock_from_the_start() {
    let (time, method) = measured(
        |now| (MILLISECOND, f64::from(now.process > 1) * MILLISECOND / 4.0),
        0.2,
    );
    assert_near(time, 1.25 * MILLISECOND);
    assert_eq!(method.way, Way::Whole);
}

#[test]
fn rounds_that_disagree_with_the_long_run_become_like_it() {
    let cold_in_short_rounds = |now: Moment| {
        let is_slow = now.is_in_round && now.elapsed < 50.0 * MILLISECOND;
        (if is_slow { 30.0 } else { 10.0 } * MICROSECOND, 0.0)
    };
    let (time, method) = measured(cold_in_short_rounds, 0.2);
    assert_near(time, 10.0 * MICROSECOND);
    assert!(method.way >= Way::Apart);
}

#[test]
fn a_call_with_much_data_runs_apart() {
    let way = |bytes: u64| {
        let (samples, way) = (vec![Sample::by_the_clock(1, MILLISECOND); 2], Way::InTurns);
        Method::of(&LongRun {
            samples,
            way,
            bytes,
        })
        .way
    };
    assert_eq!([way(1 << 19), way(1 << 21)], [Way::InTurns, Way::Apart]);
}

#[test]
fn rivals_take_turns_by_lot_and_one_that_runs_apart_is_undisturbed() {
    fastrand::seed(1);
    let mut rivals = [(); 3].map(|()| entered(|_| (MILLISECOND, 0.0), 0.2));
    rivals[2].method.way = Way::Apart;
    let apart = std::ptr::from_ref(&*rivals[2].runner).addr();
    let mut leaders = Vec::new();
    for _ in 0..10 {
        turns::play(rivals.iter_mut().enumerate(), 0, Order::ByLot, None).unwrap();
        let mut turns = TURNS.take();
        let stretches = turns.chunk_by(|a, b| a == b);
        assert_eq!(stretches.filter(|turns| turns[0] == apart).count(), 1);
        turns.retain(|&rival| rival != apart);
        assert!(turns.chunks(2).all(|lap| lap[0] != lap[1]));
        leaders.extend(turns.into_iter().step_by(2));
    }
    let repeats = leaders.windows(2).filter(|pair| pair[0] == pair[1]).count();
    assert!((35..65).contains(&repeats), "{repeats}");
}

#[cfg(feature = "notebook")]
#[test]
fn rivals_in_line_always_follow_a_neighbour_from_either_end() {
    fastrand::seed(1);
    let mut rivals = [(); 5].map(|()| entered(|_| (MILLISECOND, 0.0), 0.2));
    let line = (rivals.each_ref()).map(|rival| std::ptr::from_ref(&*rival.runner).addr());
    let mut forwards = 0;
    for _ in 0..40 {
        turns::play(rivals.iter_mut().enumerate(), 0, Order::InLine, None).unwrap();
        let mut turns = TURNS.take();
        match turns[0] == line[0] {
            true => forwards += 1,
            false => turns.reverse(),
        }
        assert!(turns.chunks(5).all(|lap| lap == line));
    }
    assert!((12..28).contains(&forwards), "{forwards}");
}

#[test]
fn the_method_chapter_gives_the_engines_own_settings() {
    let chapter = include_str!("../../book/src/method.md");
    for phrase in [
        format!("at least once in {} ms of calls", HORIZON.as_millis()),
        format!("is paused** every {} ms", SLICE.as_millis()),
    ] {
        assert!(chapter.contains(&phrase), "{phrase}");
    }
}

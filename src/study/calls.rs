//! The timed loops. Types are erased for a batch of calls, not for each.

use std::cell::Cell;
use std::hint::black_box;
use std::mem::needs_drop;
use std::time::{Duration, Instant};

use crate::measure::worker::Around;

/// Calls are timed in stretches at least this long, so that reading the clock doesn't show.
const SHORTEST_STRETCH: Duration = Duration::from_micros(5);
/// A stretch stops growing once it takes this long with its copies, which bounds their memory too.
const LONGEST_PREPARED: Duration = Duration::from_micros(500);

pub(super) trait Calls<I: 'static, O> {
    fn time(&self, input: &'static I, calls: u64) -> Duration;
    fn call(&self, input: &'static I, around: Around) -> O;
}

/// A way of calling: only `call` is timed.
pub(super) struct Steps<P, C, F> {
    prepare: P,
    call: C,
    finish: F,
    /// Whether one prepared argument serves every call.
    reuses_argument: bool,
    calls_a_stretch: Cell<u64>,
}

impl<P, C, F> Steps<P, C, F> {
    pub(super) fn new<I: 'static, A, R, O>(
        prepare: P,
        call: C,
        finish: F,
        reuses_argument: bool,
    ) -> Self
    where
        P: Fn(&'static I) -> A,
        C: Fn(&mut A) -> R,
        F: Fn(A, R) -> O,
    {
        Self {
            prepare,
            call,
            finish,
            reuses_argument,
            calls_a_stretch: Cell::new(1),
        }
    }
}

impl<I: 'static, A, R, O, P, C, F> Calls<I, O> for Steps<P, C, F>
where
    P: Fn(&'static I) -> A,
    C: Fn(&mut A) -> R,
    F: Fn(A, R) -> O,
{
    fn time(&self, input: &'static I, calls: u64) -> Duration {
        if self.reuses_argument && !needs_drop::<R>() {
            let mut argument = (self.prepare)(input);
            let started = Instant::now();
            for _ in 0..calls {
                black_box((self.call)(black_box(&mut argument)));
            }
            return started.elapsed();
        }
        let (mut arguments, mut results) = (Vec::new(), Vec::new());
        let (mut left, mut total) = (calls, Duration::ZERO);
        while left > 0 {
            let (count, preparing) = (left.min(self.calls_a_stretch.get()), Instant::now());
            arguments.extend((0..count).map(|_| (self.prepare)(input)));
            results.reserve(arguments.len());
            let started = Instant::now();
            results.extend(
                arguments
                    .iter_mut()
                    .map(|argument| (self.call)(black_box(argument))),
            );
            black_box(&mut results);
            let time = started.elapsed();
            results.clear();
            arguments.clear();
            if time < SHORTEST_STRETCH && preparing.elapsed() < LONGEST_PREPARED {
                self.calls_a_stretch
                    .set(self.calls_a_stretch.get().max(2 * count));
            }
            (left, total) = (left - count, total + time);
        }
        total
    }

    fn call(&self, input: &'static I, around: Around) -> O {
        let (mut argument, mut result) = ((self.prepare)(input), None);
        around(&mut || result = Some(black_box((self.call)(black_box(&mut argument)))));
        (self.finish)(argument, result.expect("`around` makes the call"))
    }
}

/// Calls whose answer is converted afterwards.
pub(super) struct Converted<I, O, F>(pub Box<dyn Calls<I, O>>, pub F);

impl<I: 'static, O, N, F: Fn(O) -> N> Calls<I, N> for Converted<I, O, F> {
    fn time(&self, input: &'static I, calls: u64) -> Duration {
        self.0.time(input, calls)
    }

    fn call(&self, input: &'static I, around: Around) -> N {
        self.1(self.0.call(input, around))
    }
}

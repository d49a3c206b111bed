//! Where solutions go, so that one search both counts and lists.

use std::convert::Infallible;

use super::riddle::Operator;

pub(super) trait Sink {
    /// Why it takes no more, such as a closed pipe.
    type Stop;

    fn take(&mut self, solution: &[Operator]) -> Flow<Self>;
}

/// Whether a search goes on.
pub(super) type Flow<S> = Result<(), <S as Sink>::Stop>;

impl<F: FnMut(&[Operator]) -> Result<(), Stop>, Stop> Sink for F {
    type Stop = Stop;

    fn take(&mut self, solution: &[Operator]) -> Flow<Self> {
        self(solution)
    }
}

pub(super) struct Counter(u64);

impl Sink for Counter {
    type Stop = Infallible;

    fn take(&mut self, _: &[Operator]) -> Flow<Self> {
        self.0 += 1;
        Ok(())
    }
}

/// How many solutions a search finds.
pub(super) fn count(search: impl FnOnce(&mut Counter) -> Flow<Counter>) -> u64 {
    let mut counter = Counter(0);
    let Ok(()) = search(&mut counter);
    counter.0
}

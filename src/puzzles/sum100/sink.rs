//! Where solutions go, so that one search both counts and lists.

use std::ops::ControlFlow;

use super::riddle::Operator;

/// Whether a search goes on: a closed pipe stops it.
pub(super) type Flow = ControlFlow<()>;
pub(super) const GO_ON: Flow = Flow::Continue(());

pub(super) trait Sink {
    fn take(&mut self, solution: &[Operator]) -> Flow;
}

impl<F: FnMut(&[Operator]) -> Flow> Sink for F {
    fn take(&mut self, solution: &[Operator]) -> Flow {
        self(solution)
    }
}

pub(super) struct Counter(u64);

impl Sink for Counter {
    fn take(&mut self, _: &[Operator]) -> Flow {
        self.0 += 1;
        GO_ON
    }
}

/// How many solutions a search finds.
pub(super) fn count(search: impl FnOnce(&mut Counter) -> Flow) -> u64 {
    let mut counter = Counter(0);
    let _never_stops = search(&mut counter);
    counter.0
}

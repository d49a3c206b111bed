//! Whose measurements a figure shows, and whether they still count. Every mark that says so starts here.

use std::cell::Cell;
use std::rc::Rc;

use crate::notebook::book_results::StoredSuite;
use crate::results::model::Measurement;
use crate::results::store::ResultsKind;

/// What a reader must be told about the measurements behind a figure.
#[derive(Clone, Copy)]
pub(in crate::notebook) struct Provenance<'a> {
    pub stored: &'a StoredSuite,
    /// They are the reference's, where the reader would expect local results.
    pub is_fallback: bool,
    pub is_stale: bool,
    pub is_quick: bool,
    pub is_of_separate_runs: bool,
    /// They are simulated counts, and not times.
    pub is_counted: bool,
}

/// Where a scope's results stand among the book's. Its views carry a copy, with the same receipt.
#[derive(Clone, Default)]
pub(in crate::notebook) struct Origin<'a> {
    pub(super) is_fallback: bool,
    /// For local results, the same suite in the reference.
    reference: Option<&'a StoredSuite>,
    receipt: Rc<Receipt>,
}

/// What one directive took, so that the page can mark and cite it whatever its renderer does.
#[derive(Default)]
struct Receipt {
    has_stale_times: Cell<bool>,
    /// The renderer asked for its figures' provenance, to place the marks itself.
    is_marked: Cell<bool>,
    shows_reference: Cell<bool>,
}

impl<'a> Origin<'a> {
    /// `namesakes` are one suite's results, local before reference.
    pub(super) fn among(namesakes: &'a [StoredSuite], stored: &StoredSuite) -> Self {
        let is_local = stored.kind == ResultsKind::Local;
        Self {
            is_fallback: !is_local && namesakes.len() > 1,
            reference: namesakes.get(1).filter(|_| is_local),
            receipt: Rc::default(),
        }
    }

    /// The reference that may fill these local results' gaps.
    pub(super) fn of_reference(&self) -> Option<(&'a StoredSuite, Self)> {
        let origin = Self {
            is_fallback: true,
            reference: None,
            receipt: Rc::clone(&self.receipt),
        };
        Some((self.reference?, origin))
    }

    pub(super) fn hand_out(&self, stored: &StoredSuite, cases: &[&Measurement]) {
        if has_stale_times(stored, cases) {
            self.receipt.has_stale_times.set(true);
        }
    }

    pub(super) fn of_times(
        &self,
        stored: &'a StoredSuite,
        shown: &[&Measurement],
    ) -> Provenance<'a> {
        let timed = Vec::from_iter(shown.iter().filter(|case| case.timing().is_some()));
        Provenance {
            is_stale: has_stale_times(stored, shown),
            is_quick: timed.iter().any(|case| stored.suite.runs[case.run].quick),
            is_of_separate_runs: timed.iter().any(|case| case.run != timed[0].run),
            ..self.marked(stored)
        }
    }

    pub(super) fn of_counts(
        &self,
        stored: &'a StoredSuite,
        shown: &[&Measurement],
    ) -> Provenance<'a> {
        Provenance {
            is_stale: shown.iter().any(|case| stored.has_stale_counts(case)),
            is_counted: true,
            ..self.marked(stored)
        }
    }

    pub(super) fn unmarked(&self, stored: &'a StoredSuite) -> Option<Provenance<'a>> {
        (!self.receipt.is_marked.get()).then(|| Provenance {
            is_stale: self.receipt.has_stale_times.get(),
            ..self.marked(stored)
        })
    }

    pub(super) fn borrowed(&self) -> Option<&'a StoredSuite> {
        (self.reference).filter(|_| self.receipt.shows_reference.get())
    }

    /// What holds for any figure of these results.
    fn marked(&self, stored: &'a StoredSuite) -> Provenance<'a> {
        self.receipt.is_marked.set(true);
        if self.is_fallback {
            self.receipt.shows_reference.set(true);
        }
        Provenance {
            stored,
            is_fallback: self.is_fallback,
            is_stale: false,
            is_quick: false,
            is_of_separate_runs: false,
            is_counted: false,
        }
    }
}

fn has_stale_times(stored: &StoredSuite, cases: &[&Measurement]) -> bool {
    (cases.iter()).any(|case| case.timing().is_some() && stored.is_stale(case))
}

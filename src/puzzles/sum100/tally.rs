//! Every sum that the digits at one end can make, with its
//! number of ways. Equal sums merge as the digits are added,
//! so a tally is far shorter than its list of expressions.

use super::riddle::{Riddle, Term};

#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// A side has at most 18 digits, so its sums fit.
    pub sum: i64,
    pub ways: u64,
}

#[derive(Clone, Copy)]
pub(super) enum End {
    Left,
    Right,
}

/// The tallies of the first 0, 1, 2… digits from one end.
pub(super) struct Side<'a> {
    riddle: &'a Riddle,
    end: End,
    tallies: Vec<Vec<Entry>>,
}

impl<'a> Side<'a> {
    pub(super) fn new(riddle: &'a Riddle, end: End, digits: usize) -> Self {
        let tallies = vec![vec![Entry { sum: 0, ways: 1 }]];
        let mut side = Self {
            riddle,
            end,
            tallies,
        };
        for digits in 1..=digits {
            side.tallies.push(side.next_tally(digits));
        }
        side
    }

    /// The sums of that many digits, ascending.
    pub(super) fn tally(&self, digits: usize) -> &[Entry] {
        &self.tallies[digits]
    }

    /// How many digits lie between this end and a term.
    pub(super) fn digits_beside(&self, term: &Term) -> usize {
        match self.end {
            End::Left => term.span.start,
            End::Right => self.riddle.digits.len() - term.span.end,
        }
    }

    /// The sums of those digits.
    pub(super) fn beside(&self, term: &Term) -> &[Entry] {
        self.tally(self.digits_beside(term))
    }

    /// The terms that can be innermost among that many digits,
    /// each with the number of digits that it leaves.
    pub(super) fn inner_terms(&self, digits: usize) -> impl Iterator<Item = (Term, usize)> {
        let len = self.riddle.digits.len();
        (0..digits).flat_map(move |rest| {
            let span = match self.end {
                End::Left => rest..digits,
                End::Right => len - digits..len - rest,
            };
            self.riddle.terms(span).map(move |term| (term, rest))
        })
    }

    fn next_tally(&self, digits: usize) -> Vec<Entry> {
        let terms = || self.inner_terms(digits);
        let len = terms().map(|(_, rest)| self.tally(rest).len()).sum();
        let mut tally = Vec::with_capacity(len);
        for (term, rest) in terms() {
            tally.extend(self.tally(rest).iter().map(|entry| Entry {
                sum: entry.sum + term.value as i64,
                ways: entry.ways,
            }));
        }
        // Each term adds a sorted run, and the stable sort merges runs.
        tally.sort_by_key(|entry| entry.sum);
        tally.dedup_by(|entry, kept| {
            let same = entry.sum == kept.sum;
            if same {
                kept.ways += entry.ways;
            }
            same
        });
        tally.shrink_to_fit();
        tally
    }
}

/// The entry for this sum, if the tally has one.
pub(super) fn find(tally: &[Entry], sum: i128) -> Option<Entry> {
    let sum = i64::try_from(sum).ok()?;
    let at = tally.binary_search_by_key(&sum, |entry| entry.sum);
    at.ok().map(|at| tally[at])
}

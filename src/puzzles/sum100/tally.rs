//! Every sum that the digits at one end can make, with its
//! number of ways. Equal sums merge as the digits are added,
//! so a tally is far shorter than its list of expressions.

use rustc_hash::FxHashMap;

use super::riddle::{Riddle, Term};

/// From sum to number of ways. A side has at most 18
/// digits, so its sums fit in 64 bits.
pub(super) type Tally = FxHashMap<i64, u64>;

pub(super) fn ways(tally: &Tally, sum: i128) -> u64 {
    let sum = i64::try_from(sum).ok();
    sum.and_then(|sum| tally.get(&sum)).map_or(0, |&ways| ways)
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
    tallies: Vec<Tally>,
}

impl<'a> Side<'a> {
    pub(super) fn new(riddle: &'a Riddle, end: End, digits: usize) -> Self {
        let tallies = vec![Tally::from_iter([(0, 1)])];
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

    /// The sums of that many digits.
    pub(super) fn tally(&self, digits: usize) -> &Tally {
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
    pub(super) fn beside(&self, term: &Term) -> &Tally {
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

    fn next_tally(&self, digits: usize) -> Tally {
        let mut tally = Tally::default();
        // A further digit roughly doubles the sums.
        tally.reserve(2 * self.tally(digits - 1).len());
        for (term, rest) in self.inner_terms(digits) {
            let value = term.value as i64;
            for (sum, ways) in self.tally(rest) {
                *tally.entry(sum + value).or_insert(0) += ways;
            }
        }
        tally
    }
}

//! Choose a term at a time and carry what is still
//! missing. The digits left can make no more than
//! they do as one number, so a branch that misses
//! more than that is cut with all its expressions.

use super::riddle::Operator::{self, Minus, Nothing};
use super::riddle::Riddle;
use super::sink::{Flow, Sink, count};

pub(super) fn solve(riddle: &Riddle) -> u64 {
    count(|sink| search(riddle, sink))
}

pub(super) fn search<S: Sink>(riddle: &Riddle, sink: &mut S) -> Flow<S> {
    let len = riddle.digits.len();
    let rest = |at| riddle.number(at..len).unsigned_abs();
    let mut walk = Walk {
        riddle,
        reach: (0..=len).map(rest).collect(),
        gaps: vec![Nothing; len],
        sink,
    };
    walk.visit(0, riddle.target)
}

struct Walk<'a, S> {
    riddle: &'a Riddle,
    /// The most that the digits from here on can make.
    reach: Vec<u128>,
    gaps: Vec<Operator>,
    sink: &'a mut S,
}

impl<S: Sink> Walk<'_, S> {
    #[inline(always)]
    fn visit(&mut self, at: usize, missing: i128) -> Flow<S> {
        if missing.unsigned_abs() > self.reach[at] {
            Ok(())
        } else if at == self.gaps.len() {
            self.sink.take(&self.gaps)
        } else {
            self.branch(at, missing)
        }
    }

    fn branch(&mut self, at: usize, missing: i128) -> Flow<S> {
        let mut term = 0;
        for last in at..self.gaps.len() {
            term = term * 10 + i128::from(self.riddle.digits[last]);
            for &sign in self.riddle.signs(at) {
                self.gaps[at] = sign;
                let value = if sign == Minus { -term } else { term };
                self.visit(last + 1, missing - value)?;
            }
        }
        self.gaps[at] = Nothing;
        Ok(())
    }
}

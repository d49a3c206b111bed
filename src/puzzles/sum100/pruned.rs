//! Choose a term at a time and carry what is still
//! missing. The digits left can make no more than
//! they do as one number, so a branch that misses
//! more than that is cut with all its expressions.

use super::riddle::Operator::{self, Minus, Nothing, Plus};
use super::riddle::Riddle;
use super::sink::{Flow, GO_ON, Sink, count};

pub(super) fn solve(riddle: &Riddle) -> u64 {
    count(|sink| search(riddle, sink))
}

pub(super) fn search(riddle: &Riddle, sink: &mut impl Sink) -> Flow {
    let len = riddle.digits.len();
    let reach = (0..=len).map(|at| riddle.number(at..len));
    let mut walk = Walk {
        riddle,
        reach: reach.collect(),
        gaps: vec![Nothing; len],
        sink,
    };
    walk.visit(0, riddle.target)
}

struct Walk<'a, S> {
    riddle: &'a Riddle,
    /// The most that the digits from here on can make.
    reach: Vec<i128>,
    gaps: Vec<Operator>,
    sink: &'a mut S,
}

impl<S: Sink> Walk<'_, S> {
    /// Inlined, so that a cut costs no call.
    #[inline(always)]
    fn visit(&mut self, at: usize, missing: i128) -> Flow {
        if missing.abs() > self.reach[at] {
            GO_ON
        } else if at == self.gaps.len() {
            self.sink.take(&self.gaps)
        } else {
            self.branch(at, missing)
        }
    }

    fn branch(&mut self, at: usize, missing: i128) -> Flow {
        let digits = &self.riddle.digits[at..];
        let mut term = 0;
        for (end, &digit) in (at + 1..).zip(digits) {
            term = term * 10 + i128::from(digit);
            if term - missing.abs() > self.reach[end] {
                // A longer term only overshoots further.
                break;
            }
            self.gaps[at] = Plus;
            self.visit(end, missing - term)?;
            if at > 0 || self.riddle.leading_sign {
                self.gaps[at] = Minus;
                self.visit(end, missing + term)?;
            }
        }
        self.gaps[at] = Nothing;
        GO_ON
    }
}

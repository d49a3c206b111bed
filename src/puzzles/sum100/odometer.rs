//! The gaps are the wheels of a base-3 counter.
//! Tick through its readings and add each one up
//! as it stands: no recursion and no strings.

use super::riddle::Operator::{self, Minus, Nothing, Plus};
use super::riddle::Riddle;
use super::sink::{Flow, GO_ON, Sink, count};

pub(super) fn solve(riddle: &Riddle) -> u64 {
    count(|sink| search(riddle, sink))
}

pub(super) fn search(riddle: &Riddle, sink: &mut impl Sink) -> Flow {
    let mut gaps = vec![Plus; riddle.digits.len()];
    for &sign in riddle.signs(0) {
        gaps[0] = sign;
        loop {
            if evaluate(&riddle.digits, &gaps) == riddle.target {
                sink.take(&gaps)?;
            }
            if !tick(&mut gaps[1..]) {
                break;
            }
        }
    }
    GO_ON
}

/// False once every wheel has rolled over.
fn tick(wheels: &mut [Operator]) -> bool {
    wheels.iter_mut().rev().any(|wheel| {
        *wheel = wheel.next();
        *wheel != Plus
    })
}

fn evaluate(digits: &[u8], gaps: &[Operator]) -> i128 {
    let (mut sum, mut sign, mut term) = (0i64, 1, 0);
    for (&digit, &gap) in digits.iter().zip(gaps) {
        if gap != Nothing {
            sum += sign * term;
            sign = if gap == Minus { -1 } else { 1 };
            term = 0;
        }
        term = term * 10 + i64::from(digit);
    }
    (sum + sign * term).into()
}

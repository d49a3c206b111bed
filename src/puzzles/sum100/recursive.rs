//! "Nothing" is an operator like + and −. Rotate
//! each gap through all three, write out every
//! expression, and read it back to get its sum.

use super::riddle::{Operator, Riddle};
use super::sink::{Flow, GO_ON, Sink, count};

pub(super) fn solve(riddle: &Riddle) -> u64 {
    count(|sink| search(riddle, sink))
}

pub(super) fn search(riddle: &Riddle, sink: &mut impl Sink) -> Flow {
    let mut judge = |gaps: &[Operator]| {
        if evaluate(&riddle.spell(gaps)) == riddle.target {
            sink.take(gaps)?;
        }
        GO_ON
    };
    let mut gaps = vec![Operator::Plus; riddle.digits.len()];
    for &sign in riddle.signs(0) {
        gaps[0] = sign;
        rotate(&mut gaps, 1, &mut judge)?;
    }
    GO_ON
}

fn rotate(gaps: &mut [Operator], at: usize, to: &mut impl Sink) -> Flow {
    if at == gaps.len() {
        return to.take(gaps);
    }
    for _ in 0..3 {
        rotate(gaps, at + 1, to)?;
        gaps[at] = gaps[at].next();
    }
    GO_ON
}

fn evaluate(expression: &str) -> i128 {
    let (mut sum, mut sign, mut term) = (0i64, 1, 0);
    for symbol in expression.bytes() {
        if symbol.is_ascii_digit() {
            term = term * 10 + i64::from(symbol - b'0');
        } else {
            sum += sign * term;
            sign = if symbol == b'-' { -1 } else { 1 };
            term = 0;
        }
    }
    (sum + sign * term).into()
}

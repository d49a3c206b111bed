//! "Nothing" is an operator like + and −. Rotate
//! each gap through all three, write out every
//! expression, and read it back to get its sum.

use super::riddle::{Operator, Riddle};
use super::sink::{Flow, Sink, count};

pub(super) fn solve(riddle: &Riddle) -> u64 {
    count(|sink| search(riddle, sink))
}

pub(super) fn search<S: Sink>(riddle: &Riddle, sink: &mut S) -> Flow<S> {
    let mut gaps = vec![Operator::Plus; riddle.digits.len()];
    for &sign in riddle.signs(0) {
        gaps[0] = sign;
        rotate(riddle, &mut gaps, 1, sink)?;
    }
    Ok(())
}

fn rotate<S: Sink>(riddle: &Riddle, gaps: &mut [Operator], at: usize, sink: &mut S) -> Flow<S> {
    if at < gaps.len() {
        for _ in 0..3 {
            rotate(riddle, gaps, at + 1, sink)?;
            gaps[at] = gaps[at].next();
        }
    } else if evaluate(&riddle.spell(gaps)) == riddle.target {
        sink.take(gaps)?;
    }
    Ok(())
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

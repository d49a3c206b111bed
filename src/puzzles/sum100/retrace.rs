//! Listing by meeting in the middle. A tally keeps sums and no expressions, but the shorter
//! tallies tell which terms lead to a sum, so walking back through them meets no dead end.

use super::meet_in_middle::Halves;
use super::riddle::{Operator, Riddle};
use super::sink::{Flow, Sink};
use super::tally::{Side, find};

pub(super) fn search<S: Sink>(riddle: &Riddle, sink: &mut S) -> Flow<S> {
    let halves = Halves::new(riddle);
    let mut operators = vec![Operator::Nothing; riddle.digits.len()];
    for bridge in halves.bridges() {
        bridge.place(&mut operators);
        let (before, after) = (bridge.span.start, operators.len() - bridge.span.end);
        for (left, right) in halves.meetings(&bridge) {
            retrace(
                &halves.left,
                before,
                left.sum,
                &mut operators,
                &mut |operators| {
                    retrace(
                        &halves.right,
                        after,
                        right.sum,
                        operators,
                        &mut |solution| sink.take(solution),
                    )
                },
            )?;
        }
    }
    Ok(())
}

/// Calls `then` with each way in which that many of the side's digits make `sum`.
fn retrace<Stop>(
    side: &Side,
    digits: usize,
    sum: i64,
    operators: &mut [Operator],
    then: &mut impl FnMut(&mut [Operator]) -> Result<(), Stop>,
) -> Result<(), Stop> {
    if digits == 0 {
        return then(operators);
    }
    for (term, rest) in side.inner_terms(digits) {
        if let Some(entry) = find(side.tally(rest), sum - term.value as i64) {
            term.place(operators);
            retrace(side, rest, entry.sum, operators, then)?;
        }
    }
    Ok(())
}

//! Listing by meeting in the middle. A tally keeps sums and no expressions, but the shorter
//! tallies tell which terms lead to a sum, so walking back through them meets no dead end.

use super::meet_in_middle::{bridges, sides};
use super::riddle::{Operator, Riddle};
use super::sink::{Flow, GO_ON, Sink};
use super::tally::{Side, ways};

pub(super) fn search(riddle: &Riddle, sink: &mut impl Sink) -> Flow {
    let sides = sides(riddle);
    let mut gaps = vec![Operator::Nothing; riddle.digits.len()];
    for bridge in bridges(riddle) {
        bridge.place(&mut gaps);
        let mut parts = sides.each_ref().map(|side| Part {
            side,
            digits: side.digits_beside(&bridge),
        });
        parts.sort_by_key(|part| part.side.tally(part.digits).len());
        let [few, many] = parts;

        for &sum in few.side.tally(few.digits).keys() {
            let sum = i128::from(sum);
            let missing = riddle.target - bridge.value - sum;
            if many.makes(missing) {
                few.retrace(sum, &mut gaps, &mut |gaps| {
                    many.retrace(missing, gaps, &mut |solution| sink.take(solution))
                })?;
            }
        }
    }
    GO_ON
}

/// The outermost digits of a side.
#[derive(Clone, Copy)]
struct Part<'a> {
    side: &'a Side<'a>,
    digits: usize,
}

impl Part<'_> {
    fn makes(self, sum: i128) -> bool {
        ways(self.side.tally(self.digits), sum) > 0
    }

    /// Calls `then` with each way to a sum that these digits are known to make.
    fn retrace(
        self,
        sum: i128,
        gaps: &mut [Operator],
        then: &mut impl FnMut(&mut [Operator]) -> Flow,
    ) -> Flow {
        if self.digits == 0 {
            return then(gaps);
        }
        for (term, digits) in self.side.inner_terms(self.digits) {
            let rest = Self { digits, ..self };
            if rest.makes(sum - term.value) {
                term.place(gaps);
                rest.retrace(sum - term.value, gaps, then)?;
            }
        }
        GO_ON
    }
}

//! Calls every case before anything is timed: for its answer, its memory and its rough cost.

use std::time::Duration;

use super::grid::{Cell, Grid};
use crate::error::Result;
use crate::measure::case::Case;
use crate::results::model::Outcome;

/// A shorter call is mostly page faults, which don't grow with the work.
const SHORTEST_TELLING: Duration = Duration::from_millis(5);

/// `call` verifies the case of an id against a witness's. Longer calls than `longest` are left out.
pub(super) fn verify(
    grid: &mut Grid,
    longest: Duration,
    mut call: impl FnMut(&str, Option<String>) -> Result<Case>,
) -> Result<()> {
    let too_slow = || Some(Outcome::LeftOut("too slow for a quick run".into()));
    // Each implementation's latest seconds per unit of work, so that a slow call isn't even started.
    let mut paces = Vec::new();
    let mut group = None;
    for (index, row) in grid.rows.iter_mut().enumerate() {
        let input = grid.plan.inputs.get(index);
        if index == 0 || input.map(|input| &input.group) != group {
            (paces, group) = (vec![0.0; row.len()], input.map(|input| &input.group));
        }
        let work = input
            .and_then(|input| input.work)
            .filter(|&work| work > 0.0);
        for (cell, pace) in row.iter_mut().zip(&paces) {
            if cell.is_due() && pace * work.unwrap_or(0.0) > 2.0 * longest.as_secs_f64() {
                cell.outcome = too_slow();
            }
        }
        for rival in 0..row.len() {
            if !row[rival].is_due() {
                continue;
            }
            let case = call(&row[rival].id, witness(row, rival))?;
            let time = case.probe.warm;
            if let Some(work) = work.filter(|_| time > SHORTEST_TELLING) {
                paces[rival] = time.as_secs_f64() / work;
            }
            row[rival].outcome = if time > longest { too_slow() } else { None };
            row[rival].case = Some(case);
        }
        for rival in 0..row.len() {
            let witness = witness(row, rival);
            row[rival]
                .case
                .iter_mut()
                .for_each(|case| case.witness = witness.clone());
        }
    }
    Ok(())
}

/// Whose answer one must equal: the quickest that is verified. One without any rival in this run
/// gets a second opinion from one that was left out.
fn witness(row: &[Cell], rival: usize) -> Option<String> {
    let others = || row.iter().filter(|cell| cell.id != row[rival].id);
    let verified = others().filter_map(|cell| cell.case.as_ref());
    if let Some(quickest) = verified.min_by_key(|case| case.probe.cold) {
        return Some(quickest.id.clone());
    }
    // Implementations run from the obvious to the best, so the last is likely the quickest.
    let left_out = others().rfind(|cell| matches!(cell.outcome, Some(Outcome::LeftOut(_))));
    left_out
        .filter(|_| !others().any(Cell::is_due))
        .map(|cell| cell.id.clone())
}

//! Calls every case before anything is timed: for its answer, its memory and its rough cost.

use std::time::Duration;
use std::{panic, thread};

use super::forecast::Forecast;
use super::grid::{Cell, Grid};
use crate::error::Result;
use crate::measure::case::Case;
use crate::memory;
use crate::results::model::Outcome;

/// `call` verifies the case of an id against a witness's. Longer calls than `longest` are left out.
pub(super) fn verify(
    grid: &mut Grid,
    longest: Duration,
    has_second_core: bool,
    call: impl Fn(&str, Option<String>) -> Result<Case> + Sync,
) -> Result<()> {
    let too_slow = || Some(Outcome::LeftOut("too slow for a quick run".into()));
    let mut forecasts = Vec::new();
    let mut group = None;
    for (index, row) in grid.rows.iter_mut().enumerate() {
        let input = grid.plan.inputs.get(index);
        if index == 0 || input.map(|input| &input.group) != group {
            forecasts = vec![Forecast::default(); row.len()];
            group = input.map(|input| &input.group);
        }
        let work = input
            .and_then(|input| input.work)
            .filter(|&work| work > 0.0);
        for (cell, forecast) in row.iter_mut().zip(&forecasts) {
            let seconds = work.map_or(0.0, |work| forecast.seconds(work));
            if cell.is_due() && seconds > 2.0 * longest.as_secs_f64() {
                cell.outcome = too_slow();
            }
        }
        let due = Vec::from_iter((0..row.len()).filter(|&rival| row[rival].is_due()));
        let bytes = |rival: usize| forecasts[rival].bytes_on_one_core(work?);
        for batch in batches(&due, |rival| bytes(rival).filter(|_| has_second_core)) {
            for (&rival, mut case) in batch.iter().zip(verify_together(row, batch, &call)?) {
                case.primer = work.and(forecasts[rival].primer.clone());
                if let Some(work) = work {
                    forecasts[rival].learn(&case, work);
                }
                if case.probe.warm > longest {
                    row[rival].outcome = too_slow();
                }
                row[rival].case = Some(case);
            }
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

/// Nothing is timed yet, so neighbours go in twos where `bytes` knows both and they fit.
fn batches(mut due: &[usize], bytes: impl Fn(usize) -> Option<u64>) -> Vec<&[usize]> {
    let mut batches = Vec::new();
    while let Some(&first) = due.first() {
        let both = due.get(1).and_then(|&next| bytes(first).zip(bytes(next)));
        let is_pair = both.is_some_and(|(a, b)| memory::can_hold(a.saturating_add(b)));
        let (batch, rest) = due.split_at(1 + usize::from(is_pair));
        batches.push(batch);
        due = rest;
    }
    batches
}

/// Fails as the first of them does, since that one may be the other's witness.
fn verify_together(
    row: &[Cell],
    rivals: &[usize],
    call: &(impl Fn(&str, Option<String>) -> Result<Case> + Sync),
) -> Result<Vec<Case>> {
    let first = &row[rivals[0]].id;
    thread::scope(|scope| {
        let others = Vec::from_iter(rivals[1..].iter().map(|&rival| {
            let witness = witness(row, rival).unwrap_or_else(|| first.clone());
            scope.spawn(move || call(&row[rival].id, Some(witness)))
        }));
        let mut cases = vec![call(first, witness(row, rivals[0]))?];
        for other in others {
            cases.push(
                other
                    .join()
                    .unwrap_or_else(|cause| panic::resume_unwind(cause))?,
            );
        }
        Ok(cases)
    })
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

#[cfg(test)]
mod tests;

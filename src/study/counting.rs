//! Adds valgrind's counts to the cases that are short enough for it.

use std::time::Duration;

use rayon::prelude::*;

use super::grid::{Cell, Grid};
use crate::error::Result;
use crate::measure::counts::Counter;
use crate::results::model::Outcome;
use crate::text::{say, units};

/// valgrind takes about a hundred times as long.
const LONGEST_COUNTED: Duration = Duration::from_millis(500);

/// Counts don't depend on the machine's load, so every core takes some.
pub(super) fn count(grids: &mut [Grid], counter: &Counter) -> Result<()> {
    let cells = grids
        .iter_mut()
        .flat_map(|grid| grid.rows.iter_mut().flatten());
    let timed = cells.filter(|cell| matches!(cell.outcome, Some(Outcome::Timed(_))));
    let is_short = |cell: &&mut Cell| {
        cell.case
            .as_ref()
            .is_some_and(|case| case.probe.warm <= LONGEST_COUNTED)
    };
    let (short, long): (Vec<_>, Vec<_>) = timed.partition(is_short);
    say!(
        "counting {} under valgrind",
        units::plural(short.len(), "benchmark")
    );
    if !long.is_empty() {
        let (long, limit) = (
            units::plural(long.len(), "benchmark"),
            LONGEST_COUNTED.as_millis(),
        );
        say!("note: {long} with calls over {limit} ms would take it too long, and get no counts");
    }
    let progress = indicatif::ProgressBar::new(short.len() as u64);
    let counted = short.into_par_iter().with_max_len(1).try_for_each(|cell| {
        cell.counts = cell
            .case
            .as_ref()
            .map(|case| case.count(counter))
            .transpose()?;
        progress.inc(1);
        Ok(())
    });
    progress.finish_and_clear();
    counted
}

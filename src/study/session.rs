//! A whole run: verify, time, count, store.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::grid::Grid;
use super::options::Options;
use super::plan::Plan;
use super::suite::{self, Code};
use super::{counting, verify};
use crate::error::{Error, Result};
use crate::measure::case::Case;
use crate::measure::counts::Counter;
use crate::measure::machine;
use crate::measure::progress::Progress;
use crate::measure::remote::Executable;
use crate::measure::rounds::{self, Budget};
use crate::results::model::{Control, Outcome, Run, Suite, Timing};
use crate::store::{ResultsKind, Store};
use crate::text::{escape, say, units};

/// Set for the command that `record` runs. Measuring refuses under it, as it would wait for the lock.
pub(crate) const RECORDING: &str = "BENCHBOOK_RECORDING";

const LONGEST_IN_A_QUICK_RUN: Duration = Duration::from_millis(300);
/// The case that is nearest to this is entered twice, to show the run's noise.
const CONTROL_LENGTH: Duration = Duration::from_micros(200);

/// The studies that a run's filter selects.
pub(crate) struct Session<'a> {
    grids: Vec<Grid<'a>>,
    options: &'a Options,
}

impl<'a> Session<'a> {
    /// Fails if the filter selects nothing.
    pub(crate) fn new(plans: &[&'a Plan], options: &'a Options) -> Result<Self> {
        let grids = Grid::matching(plans, options.filter.as_deref().unwrap_or_default())?;
        Ok(Self { grids, options })
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.grids.iter().map(|grid| &*grid.plan.name)
    }

    /// Stores nothing unless all of it succeeds, and returns the suites as stored.
    pub(crate) fn measure(mut self, store: &Store) -> Result<Vec<Suite>> {
        let _lock = lock(store)?;
        // A damaged or newer file should stop the run before it has cost any time.
        for name in self.names() {
            store.load(ResultsKind::Local, name)?;
        }
        let code = self
            .grids
            .iter()
            .map(|grid| Code::trace(grid.plan, &store.root));
        let code: Vec<Code> = code.collect::<Result<_>>()?;
        let counter = self.options.counts.then(counter).transpose()?;
        let budget = if self.options.quick {
            Budget::QUICK
        } else {
            Budget::FULL
        };
        let run = Run {
            quick: self.options.quick,
            ..machine::own_run(&store.root, budget.method())
        };
        for warning in run.warnings() {
            say!("warning: {warning}");
        }

        let started = Instant::now();
        self.verify()?;
        let controls = self.time(&budget.less(started.elapsed()))?;
        if let Some(counter) = &counter {
            counting::count(&mut self.grids, counter)?;
        }
        let measured = self.grids.into_iter().zip(code).zip(controls);
        let store = |((grid, code), control): ((Grid, Code), Option<Control>)| {
            control
                .iter()
                .for_each(|control| report(&grid.plan.name, control));
            store.save_run(
                suite::suite(
                    grid,
                    code,
                    Run {
                        control,
                        ..run.clone()
                    },
                ),
                crate::store::Unlisted::SetAside,
            )
        };
        measured.map(store).collect()
    }

    fn verify(&mut self) -> Result<()> {
        let longest = if self.options.quick {
            LONGEST_IN_A_QUICK_RUN
        } else {
            Duration::MAX
        };
        let executable = Executable::this();
        let has_second_core =
            std::thread::available_parallelism().is_ok_and(|cores| cores.get() > 1);
        let limit = self.options.time_limit;
        for grid in &mut self.grids {
            let due = grid.due().count();
            let answers = units::plural(due, "answer");
            say!(
                "{}: verifying {answers} and measuring memory",
                grid.plan.name
            );
            let progress = Mutex::new((Progress::after_a_line("verifying"), 0.0));
            let announce = |id: &str| {
                let (progress, done) =
                    &mut *progress.lock().unwrap_or_else(PoisonError::into_inner);
                progress.show(*done / due as f64, id);
                *done += 1.0;
            };
            verify::verify(grid, longest, has_second_core, |id, witness| {
                announce(id);
                Case::verify(&executable, id, witness, limit)
            })?;
        }
        Ok(())
    }

    /// Gives every due cell its outcome, and returns each study's control.
    fn time(&mut self, budget: &Budget) -> Result<Vec<Option<Control>>> {
        let twins: Vec<Option<Case>> = self.grids.iter().map(control_case).collect();
        let rows = self.grids.iter_mut().flat_map(|grid| &mut grid.rows);
        let mut rows: Vec<Vec<_>> = rows
            .map(|row| row.iter_mut().filter(|cell| cell.is_due()).collect())
            .collect();
        rows.retain(|row| !row.is_empty());

        let rivals = rows
            .iter()
            .map(|row| row.iter().filter_map(|cell| cell.case.clone()).collect());
        let controls = twins.iter().flatten().map(|case| vec![case.clone(); 2]);
        let mut timings = rounds::time(Vec::from_iter(rivals.chain(controls)), budget)?.into_iter();
        for (row, timings) in rows.into_iter().zip(&mut timings) {
            for (cell, timing) in row.into_iter().zip(timings) {
                cell.outcome = Some(Outcome::Timed(timing));
            }
        }
        let control = |twin: Option<Case>| match (twin?.id, &timings.next()?[..]) {
            (
                id,
                [
                    Timing::Rounds { times: first, .. },
                    Timing::Rounds { times: second, .. },
                ],
            ) => Some(Control {
                id,
                first: first.clone(),
                second: second.clone(),
            }),
            _ => None,
        };
        Ok(twins.into_iter().map(control).collect())
    }
}

/// The right to measure in one notebook. Two runs at once would slow each other, so the second waits.
pub(crate) fn lock(store: &Store) -> Result<std::fs::File> {
    if std::env::var_os(RECORDING).is_some() {
        return Err(Error::input(
            "`benchbook record` is running this command, which would wait for it for ever; \
             studies and benchbook's own benchmarks run in rounds already, so run them directly",
        ));
    }
    store.lock("measuring")
}

fn counter() -> Result<Counter> {
    let program = std::env::current_exe();
    Counter::new(
        &program.map_err(|cause| Error::input(format!("cannot find this program: {cause}")))?,
    )
}

fn control_case(grid: &Grid) -> Option<Case> {
    let cases = grid.due().filter_map(|cell| cell.case.as_ref());
    let distance = |case: &&Case| case.probe.warm.div_duration_f64(CONTROL_LENGTH).ln().abs();
    let plain = cases.filter(|case| case.probe.is_sampled() && !case.probe.uses_cores);
    plain
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
        .cloned()
}

fn report(study: &str, control: &Control) {
    let noise = control
        .noise()
        .map(|noise| noise.figures())
        .unwrap_or_default();
    let warning = if control.is_noisy() {
        "; warning: this run was noisy"
    } else {
        ""
    };
    say!(
        "{study}: the control, {} against itself, gave {noise}{warning}",
        escape::terminal(&control.id)
    );
}

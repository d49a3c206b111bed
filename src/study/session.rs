//! A whole run: verify, time, count, store.

use std::time::Duration;

use super::grid::Grid;
use super::options::Options;
use super::plan::Plan;
use super::programs::Programs;
use super::suite::{self, Code};
use super::{counting, verify};
use crate::error::{Error, Result};
use crate::measure::constants::{FEWEST_ROUNDS, LAYOUT_MARGIN};
use crate::measure::counts::Counter;
use crate::measure::engine::{Ending, Engine, Rounds};
use crate::measure::rival::{self, Rival};
use crate::measure::runners::worker::{Peers, Worker};
use crate::measure::{lock, machine};
use crate::results::model::{Control, Run, Suite, Way};
use crate::results::store::{ResultsKind, Store, Unlisted};
use crate::text::{escape, say};

/// The budget and the most rounds of a full run, and of a quick one.
pub(super) const FULL: (Duration, usize) = (Duration::from_secs(230), 40);
pub(super) const QUICK: (Duration, usize) = (Duration::from_secs(35), 6);
/// The benchmark that is nearest to this many nanoseconds is entered twice, to show the run's noise.
const CONTROL_TIME: f64 = 2e5;

/// The studies that a run's filter selects.
pub(crate) struct Session<'a> {
    grids: Vec<Grid<'a>>,
    options: &'a Options,
}

impl<'a> Session<'a> {
    /// Fails if the filter selects nothing.
    pub(crate) fn new(plans: &[&'a Plan], options: &'a Options) -> Result<Self> {
        let grids = Grid::matching(plans, &options.filters)?;
        Ok(Self { grids, options })
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.grids.iter().map(|grid| &*grid.plan.name)
    }

    /// What `--list` prints: the id of each benchmark that the filters select, one a line.
    pub(crate) fn listing(&self) -> String {
        let due = self.grids.iter().flat_map(Grid::due);
        due.map(|cell| escape::terminal(&cell.id) + "\n").collect()
    }

    /// Stores nothing if a benchmark fails. Returns the suites as stored, and an error to end with
    /// if Ctrl-C, a build or the counting left them incomplete.
    pub(crate) fn measure(mut self, store: &Store) -> Result<(Vec<Suite>, Result<()>)> {
        let _lock = lock::take(store)?;
        // A damaged or newer file should stop the run before it has cost any time.
        for name in self.names() {
            store.load(ResultsKind::Local, name)?;
        }
        let counter = self.options.counts.then(counter).transpose()?;
        let mut programs = Programs::build(&mut self.grids)?;
        self.grids.retain(|grid| grid.due().next().is_some());
        let code = (self.grids.iter()).map(|grid| Code::trace(grid.plan, &programs, &store.root));
        let code: Vec<Code> = code.collect::<Result<_>>()?;
        let margin = programs.why_one_order().map(|_| LAYOUT_MARGIN);
        let (usual_budget, most_rounds) = if self.options.quick { QUICK } else { FULL };
        let run = Run {
            quick: self.options.quick,
            ..machine::own_run(&store.root, method(most_rounds, margin.is_none()))
        };
        for warning in run.warnings() {
            say!("warning: {warning}");
        }
        if let Some(cause) = programs.why_one_order() {
            let percent = 100.0 * LAYOUT_MARGIN;
            say!(
                "note: all rounds have one link order, since {cause}; so a claim needs a lead of {percent}%"
            );
        }

        let benchmarks = self.grids.iter().flat_map(Grid::due).count();
        let mut engine = Engine::new(self.options.budget.unwrap_or(usual_budget), benchmarks);
        let (mut groups, mut controls) = (Vec::new(), Vec::new());
        for grid in &mut self.grids {
            let own = verify::enter(grid, &mut engine, &programs, self.options)?;
            let control = control_pair(&own);
            groups.extend(own);
            controls.push(control.is_some().then_some(groups.len()));
            groups.extend(control);
        }
        let rounds = Rounds {
            count: FEWEST_ROUNDS..=most_rounds,
            relink: &mut || programs.relink(),
            is_settled: &rival::are_precise,
            ends_at_failure: true,
        };
        let ending = engine.time(&mut groups, rounds)?;

        let controls = Vec::from_iter(controls.into_iter().map(|at| control(groups.get_mut(at?)?)));
        self.fill_in(groups.iter().flatten(), margin);
        let counted = match (&counter, ending) {
            (Some(counter), Ending::Complete) => {
                counting::count(&mut self.grids, counter, self.options.time_limit)
            }
            _ => Ok(()),
        };
        let mut stored = Vec::new();
        for ((grid, code), control) in self.grids.into_iter().zip(code).zip(controls) {
            if let Some(control) = &control {
                report(&grid.plan.name, control);
            }
            let run = Run {
                control,
                ..run.clone()
            };
            let suite = suite::suite(grid, code, run);
            if ending == Ending::Complete
                || suite.measurements().any(|each| each.timing().is_some())
            {
                stored.push(store.save_run(suite, Unlisted::SetAside)?);
            }
        }
        let failure = programs.failure().map_or(Ok(()), Err);
        Ok((stored, ending.result().and(counted).and(failure)))
    }

    /// Gives every due cell its measurement.
    fn fill_in<'r>(
        &mut self,
        mut rivals: impl Iterator<Item = &'r Rival<Worker>>,
        margin: Option<f64>,
    ) {
        for grid in &mut self.grids {
            let due = grid.rows.iter_mut().flatten().filter(|cell| cell.is_due());
            for (cell, rival) in due.zip(&mut rivals) {
                cell.measurement = Some(suite::measurement(grid.plan, rival, margin));
            }
        }
    }
}

/// The method in words, for a run's record.
pub(super) fn method(most_rounds: usize, has_link_orders: bool) -> String {
    let orders = if has_link_orders {
        "a link order each"
    } else {
        "one link order"
    };
    format!(
        "{FEWEST_ROUNDS} to {most_rounds} rounds in fresh processes, with {orders}: total time over calls"
    )
}

fn counter() -> Result<Counter> {
    let program = std::env::current_exe();
    Counter::new(
        &program.map_err(|cause| Error::input(format!("cannot find this program: {cause}")))?,
    )
}

fn control_pair(groups: &[Vec<Rival<Worker>>]) -> Option<Vec<Rival<Worker>>> {
    let is_plain = |rival: &&Rival<Worker>| {
        let method = &rival.method;
        method.is_sampled() && method.way == Way::InTurns && !method.is_unusual()
    };
    let distance = |rival: &&Rival<Worker>| (rival.method.time() / CONTROL_TIME).ln().abs();
    let plain = groups.iter().flatten().filter(is_plain);
    let nearest = plain.min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
    let mut pair = vec![nearest.twin(), nearest.twin()];
    for twin in &mut pair {
        twin.runner.peers = Peers::default();
    }
    Some(pair)
}

/// Takes the pair out of its group.
fn control(pair: &mut Vec<Rival<Worker>>) -> Option<Control> {
    let [first, second] = <[_; 2]>::try_from(std::mem::take(pair)).ok()?;
    (first.rounds.len() >= FEWEST_ROUNDS).then(|| Control {
        first: first.times(),
        second: second.times(),
        id: first.id,
    })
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

//! One study's share of a run: every implementation on every input, and what becomes of each.

use super::plan::Plan;
use crate::error::{Error, Result};
use crate::results::model::{Measurement, Outcome};
use crate::text::{escape, say, suggest, units};

pub(super) struct Grid<'a> {
    pub plan: &'a Plan,
    /// A row for each input with a cell for each implementation, and then one for the empty call.
    pub rows: Vec<Vec<Cell>>,
}

pub(super) struct Cell {
    pub id: String,
    /// Set beforehand for one that won't be timed, and afterwards for the others. It has no names yet.
    pub measurement: Option<Measurement>,
    /// The start of its verified answer for seed 0.
    pub answer: Option<String>,
}

impl<'a> Grid<'a> {
    /// The studies that have a benchmark whose id contains any of the filters, if there are any.
    pub(super) fn matching(plans: &[&'a Plan], filters: &[String]) -> Result<Vec<Self>> {
        let mut grids: Vec<Self> = plans.iter().map(|plan| Self::new(plan, filters)).collect();
        grids.retain(|grid| grid.due().next().is_some());
        let is_idle = |filter: &&String| {
            let mut due = grids.iter().flat_map(Self::due);
            !due.any(|cell| cell.id.contains(*filter))
        };
        let no_match = |filter: &String| {
            let implementations = plans.iter().flat_map(|plan| &plan.implementations);
            let studies = plans.iter().map(|plan| &*plan.name);
            format!(
                "no benchmark that runs has `{}` in its id (study/kind/implementation/input); {}",
                escape::excerpt(filter),
                suggest::nearest(
                    filter,
                    studies.chain(implementations.map(|plan| plan.name()))
                )
            )
        };
        let idle = Vec::from_iter(filters.iter().filter(is_idle).map(no_match));
        if grids.is_empty() {
            let cause = idle.into_iter().next();
            return Err(Error::input(
                cause.unwrap_or("no implementation takes any input".into()),
            ));
        }
        // Such a filter may be meant for another bench target.
        for no_match in idle {
            say!("note: {no_match}");
        }
        Ok(grids)
    }

    fn new(plan: &'a Plan, filters: &[String]) -> Self {
        let is_chosen =
            |id: &str| filters.is_empty() || filters.iter().any(|part| id.contains(part));
        let cell = |id: String, skipped: Option<String>| {
            let left_out =
                (!is_chosen(&id)).then(|| Outcome::LeftOut("left out by the filter".into()));
            let mut cell = Cell {
                id,
                measurement: None,
                answer: None,
            };
            if let Some(outcome) = skipped.map(Outcome::Skipped).or(left_out) {
                cell.leave_untimed(outcome);
            }
            cell
        };
        let too_large = |rival: usize| {
            let (size, unit) = (
                plan.implementations[rival].largest_size,
                plan.axis.as_deref().unwrap_or_default(),
            );
            format!(
                "measured up to {} {unit} to keep the run short",
                units::grouped(size)
            )
        };
        let row = |input| {
            let rivals = 0..plan.implementations.len();
            rivals
                .map(|rival| {
                    cell(
                        plan.id(input, rival),
                        (!plan.takes(input, rival)).then(|| too_large(rival)),
                    )
                })
                .collect()
        };
        let floor = plan.empty_call_id().map(|id| vec![cell(id, None)]);
        Self {
            plan,
            rows: (0..plan.inputs.len()).map(row).chain(floor).collect(),
        }
    }

    pub(super) fn due(&self) -> impl Iterator<Item = &Cell> {
        self.rows.iter().flatten().filter(|cell| cell.is_due())
    }
}

impl Cell {
    pub(super) fn is_due(&self) -> bool {
        self.measurement.is_none()
    }

    /// Whether its implementation doesn't take this input at all.
    pub(super) fn is_skipped(&self) -> bool {
        (self.measurement.as_ref()).is_some_and(|own| matches!(own.outcome, Outcome::Skipped(_)))
    }

    pub(super) fn leave_untimed(&mut self, outcome: Outcome) {
        let id = self.id.clone();
        self.measurement = Some(Measurement::new(id, String::new(), String::new(), outcome));
    }
}

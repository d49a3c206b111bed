//! One study's share of a run: every implementation on every input, and what becomes of each.

use super::plan::Plan;
use crate::error::{Error, Result};
use crate::results::model::{Measurement, Outcome};
use crate::text::{escape, suggest, units};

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
    /// The studies that have a benchmark whose id contains `filter`.
    pub(super) fn matching(plans: &[&'a Plan], filter: &str) -> Result<Vec<Self>> {
        let mut grids: Vec<Self> = plans.iter().map(|plan| Self::new(plan, filter)).collect();
        grids.retain(|grid| grid.due().next().is_some());
        if !grids.is_empty() {
            return Ok(grids);
        }
        let implementations = plans.iter().flat_map(|plan| &plan.implementations);
        let names = plans
            .iter()
            .map(|plan| &*plan.name)
            .chain(implementations.map(|plan| plan.name()));
        Err(Error::input(format!(
            "no benchmark that runs has `{}` in its id (study/kind/implementation/input); {}",
            escape::excerpt(filter),
            suggest::nearest(filter, names)
        )))
    }

    fn new(plan: &'a Plan, filter: &str) -> Self {
        let cell = |id: String, skipped: Option<String>| {
            let left_out =
                (!id.contains(filter)).then(|| Outcome::LeftOut("left out by the filter".into()));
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

//! Turns a measured grid into results.

use std::path::Path;

use super::grid::{Cell, Grid};
use super::plan::{EMPTY_CALL, Plan};
use crate::error::{Error, Result};
use crate::results::build::Build;
use crate::results::model::{Group, Implementation, Input, Measurement, Run, Suite};
use crate::results::watch::Watch;
use crate::sources::Workspace;

/// Where a study's code is, its digests, and how it was built.
pub(super) struct Code {
    implementations: Vec<Implementation>,
    watches: Vec<Watch>,
    build: Build,
}

impl Code {
    /// Reads it before anything is measured, so that an edit during the run shows as stale.
    pub(super) fn trace(plan: &Plan, root: &Path) -> Result<Self> {
        let is_embedded = !plan.embedded_sources.is_empty();
        let workspace = match is_embedded {
            true => Workspace::embedded(plan.embedded_sources.clone(), root),
            false => Workspace::on_disk(root),
        };
        let mut code = Self {
            implementations: Vec::new(),
            build: Build::default(),
            watches: Vec::from_iter(workspace.inputs(&plan.site, &plan.watched)),
        };
        for implementation in &plan.implementations {
            let traced = workspace.implementation(implementation.name(), &implementation.origin);
            code.watches.extend(traced.watch);
            code.implementations.push(Implementation {
                name: implementation.name().into(),
                summary: implementation.summary.clone(),
                source: traced.source,
                item: traced.item,
                helpers: traced.helpers,
                ..Implementation::default()
            });
        }
        let program = std::env::current_exe().unwrap_or_default();
        code.build = workspace.build(&mut code.watches, &program)?;
        let built = program.metadata().and_then(|program| program.modified());
        match built.ok().and_then(|built| workspace.changed_since(built)) {
            Some(file) => Err(Error::file(
                &file,
                "it has changed since this program was built; run `cargo bench` again",
            )),
            None => Ok(code),
        }
    }
}

pub(super) fn suite(grid: Grid, code: Code, run: Run) -> Suite {
    let (plan, mut rows) = (grid.plan, grid.rows.into_iter());
    let mut groups: Vec<Group> = Vec::new();
    for (input, row) in plan.inputs.iter().zip(&mut rows) {
        if groups.last().is_none_or(|group| group.name != input.group) {
            groups.push(Group {
                name: input.group.clone(),
                axis: input.size.and(plan.axis.clone()),
                work_unit: input.size.and(plan.work_unit.clone()),
                implementations: code.implementations.clone(),
                ..Group::default()
            });
        }
        let group = groups.last_mut().expect("one was just added");
        let answer = row.iter().find_map(|cell| cell.answer.clone());
        group.inputs.push(Input {
            label: input.label.clone(),
            work: input.work,
            replayed: input.size.is_none(),
            answer: answer.filter(|_| plan.has_answers),
        });
        let cells = row.into_iter().zip(&plan.implementations);
        group.measurements.extend(
            cells.filter_map(|(cell, rival)| measurement(cell, rival.name(), &input.label)),
        );
    }
    // In a group of its own, since it solves nothing and must not be ranked as the fastest.
    groups.extend(rows.flatten().map(|cell| Group {
        name: "floor".into(),
        implementations: vec![Implementation {
            name: EMPTY_CALL.into(),
            ..Implementation::default()
        }],
        inputs: vec![Input::default()],
        measurements: Vec::from_iter(measurement(cell, EMPTY_CALL, "")),
        ..Group::default()
    }));
    Suite {
        name: plan.name.clone(),
        runs: vec![Run {
            watches: code.watches,
            builds: vec![code.build],
            ..run
        }],
        groups,
        ..Suite::default()
    }
}

fn measurement(cell: Cell, name: &str, input: &str) -> Option<Measurement> {
    Some(Measurement {
        name: name.into(),
        input: input.into(),
        ..cell.measurement?
    })
}

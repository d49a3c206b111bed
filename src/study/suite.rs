//! Turns a measured grid into results.

use std::path::Path;

use super::grid::{Cell, Grid};
use super::naming;
use super::plan::{EMPTY_CALL, ImplementationPlan, Plan};
use super::programs::Programs;
use crate::error::{Error, Result};
use crate::measure::constants::FEWEST_ROUNDS;
use crate::measure::rival::Rival;
use crate::measure::runners::worker::Worker;
use crate::results::build::Build;
use crate::results::metric::{BYTES, Metric, NANOSECONDS, Reading, SET_UP_MEMORY, SET_UP_TIME};
use crate::results::model::{Group, Implementation, Input, Measurement, Run, SetUp, Suite};
use crate::results::watch::Watch;
use crate::sources::Workspace;

/// Where a study's code is, its digests, and how it was built.
pub(super) struct Code {
    implementations: Vec<Implementation>,
    watches: Vec<Watch>,
    builds: Vec<Build>,
}

impl Code {
    /// Reads it before anything is measured, so that an edit during the run shows as stale.
    pub(super) fn trace(plan: &Plan, programs: &Programs, root: &Path) -> Result<Self> {
        let is_embedded = !plan.embedded_sources.is_empty();
        let workspace = match is_embedded {
            true => Workspace::embedded(plan.embedded_sources.clone(), root),
            false => Workspace::on_disk(root),
        };
        let mut code = Self {
            implementations: Vec::new(),
            builds: Vec::new(),
            watches: Vec::from_iter(workspace.inputs(&plan.site, &plan.watched)),
        };
        for (index, implementation) in plan.implementations.iter().enumerate() {
            let build = plan.recipe_of(index).map(|recipe| recipe.name.clone());
            code.add(&workspace, implementation, build);
        }
        let program = std::env::current_exe().unwrap_or_default();
        code.builds
            .push(workspace.build(&mut code.watches, &program)?);
        for recipe in &plan.builds {
            if let Some(program) = programs.path(recipe) {
                code.builds.push(Build {
                    rival: Some(recipe.record()),
                    ..workspace.build(&mut code.watches, program)?
                });
            }
        }
        let built = program.metadata().and_then(|program| program.modified());
        match built.ok().and_then(|built| workspace.changed_since(built)) {
            Some(file) => Err(Error::file(
                &file,
                "it has changed since this program was built; run `cargo bench` again",
            )),
            None => Ok(code),
        }
    }

    fn add(&mut self, workspace: &Workspace, plan: &ImplementationPlan, build: Option<String>) {
        let traced = workspace.implementation(plan.name(), &plan.origin);
        self.watches.extend(traced.watch);
        let set_up = plan.set_up.as_ref().and_then(|set_up| {
            let own = workspace.implementation(plan.name(), &set_up.origin);
            let watch = own.watch.filter(|watch| self.watches.last() != Some(watch));
            self.watches.extend(watch);
            Some(SetUp {
                source: own.source?,
                item: own.item,
                types: naming::types(&set_up.origin.type_name),
            })
        });
        // Two closures share the listing of their `implementation!`.
        let is_listed =
            |own: &SetUp| Some(&own.source) == traced.source.as_ref() && own.item == traced.item;
        self.implementations.push(Implementation {
            name: plan.name().into(),
            summary: plan.summary.clone(),
            set_up: set_up.filter(|own| !is_listed(own) || own.types.is_some()),
            source: traced.source,
            item: traced.item,
            helpers: traced.helpers,
            types: naming::types(&plan.origin.type_name),
            build,
        });
    }
}

/// What was found of one benchmark. It has no names yet.
pub(super) fn measurement(plan: &Plan, rival: &Rival<Worker>, margin: Option<f64>) -> Measurement {
    let (plain, facts) = (
        rival.measurement("", "", FEWEST_ROUNDS),
        &rival.runner.facts,
    );
    if plain.timing().is_none() {
        return plain;
    }
    let reading = |values: Vec<f64>| {
        let margin = None;
        (!values.is_empty()).then_some(Reading { values, margin })
    };
    let own = plan.metrics.iter().enumerate().map(|(index, metric)| {
        let values = facts.metrics.iter().map(|of_seed| of_seed[index]);
        (&*metric.name, reading(values.collect()))
    });
    let set_up_times = rival.runner.set_up_times.values().copied();
    let readings = own.chain([
        (SET_UP_TIME, reading(set_up_times.collect())),
        (SET_UP_MEMORY, facts.set_up_bytes.clone()),
    ]);
    Measurement {
        layout_margin: margin,
        like_empty_call: facts.like_empty_call,
        peak_bytes: facts.peak_bytes,
        allocations: facts.allocations,
        throughput: facts.throughput,
        metrics: (readings.filter_map(|(name, reading)| Some((name.into(), reading?)))).collect(),
        ..plain
    }
}

/// The study's own metrics, and then those of set-ups.
fn metrics(plan: &Plan) -> Vec<Metric> {
    let has_set_ups = plan.implementations.iter().any(|own| own.set_up.is_some());
    let of_set_ups =
        [(SET_UP_TIME, NANOSECONDS), (SET_UP_MEMORY, BYTES)].map(|(name, unit)| Metric {
            name: name.into(),
            unit: unit.into(),
            higher_is_better: false,
        });
    let of_set_ups = of_set_ups.into_iter().filter(|_| has_set_ups);
    plan.metrics.iter().cloned().chain(of_set_ups).collect()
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
                parameter: input.parameter.clone(),
                metrics: metrics(plan),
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
        group
            .measurements
            .extend(cells.filter_map(|(cell, rival)| named(cell, rival.name(), &input.label)));
    }
    // In a group of its own, since it solves nothing and must not be ranked as the fastest.
    groups.extend(rows.flatten().map(|cell| Group {
        name: "floor".into(),
        implementations: vec![Implementation {
            name: EMPTY_CALL.into(),
            ..Implementation::default()
        }],
        inputs: vec![Input::default()],
        measurements: Vec::from_iter(named(cell, EMPTY_CALL, "")),
        ..Group::default()
    }));
    Suite {
        name: plan.name.clone(),
        runs: vec![Run {
            watches: code.watches,
            builds: code.builds,
            ..run
        }],
        groups,
        ..Suite::default()
    }
}

fn named(cell: Cell, name: &str, input: &str) -> Option<Measurement> {
    Some(Measurement {
        name: name.into(),
        input: input.into(),
        ..cell.measurement?
    })
}

//! A whole run of the puzzles' benchmarks: verify, time, store.

use std::time::{Duration, Instant};

use super::job::{EMPTY_CALL, Subject, Workbench};
use super::plan::{Budget, Case, Plan};
use super::progress::Progress;
use super::{machine, rounds, sources, verify};
use crate::error::Result;
use crate::results::model::{
    Control, Group, Implementation, Input, Measurement, Outcome, Run, Suite, Timing,
};
use crate::store::{ResultsKind, Store};
use crate::text::{say, units};

/// Stores each suite as soon as it is complete, and returns them as stored.
pub(crate) fn measure(mut plans: Vec<Plan>, budget: &Budget, store: &Store) -> Result<Vec<Suite>> {
    let workbench = Workbench::claim(store)?;
    // Read first: a damaged or newer file should stop the run before it has cost any time.
    let earlier: Vec<Option<Suite>> = plans
        .iter()
        .map(|plan| store.load(ResultsKind::Local, plan.name()))
        .collect::<Result<_>>()?;
    let run = Run {
        quick: budget.quick,
        ..machine::own_run(&store.root, String::new())
    };
    for warning in run.warnings() {
        say!("warning: {warning}");
    }

    let started = Instant::now();
    for plan in &mut plans {
        let due = plan.cases.iter().filter(|case| case.is_due()).count();
        say!(
            "{}: verifying {} and measuring memory",
            plan.name(),
            units::plural(due, "answer")
        );
        let status = indicatif::ProgressBar::new_spinner();
        let verified = verify::verify(plan, budget, |subject| {
            status.set_message(subject.id());
            workbench.call(subject)
        });
        status.finish_and_clear();
        verified?;
    }

    let cases = plans
        .iter()
        .flat_map(|plan| plan.cases.iter().chain(&plan.empty_call));
    let one_round: Duration = cases
        .filter(|case| case.is_due())
        .map(|case| rounds::cost(case, budget))
        .sum();
    let budget = &budget.fitted(started.elapsed(), one_round);
    let run = Run {
        method: budget.method(),
        ..run
    };
    let mut progress = Progress::new(one_round * budget.rounds as u32);
    let mut suites = Vec::new();
    for (mut plan, earlier) in plans.into_iter().zip(earlier) {
        let control = time(&mut plan, budget, &workbench, &mut progress)?;
        let noise = control
            .noise()
            .map(|noise| noise.figures())
            .unwrap_or_default();
        let warning = if control.is_noisy() {
            "; warning: this run was noisy"
        } else {
            ""
        };
        progress.note(&format!(
            "{}: the control, {} against itself, gave {noise}{warning}",
            plan.name(),
            control.id
        ));

        let mut suite = into_suite(
            plan,
            Run {
                control: Some(control),
                ..run.clone()
            },
        );
        if let Some(earlier) = &earlier {
            suite.fill_gaps_from(earlier);
        }
        store.save(ResultsKind::Local, &suite)?;
        suites.extend(store.load(ResultsKind::Local, &suite.name)?);
    }
    Ok(suites)
}

/// Gives every due case its outcome. The control pair runs among the cases of its size, with half
/// of them in between, so it meets as much drift as any two rivals do.
fn time(
    plan: &mut Plan,
    budget: &Budget,
    workbench: &Workbench,
    progress: &mut Progress,
) -> Result<Control> {
    let (title, (name, size)) = (plan.name(), plan.puzzle.about.control);
    let control = Case::new(Subject::new(title, Some(name), size), None);
    let mut due: Vec<&mut Case> = plan
        .empty_call
        .iter_mut()
        .chain(&mut plan.cases)
        .filter(|case| case.is_due())
        .collect();
    due.sort_by_key(|case| case.subject.size);

    let mut line_up: Vec<&Case> = due.iter().map(|case| &**case).collect();
    let first = line_up.partition_point(|case| case.subject.size < size);
    let middle = first
        + line_up[first..]
            .partition_point(|case| case.subject.size == size)
            .div_ceil(2);
    line_up.insert(middle, &control);
    line_up.insert(first, &control);

    let announce = |progress: &Progress, round| {
        progress.stage(format!("{title}: round {round} of {}", budget.rounds))
    };
    let mut times = rounds::time(&line_up, budget, workbench, progress, announce)?;
    let [first, second] = [first, middle].map(|place| times.remove(place));
    for (case, medians) in due.into_iter().zip(times) {
        let single_call = rounds::is_single_call(case, budget);
        case.outcome = Some(Outcome::Timed(Timing::Rounds {
            medians,
            single_call,
            centre: Default::default(),
        }));
    }
    Ok(Control {
        id: control.subject.id(),
        first,
        second,
    })
}

fn into_suite(plan: Plan, mut run: Run) -> Suite {
    let about = &plan.puzzle.about;
    let mut implementations = Vec::new();
    for info in &plan.puzzle.implementations {
        let (implementation, digest) = sources::describe(about.name, info);
        run.digests.insert(info.name(), digest);
        implementations.push(implementation);
    }
    let inputs = about.sizes.iter().map(|&(size, known)| {
        let verified = plan
            .cases
            .iter()
            .filter(|case| case.subject.size == size)
            .find_map(|case| case.answer);
        let answer = verified.or(known).map(|answer| answer.to_string());
        Input {
            label: size.to_string(),
            work: Some((about.work.1)(size)),
            answer,
        }
    });
    let comparison = Group {
        name: about.name.into(),
        axis: Some(about.unit.into()),
        work_unit: Some(about.work.0.into()),
        unrelated: false,
        implementations,
        inputs: inputs.collect(),
        measurements: plan
            .cases
            .into_iter()
            .filter_map(into_measurement)
            .collect(),
    };
    // In a group of its own, since it solves nothing and must not be ranked as the fastest.
    let floor = plan
        .empty_call
        .and_then(into_measurement)
        .map(|measurement| Group {
            name: "floor".into(),
            implementations: vec![Implementation {
                name: EMPTY_CALL.into(),
                ..Implementation::default()
            }],
            inputs: vec![Input::default()],
            measurements: vec![Measurement {
                input: String::new(),
                ..measurement
            }],
            ..Group::default()
        });
    Suite {
        name: about.name.into(),
        runs: vec![run],
        groups: std::iter::once(comparison).chain(floor).collect(),
        ..Suite::default()
    }
}

fn into_measurement(case: Case) -> Option<Measurement> {
    let outcome = case.outcome?;
    Some(Measurement {
        id: case.subject.id(),
        name: case.subject.implementation.unwrap_or(EMPTY_CALL.into()),
        input: case.subject.size.to_string(),
        run: 0,
        peak_bytes: case
            .peak_bytes
            .filter(|_| matches!(outcome, Outcome::Timed(_))),
        outcome,
        throughput: None,
        allocations: None,
        alias: None,
        target: None,
        counts: None,
    })
}

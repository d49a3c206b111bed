//! Measures the method itself: how often it tells identical code apart, and how small a real
//! slowdown it finds.

use std::time::Duration;

use super::job::{Sampling, Subject, Workbench};
use super::plan::{Budget, Case};
use super::progress::Progress;
use super::{machine, rounds};
use crate::error::Result;
use crate::results::model::{Group, Implementation, Input, Measurement, Outcome, Suite, Timing};
use crate::store::{ResultsKind, Store};

const SUITE: &str = "calibration";
const SIDES: [&str; 2] = ["first", "second"];
const IDENTICAL_PAIRS: u32 = 60;
const PLANTED_PAIRS: u32 = 20;
const PLANTED_PERCENTS: [u32; 5] = [1, 2, 5, 10, 20];
const BUDGET: Budget = Budget::FULL;

/// criterion on its own: its default sample count, in the time that all our rounds take together.
const ALONE: Sampling = Sampling {
    warm_up: BUDGET.sampling.warm_up.saturating_mul(BUDGET.rounds as u32),
    measuring: BUDGET
        .sampling
        .measuring
        .saturating_mul(BUDGET.rounds as u32),
    samples: 100,
};

/// Stores the suite `calibration`, in which each input is one pair.
pub(crate) fn measure(store: &Store) -> Result<()> {
    let workbench = Workbench::claim(store)?;
    let run = machine::own_run(&store.root, BUDGET.method());
    let pairs = 2 * IDENTICAL_PAIRS + PLANTED_PAIRS * PLANTED_PERCENTS.len() as u32;
    let mut progress = Progress::new(side_cost() * 2 * pairs);

    let (mut in_rounds, mut alone) = (Vec::new(), Vec::new());
    progress.stage("identical pairs".into());
    for _ in 0..IDENTICAL_PAIRS {
        in_rounds.push(pair_in_rounds(0, &workbench, &mut progress)?);
        alone.push(vec![
            side_alone(&workbench, &mut progress)?,
            side_alone(&workbench, &mut progress)?,
        ]);
    }
    let mut groups = vec![
        group("identical".into(), in_rounds),
        group("criterion".into(), alone),
    ];
    for percent in PLANTED_PERCENTS {
        progress.stage(format!("pairs {percent}% apart"));
        let pairs = (0..PLANTED_PAIRS).map(|_| pair_in_rounds(percent, &workbench, &mut progress));
        groups.push(group(
            format!("planted-{percent}"),
            pairs.collect::<Result<_>>()?,
        ));
    }

    let suite = Suite {
        name: SUITE.into(),
        runs: vec![run],
        groups,
        ..Suite::default()
    };
    store.save(ResultsKind::Local, &suite).map(drop)
}

/// A hundred calls of a real implementation, and one more for each percent of slowdown.
fn case(percent_slower: u32) -> Case {
    Case::new(
        Subject {
            repeats: 100 + percent_slower,
            ..Subject::new("sum100", Some("odometer"), 7)
        },
        None,
    )
}

fn side_cost() -> Duration {
    rounds::cost(&case(0), &BUDGET) * BUDGET.rounds as u32
}

fn pair_in_rounds(
    percent_slower: u32,
    workbench: &Workbench,
    progress: &mut Progress,
) -> Result<Vec<Timing>> {
    let times = rounds::time(
        &[&case(0), &case(percent_slower)],
        &BUDGET,
        workbench,
        progress,
        |_, _| {},
    )?;
    Ok(times
        .into_iter()
        .map(|medians| Timing::Rounds {
            medians,
            single_call: false,
            centre: Default::default(),
        })
        .collect())
}

fn side_alone(workbench: &Workbench, progress: &mut Progress) -> Result<Timing> {
    let median = progress.step("criterion alone", side_cost(), || {
        workbench.sample(&case(0).subject, ALONE)
    })?;
    Ok(Timing::OneRun {
        median,
        interval: Some(workbench.criterions_interval()?),
    })
}

fn group(name: String, pairs: Vec<Vec<Timing>>) -> Group {
    let mut group = Group {
        axis: Some("pair".into()),
        implementations: SIDES
            .map(|side| Implementation {
                name: side.into(),
                ..Implementation::default()
            })
            .into(),
        ..Group::default()
    };
    for (pair, timings) in (1..).zip(pairs) {
        group.inputs.push(Input {
            label: format!("{pair}"),
            ..Input::default()
        });
        group
            .measurements
            .extend(SIDES.iter().zip(timings).map(|(&side, timing)| {
                Measurement::new(
                    format!("{SUITE}/{name}/{side}/{pair}"),
                    side.into(),
                    format!("{pair}"),
                    Outcome::Timed(timing),
                )
            }));
    }
    Group { name, ..group }
}

//! An invented study, whose figures are easy to work out.

use crate::results::counts::{Counts, HotInstruction};
use crate::results::model::{
    Allocations, Centre, Group, Implementation, Input, Measurement, Outcome, Run, Suite, Timing,
};

const SIZES: [u64; 3] = [10, 1000, 100_000];
/// Nanoseconds for an item at each size. `scan` doesn't take the last.
const COSTS: [(&str, [f64; 3]); 3] = [
    ("scan", [1.0, 100.0, 0.0]),
    ("sort", [4.0, 10.0, 20.0]),
    ("hash", [8.0, 5.0, 5.0]),
];

/// The suite `dedup`, with the one group `random`.
pub(super) fn study() -> Suite {
    let mut group = Group {
        name: "random".into(),
        axis: Some("items".into()),
        work_unit: Some("item".into()),
        ..Group::default()
    };
    group.inputs.extend(SIZES.map(|size| Input {
        label: size.to_string(),
        work: Some(size as f64),
        replayed: false,
        answer: Some((size * 1001).to_string()),
    }));
    for (name, costs) in COSTS {
        group.implementations.push(Implementation {
            name: name.into(),
            ..Implementation::default()
        });
        let cases = SIZES.into_iter().zip(costs);
        (group.measurements).extend(cases.map(|(size, cost)| measurement(name, size, cost)));
    }
    Suite {
        name: "dedup".into(),
        runs: vec![Run::default()],
        groups: vec![group],
        ..Suite::default()
    }
}

/// Three instructions, and a tenth of a first-level miss, for each nanosecond.
fn measurement(name: &str, size: u64, cost: f64) -> Measurement {
    let (id, time) = (format!("random/{name}/{size}"), cost * size as f64);
    let new = |outcome| Measurement::new(id.clone(), name.into(), size.to_string(), outcome);
    if cost == 0.0 {
        return new(Outcome::Skipped("too slow".into()));
    }
    let hot = |text: &str, after_gap| HotInstruction {
        text: text.into(),
        share: 0.4,
        line: Some(format!("{name}.rs:7")),
        after_gap,
    };
    Measurement {
        allocations: Some(Allocations {
            count: if name == "hash" { size } else { 1 },
            bytes: 8 * size,
        }),
        counts: Some(Counts {
            instructions: 3 * time as u64,
            first_level_misses: time as u64 / 10,
            hot: vec![hot("mov rax, [rdi]", false), hot("inc rdi", true)],
            ..Counts::default()
        }),
        ..new(takes(time))
    }
}

/// Five rounds that all agree.
pub(super) fn takes(nanoseconds: f64) -> Outcome {
    Outcome::Timed(Timing::Rounds {
        times: vec![nanoseconds; 5],
        single_call: false,
        centre: Centre::GeometricMean,
    })
}

pub(super) fn case<'a>(suite: &'a mut Suite, name: &str, size: u64) -> &'a mut Measurement {
    let mut cases = suite.groups[0].measurements.iter_mut();
    let found = cases.find(|case| case.name == name && case.input == size.to_string());
    found.unwrap()
}

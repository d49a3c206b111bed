//! Which pairs are tried, how often, and for how long.

use std::time::Duration;

use super::tables::{self, Exposure};
use super::workloads;

pub(super) const SHORT_TIME: Duration = Duration::from_secs(1);
pub(super) const LONG_TIME: Duration = Duration::from_secs(10);

/// Percents of slowdown with their numbers of trials.
const SHORT_TRIALS: [(u64, usize); 7] =
    [(0, 200), (1, 30), (2, 6), (3, 30), (5, 6), (10, 3), (20, 3)];
const LONG_TRIALS: [(u64, usize); 2] = [(0, 5), (5, 10)];
const APART_TRIALS: [(u64, usize); 2] = [(3, 10), (10, 10)];
const RELOCATED_TRIALS: usize = 6;
const CRITERION_TRIALS: usize = 18;

pub(super) struct Design {
    pub group: String,
    pub label: String,
    pub ids: [String; 2],
    pub method: Method,
}

#[derive(Clone, Copy)]
pub(super) enum Method {
    /// As any run would time them, for so long in all.
    Rounds(Duration),
    /// Each is left to criterion.
    Criterion,
    /// Each is timed both undisturbed and as a round would time it.
    Bias(Exposure),
}

/// In the order of their groups. A quick run has one of each kind.
pub(super) fn all(quick: bool) -> Vec<Design> {
    let mut designs = Vec::new();
    let mut add = |group: &str, count, method, ids: &dyn Fn(usize) -> [String; 2]| {
        designs.extend((0..if quick { 1 } else { count }).map(|trial| Design {
            group: group.into(),
            label: (trial + 1).to_string(),
            ids: ids(trial),
            method,
        }));
    };
    let name = |kind: &str, percent| match percent {
        0 => format!("{kind}identical"),
        _ => format!("{kind}planted-{percent}"),
    };
    let (short, long) = (Method::Rounds(SHORT_TIME), Method::Rounds(LONG_TIME));
    for (percent, count) in SHORT_TRIALS {
        let ids = |trial| workloads::short_pair(trial, percent);
        add(&name("", percent), count, short, &ids);
    }
    for (percent, count) in LONG_TRIALS {
        let ids = |trial| workloads::long_pair(trial, percent);
        add(&name("long-", percent), count, long, &ids);
    }
    for (percent, count) in APART_TRIALS {
        let ids = |_| workloads::apart_pair(percent);
        add(&name("apart-", percent), count, short, &ids);
    }
    add(
        "relocated",
        RELOCATED_TRIALS,
        short,
        &workloads::relocated_pair,
    );
    let identical = |trial| workloads::short_pair(trial, 0);
    add("criterion", CRITERION_TRIALS, Method::Criterion, &identical);
    designs.extend(tables::pairs().map(|pair| Design {
        group: "bias".into(),
        label: pair.label,
        ids: pair.ids,
        method: Method::Bias(pair.exposure),
    }));
    designs
}

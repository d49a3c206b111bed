//! Who is fastest on each input, and whether the measurements can tell.

use std::collections::{BTreeSet, HashMap};

use super::comparison::{Basis, Comparison};
use super::model::{Group, Measurement};

/// Without an interval, a smaller ratio than this could be one sample's luck.
const NEAR_TIE: f64 = 1.25;

/// A measurement among its rivals on the same input.
pub(crate) struct Ranked<'a> {
    pub measurement: &'a Measurement,
    pub standing: Standing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Standing {
    /// It has no time, took none, or is among unrelated benchmarks.
    Unranked,
    /// Nothing else was timed on this input, or it is the baseline that was asked for.
    Alone,
    Fastest,
    /// It comes out ahead, but a rival is not measurably slower.
    Tied,
    /// Its time over the lowest, or the baseline's; the interval may cover 1.
    Behind(Comparison),
}

/// The measurements that `keep` accepts, by input and then by implementation, in the group's order.
/// Those of an unrelated group are all unranked.
pub(crate) fn rank(group: &Group, keep: impl Fn(&Measurement) -> bool) -> Vec<Ranked<'_>> {
    if group.unrelated {
        by_input(group, keep, |row| vec![Standing::Unranked; row.len()])
    } else {
        rank_as_rivals(group, keep)
    }
}

/// Like [`rank`], for measurements that the author has picked to be compared.
pub(crate) fn rank_as_rivals(
    group: &Group,
    keep: impl Fn(&Measurement) -> bool,
) -> Vec<Ranked<'_>> {
    by_input(group, keep, against_the_fastest)
}

/// Like [`rank_as_rivals`], with every ratio taken over the implementation called `baseline`.
pub(crate) fn rank_against<'a>(
    group: &'a Group,
    baseline: &str,
    keep: impl Fn(&Measurement) -> bool,
) -> Vec<Ranked<'a>> {
    by_input(group, keep, |rivals| {
        let base = rivals.iter().find(|rival| rival.name == baseline);
        let standing = |rival: &Measurement| {
            let comparison = Comparison::of(rival, base?)?;
            Some(if rival.name == baseline {
                Standing::Alone
            } else {
                Standing::Behind(comparison)
            })
        };
        (rivals.iter())
            .map(|rival| standing(rival).unwrap_or(Standing::Unranked))
            .collect()
    })
}

/// Ranks against `baseline` if the group has it, and as [`rank`] does if not.
pub(crate) fn rank_for<'a>(
    group: &'a Group,
    baseline: Option<&str>,
    keep: impl Fn(&Measurement) -> bool,
) -> Vec<Ranked<'a>> {
    match baseline.filter(|name| group.has(name)) {
        Some(baseline) => rank_against(group, baseline, keep),
        None => rank(group, keep),
    }
}

fn by_input(
    group: &Group,
    keep: impl Fn(&Measurement) -> bool,
    judge: impl Fn(&[&Measurement]) -> Vec<Standing>,
) -> Vec<Ranked<'_>> {
    let labels = group.inputs.iter().map(|input| &input.label);
    let inputs: HashMap<&String, usize> = labels.zip(0..).collect();
    let names = group.implementations.iter().map(|rival| &rival.name);
    let names: HashMap<&String, usize> = names.zip(0..).collect();
    let mut kept: Vec<&Measurement> = group.measurements.iter().filter(|m| keep(m)).collect();
    kept.sort_by_cached_key(|m| (inputs.get(&m.input), names.get(&m.name)));

    let mut ranking = Vec::new();
    for rivals in kept.chunk_by(|a, b| a.input == b.input) {
        for (&measurement, standing) in rivals.iter().zip(judge(rivals)) {
            ranking.push(Ranked {
                measurement,
                standing,
            });
        }
    }
    ranking
}

fn against_the_fastest(rivals: &[&Measurement]) -> Vec<Standing> {
    let mut standings = vec![Standing::Unranked; rivals.len()];
    let comparable = (0..rivals.len()).filter(|&i| rivals[i].work().is_some());
    // Paired rounds can tell better than the medians do, and then have the last word.
    let faster = |best: usize, next: usize| match Comparison::of(rivals[next], rivals[best]) {
        Some(comparison) if comparison.ratio.value < 1.0 => next,
        _ => best,
    };
    let Some(fastest) = comparable.clone().reduce(faster) else {
        return standings;
    };
    standings[fastest] = Standing::Alone;
    for i in comparable.filter(|&i| i != fastest) {
        let Some(comparison) = Comparison::of(rivals[i], rivals[fastest]) else {
            continue;
        };
        standings[i] = Standing::Behind(comparison);
        let ratio = comparison.ratio;
        if ratio.is_tie()
            || ratio.value == 1.0
            || ratio.interval.is_none() && ratio.value < NEAR_TIE
        {
            standings[fastest] = Standing::Tied;
        } else if standings[fastest] == Standing::Alone {
            standings[fastest] = Standing::Fastest;
        }
    }
    standings
}

impl Ranked<'_> {
    /// Whether it is the one that the others on its input are compared with.
    pub(crate) fn leads(&self) -> bool {
        matches!(
            self.standing,
            Standing::Alone | Standing::Fastest | Standing::Tied
        )
    }

    /// Its time over the leader's.
    pub(crate) fn comparison(&self) -> Option<Comparison> {
        match self.standing {
            Standing::Behind(comparison) => Some(comparison),
            _ => None,
        }
    }

    /// What to print in a column headed "against the fastest".
    pub(crate) fn describe(&self) -> String {
        match self.standing {
            Standing::Unranked => match self.measurement.why_no_ratio() {
                Some(why) => format!("not ranked: {why}"),
                None => self.measurement.outcome.reason().unwrap_or_default().into(),
            },
            Standing::Alone => String::new(),
            Standing::Fastest => "fastest".into(),
            Standing::Tied => "no measurable difference: 1.00×".into(),
            Standing::Behind(comparison) if comparison.basis == Basis::SeparateRuns => {
                comparison.describe() + ", separate runs"
            }
            Standing::Behind(comparison) => comparison.describe(),
        }
    }
}

/// Says where these intervals come from; empty where there are none.
pub(crate) fn footnote(comparisons: impl IntoIterator<Item = Comparison>) -> String {
    let with_interval = comparisons
        .into_iter()
        .filter(|comparison| comparison.ratio.interval.is_some());
    let bases: BTreeSet<Basis> = with_interval.map(|comparison| comparison.basis).collect();
    let explanations: Vec<&str> = bases.into_iter().map(Basis::explanation).collect();
    if explanations.is_empty() {
        String::new()
    } else {
        format!("Ratios have {}.", explanations.join("; or "))
    }
}

/// Every comparison that a ranking made.
pub(crate) fn comparisons<'a>(ranking: &'a [Ranked]) -> impl Iterator<Item = Comparison> + 'a {
    ranking.iter().filter_map(Ranked::comparison)
}

//! Who is fastest on each input, and whether the measurements can tell.

use std::collections::{BTreeSet, HashMap};

use super::comparison::{Basis, Comparison};
use super::model::{Group, Measurement};

/// A measurement among its rivals on the same input.
pub(crate) struct Ranked<'a> {
    pub measurement: &'a Measurement,
    pub standing: Standing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Standing {
    /// It has no time, or it or the fastest took none.
    Unranked,
    /// Nothing else was timed on this input.
    Alone,
    Fastest,
    /// It comes out ahead, but a rival is not measurably slower.
    Tied,
    /// Its time over the lowest; the interval may cover 1.
    Behind(Comparison),
}

/// The measurements that `keep` accepts, by input and then by implementation, in the group's order.
pub(crate) fn rank(group: &Group, keep: impl Fn(&Measurement) -> bool) -> Vec<Ranked<'_>> {
    let inputs: HashMap<&String, usize> = group
        .inputs
        .iter()
        .map(|each| &each.label)
        .zip(0..)
        .collect();
    let names: HashMap<&String, usize> = group
        .implementations
        .iter()
        .map(|each| &each.name)
        .zip(0..)
        .collect();
    let mut kept: Vec<&Measurement> = group
        .measurements
        .iter()
        .filter(|each| keep(each))
        .collect();
    kept.sort_by_cached_key(|each| (inputs.get(&each.input), names.get(&each.name)));
    kept.chunk_by(|a, b| a.input == b.input)
        .flat_map(rank_rivals)
        .collect()
}

fn rank_rivals<'a>(rivals: &[&'a Measurement]) -> Vec<Ranked<'a>> {
    let timed: Vec<(usize, f64)> = rivals
        .iter()
        .enumerate()
        .filter_map(|(i, each)| Some((i, each.median()?)))
        .collect();
    let mut standings = vec![Standing::Unranked; rivals.len()];
    // Paired rounds can tell better than the medians do, and then have the last word.
    let faster = |best: (usize, f64), next: (usize, f64)| {
        let comparison = Comparison::of(rivals[next.0], rivals[best.0]);
        if comparison.map_or(next.1 < best.1, |each| each.ratio.value < 1.0) {
            next
        } else {
            best
        }
    };
    if let Some((fastest, _)) = timed
        .iter()
        .copied()
        .reduce(faster)
        .filter(|lowest| lowest.1 > 0.0)
    {
        standings[fastest] = if timed.len() == 1 {
            Standing::Alone
        } else {
            Standing::Fastest
        };
        for &(i, _) in timed.iter().filter(|each| each.0 != fastest) {
            let Some(comparison) = Comparison::of(rivals[i], rivals[fastest]) else {
                continue;
            };
            standings[i] = Standing::Behind(comparison);
            if comparison.ratio.is_tie() || comparison.ratio.value == 1.0 {
                standings[fastest] = Standing::Tied;
            }
        }
    }
    rivals
        .iter()
        .zip(standings)
        .map(|(&measurement, standing)| Ranked {
            measurement,
            standing,
        })
        .collect()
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
            Standing::Unranked if self.measurement.median() == Some(0.0) => {
                "too short to compare".into()
            }
            Standing::Unranked => self.measurement.outcome.reason().unwrap_or_default().into(),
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
        .filter(|each| each.ratio.interval.is_some());
    let bases: BTreeSet<Basis> = with_interval.map(|each| each.basis).collect();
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

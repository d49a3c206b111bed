//! Finds the commits at which a benchmark's time changes. A commit is known by its place in the range.

use std::collections::{BTreeMap, BTreeSet};

use crate::error::Result;
use crate::results::history::SURELY_FOUND;
use crate::results::stats::{Interval, Ratio, TAIL};

/// A smaller change is no step.
const SMALLEST_STEP: f64 = 1.05;
/// The numbers of rounds at which measuring may end early. Each spends a part of the chance of a false step.
const LOOKS: [usize; 7] = [6, 10, 16, 24, 36, 54, 100];
/// So many commits without a time are tried inside a step, before it is given as a range.
const MOST_TRIES: usize = 8;

/// A benchmark's time in each round, at each place that has one.
pub(super) type Times = BTreeMap<usize, Vec<f64>>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    Survey,
    Narrowing,
    Confirming,
}

/// The commits, as the search sees them. Benchmarks are known by their numbers.
pub(super) trait Range {
    /// Builds the commit if need be, and tells whether it has the benchmark.
    fn has(&mut self, place: usize, benchmark: usize) -> Result<bool>;
    /// Times each benchmark at its places, all in the same rounds. Returns the times, and the rule
    /// that suits those rounds when so many changes are tested.
    fn measure(
        &mut self,
        stage: Stage,
        wanted: &[(usize, BTreeSet<usize>)],
        tests: usize,
    ) -> Result<(Vec<Times>, Rule)>;
}

#[derive(Clone, Copy)]
pub(super) struct Rule {
    /// A ratio within this factor of 1 may be code layout.
    pub margin: f64,
    /// How many changes are being tested, which share the chance of a false step.
    pub tests: usize,
}

/// A benchmark, and two places between which its time may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Change {
    pub benchmark: usize,
    pub before: usize,
    pub after: usize,
}

/// A factor of at least 1, whichever way the ratio goes.
fn size(ratio: f64) -> f64 {
    ratio.max(1.0 / ratio)
}

impl Rule {
    fn ratio(self, before: &[f64], after: &[f64]) -> Option<(f64, Interval)> {
        let ratio = Ratio::of_rounds(
            after,
            before,
            TAIL / ((LOOKS.len() + 1) * self.tests.max(1)) as f64,
        )?;
        Some((ratio.value, ratio.interval?))
    }

    fn is_step(self, before: &[f64], after: &[f64]) -> bool {
        self.ratio(before, after)
            .is_some_and(|(ratio, Interval { low, high })| {
                size(ratio) >= SMALLEST_STEP && (low > self.margin || high < 1.0 / self.margin)
            })
    }

    /// Whether each revision, from the oldest on, plainly differs from the next or plainly doesn't.
    pub(super) fn is_settled(self, times: &[Vec<f64>]) -> bool {
        let is_flat = |(_, Interval { low, high })| size(low).max(size(high)) < SURELY_FOUND;
        let is_plain = |pair: &[Vec<f64>]| {
            self.is_step(&pair[0], &pair[1]) || self.ratio(&pair[0], &pair[1]).is_some_and(is_flat)
        };
        let rounds = times.iter().map(Vec::len).min();
        rounds.is_none_or(|rounds| LOOKS.contains(&rounds)) && times.windows(2).all(is_plain)
    }
}

/// The neighbours that may differ. A false alarm here only costs time, since a step must be confirmed.
fn suspects(benchmark: usize, times: &Times) -> impl Iterator<Item = Change> {
    (times.iter().zip(times.iter().skip(1))).filter_map(
        move |((&before, earlier), (&after, later))| {
            let ratio = Ratio::of_rounds(later, earlier, 2.0 * TAIL)?;
            let differs =
                size(ratio.value) > SMALLEST_STEP.powf(0.8) && !ratio.interval?.covers(1.0);
            differs.then_some(Change {
                benchmark,
                before,
                after,
            })
        },
    )
}

/// Returns the confirmed steps. Each benchmark's last measuring has all of its places.
pub(super) fn steps(
    range: &mut impl Range,
    benchmarks: usize,
    places: &BTreeSet<usize>,
) -> Result<Vec<Change>> {
    let all = Vec::from_iter((0..benchmarks).map(|benchmark| (benchmark, places.clone())));
    let (surveyed, _) = range.measure(Stage::Survey, &all, 1)?;
    let mut open =
        Vec::from_iter((surveyed.iter().enumerate()).flat_map(|(at, times)| suspects(at, times)));

    let (mut narrowest, mut tried) = (
        Vec::new(),
        Vec::from_iter(all.into_iter().map(|(_, places)| places)),
    );
    while !open.is_empty() {
        let (mut halved, mut wanted) = (Vec::new(), Vec::new());
        for change in std::mem::take(&mut open) {
            match middle(range, change, &mut tried[change.benchmark])? {
                Some(middle) => {
                    wanted.push((
                        change.benchmark,
                        [change.before, middle, change.after].into(),
                    ));
                    halved.push(change);
                }
                None => narrowest.push(change),
            }
        }
        if !wanted.is_empty() {
            let (all_times, _) = range.measure(Stage::Narrowing, &wanted, 1)?;
            for (change, times) in halved.iter().zip(all_times) {
                open.extend(suspects(change.benchmark, &times));
            }
        }
    }
    if narrowest.is_empty() {
        return Ok(narrowest);
    }

    let changed = BTreeSet::from_iter(narrowest.iter().map(|change| change.benchmark));
    let wanted = Vec::from_iter(
        changed
            .iter()
            .map(|&benchmark| (benchmark, tried[benchmark].clone())),
    );
    let (all_times, rule) = range.measure(Stage::Confirming, &wanted, narrowest.len())?;
    let confirmed = BTreeMap::from_iter(changed.into_iter().zip(all_times));
    narrowest.retain(|change| {
        let times = &confirmed[&change.benchmark];
        let pair = times.get(&change.before).zip(times.get(&change.after));
        pair.is_some_and(|(before, after)| rule.is_step(before, after))
    });
    narrowest.sort();
    Ok(narrowest)
}

/// The untried commit nearest to the middle of a change that has the benchmark.
fn middle(
    range: &mut impl Range,
    change: Change,
    tried: &mut BTreeSet<usize>,
) -> Result<Option<usize>> {
    let mut inside =
        Vec::from_iter((change.before + 1..change.after).filter(|place| !tried.contains(place)));
    inside.sort_by_key(|place| (2 * place).abs_diff(change.before + change.after));
    for place in inside.into_iter().take(MOST_TRIES) {
        tried.insert(place);
        if range.has(place, change.benchmark)? {
            return Ok(Some(place));
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each benchmark's true time at a place, if it has one there. Rounds have noise of 6%.
    struct Invented(fn(usize, usize) -> Option<f64>, fastrand::Rng);

    impl Range for Invented {
        fn has(&mut self, place: usize, benchmark: usize) -> Result<bool> {
            Ok(self.0(benchmark, place).is_some())
        }

        fn measure(
            &mut self,
            _: Stage,
            wanted: &[(usize, BTreeSet<usize>)],
            tests: usize,
        ) -> Result<(Vec<Times>, Rule)> {
            let mut rounds =
                |time: f64| Vec::from_iter((0..20).map(|_| time * (1.0 + 0.2 * self.1.f64())));
            let times = wanted.iter().map(|(benchmark, places)| {
                let timed = places
                    .iter()
                    .filter_map(|&place| Some((place, rounds(self.0(*benchmark, place)?))));
                timed.collect()
            });
            let margin = 1.02;
            Ok((times.collect(), Rule { margin, tests }))
        }
    }

    fn found(truth: fn(usize, usize) -> Option<f64>, seed: u64) -> Vec<(usize, usize, usize)> {
        let mut range = Invented(truth, fastrand::Rng::with_seed(seed));
        let steps = steps(&mut range, 2, &(0..=100).step_by(10).collect()).unwrap();
        steps
            .iter()
            .map(|step| (step.benchmark, step.before, step.after))
            .collect()
    }

    #[test]
    fn steps_in_either_direction_are_narrowed_to_their_commits_or_to_a_gap() {
        let truth = |benchmark, place| match (benchmark, place) {
            (_, 35 | 72..=74) => None,
            (0, ..37) | (1, ..72) => Some(100.0),
            (0, ..61) => Some(130.0),
            (0, _) => Some(104.0),
            _ => Some(50.0),
        };
        for seed in 0..20 {
            assert_eq!(
                found(truth, seed),
                [(0, 36, 37), (0, 60, 61), (1, 71, 75)],
                "{seed}"
            );
        }
    }

    #[test]
    fn noise_alone_makes_no_step() {
        assert!((0..200).all(|seed| found(|_, _| Some(100.0), seed).is_empty()));
    }
}

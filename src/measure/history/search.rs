//! Finds the commits at which a benchmark's time changes. A commit is known by its place in the range.

use std::collections::{BTreeMap, BTreeSet};

use crate::error::Result;
use crate::results::history::SURELY_FOUND;
use crate::results::stats::{Interval, Ratio, TAIL};

/// A smaller change is no step.
const SMALLEST_STEP: f64 = 1.05;
/// A confirmed step is timed on until its interval lies within this factor of its ratio.
const STEP_PRECISION: f64 = 1.05;
/// The numbers of rounds at which measuring may end early. Each spends a part of the chance of a false step.
const LOOKS: [usize; 7] = [6, 10, 16, 24, 36, 54, 100];
/// So many commits without a time are tried inside a step, before it is given as a range.
const MOST_TRIES: usize = 8;

/// A benchmark's time in each round, at each place that has one.
pub(super) type Times = BTreeMap<usize, Vec<f64>>;

/// A benchmark, and some places at each of which it is compared with the next.
pub(super) type Line = (usize, BTreeSet<usize>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Stage {
    Survey,
    /// The pairs that seemed to differ, before any commit between them is built.
    Sifting,
    Narrowing,
    Confirming,
    /// All of a benchmark's places in the same rounds, where narrowing added some.
    Charting,
}

/// The commits, as the search sees them. Benchmarks are known by their numbers.
pub(super) trait Range {
    /// Builds the commit if need be, and tells whether it has the benchmark.
    fn has(&mut self, place: usize, benchmark: usize) -> Result<bool>;
    /// Times the lines, all in the same rounds. Returns the times, and the rule that suits those
    /// rounds when so many changes are tested.
    fn measure(&mut self, stage: Stage, lines: &[Line], tests: usize)
    -> Result<(Vec<Times>, Rule)>;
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

/// After over before, with an interval that misses on each side with the chance `tail`.
fn ratio(before: &[f64], after: &[f64], tail: f64) -> Option<(f64, Interval)> {
    let ratio = Ratio::of_rounds(after, before, tail)?;
    Some((ratio.value, ratio.interval?))
}

impl Rule {
    fn is_step(self, before: &[f64], after: &[f64]) -> bool {
        let tail = TAIL / ((LOOKS.len() + 1) * self.tests.max(1)) as f64;
        ratio(before, after, tail).is_some_and(|(ratio, Interval { low, high })| {
            size(ratio) >= SMALLEST_STEP && (low > self.margin || high < 1.0 / self.margin)
        })
    }

    /// Whether each revision, from the oldest on, plainly differs from the next or plainly doesn't.
    pub(super) fn is_settled(self, stage: Stage, times: &[Vec<f64>]) -> bool {
        let is_plain = |pair: &[Vec<f64>]| {
            ratio(&pair[0], &pair[1], TAIL).is_some_and(|(_, Interval { low, high })| {
                let is_sized = stage != Stage::Confirming || (high / low).sqrt() <= STEP_PRECISION;
                let is_flat = size(low).max(size(high)) < SURELY_FOUND;
                is_flat || is_sized && self.is_step(&pair[0], &pair[1])
            })
        };
        let rounds = times.iter().map(Vec::len).min();
        rounds.is_none_or(|rounds| LOOKS.contains(&rounds)) && times.windows(2).all(is_plain)
    }
}

/// A false alarm here only costs time, since a step must be confirmed.
fn seem_to_differ(before: &[f64], after: &[f64]) -> bool {
    ratio(before, after, 2.0 * TAIL).is_some_and(|(ratio, interval)| {
        // One wild round widens an interval enough to hide any step.
        size(ratio) >= SURELY_FOUND
            || size(ratio) > SMALLEST_STEP.powf(0.8) && !interval.covers(1.0)
    })
}

/// Two neighbours of a line, with their rounds.
pub(super) struct Pair {
    pub before: Vec<f64>,
    pub after: Vec<f64>,
    pub is_step: bool,
}

/// Returns the latest rounds of each pair that was timed after the survey.
pub(super) fn steps(
    range: &mut impl Range,
    benchmarks: usize,
    places: &BTreeSet<usize>,
) -> Result<BTreeMap<Change, Pair>> {
    let all = Vec::from_iter((0..benchmarks).map(|benchmark| (benchmark, places.clone())));
    let mut search = Search {
        range,
        retimed: BTreeMap::new(),
    };
    let surveyed = search.suspects(Stage::Survey, &all)?;
    let mut open = search.suspects(Stage::Sifting, &lines(&surveyed))?;

    let (mut narrowest, mut tried) = (BTreeSet::new(), vec![places.clone(); benchmarks]);
    while !open.is_empty() {
        let mut halves = BTreeSet::new();
        for change in open {
            match middle(search.range, change, &mut tried[change.benchmark])? {
                Some(middle) => halves.extend([
                    Change {
                        after: middle,
                        ..change
                    },
                    Change {
                        before: middle,
                        ..change
                    },
                ]),
                None => drop(narrowest.insert(change)),
            }
        }
        open = search.suspects(Stage::Narrowing, &lines(&halves))?;
    }
    search.suspects(Stage::Confirming, &lines(&narrowest))?;

    let Search { range, retimed } = search;
    let has_step = |benchmark| {
        (retimed.iter()).any(|(change, pair)| pair.is_step && change.benchmark == benchmark)
    };
    let grown = (tried.into_iter().enumerate())
        .filter(|(benchmark, own)| own != places && has_step(*benchmark));
    let grown = Vec::from_iter(grown);
    if !grown.is_empty() {
        range.measure(Stage::Charting, &grown, 1)?;
    }
    Ok(retimed)
}

struct Search<'a, R> {
    range: &'a mut R,
    retimed: BTreeMap<Change, Pair>,
}

impl<R: Range> Search<'_, R> {
    /// Times the lines, and returns the neighbours that seem to differ.
    fn suspects(&mut self, stage: Stage, lines: &[Line]) -> Result<BTreeSet<Change>> {
        let mut suspects = BTreeSet::new();
        if lines.is_empty() {
            return Ok(suspects);
        }
        let is_confirming = stage == Stage::Confirming;
        let tests = match is_confirming {
            true => lines.iter().map(|(_, places)| places.len() - 1).sum(),
            false => 1,
        };
        let (all_times, rule) = self.range.measure(stage, lines, tests)?;
        for (&(benchmark, _), times) in lines.iter().zip(all_times) {
            for ((&before, earlier), (&after, later)) in times.iter().zip(times.iter().skip(1)) {
                let change = Change {
                    benchmark,
                    before,
                    after,
                };
                suspects.extend(seem_to_differ(earlier, later).then_some(change));
                if stage != Stage::Survey {
                    let pair = Pair {
                        is_step: is_confirming && rule.is_step(earlier, later),
                        before: earlier.clone(),
                        after: later.clone(),
                    };
                    self.retimed.insert(change, pair);
                }
            }
        }
        Ok(suspects)
    }
}

/// Changes that meet at a commit share a line, so that it is timed once.
fn lines(changes: &BTreeSet<Change>) -> Vec<Line> {
    let changes = Vec::from_iter(changes);
    let meeting = changes.chunk_by(|a, b| (a.benchmark, a.after) == (b.benchmark, b.before));
    let line = |changes: &[&Change]| {
        let places = changes
            .iter()
            .flat_map(|change| [change.before, change.after]);
        (changes[0].benchmark, places.collect())
    };
    meeting.map(line).collect()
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

    /// A benchmark's true time at a place, if it has one there.
    type Truth = fn(usize, usize) -> Option<f64>;

    type Asked = Vec<(Stage, Vec<Line>)>;

    /// Rounds have noise of 6%.
    struct Invented {
        truth: Truth,
        random: fastrand::Rng,
        asked: Asked,
    }

    impl Range for Invented {
        fn has(&mut self, place: usize, benchmark: usize) -> Result<bool> {
            Ok((self.truth)(benchmark, place).is_some())
        }

        fn measure(
            &mut self,
            stage: Stage,
            lines: &[Line],
            tests: usize,
        ) -> Result<(Vec<Times>, Rule)> {
            self.asked.push((stage, lines.into()));
            let mut rounds =
                |time: f64| Vec::from_iter((0..20).map(|_| time * (1.0 + 0.2 * self.random.f64())));
            let times = lines.iter().map(|(benchmark, places)| {
                let timed = places
                    .iter()
                    .filter_map(|&place| Some((place, rounds((self.truth)(*benchmark, place)?))));
                timed.collect()
            });
            let margin = 1.02;
            Ok((times.collect(), Rule { margin, tests }))
        }
    }

    /// The steps in two benchmarks, surveyed at every tenth of 101 commits, and all that was timed.
    fn search(truth: Truth, seed: u64) -> (Vec<[usize; 3]>, Asked) {
        let mut range = Invented {
            truth,
            random: fastrand::Rng::with_seed(seed),
            asked: Vec::new(),
        };
        let pairs = steps(&mut range, 2, &(0..=100).step_by(10).collect()).unwrap();
        let steps = pairs.iter().filter(|(_, pair)| pair.is_step);
        let steps = steps.map(|(step, _)| [step.benchmark, step.before, step.after]);
        (steps.collect(), range.asked)
    }

    #[test]
    fn steps_in_either_direction_are_narrowed_to_their_commits_or_to_a_gap() {
        let truth = |benchmark, place| match (benchmark, place) {
            (_, 35 | 72..=74) => None,
            (0, ..37) | (1, ..72) => Some(100.0),
            (0, ..61) => Some(130.0),
            (0, 61) => Some(200.0),
            (0, _) => Some(104.0),
            _ => Some(50.0),
        };
        for seed in 0..20 {
            let expected = [[0, 36, 37], [0, 60, 61], [0, 61, 62], [1, 71, 75]];
            assert_eq!(search(truth, seed).0, expected, "{seed}");
        }
    }

    #[test]
    fn a_step_is_confirmed_on_its_two_commits_and_only_its_benchmark_is_charted_again() {
        let truth = |benchmark, place| {
            Some(if benchmark == 1 && place > 42 {
                130.0
            } else {
                100.0
            })
        };
        let (_, asked) = search(truth, 1);
        let [.., confirming, (Stage::Charting, charted)] = &asked[..] else {
            panic!("{asked:?}");
        };
        assert_eq!(*confirming, (Stage::Confirming, vec![(1, [42, 43].into())]));
        let [(1, places)] = &charted[..] else {
            panic!("{charted:?}");
        };
        assert!(places.is_superset(&[0, 42, 43, 100].into()));
    }

    #[test]
    fn noise_alone_makes_no_step_and_seldom_a_build() {
        let searches = Vec::from_iter((0..200).map(|seed| search(|_, _| Some(100.0), seed)));
        assert!(searches.iter().all(|(steps, _)| steps.is_empty()));
        let narrowed = searches.iter().filter(|(_, asked)| asked.len() > 2).count();
        assert!(narrowed < 10, "{narrowed}");
    }

    #[test]
    fn a_plain_step_is_confirmed_until_its_size_is_known() {
        let rule = Rule {
            margin: 1.02,
            tests: 1,
        };
        let rounds = |after: [f64; 2]| [vec![100.0; 6], after.repeat(3)];
        let (rough, precise) = (rounds([180.0, 220.0]), rounds([198.0, 202.0]));
        assert!(rule.is_settled(Stage::Narrowing, &rough));
        assert!(!rule.is_settled(Stage::Confirming, &rough));
        assert!(rule.is_settled(Stage::Confirming, &precise));
    }

    #[test]
    fn one_wild_round_hides_no_step_from_the_survey() {
        let before = [100.0, 100.0, 100.0, 180.0, 100.0, 100.0];
        assert!(seem_to_differ(&before, &[130.0; 6]));
    }
}

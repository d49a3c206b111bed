//! Measures many revisions against each other, to find the commits that changed a benchmark's time.

mod builds;
mod rounds;
mod search;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::machine;
use super::progress::Progress;
use crate::cargo::{Commit, Project};
use crate::error::{Error, Result};
use crate::results::in_history::{InHistory, Retimed};
use crate::results::model::{Group, Implementation, Input, Measurement, Run, Suite};
use crate::text::{escape, say, units};
use builds::{Benchmark, Builds};
use rounds::Timer;
use search::{Change, Pair};

/// A longer range is surveyed at so many revisions. Two opposite steps between neighbours can hide each other.
const MOST_REVISIONS: usize = 20;

pub(crate) struct History<'a> {
    pub project: &'a Project,
    pub commits: &'a [Commit],
    pub filter: &'a str,
    /// Whether the survey is of the tagged commits.
    pub by_tags: bool,
    /// The hash of the commit whose benchmarks all revisions get.
    pub benches_from: Option<&'a str>,
    pub budget: Duration,
    pub time_limit: Duration,
}

impl History<'_> {
    pub(crate) fn measure(&self, name: &str) -> Result<Suite> {
        let suite = self.search(name);
        self.project.trim_archive();
        suite
    }

    fn search(&self, name: &str) -> Result<Suite> {
        let (commits, places) = (self.commits, self.surveyed()?);
        let mut builds = Builds::new(self);
        let (mut progress, mut failures) = (Progress::new("building"), Vec::new());
        for (done, &place) in places.iter().enumerate() {
            let status = format!("{} of {}: {}", done + 1, places.len(), commits[place].name);
            progress.show(done as f64 / places.len() as f64, &status);
            failures.extend(builds.build(place)?);
        }
        drop(progress);
        if let Some(last) = failures
            .last()
            .filter(|_| failures.len() + 2 > places.len())
        {
            return Err(Error::input(format!(
                "no two of the revisions build; {last}"
            )));
        }
        for failure in failures {
            say!("note: {failure}");
        }
        for &place in places.iter().rev() {
            builds.add_benchmarks_of(place)?;
        }
        if builds.benchmarks.is_empty() {
            return Err(Error::input(match self.filter {
                "" => {
                    "no revision has a study, or a benchmark of criterion, divan or libtest".into()
                }
                filter => format!(
                    "no revision has a benchmark with `{}` in its id",
                    escape::excerpt(filter)
                ),
            }));
        }

        let count = builds.benchmarks.len();
        say!(
            "measuring {} at {}",
            units::plural(count, "benchmark"),
            units::plural(places.len(), "revision")
        );
        let method = "a benchmark's revisions in the same rounds, and in new ones to confirm a step: total time over calls";
        let run = Run {
            // The working tree's commit is not what was measured.
            commit: None,
            ..machine::run(".".as_ref(), method.into())
        };
        let mut timer = Timer::new(builds, self.budget, commits.len());
        let retimed = search::steps(&mut timer, count, &places)?;
        Ok(Suite {
            name: name.into(),
            runs: vec![run],
            groups: vec![group(name, commits, &timer, &retimed)],
            ..Suite::default()
        })
    }

    /// The places of the first revisions to measure.
    fn surveyed(&self) -> Result<BTreeSet<usize>> {
        let commits = self.commits;
        let all = Vec::from_iter(
            (0..commits.len()).filter(|&place| !self.by_tags || commits[place].is_tagged),
        );
        if all.len() < 2 {
            return Err(Error::input(
                "the range has no two tags along its first parents; leave out --tags",
            ));
        }
        let is_built =
            |&place: &usize| self.project.is_archived(&commits[place], self.benches_from);
        Ok(spread(&all, is_built))
    }
}

/// Both ends, and one from each of some equal stretches between them: a built one where there is any.
fn spread(all: &[usize], is_built: impl Fn(&usize) -> bool) -> BTreeSet<usize> {
    let (inner, ends) = (&all[1..all.len() - 1], [all[0], all[all.len() - 1]]);
    let count = inner.len().min(MOST_REVISIONS - 2);
    let chosen = (0..count).map(|stretch| {
        let stretch = &inner[stretch * inner.len() / count..(stretch + 1) * inner.len() / count];
        let from_middle = |at: &usize| at.abs_diff(stretch.len() / 2);
        let built = (0..stretch.len())
            .filter(|&at| is_built(&stretch[at]))
            .min_by_key(from_middle);
        stretch[built.unwrap_or(stretch.len() / 2)]
    });
    chosen.chain(ends).collect()
}

fn group(name: &str, commits: &[Commit], timer: &Timer, retimed: &BTreeMap<Change, Pair>) -> Group {
    let builds = &timer.builds;
    let places = BTreeSet::from_iter(timer.results.values().flat_map(|own| own.keys().copied()));
    let revision = |place: usize| Implementation {
        name: commits[place].name.clone(),
        summary: Some(commits[place].subject.clone()),
        ..Implementation::default()
    };
    let mut group = Group {
        name: name.into(),
        implementations: places.into_iter().map(revision).collect(),
        ..Group::default()
    };
    for (&benchmark, results) in &timer.results {
        let label = label(&builds.benchmarks[benchmark], &builds.benchmarks);
        let own_code = |place| {
            builds
                .program(place, benchmark)
                .ok()
                .map(|program| program.archived.own_code)
        };
        let mut last_timed = None;
        for (&place, measurement) in results {
            let Commit { name, hash, .. } = &commits[place];
            let before = measurement.timing().and_then(|_| last_timed.replace(place));
            let pair = before.and_then(|before| {
                retimed.get_key_value(&Change {
                    benchmark,
                    before,
                    after: place,
                })
            });
            group.measurements.push(Measurement {
                id: format!("{label}@{name}"),
                name: name.clone(),
                input: label.clone(),
                in_history: Some(InHistory {
                    commit: hash.clone(),
                    place,
                    is_step: pair.is_some_and(|(_, pair)| pair.is_step),
                    own_code_changed: before
                        .is_some_and(|before| own_code(before) != own_code(place)),
                    retimed: pair.map(|(change, pair)| Retimed {
                        against: change.before,
                        before_ns: pair.before.clone(),
                        after_ns: pair.after.clone(),
                    }),
                }),
                ..measurement.clone()
            });
        }
        group.inputs.push(Input {
            label,
            ..Input::default()
        });
    }
    group
}

/// Its id, with its bench target where several have that id.
fn label(benchmark: &Benchmark, all: &[Benchmark]) -> String {
    let Benchmark {
        package,
        target,
        id,
    } = benchmark;
    let namesakes = Vec::from_iter(
        all.iter()
            .filter(|other| other.id == *id && *other != benchmark),
    );
    match namesakes.iter().any(|other| other.target == *target) {
        _ if namesakes.is_empty() => id.clone(),
        true => format!("{id} ({package}/{target})"),
        false => format!("{id} ({target})"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_commit_is_the_only_one_that_a_second_survey_builds() {
        for length in [2, 16, 19, 300] {
            let first = spread(&Vec::from_iter(0..length), |_| false);
            assert_eq!(first.len(), length.min(MOST_REVISIONS));
            let second = spread(&Vec::from_iter(0..=length), |place| first.contains(place));
            assert_eq!(Vec::from_iter(&second - &first), [length]);
        }
    }
}

//! Builds the commits that the search asks for, and times their benchmarks.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::History;
use super::search::{Range, Rule, Stage, Times};
use crate::cargo::{Archived, ArchivedTarget, Commit, LinkOrders};
use crate::error::Result;
use crate::measure::constants::{FEWEST_ROUNDS, FIXED_BUILDS_MARGIN, RELINKED_BUILDS_MARGIN};
use crate::measure::engine::{Engine, Rounds};
use crate::measure::rival::Rival;
use crate::measure::runner::{Fault, Runner};
use crate::measure::runners::{Executable, any};
use crate::results::model::{Measurement, Outcome};
use crate::text::{escape, say, units};

const MOST_ROUNDS: usize = 100;

/// A benchmark is known by its package, bench target and id.
#[derive(Clone, PartialEq)]
pub(super) struct Benchmark {
    pub package: String,
    pub target: String,
    pub id: String,
}

pub(super) struct Builds<'a> {
    history: &'a History<'a>,
    commits: &'a [Commit],
    built: BTreeMap<usize, Archived>,
    has_narrowed: bool,
    pub benchmarks: Vec<Benchmark>,
    /// By benchmark and place, from the survey or the confirming. A measurement has no names yet.
    pub results: BTreeMap<usize, BTreeMap<usize, Measurement>>,
}

/// Why a commit has no time for a benchmark.
type Lack = Outcome;

impl<'a> Builds<'a> {
    pub(super) fn new(history: &'a History) -> Self {
        Self {
            history,
            commits: history.commits,
            built: BTreeMap::new(),
            has_narrowed: false,
            benchmarks: Vec::new(),
            results: BTreeMap::new(),
        }
    }

    pub(super) fn build(&mut self, place: usize) -> Result<&Archived> {
        if !self.built.contains_key(&place) {
            let History {
                project,
                benches_from,
                ..
            } = self.history;
            self.built.insert(
                place,
                project.archived(&self.commits[place], *benches_from)?,
            );
        }
        Ok(&self.built[&place])
    }

    /// Adds the benchmarks of a built commit that the filter selects.
    pub(super) fn add_benchmarks_of(&mut self, place: usize) -> Result<()> {
        for archived in self.built[&place].iter().flatten() {
            let target = archived.target();
            let listed = match any::list(
                target.harness,
                &Executable::of(&target),
                self.history.time_limit,
            ) {
                Ok(listed) => listed,
                Err(Fault::Failed(_)) => continue,
                Err(Fault::Fatal(error)) => return Err(error),
            };
            for (id, _) in listed
                .into_iter()
                .filter(|(id, _)| id.contains(self.history.filter))
            {
                let (package, target) = (target.package.clone(), target.name.clone());
                let benchmark = Benchmark {
                    package,
                    target,
                    id,
                };
                if !self.benchmarks.contains(&benchmark) {
                    self.benchmarks.push(benchmark);
                }
            }
        }
        Ok(())
    }

    /// The bench target that should hold a benchmark at a built commit.
    pub(super) fn target(
        &self,
        place: usize,
        benchmark: usize,
    ) -> std::result::Result<&ArchivedTarget, Lack> {
        let Benchmark {
            package, target, ..
        } = &self.benchmarks[benchmark];
        let targets = self.built[&place]
            .as_ref()
            .map_err(|_| Outcome::Failed("it doesn't build".into()))?;
        let found = targets
            .iter()
            .find(|each| (&each.package, &each.name) == (package, target));
        found.ok_or_else(lacking)
    }

    fn budget(&self, stage: Stage) -> Duration {
        let halvings = (self.commits.len() as f64).log2().max(1.0);
        self.history.budget.mul_f64(match stage {
            Stage::Survey => 0.5,
            Stage::Narrowing => 0.2 / halvings,
            Stage::Confirming if self.has_narrowed => 0.3,
            Stage::Confirming => 0.5,
        })
    }
}

fn lacking() -> Lack {
    Outcome::Skipped("it doesn't have this benchmark".into())
}

/// One commit's bench target, with the runners that haven't been taken from it.
struct Program<'a> {
    archived: &'a ArchivedTarget,
    executable: Executable,
    runners: any::Listed,
}

impl Builds<'_> {
    /// A runner for a benchmark at a built commit. Its program is added to `programs`.
    fn runner<'s>(
        &'s self,
        place: usize,
        benchmark: usize,
        programs: &mut Vec<Program<'s>>,
    ) -> Result<std::result::Result<Box<dyn Runner>, Lack>> {
        let archived = match self.target(place, benchmark) {
            Ok(archived) => archived,
            Err(lack) => return Ok(Err(lack)),
        };
        let known = programs
            .iter()
            .position(|program| std::ptr::eq(program.archived, archived));
        let at = known.unwrap_or_else(|| {
            let (executable, runners) = (Executable::of(&archived.target()), Vec::new());
            programs.push(Program {
                archived,
                executable,
                runners,
            });
            programs.len() - 1
        });
        let Program {
            executable,
            runners,
            ..
        } = &mut programs[at];
        let find = |runners: &any::Listed| {
            runners
                .iter()
                .position(|(id, _)| *id == self.benchmarks[benchmark].id)
        };
        // Two steps of one benchmark may meet at a commit, and each needs a runner of its own.
        if find(runners).is_none() {
            *runners = match any::list(
                archived.target().harness,
                executable,
                self.history.time_limit,
            ) {
                Ok(listed) => listed,
                Err(Fault::Failed(cause)) => return Ok(Err(Outcome::Failed(cause))),
                Err(Fault::Fatal(error)) => return Err(error),
            };
        }
        Ok(find(runners)
            .map(|at| runners.swap_remove(at).1)
            .ok_or_else(lacking))
    }
}

impl Range for Builds<'_> {
    fn has(&mut self, place: usize, benchmark: usize) -> Result<bool> {
        if !self.built.contains_key(&place) {
            let name = escape::terminal(&self.commits[place].name);
            say!("narrowing a step at {name}");
            if let Err(failure) = self.build(place)? {
                say!("note: {failure}");
            }
        }
        Ok(self.runner(place, benchmark, &mut Vec::new())?.is_ok())
    }

    fn measure(
        &mut self,
        stage: Stage,
        wanted: &[(usize, BTreeSet<usize>)],
        tests: usize,
    ) -> Result<(Vec<Times>, Rule)> {
        self.has_narrowed |= stage == Stage::Narrowing;
        if stage == Stage::Confirming {
            say!(
                "confirming {} in new rounds",
                units::plural(tests, "possible step")
            );
        }
        let count = wanted.iter().map(|(_, places)| places.len()).sum();
        let mut engine = Engine::new(self.budget(stage), count);
        let (mut programs, mut groups, mut entered, mut results) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for &(benchmark, ref places) in wanted {
            let (mut rivals, mut own_places, mut untimed) =
                (Vec::new(), Vec::new(), BTreeMap::new());
            for &place in places {
                let id = format!(
                    "{} at {}",
                    self.benchmarks[benchmark].id, self.commits[place].name
                );
                let lack = match self
                    .runner(place, benchmark, &mut programs)?
                    .map(|runner| engine.enter(id, runner))
                {
                    Ok(Ok(rival)) => {
                        rivals.push(rival);
                        own_places.push(place);
                        continue;
                    }
                    Ok(Err(Fault::Fatal(error))) => return Err(error),
                    Ok(Err(Fault::Failed(cause))) => Outcome::Failed(cause),
                    Err(lack) => lack,
                };
                untimed.insert(
                    place,
                    Measurement::new(String::new(), String::new(), String::new(), lack),
                );
            }
            groups.push(rivals);
            entered.push(own_places);
            results.push(untimed);
        }

        let targets = Vec::from_iter(programs.iter().map(|program| program.archived.target()));
        let can_be_relinked = programs
            .iter()
            .all(|program| program.archived.can_be_relinked);
        let orders = match can_be_relinked {
            true => LinkOrders::of(&Vec::from_iter(&targets)),
            false => Err("it can't be linked again here".into()),
        };
        if let (Err(reason), Stage::Survey) = (&orders, stage) {
            say!(
                "note: each revision has one link order, since {reason}; up to {FIXED_BUILDS_MARGIN}% may be code layout"
            );
        }
        let mut orders = orders.ok();
        let layout_margin = orders.is_none().then_some(FIXED_BUILDS_MARGIN / 100.0);
        let rule = Rule {
            margin: 1.0 + layout_margin.unwrap_or(RELINKED_BUILDS_MARGIN / 100.0),
            tests,
        };
        let is_settled = |rivals: &[Rival<dyn Runner>]| {
            let timed = rivals.iter().filter(|rival| rival.failure.is_none());
            rule.is_settled(&Vec::from_iter(timed.map(Rival::times)))
        };
        let rounds = Rounds {
            count: 2 * FEWEST_ROUNDS..=MOST_ROUNDS,
            relink: &mut || {
                Executable::relink(
                    orders.as_mut(),
                    programs.iter().map(|each| &each.executable),
                )
            },
            is_settled: &is_settled,
            ends_at_failure: false,
        };
        engine.time(&mut groups, rounds)?.result()?;

        let mut all_times = Vec::new();
        for (((benchmark, _), mut own), (places, rivals)) in
            wanted.iter().zip(results).zip(entered.iter().zip(&groups))
        {
            let mut times = Times::new();
            for (&place, rival) in places.iter().zip(rivals) {
                times.extend(rival.failure.is_none().then(|| (place, rival.times())));
                own.insert(
                    place,
                    Measurement {
                        layout_margin,
                        ..rival.measurement("", "", FEWEST_ROUNDS)
                    },
                );
            }
            if stage != Stage::Narrowing {
                self.results.insert(*benchmark, own);
            }
            all_times.push(times);
        }
        Ok((all_times, rule))
    }
}

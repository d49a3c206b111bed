//! Builds the commits that the search asks for, and finds their benchmarks.

use std::collections::BTreeMap;

use super::History;
use crate::cargo::{ArchivedTarget, BenchTarget};
use crate::error::Result;
use crate::measure::runner::{Fault, Runner};
use crate::measure::runners::{Executable, any};
use crate::results::model::Outcome;

/// A benchmark is known by its package, bench target and id.
#[derive(Clone, PartialEq)]
pub(super) struct Benchmark {
    pub package: String,
    pub target: String,
    pub id: String,
}

/// Something of a benchmark at a commit, or why it has no time there.
pub(super) type OrGap<T> = std::result::Result<T, Outcome>;

/// One commit's bench target.
pub(super) struct Program {
    pub archived: ArchivedTarget,
    pub target: BenchTarget,
    pub executable: Executable,
    /// The runners that haven't been taken. Listing may run the whole target, so it is done once, on demand.
    runners: Option<OrGap<any::Listed>>,
}

pub(super) struct Builds<'a> {
    history: &'a History<'a>,
    /// By place. None for a commit that doesn't build.
    built: BTreeMap<usize, Option<Vec<Program>>>,
    pub benchmarks: Vec<Benchmark>,
}

impl<'a> Builds<'a> {
    pub(super) fn new(history: &'a History) -> Self {
        Self {
            history,
            built: BTreeMap::new(),
            benchmarks: Vec::new(),
        }
    }

    pub(super) fn name(&self, place: usize) -> &str {
        &self.history.commits[place].name
    }

    pub(super) fn is_tried(&self, place: usize) -> bool {
        self.built.contains_key(&place)
    }

    /// Returns why the commit doesn't build, if it doesn't.
    pub(super) fn build(&mut self, place: usize) -> Result<Option<String>> {
        let History {
            project,
            commits,
            benches_from,
            ..
        } = self.history;
        let archived = project.archived(&commits[place], *benches_from)?;
        let failure = archived.as_ref().err().cloned();
        let programs = archived.map(|targets| targets.into_iter().map(Program::of).collect());
        self.built.insert(place, programs.ok());
        Ok(failure)
    }

    /// Adds the benchmarks of a built commit that the filter selects.
    pub(super) fn add_benchmarks_of(&mut self, place: usize) -> Result<()> {
        for program in self.built.get_mut(&place).into_iter().flatten().flatten() {
            let (package, target) = (program.target.package.clone(), program.target.name.clone());
            for (id, _) in program.runners(self.history)?.iter().flatten() {
                let benchmark = Benchmark {
                    package: package.clone(),
                    target: target.clone(),
                    id: id.clone(),
                };
                if id.contains(self.history.filter) && !self.benchmarks.contains(&benchmark) {
                    self.benchmarks.push(benchmark);
                }
            }
        }
        Ok(())
    }

    /// The bench target that should hold a benchmark at a built commit.
    pub(super) fn program(&self, place: usize, benchmark: usize) -> OrGap<&Program> {
        let programs = self.built[&place].as_ref().ok_or_else(unbuilt)?;
        (programs
            .iter()
            .find(|program| program.holds(&self.benchmarks[benchmark])))
        .ok_or_else(lacking)
    }

    /// Takes the one runner of a benchmark at a built commit.
    pub(super) fn runner(
        &mut self,
        place: usize,
        benchmark: usize,
    ) -> Result<OrGap<Box<dyn Runner>>> {
        let benchmark = &self.benchmarks[benchmark];
        let Some(Some(programs)) = self.built.get_mut(&place) else {
            return Ok(Err(unbuilt()));
        };
        let Some(program) = programs.iter_mut().find(|program| program.holds(benchmark)) else {
            return Ok(Err(lacking()));
        };
        Ok(match program.runners(self.history)? {
            Ok(runners) => (runners.iter().position(|(id, _)| *id == benchmark.id))
                .map(|at| runners.swap_remove(at).1)
                .ok_or_else(lacking),
            Err(gap) => Err(gap.clone()),
        })
    }
}

fn unbuilt() -> Outcome {
    Outcome::Failed("it doesn't build".into())
}

fn lacking() -> Outcome {
    Outcome::Skipped("it doesn't have this benchmark".into())
}

/// A fault of the benchmark's own is only a gap.
pub(super) fn or_gap<T>(outcome: std::result::Result<T, Fault>) -> Result<OrGap<T>> {
    match outcome {
        Ok(value) => Ok(Ok(value)),
        Err(Fault::Failed(cause)) => Ok(Err(Outcome::Failed(cause))),
        Err(Fault::Fatal(error)) => Err(error),
    }
}

impl Program {
    fn of(archived: ArchivedTarget) -> Self {
        let target = archived.target();
        Self {
            archived,
            executable: Executable::of(&target),
            target,
            runners: None,
        }
    }

    fn holds(&self, benchmark: &Benchmark) -> bool {
        (&self.target.package, &self.target.name) == (&benchmark.package, &benchmark.target)
    }

    fn runners(&mut self, history: &History) -> Result<&mut OrGap<any::Listed>> {
        let listed = match self.runners.take() {
            Some(listed) => listed,
            None => or_gap(any::list(
                self.target.harness,
                &self.executable,
                history.time_limit,
            ))?,
        };
        Ok(self.runners.insert(listed))
    }
}

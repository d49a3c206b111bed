//! Puzzles with their input types erased, so that one loop can list, solve or measure them all.

use std::io::Write;

use super::options::Options;
use super::puzzle::{Puzzle, PuzzleInfo, SolverInfo};
use crate::error::Result;
#[cfg(feature = "notebook")]
use crate::{Studies, Study};

pub(crate) struct PuzzleEntry {
    pub about: PuzzleInfo,
    pub implementations: Vec<&'static SolverInfo>,
    #[cfg(test)]
    pub of_size: fn(u64) -> Box<dyn Problem>,
    pub from_options: fn(&Options) -> Result<Box<dyn Problem>>,
    /// Adds its studies, given its source files' paths and texts.
    #[cfg(feature = "notebook")]
    pub add_study: fn(Studies, Vec<(String, String)>) -> Studies,
    /// A study of the one input that the options give, which must be valid.
    #[cfg(feature = "notebook")]
    pub race: fn(Options) -> Studies,
}

impl PuzzleEntry {
    pub(super) fn of<P: Puzzle>() -> Self {
        Self {
            about: P::INFO,
            implementations: P::IMPLEMENTATIONS
                .iter()
                .map(|solver| &solver.info)
                .collect(),
            #[cfg(test)]
            of_size: |size| Box::new(P::of_size(size)),
            from_options: |options| Ok(Box::new(P::from_options(options)?)),
            #[cfg(feature = "notebook")]
            add_study: |studies, sources| {
                let (unit, work) = P::INFO.work;
                let finish = |study: Study<P, u128>| {
                    study.work(unit, work).embedded_sources(sources.clone())
                };
                let studies = studies.add(finish(with_solvers(P::study(), |_| true)));
                match P::side_study() {
                    Some((study, names)) => {
                        studies.add(finish(with_solvers(study, |name| names.contains(&name))))
                    }
                    None => studies,
                }
            },
            #[cfg(feature = "notebook")]
            race: |options| {
                let input =
                    move || P::from_options(&options).expect("the race has read them already");
                let study = Study::new(P::INFO.name).input("", input);
                Studies::new().add(with_solvers(study, |_| true))
            },
        }
    }
}

#[cfg(feature = "notebook")]
fn with_solvers<P: Puzzle>(
    study: Study<P, u128>,
    takes_part: impl Fn(&str) -> bool,
) -> Study<P, u128> {
    let all = P::IMPLEMENTATIONS.iter();
    let solvers = all.filter(|solver| takes_part(&solver.info.name()));
    solvers.fold(study, |study, solver| {
        let info = &solver.info;
        study.add(
            (solver.entrant)()
                .named(info.name())
                .summary(info.summary)
                .up_to(info.sweep_to),
        )
    })
}

/// An input to some puzzle.
pub(crate) trait Problem {
    fn input_size(&self) -> u64;
    fn default_implementation(&self) -> &'static str;
    /// Refuses an implementation that can't take it.
    fn admit(&self, using: &str) -> Result<()>;
    #[cfg(test)]
    fn solve(&self, using: &str) -> Result<u128>;
    fn input_file(&self) -> Option<String>;
    fn print_answer(
        &self,
        options: &Options,
        using: Option<&str>,
        out: &mut dyn Write,
    ) -> Result<()>;
}

impl<P: Puzzle> Problem for P {
    fn input_size(&self) -> u64 {
        self.size()
    }

    fn default_implementation(&self) -> &'static str {
        self.fastest()
    }

    fn admit(&self, using: &str) -> Result<()> {
        self.choose(Some(using)).map(drop)
    }

    #[cfg(test)]
    fn solve(&self, using: &str) -> Result<u128> {
        self.answer(Some(using))
    }

    fn input_file(&self) -> Option<String> {
        self.as_input_file()
    }

    fn print_answer(
        &self,
        options: &Options,
        using: Option<&str>,
        out: &mut dyn Write,
    ) -> Result<()> {
        self.print(options, using, out)
    }
}

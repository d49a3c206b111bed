//! Puzzles with their input types erased, so that one loop can list, solve or measure them all.

use std::{hint::black_box, io::Write};

use super::options::Options;
use super::puzzle::{Puzzle, PuzzleInfo, SolverInfo};
use crate::error::Result;

pub(crate) struct PuzzleEntry {
    pub about: PuzzleInfo,
    pub implementations: Vec<&'static SolverInfo>,
    pub of_size: fn(u64) -> Box<dyn Problem>,
    pub from_options: fn(&Options) -> Result<Box<dyn Problem>>,
}

impl PuzzleEntry {
    pub(super) fn of<P: Puzzle>() -> Self {
        Self {
            about: P::INFO,
            implementations: P::IMPLEMENTATIONS.iter().map(|each| &each.info).collect(),
            of_size: |size| Box::new(P::of_size(size)),
            from_options: |options| Ok(Box::new(P::from_options(options)?)),
        }
    }
}

/// A call with its input bound and its checks done: all that is left is the work to be timed.
pub(crate) type Call<'a> = Box<dyn Fn() -> u128 + 'a>;

/// An input to some puzzle.
pub(crate) trait Problem {
    fn input_size(&self) -> u64;
    fn default_implementation(&self) -> &'static str;
    fn call(&self, using: &str) -> Result<Call<'_>>;
    /// A call made the same way that does nothing.
    fn empty_call(&self) -> Call<'_>;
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

    fn call(&self, using: &str) -> Result<Call<'_>> {
        Ok(bind(self.choose(Some(using))?.solve, self))
    }

    fn empty_call(&self) -> Call<'_> {
        bind(black_box(|_| 0), self)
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

fn bind<P>(solve: fn(&P) -> u128, input: &P) -> Call<'_> {
    Box::new(move || solve(black_box(input)))
}

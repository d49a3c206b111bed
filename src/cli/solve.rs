//! `benchbook solve`.

use std::time::Duration;

use clap::Args;

use super::bundle;
use super::problem::PuzzleArguments;
use super::waiting::Waiting;
use crate::error::Result;
use crate::puzzles::puzzle::PuzzleInfo;
use crate::results::stats::growth;

/// Solve a puzzle with the fastest implementation for the input, and print only the answer
#[derive(Args)]
pub(super) struct Solve {
    #[command(subcommand)]
    asked: PuzzleArguments,
}

impl Solve {
    pub(super) fn run(self) -> Result<()> {
        let PuzzleArguments {
            puzzle,
            options,
            using,
        } = self.asked;
        let problem = (puzzle.from_options)(&options)?;
        let name = using.as_deref().unwrap_or(problem.default_implementation());
        let mut out = waiting(&puzzle.about, name, problem.input_size());
        problem.print_answer(&options, using.as_deref(), &mut out)
    }
}

pub(super) fn waiting(about: &PuzzleInfo, name: &str, size: u64) -> Waiting {
    let (puzzle, work, implementation) = (about.name, about.work.1, name.to_owned());
    Waiting::begin(format!("{name} on {}", about.amount(size)), move || {
        expected_time(puzzle, &implementation, work, size)
    })
}

/// The reference results' two largest sizes, extended in a straight line on log axes.
fn expected_time(puzzle: &str, name: &str, work: fn(u64) -> f64, size: u64) -> Option<Duration> {
    let suite = bundle::reference(puzzle)?;
    let own = suite.measurements().filter(|each| each.name == name);
    let points: Vec<(f64, f64)> = own
        .filter_map(|each| Some((work(each.input.parse().ok()?), each.time()?)))
        .collect();
    let [before, last] = *points.last_chunk()?;
    let nanoseconds = last.1 * (work(size) / last.0).powf(growth::slope(before, last)?);
    Duration::try_from_secs_f64(nanoseconds / 1e9).ok()
}

//! `benchbook bench`, and the same under `cargo bench`.

use clap::Args;

use super::{build, bundle};
use crate::error::{Error, Result};
use crate::report::output;
use crate::report::summary;
use crate::results::location::Location;
use crate::study::Studies;
use crate::study::options::Options;
use crate::study::session::Session;

/// Verify and measure the puzzles, store the results in results/local, and build the book
#[derive(Args)]
pub(super) struct Bench {
    #[command(flatten)]
    options: Options,
}

pub(super) fn run_for_cargo() -> Result<()> {
    // `versus` starts workers without cargo's arguments.
    studies().serve_if_asked();
    Options::from_cargo().map_or(Ok(()), |options| Bench { options }.run())
}

fn studies() -> Studies {
    let add = |studies, puzzle: crate::puzzles::catalog::PuzzleEntry| {
        (puzzle.add_study)(studies, bundle::measured_sources(puzzle.about.name))
    };
    crate::puzzles::all().into_iter().fold(Studies::new(), add)
}

impl Bench {
    pub(super) fn run(self) -> Result<()> {
        let studies = studies();
        studies.serve_if_asked();
        let session = Session::new(&studies.plans()?, &self.options)?;
        if self.options.list {
            return output::print(&session.listing());
        }
        let location = Location::here()?;
        location.book()?;
        let stored = location.store.names()?;
        let is_about_puzzles = stored.is_empty()
            || location.store.root.join(bundle::PUZZLES_FOLDER).is_dir()
            || session.names().any(|name| stored.contains(name));
        if self.options.filters.is_empty() && !is_about_puzzles {
            return Err(Error::input(
                "`bench` measures benchbook's own puzzles, and this notebook is about other results; \
                 measure a study with `cargo bench`, criterion benchmarks with `benchbook record SUITE -- cargo bench`, \
                 or use `benchbook import`",
            ));
        }
        let (suites, ending) = session.measure(&location.store)?;
        output::print(&format!("{}\n", summary::aligned(&suites)))?;
        ending?;
        build::build(&location).map(drop)
    }
}

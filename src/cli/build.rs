//! `benchbook build`.

use std::path::PathBuf;

use clap::Args;

use crate::error::{Error, Result};
use crate::notebook::book_results::{BookResults, StoredSuite};
use crate::notebook::claims::{Judged, Tally};
use crate::notebook::mdbook::{Draft, Site, Watched};
use crate::puzzles::pictures;
use crate::report::output;
use crate::results::location::Location;
use crate::text::say;

/// Build the book from stored results, and print the path of its front page
#[derive(Args)]
pub(super) struct Build {
    /// Open it in a browser
    #[arg(long)]
    open: bool,
}

impl Build {
    pub(super) fn run(self) -> Result<()> {
        let index = build(&Location::here()?)?;
        if self.open {
            open::that_detached(&index).map_err(|cause| {
                Error::file(
                    &index,
                    format!("the book is built, but no browser opened: {cause}"),
                )
            })?;
        }
        Ok(())
    }
}

/// Builds the book, and prints and returns the path of its front page.
pub(crate) fn build(location: &Location) -> Result<PathBuf> {
    let (_, front_page) = build_watching(location, &mut Watched::default())?;
    output::print(&format!("{}\n", front_page.display()))?;
    Ok(front_page)
}

/// Builds the book and reports on it. Whatever the outcome, `watched` learns which files it depends on.
pub(super) fn build_watching(
    location: &Location,
    watched: &mut Watched,
) -> Result<(Site, PathBuf)> {
    // Two builds at once would mix their files. Where nothing can be locked, build all the same.
    let _lock = location.store.lock("building").ok();
    let results = BookResults::with_local(&location.store)?;
    watched.add(results.watched_files());
    let mut draft = Draft::build(location, &results, pictures::ALL, watched)?;
    let published = draft.publish()?;

    let stale = results.shown().flat_map(StoredSuite::staleness);
    for warning in draft
        .unexpanded
        .into_iter()
        .chain(draft.warnings)
        .chain(stale)
    {
        say!("warning: {warning}");
    }
    for complaint in draft.claims.iter().filter_map(Judged::complaint) {
        say!("{complaint}");
    }
    for sentence in Tally::of_book(&draft.claims) {
        say!("{sentence}");
    }
    Ok(published)
}

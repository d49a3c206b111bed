//! `benchbook build`.

use std::path::PathBuf;

use clap::Args;

use crate::claims::{Judged, Tally};
use crate::error::{Error, Result};
use crate::figures;
use crate::location::Location;
use crate::notebook::book_results::BookResults;
use crate::notebook::mdbook::Draft;
use crate::text::{output, say};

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

pub(crate) fn build(location: &Location) -> Result<PathBuf> {
    // A build empties its output folder first. Where nothing can be locked, build all the same.
    let _lock = location.store.lock("building").ok();
    let results = BookResults::with_local(&location.store)?;
    let mut draft = Draft::load(location, &results, figures::ALL)?;
    let index = draft.render(None)?;
    if !index.is_file() {
        let why = "mdBook made no front page; SUMMARY.md needs a chapter, and book.toml needs [output.html] if it has other outputs";
        return Err(Error::file(&index, why));
    }
    for stale in results.shown().flat_map(super::check::staleness) {
        say!("warning: {stale}");
    }
    report_claims(&draft.findings.claims);
    output::print(&format!("{}\n", index.display()))?;
    Ok(index)
}

/// How the claims fared on the results that the book shows, and which didn't hold.
fn report_claims(claims: &[Judged]) {
    for complaint in claims.iter().filter_map(Judged::complaint) {
        say!("{complaint}");
    }
    let on_reference = Tally::of(
        claims
            .iter()
            .filter(|claim| claim.local.is_none())
            .filter_map(Judged::shown),
    );
    let on_local = Tally::of(claims.iter().filter_map(|claim| claim.local.as_ref()));
    for (tally, place) in [
        (on_reference, "on the reference results"),
        (on_local, "on your local results"),
    ] {
        if tally.total() > 0 {
            say!("{}", tally.sentence(place));
        }
    }
}

//! `benchbook check`.

use clap::Args;

use crate::claims::{Judged, Tally};
use crate::error::{Error, Result};
use crate::figures;
use crate::location::Location;
use crate::notebook::book_results::{BookResults, StoredSuite};
use crate::notebook::mdbook::Draft;
use crate::notebook::readme;
use crate::store::ResultsKind;
use crate::text::{escape, output, say};

/// Check that every directive resolves, every claim holds and no result is stale
#[derive(Args)]
pub(super) struct Check {
    /// Judge the local results where they exist, not the reference
    #[arg(long)]
    local: bool,
}

impl Check {
    pub(super) fn run(self) -> Result<()> {
        let location = Location::here()?;
        let store = &location.store;
        let results = if self.local {
            BookResults::with_local(store)?
        } else {
            BookResults::reference(store)?
        };
        if self.local
            && results
                .shown()
                .all(|stored| stored.kind != ResultsKind::Local)
        {
            return Err(Error::input(
                "there are no local results to check; `cargo bench`, `benchbook record` or `benchbook import` stores some",
            ));
        }

        let mut draft = Draft::load(&location, &results, figures::ALL)?;
        let scratch =
            tempfile::tempdir().map_err(|cause| Error::file(&std::env::temp_dir(), cause))?;
        let mut problems: Vec<String> = draft
            .render(Some(scratch.path()))
            .err()
            .iter()
            .map(Error::to_string)
            .collect();
        let is_unaccepted =
            |name: &String| results.shown().all(|stored| stored.suite.name != *name);
        if let Some(name) = store
            .names()?
            .into_iter()
            .find(is_unaccepted)
            .filter(|_| !problems.is_empty())
        {
            say!(
                "note: `{name}` is only in results/local; use `benchbook check --local`, or `benchbook accept {name}` first"
            );
        }
        let claims = &draft.findings.claims;
        let faults = claims
            .iter()
            .filter_map(|claim| claim.complaint().or_else(|| claim.unmeasured()));
        problems.extend(faults.map(|fault| fault.to_string()));
        problems.extend(results.shown().flat_map(staleness));
        if !self.local {
            let outdated =
                readme::outdated(&results).map(|files| files.into_iter().map(|(name, _)| name));
            match outdated {
                Ok(names) => problems.extend(names.map(|name| {
                    format!("{}: the headline differs from the reference results; `benchbook accept` writes it again", name.display())
                })),
                Err(error) => problems.push(error.to_string()),
            }
        }

        let place = if self.local {
            "on the local results"
        } else {
            "on the reference results"
        };
        output::print(&format!(
            "{}\n",
            Tally::of(claims.iter().filter_map(Judged::shown)).sentence(place)
        ))?;
        if problems.is_empty() {
            Ok(())
        } else {
            Err(Error::check(problems.join("\n")))
        }
    }
}

/// One line for each implementation whose source has changed, with the way to measure it again.
pub(super) fn staleness(stored: &StoredSuite) -> Vec<String> {
    let suite = escape::terminal(&stored.suite.name);
    let line = |name: &str| {
        let name = escape::terminal(name);
        let (kind, remedy) = match stored.kind {
            ResultsKind::Local => ("local", format!("`cargo bench -- {suite}/{name}/`")),
            // The whole suite, so that the reference keeps its paired rounds.
            ResultsKind::Reference => (
                "reference",
                format!("`cargo bench -- {suite}`, then `benchbook accept {suite}`"),
            ),
        };
        format!(
            "results/{kind}/{suite}.json: `{name}` is stale: its source has changed since it was measured; run {remedy}"
        )
    };
    stored.stale_names().into_iter().map(line).collect()
}

//! `benchbook check`.

use clap::Args;

use crate::error::{Diagnostic, Error, Kind, Result};
use crate::notebook::book_results::{BookResults, StoredSuite};
use crate::notebook::claims::{Judged, Tally};
use crate::notebook::mdbook::{Draft, Watched};
use crate::notebook::readme;
use crate::puzzles::pictures;
use crate::report::output;
use crate::results::location::Location;
use crate::results::model::CALIBRATION;
use crate::results::store::{ResultsKind, Store};
use crate::text::{escape, say};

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
        let results = self.results(&location.store)?;
        let draft = Draft::build(&location, &results, pictures::ALL, &mut Watched::default())?;
        for warning in &draft.warnings {
            say!("warning: {warning}");
        }
        if !draft.errors.is_empty() {
            note_unaccepted(&location.store, &results, &draft.errors)?;
        }

        let mut faults = [draft.errors, draft.unexpanded].concat();
        let complaint = |claim: &Judged| claim.complaint().or_else(|| claim.unmeasured());
        faults.extend(draft.claims.iter().filter_map(complaint));
        faults.extend(results.shown().flat_map(StoredSuite::staleness));
        faults.extend(outdated_calibration(&results));
        let on_reference =
            Tally::on_reference(draft.claims.iter().filter(|claim| claim.local.is_none()));
        if self.local {
            let on_local = Tally::on_local(&draft.claims);
            print(&on_local, "on the local results")?;
            faults.extend((on_local.judged() == 0).then(|| nothing_judged(&results)));
            if on_reference.total() > 0 {
                print(
                    &on_reference,
                    "on the reference results, counting only those without local ones",
                )?;
            }
        } else {
            faults.extend(readme::faults(&results)?);
            print(&on_reference, "on the reference results")?;
        }
        Error::fail_on(Kind::Check, faults)
    }

    fn results(&self, store: &Store) -> Result<BookResults> {
        if !self.local {
            return BookResults::reference(store);
        }
        let results = BookResults::with_all_local(store)?;
        if local_names(&results).is_empty() {
            return Err(Error::input(
                "there are no local results to check; `cargo bench`, `benchbook record` or `benchbook import` stores some",
            ));
        }
        Ok(results)
    }
}

/// A calibration vouches only for results of its own method.
fn outdated_calibration(results: &BookResults) -> Option<Diagnostic> {
    let method = |stored: &StoredSuite| {
        stored
            .suite
            .runs
            .iter()
            .filter_map(|run| run.method_version)
            .max()
    };
    let calibration = results
        .shown()
        .find(|stored| stored.suite.name == CALIBRATION)?;
    let is_newer =
        |other: &StoredSuite| other.kind == calibration.kind && method(other) > method(calibration);
    let message = "the calibration is outdated: it tried an older method than the one that measured the other results; run `benchbook calibrate` and `benchbook accept`";
    (results.shown().any(is_newer)).then(|| Diagnostic::in_file("results", message))
}

fn print(tally: &Tally, place: &str) -> Result<()> {
    output::print(&format!("{}\n", tally.sentence(place)))
}

fn local_names(results: &BookResults) -> Vec<String> {
    let local = (results.shown()).filter(|stored| stored.kind == ResultsKind::Local);
    local
        .map(|stored| format!("`{}`", escape::excerpt(&stored.suite.name)))
        .collect()
}

fn nothing_judged(results: &BookResults) -> Diagnostic {
    let message = format!(
        "no claim was judged on the local results, which are of {}; measure a suite that the book's claims are about, under the same name",
        local_names(results).join(", ")
    );
    Diagnostic::in_file("results/local", message)
}

/// A directive may have failed only because its suite isn't among the results being judged.
fn note_unaccepted(store: &Store, results: &BookResults, errors: &[Diagnostic]) -> Result<()> {
    let is_unaccepted = |name: &String| results.shown().all(|stored| stored.suite.name != *name);
    let names = store.names()?;
    // A chapter needn't name the only suite.
    let is_only = names.len() == 1;
    let is_wanted = |name: &String| {
        let missing = format!("no suite `{}`", escape::excerpt(name));
        is_only || errors.iter().any(|error| error.message.contains(&missing))
    };
    for name in names.into_iter().filter(is_unaccepted).filter(is_wanted) {
        let name = escape::terminal(&name);
        say!(
            "note: `{name}` is only in results/local; use `benchbook check --local`, or `benchbook accept {name}` first"
        );
    }
    Ok(())
}

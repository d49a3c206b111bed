//! `benchbook accept`.

use std::collections::HashSet;

use clap::Args;

use crate::error::{Error, Result};
use crate::location::Location;
use crate::notebook::book_results::BookResults;
use crate::notebook::readme;
use crate::results::model::{Outcome, Suite};
use crate::store::{ResultsKind, Store};
use crate::text::{escape, say, suggest, units};

/// Make local results the reference, and write the README's headline again
#[derive(Args)]
pub(super) struct Accept {
    /// The suites to accept; all local ones if none is named
    #[arg(value_name = "SUITE")]
    suites: Vec<String>,
}

impl Accept {
    pub(super) fn run(self) -> Result<()> {
        let store = Location::here()?.store;
        let _lock = store.lock("accepting")?;
        let local = store.load_all(ResultsKind::Local)?;
        let names = if self.suites.is_empty() {
            local.keys().cloned().collect()
        } else {
            self.suites
        };

        // All are vetted before any is written.
        let suites = names.iter().map(|name| {
            let suite = local.get(name).ok_or_else(|| {
                let hint = suggest::nearest(name, local.keys().map(String::as_str));
                Error::input(format!(
                    "there are no local results `{}`; {hint}",
                    escape::excerpt(name)
                ))
            })?;
            completed(suite.clone(), &store)
        });
        let suites: Vec<Suite> = suites.collect::<Result<_>>()?;
        for suite in &suites {
            for warning in suite.runs.iter().flat_map(|run| run.warnings()) {
                say!("warning: {}: {}", suite.name, escape::terminal(&warning));
            }
            say!(
                "wrote {}",
                store.save(ResultsKind::Reference, suite)?.display()
            );
        }

        let rewritten = readme::update(&BookResults::reference(&store)?)?;
        for name in &rewritten {
            say!("wrote {}", store.root.join(name).display());
        }
        if suites.is_empty() && rewritten.is_empty() {
            return Err(Error::input(
                "there are no local results to accept; `cargo bench`, `benchbook record` or `benchbook import` stores some",
            ));
        }
        Ok(())
    }
}

/// The suite with whatever a filter left out taken from the reference, so that nothing is lost.
fn completed(mut suite: Suite, store: &Store) -> Result<Suite> {
    let name = suite.name.clone();
    let refuse = |why: &str| {
        Error::input(format!(
            "the local results of `{name}` {why}; run `cargo bench -- {name}` first"
        ))
    };
    if suite.runs.iter().any(|run| run.quick) {
        return Err(refuse(
            "are from a quick run, which is too rough for the reference",
        ));
    }
    if let Some(reference) = store.load(ResultsKind::Reference, &name)? {
        suite.fill_gaps_from(&reference);
        warn_of_losses(&suite, &reference);
    }
    if suite
        .measurements()
        .any(|each| matches!(each.outcome, Outcome::LeftOut(_)))
    {
        return Err(refuse(
            "are from a filtered run, and the reference doesn't have the rest",
        ));
    }
    let machines: Vec<_> = suite
        .runs
        .iter()
        .filter_map(|run| run.machine.as_ref())
        .collect();
    if let Some(difference) = machines
        .windows(2)
        .find_map(|pair| pair[0].differences(pair[1]).pop())
    {
        let difference = escape::terminal(&difference);
        return Err(refuse(&format!(
            "are from a filtered run, and the rest is from another machine ({difference})"
        )));
    }
    Ok(suite)
}

/// Another tool's filtered run looks just like one whose other benchmarks were removed.
fn warn_of_losses(suite: &Suite, reference: &Suite) {
    let ids: HashSet<&String> = suite.measurements().map(|each| &each.id).collect();
    let mut lost = reference
        .measurements()
        .filter(|each| !ids.contains(&each.id));
    if let Some(first) = lost.next() {
        say!(
            "warning: {}: accepting drops {} that only the reference has, such as `{}`",
            suite.name,
            units::plural(1 + lost.count(), "benchmark"),
            escape::excerpt(&first.id)
        );
    }
}

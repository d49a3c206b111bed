//! `benchbook accept`.

use clap::Args;

use crate::error::{Error, Result};
use crate::location::Location;
use crate::notebook::book_results::BookResults;
use crate::notebook::readme;
use crate::results::model::{Outcome, Run, Suite};
use crate::store::{ResultsKind, Store};
use crate::text::{escape, say, suggest, units};

/// Make local results the reference, and write the README's headline again
#[derive(Args)]
pub(super) struct Accept {
    /// The suites to accept; all local ones if none is named
    #[arg(value_name = "SUITE")]
    suites: Vec<String>,
    /// Drop the benchmarks that only the reference has, which are otherwise kept
    #[arg(long)]
    drop: bool,
}

/// A new reference, and what the user should know about it.
struct Accepted {
    suite: Suite,
    notes: Vec<String>,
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
            completed(suite.clone(), &store, self.drop)
        });
        let suites: Vec<Accepted> = suites.collect::<Result<_>>()?;
        for Accepted { suite, notes } in &suites {
            for warning in suite.timing_runs().flat_map(Run::warnings) {
                say!("warning: {}: {}", suite.name, escape::terminal(&warning));
            }
            say!(
                "wrote {}",
                store.save(ResultsKind::Reference, suite)?.display()
            );
            for note in notes {
                say!("{}: {note}", suite.name);
            }
        }

        let rewritten = readme::update(&store, &BookResults::reference(&store)?)?;
        for path in &rewritten {
            say!("wrote {}", path.display());
        }
        if suites.is_empty() && rewritten.is_empty() {
            return Err(Error::input(
                "there are no local results to accept; `cargo bench`, `benchbook record` or `benchbook import` stores some",
            ));
        }
        Ok(())
    }
}

/// The suite with whatever its run left out taken from the reference, so that nothing is lost.
fn completed(mut suite: Suite, store: &Store, drop: bool) -> Result<Accepted> {
    let name = suite.name.clone();
    let refuse = |why: &str| Error::input(format!("the local results of `{name}` {why}"));
    let in_full = format!("measure the whole suite first, as with `cargo bench -- {name}`");
    if suite.timing_runs().any(|run| run.quick) {
        return Err(refuse(&format!(
            "are from a quick run, which is too rough for the reference; {in_full}"
        )));
    }
    let mut notes = Vec::new();
    let mut way_out = in_full.clone();
    let mut set_aside = None;
    if let Some(reference) = store.load(ResultsKind::Reference, &name)? {
        if let missing @ [first, ..] = &reference.missing_from(&suite)[..] {
            let missing = format!(
                "{} that only the reference has, such as `{}`",
                units::plural(missing.len(), "benchmark"),
                escape::excerpt(&first.id)
            );
            if drop {
                notes.push(format!("dropped {missing}"));
            } else {
                let dropping = format!("`benchbook accept --drop {name}`");
                notes.push(format!(
                    "kept {missing}; to drop what is gone for good, run {dropping}"
                ));
                way_out += &format!(", or drop {missing}, with {dropping}");
                suite = suite.widened_to(&reference);
            }
        }
        set_aside = suite.fill_gaps_from(&reference);
    }

    let has_gaps = (suite.measurements()).any(|gap| matches!(gap.outcome, Outcome::LeftOut(_)));
    let runs: Vec<Run> = suite.timing_runs().cloned().collect();
    let difference = match &set_aside {
        Some(set_aside) if has_gaps => Some(set_aside.difference.clone()),
        _ => runs.iter().find_map(|run| run.difference_from(&runs)),
    };
    if let Some(difference) = difference {
        return Err(refuse(&format!(
            "leave some benchmarks out, and the rest is from another machine or build ({}); {way_out}",
            escape::terminal(&difference)
        )));
    }
    if has_gaps {
        return Err(refuse(&format!(
            "are from a filtered run, and the reference doesn't have the rest; {in_full}"
        )));
    }
    if let Some(set_aside) = set_aside {
        notes.push(format!(
            "dropped the counts of {}, which are of another build ({})",
            units::plural(set_aside.benchmarks, "benchmark"),
            escape::terminal(&set_aside.difference)
        ));
    }
    Ok(Accepted { suite, notes })
}

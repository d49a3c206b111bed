//! `benchbook accept`.

use clap::Args;

use crate::error::{Error, Result};
use crate::import::open::open_file;
use crate::notebook::book_results::BookResults;
use crate::notebook::readme;
use crate::results::location::Location;
use crate::results::machines;
use crate::results::merge::Merged;
use crate::results::model::{Outcome, Run, Suite};
use crate::results::store::{ResultsKind, Store, Unlisted, Whose};
use crate::text::{escape, say, suggest};

/// Make local results the reference, and write the README's headline again
#[derive(Args)]
pub(super) struct Accept {
    /// The suites to accept; all local ones if none is named
    #[arg(value_name = "SUITE")]
    suites: Vec<String>,
    /// Set aside the benchmarks that only the reference has, which are otherwise kept
    #[arg(long)]
    drop: bool,
    /// Accept local results even where the reference is newer
    #[arg(long)]
    older: bool,
    /// Keep them in results/machines/NAME/, and leave the reference as it is
    #[arg(long, value_name = "NAME")]
    machine: Option<String>,
}

impl Accept {
    pub(super) fn run(self) -> Result<()> {
        let store = Location::here()?.store;
        let _lock = store.lock("accepting")?;
        if let Some(name) = &self.machine {
            machines::check_name(name, &store.machines()?)?;
        }
        let (kept, accept) = self.words();
        let local = store.load_all(ResultsKind::Local, open_file)?;
        let names = match &self.suites[..] {
            [] => Vec::from_iter(local.keys()),
            named => Vec::from_iter(named),
        };

        // All are vetted before any is written.
        let mut accepted = Vec::new();
        for name in names {
            let mut suite = local.get(name).cloned().ok_or_else(|| {
                let hint = suggest::nearest(name, local.keys().map(String::as_str));
                Error::input(format!(
                    "there are no local results `{}`; {hint}",
                    escape::excerpt(name)
                ))
            })?;
            if self.machine.is_some() {
                let reference = store.load(ResultsKind::Reference, name)?;
                machines::make_anonymous(&mut suite, reference.as_ref())?;
            }
            if self.older || leave_out_older(&mut suite, &store, self.whose())? {
                accepted.push(self.completed(suite, &store)?);
                continue;
            }
            let message = format!(
                "{kept} of `{name}` is newer than the local results, so it stays; measure again, or run `{accept} --older {name}`"
            );
            if !self.suites.is_empty() {
                return Err(Error::input(message));
            }
            say!("{message}");
        }
        for merged in &accepted {
            let suite = &merged.suite;
            for warning in suite.timing_runs().flat_map(Run::warnings) {
                say!("warning: {}: {}", suite.name, escape::terminal(&warning));
            }
            let path = store.replace_with(self.whose(), merged)?;
            say!("wrote {}", path.display());
        }

        let rewritten = match self.machine {
            Some(_) => Vec::new(),
            None => readme::update(&store, &BookResults::reference(&store)?)?,
        };
        for path in &rewritten {
            say!("wrote {}", path.display());
        }
        if local.is_empty() && rewritten.is_empty() {
            return Err(Error::input(
                "there are no local results to accept; `cargo bench`, `benchbook record` or `benchbook import` stores some",
            ));
        }
        Ok(())
    }

    fn whose(&self) -> Whose<'_> {
        (self.machine.as_deref()).map_or(ResultsKind::Reference.into(), Whose::Machine)
    }

    /// What messages call the accepted results, and this command.
    fn words(&self) -> (String, String) {
        match &self.machine {
            Some(name) => (
                format!("{name}'s copy"),
                format!("benchbook accept --machine {name}"),
            ),
            None => ("the reference".into(), "benchbook accept".into()),
        }
    }

    /// The suite with whatever its run left out taken from the results that it replaces.
    fn completed(&self, suite: Suite, store: &Store) -> Result<Merged> {
        refuse_quick(&suite)?;
        let unlisted = if self.drop {
            Unlisted::SetAside
        } else {
            Unlisted::Keep
        };
        let (kept, accept) = self.words();
        let merged = store.merge(self.whose(), suite, unlisted)?;
        let (suite, name) = (&merged.suite, &merged.suite.name);
        let has_gaps = (suite.measurements()).any(|gap| matches!(gap.outcome, Outcome::LeftOut(_)));
        let why = match &merged.difference {
            Some(difference) if merged.is_incomplete => format!(
                "leave some benchmarks out, and the rest is from another machine or build ({})",
                escape::terminal(difference)
            ),
            _ if has_gaps => {
                format!("are from a filtered run, and {kept} doesn't have the rest")
            }
            _ => return Ok(merged),
        };
        let or_drop = match has_gaps {
            true => String::new(),
            false => format!(", or set the rest aside with `{accept} --drop {name}`"),
        };
        Err(Error::input(format!(
            "the local results of `{name}` {why}; measure the whole suite first, as with `cargo bench -- {name}`{or_drop}"
        )))
    }
}

/// Keeps the results of `--quick` out of the reference.
pub(super) fn refuse_quick(suite: &Suite) -> Result<()> {
    if suite.timing_runs().all(|run| !run.quick) {
        return Ok(());
    }
    Err(Error::input(format!(
        "the results of `{0}` are from a quick run, which is too rough to accept; measure the whole suite first, as with `cargo bench -- {0}`",
        suite.name
    )))
}

/// Marks as left out each local time that the reference has a newer one for, as after `git pull`.
/// Returns false if the reference as a whole is the newer.
fn leave_out_older(local: &mut Suite, store: &Store, whose: Whose) -> Result<bool> {
    let Some(reference) = store.load(whose, &local.name)? else {
        return Ok(true);
    };
    let [ours, theirs] = [&*local, &reference]
        .map(|suite| suite.runs.iter().map(start_of).collect::<Option<Vec<_>>>());
    let pairs = local.counterparts_in(&reference).into_iter();
    let pairs =
        pairs.map(|(at, (group, index))| (at, &reference.groups[group].measurements[index]));
    let mut changed: Vec<_> = pairs.collect();
    changed.retain(|&((group, index), old)| {
        let new = local.groups[group].measurements[index].timing();
        new.is_some() && new != old.timing()
    });
    let (Some(ours), Some(theirs)) = (ours, theirs) else {
        // Some tools record no date, so the files' own times have to tell.
        let written = |whose: Whose| {
            store
                .path(whose, &local.name)
                .ok()?
                .metadata()
                .ok()?
                .modified()
                .ok()
        };
        return Ok(changed.is_empty() || written(ResultsKind::Local.into()) >= written(whose));
    };
    for ((group, index), old) in changed {
        let new = &mut local.groups[group].measurements[index];
        if ours[new.run] < theirs[old.run] && old.timing().is_some() {
            new.outcome = Outcome::LeftOut("the reference is newer".into());
        }
    }
    Ok(ours.iter().max() >= theirs.iter().max())
}

/// When a run began. A date without an offset is taken as UTC.
fn start_of(run: &Run) -> Option<jiff::Timestamp> {
    let date = run.date.as_deref()?;
    let in_utc = || jiff::tz::Offset::UTC.to_timestamp(date.parse().ok()?).ok();
    date.parse().ok().or_else(in_utc)
}

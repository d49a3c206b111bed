//! `benchbook time`.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::time::Duration;

use clap::Args;

use crate::error::{Error, Result};
use crate::measure::commands::{Commands, NamedCommand};
use crate::measure::lock;
use crate::report;
use crate::report::output;
use crate::results::location::Location;
use crate::results::model::Outcome;
use crate::results::store::{ResultsKind, Unlisted};
use crate::study::options;
use crate::text::{escape, say, units};

const USUAL_ROUNDS: RangeInclusive<usize> = 5..=100;

/// Time whole programs against each other, and store the results in results/local
#[derive(Args)]
pub(super) struct Time {
    /// The name to store them under
    suite: String,
    /// A short name and what to run, without a shell; {input} stands for each input
    #[arg(long = "command", value_name = "NAME=COMMAND", required = true, value_parser = named_command)]
    commands: Vec<NamedCommand>,
    /// What to put for {input}
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    inputs: Vec<String>,
    /// How many rounds; by default from 5 to 100, until the ratios are precise or the budget is spent
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..=10_000))]
    rounds: Option<u32>,
    /// How long the run may take
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = options::seconds, conflicts_with = "rounds")]
    budget: Duration,
    /// Stop and continue long programs on one core, which is more precise; they must share no file
    #[arg(long)]
    in_turns: bool,
    /// Set aside the earlier local results of commands and inputs that this run doesn't have
    #[arg(long)]
    drop: bool,
    /// Don't require the programs to print the same
    #[arg(long)]
    any_output: bool,
    /// The longest that one run may take, after which it is ended and counts as failed
    #[arg(long, value_name = "SECONDS", default_value = options::USUAL_TIME_LIMIT, value_parser = options::seconds)]
    time_limit: Duration,
}

fn named_command(typed: &str) -> std::result::Result<NamedCommand, &'static str> {
    let named = typed
        .split_once('=')
        .map(|(name, command)| (name.trim(), command));
    let (name, command) = named
        .filter(|(name, _)| !name.is_empty() && !name.contains(['/', '\\']))
        .ok_or("start it with a short name, without slashes, as in 'rust=./solve {input}'")?;
    let words = shlex::split(command).ok_or("a quote isn't closed")?;
    if words.is_empty() {
        return Err("there is no command after the name");
    }
    if command
        .split_whitespace()
        .any(|word| ["|", "<", ">", "&&"].contains(&word))
        && !command.contains(['\'', '"'])
    {
        return Err("there is no shell to read that; write NAME=sh -c '…'");
    }
    Ok(NamedCommand {
        name: name.into(),
        words,
    })
}

impl Time {
    pub(super) fn run(self) -> Result<()> {
        self.validate()?;
        let store = Location::store_here()?;
        // A bad name or a newer file should stop the run before it has cost any time.
        store.load(ResultsKind::Local, &self.suite)?;
        let _lock = lock::take(&store)?;
        let commands = Commands {
            suite: self.suite,
            rivals: self.commands,
            inputs: if self.inputs.is_empty() {
                vec![String::new()]
            } else {
                self.inputs
            },
            rounds: (self.rounds).map_or(USUAL_ROUNDS, |rounds| rounds as usize..=rounds as usize),
            budget: self.budget,
            in_turns: self.in_turns,
            time_limit: self.time_limit,
            checks_output: !self.any_output,
        };
        let (suite, ending) = commands.measure()?;
        if suite.measurements().all(|each| each.timing().is_none()) {
            ending.result()?;
        }
        let failed = suite
            .measurements()
            .filter(|measurement| matches!(measurement.outcome, Outcome::Failed(_)))
            .count();
        if failed == suite.measurements().count() {
            return Err(Error::check("every command failed, so nothing was stored"));
        }
        let unlisted = if self.drop {
            Unlisted::SetAside
        } else {
            Unlisted::Keep
        };
        let suite = store.save_run(suite, unlisted)?;
        say!(
            "stored in {}",
            store.path(ResultsKind::Local, &suite.name)?.display()
        );
        output::print(&report::suite::aligned(&[suite]))?;
        ending.result()?;
        match failed {
            0 => Ok(()),
            _ => Err(Error::check(format!(
                "{} failed",
                units::plural(failed, "benchmark")
            ))),
        }
    }

    fn validate(&self) -> Result<()> {
        let names = self.commands.iter().map(|command| &command.name);
        for (kind, words) in [
            ("commands are called", Vec::from_iter(names)),
            ("inputs are", Vec::from_iter(&self.inputs)),
        ] {
            let mut seen = HashSet::new();
            if let Some(twice) = words.into_iter().find(|&word| !seen.insert(word)) {
                return Err(Error::input(format!(
                    "two {kind} `{}`",
                    escape::excerpt(twice)
                )));
            }
        }
        match (
            self.commands.iter().any(NamedCommand::takes_input),
            self.inputs.is_empty(),
        ) {
            (true, true) => Err(Error::input(
                "a command has {input}; say what it stands for with --inputs A,B",
            )),
            (false, false) => Err(Error::input(
                "no command has {input}, so --inputs would change nothing",
            )),
            _ => Ok(()),
        }
    }
}

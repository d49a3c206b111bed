//! `benchbook time`.

mod spread;
mod typed;

use std::ops::RangeInclusive;
use std::time::Duration;

use clap::Args;

use crate::error::{Error, Result};
use crate::measure::commands::{Commands, NamedCommand, Templates, Values};
use crate::measure::lock;
use crate::measure::runners::program::Options;
use crate::os::command_line;
use crate::report;
use crate::report::output;
use crate::results::location::Location;
use crate::results::model::Outcome;
use crate::results::store::{ResultsKind, Unlisted};
use crate::study::options;
use crate::text::{say, units};

const USUAL_ROUNDS: RangeInclusive<usize> = 5..=100;

const EXAMPLES: &str = "Examples:
  benchbook time sorting --command 'sort --key=1 in.txt'
  benchbook time dedup --command 'rust=./d' --command 'python=python3 d.py' \\
    --parameter n=1000,100000 --setup 'seq {n} > in.txt' --stdin in.txt --cleanup 'rm in.txt'";

/// Time whole programs against each other, and store the results in results/local
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Time {
    /// The name to store them under
    suite: String,
    /// What to run, with a short name if you like
    #[arg(long = "command", value_name = "[NAME=]COMMAND", required = true)]
    commands: Vec<String>,
    /// What to put for {NAME}: a list, or a range such as 1..8. The first parameter is the input
    #[arg(long = "parameter", value_name = "NAME=A,B", value_parser = typed::parameter)]
    parameters: Vec<Values>,
    /// What to put for {input}
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    inputs: Vec<String>,
    /// A shell command to run before the commands are timed, for each value of the parameters
    #[arg(long, value_name = "COMMAND")]
    setup: Option<String>,
    /// A shell command to run before each run, off the clock; give one for all commands, or one for each
    #[arg(long = "prepare", value_name = "COMMAND")]
    preparations: Vec<String>,
    /// A shell command to run once the commands are timed, for each value of the parameters
    #[arg(long, value_name = "COMMAND")]
    cleanup: Option<String>,
    /// The file that each run gets as its standard input
    #[arg(long, value_name = "FILE")]
    stdin: Option<String>,
    /// Run the commands in a shell, whose start is then timed too
    #[arg(long)]
    shell: bool,
    /// The exit codes that are no failure
    #[arg(long, value_name = "CODES", value_delimiter = ',', default_value = "0")]
    ok_exit: Vec<i32>,
    /// How many rounds; by default from 5 to 100, until the ratios are precise or the budget is spent
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..=10_000))]
    rounds: Option<u32>,
    /// How long the run may take, apart from set-up and clean-up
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
    /// The longest that one run, set-up, preparation or clean-up may take, after which it is ended and has failed
    #[arg(long, value_name = "SECONDS", default_value = options::USUAL_TIME_LIMIT, value_parser = options::seconds)]
    time_limit: Duration,
}

impl Time {
    pub(super) fn run(self) -> Result<()> {
        let commands = Commands {
            templates: self.templates()?,
            suite: self.suite,
            rounds: (self.rounds).map_or(USUAL_ROUNDS, |rounds| rounds as usize..=rounds as usize),
            budget: self.budget,
            options: Options {
                limit: self.time_limit,
                checks_output: !self.any_output,
                in_turns: self.in_turns,
                ok_exits: self.ok_exit,
            },
        };
        let batches = commands.templates.batches()?;
        let store = Location::store_here()?;
        // A bad name or a newer file should stop the run before it has cost any time.
        store.load(ResultsKind::Local, &commands.suite)?;
        let _lock = lock::take(&store)?;
        let has_warned = warn_of_piped_input();
        let measured = commands.measure(&batches);
        // Whatever feeds the pipe may have been slow to start.
        if !has_warned {
            warn_of_piped_input();
        }
        let measured = measured?;

        let suite = measured.suite;
        if measured.runs.is_empty() {
            measured.ending.result()?;
            return Err(Error::check("every command failed, so nothing was stored"));
        }
        let failed = suite
            .measurements()
            .filter(|measurement| matches!(measurement.outcome, Outcome::Failed(_)))
            .count();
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
        let spread = spread::table(&measured.runs).aligned();
        output::print(&format!("{spread}\n{}", report::suite::aligned(&[suite])))?;
        measured.ending.result()?;
        match failed {
            0 if measured.is_cleaned_up => Ok(()),
            0 => Err(Error::check("the clean-up failed")),
            _ => Err(Error::check(format!(
                "{} failed",
                units::plural(failed, "benchmark")
            ))),
        }
    }

    fn templates(&self) -> Result<Templates> {
        let (count, preparations) = (self.commands.len(), self.preparations.len());
        if preparations > 1 && preparations != count {
            return Err(Error::input(format!(
                "--prepare is given {preparations} times for {}; give it once, or once for each, with '' for none",
                units::plural(count, "command")
            )));
        }
        let mut preparations = self.preparations.iter().cycle();
        let commands = self.commands.iter().map(|command| {
            let (name, line) = typed::named_command(command)?;
            Ok(NamedCommand {
                name: name.map(String::from),
                line: line.into(),
                prepare: preparations.next().filter(|line| !line.is_empty()).cloned(),
            })
        });
        let inputs = (!self.inputs.is_empty()).then(|| Values {
            name: "input".into(),
            values: self.inputs.clone(),
        });
        let templates = Templates {
            commands: commands.collect::<Result<_>>()?,
            parameters: inputs.into_iter().chain(self.parameters.clone()).collect(),
            setup: self.setup.clone(),
            cleanup: self.cleanup.clone(),
            stdin: self.stdin.clone(),
            uses_shell: self.shell,
        };
        let has_inputs = templates.parameters.iter().any(|each| each.name == "input");
        if !has_inputs && templates.texts().any(|text| text.contains("{input}")) {
            return Err(Error::input(
                "a command has {input}; say what it stands for with --inputs A,B",
            ));
        }
        Ok(templates)
    }
}

/// Returns whether there is any. It is left unread, since it may be the rest of a script.
fn warn_of_piped_input() -> bool {
    let has_input = command_line::has_piped_input();
    if has_input {
        say!(
            "warning: the programs don't get the standard input that is piped to benchbook; \
             save it in a file, and name that with --stdin FILE"
        );
    }
    has_input
}

//! The `PUZZLE [options]` that `solve` and `race` share, built from the list of puzzles.

use clap::{Arg, ArgAction, ArgMatches, Command, FromArgMatches, Subcommand};

use crate::puzzles;
use crate::puzzles::catalog::PuzzleEntry;
use crate::puzzles::options::{Options, Parameter};

const USING: &str = "using";

pub(super) struct PuzzleArguments {
    pub puzzle: PuzzleEntry,
    pub options: Options,
    pub using: Option<String>,
}

impl FromArgMatches for PuzzleArguments {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let missing = || clap::Error::new(clap::error::ErrorKind::MissingSubcommand);
        let (name, matches) = matches.subcommand().ok_or_else(missing)?;
        let puzzle = puzzles::find(name).map_err(|_| missing())?;
        let given = puzzle.about.parameters.iter().filter_map(|parameter| {
            let value = match parameter.value {
                Some(_) => matches.get_one::<String>(parameter.name).cloned(),
                None => matches.get_flag(parameter.name).then(String::new),
            };
            Some((parameter.name, value?))
        });
        Ok(Self {
            options: Options(given.collect()),
            using: matches.get_one(USING).cloned(),
            puzzle,
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|asked| *self = asked)
    }
}

impl Subcommand for PuzzleArguments {
    fn augment_subcommands(command: Command) -> Command {
        let using = Arg::new(USING)
            .long(USING)
            .value_name("NAME")
            .help("Use only this implementation; see `benchbook list`");
        let puzzles = puzzles::all().into_iter().map(|PuzzleEntry { about, .. }| {
            Command::new(about.name)
                .about(about.summary)
                .args(about.parameters.iter().map(argument))
                .arg(using.clone())
        });
        command
            .subcommands(puzzles)
            .subcommand_value_name("PUZZLE")
            .subcommand_help_heading("Puzzles")
            .disable_help_subcommand(true)
    }

    fn augment_subcommands_for_update(command: Command) -> Command {
        Self::augment_subcommands(command)
    }

    fn has_subcommand(name: &str) -> bool {
        puzzles::find(name).is_ok()
    }
}

fn argument(parameter: &Parameter) -> Arg {
    let argument = Arg::new(parameter.name)
        .long(parameter.name)
        .help(parameter.help)
        .conflicts_with_all(parameter.excludes);
    match parameter.value {
        // A negative value goes to the puzzle, which takes it or says why not.
        Some(value) => argument
            .value_name(value)
            .default_value(parameter.default)
            .allow_hyphen_values(true),
        None => argument.action(ArgAction::SetTrue),
    }
}

//! The command line: one file a command. docs/commands.md is its reference.

mod accept;
mod bench;
pub(crate) mod build;
mod bundle;
mod calibrate;
mod chart;
mod check;
mod compare;
mod gate;
mod history;
mod import;
mod init;
mod list;
mod pattern;
mod preprocess;
mod print_launch;
mod problem;
mod race;
mod record;
mod serve;
mod show;
mod solve;
mod time;
mod versus;
mod waiting;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::error::exit_code;

/// A literate benchmarking notebook: the prose takes its numbers from the results, and its claims are tested.
#[derive(Parser)]
#[command(name = "benchbook", version, after_help = EXIT_CODES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const EXIT_CODES: &str = "Exit 0: fine. Exit 1: a check, claim or gate failed, or implementations disagree. Exit 2: bad usage or input.";

#[derive(Subcommand)]
enum Command {
    Bench(bench::Bench),
    Build(build::Build),
    Serve(serve::Serve),
    Check(check::Check),
    Accept(accept::Accept),
    Chart(chart::Chart),
    List(list::List),
    Solve(solve::Solve),
    Race(race::Race),
    Show(show::Show),
    Compare(compare::Compare),
    Versus(versus::Versus),
    History(history::History),
    Import(import::Import),
    Record(record::Record),
    Time(time::Time),
    Init(init::Init),
    Preprocess(preprocess::Preprocess),
    Calibrate(calibrate::Calibrate),
    PrintLaunch(print_launch::PrintLaunch),
}

/// Runs the `benchbook` program on this process's arguments.
///
/// Call it as the whole of `main`: measuring starts the same executable again for each benchmark.
pub fn run_cli() -> ExitCode {
    exit_code(match Arguments::parse().command {
        Command::Bench(command) => command.run(),
        Command::Build(command) => command.run(),
        Command::Serve(command) => command.run(),
        Command::Check(command) => command.run(),
        Command::Accept(command) => command.run(),
        Command::Chart(command) => command.run(),
        Command::List(command) => command.run(),
        Command::Solve(command) => command.run(),
        Command::Race(command) => command.run(),
        Command::Show(command) => command.run(),
        Command::Compare(command) => command.run(),
        Command::Versus(command) => command.run(),
        Command::History(command) => command.run(),
        Command::Import(command) => command.run(),
        Command::Record(command) => command.run(),
        Command::Time(command) => command.run(),
        Command::Init(command) => command.run(),
        Command::Preprocess(command) => command.run(),
        Command::Calibrate(command) => command.run(),
        Command::PrintLaunch(command) => command.run(),
    })
}

/// Runs `benchbook bench` on the arguments that `cargo bench` gives a bench target.
///
/// Under `cargo test` it does nothing. Call it as the whole of `main`, as with [`run_cli`].
pub fn run_bench() -> ExitCode {
    exit_code(bench::run_for_cargo())
}

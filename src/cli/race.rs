//! `benchbook race`.

use std::ffi::OsString;
use std::time::Duration;
use std::{env, fs};

use clap::Args;

use super::problem::PuzzleArguments;
use crate::error::{Error, Result};
use crate::measure::constants::FEWEST_ROUNDS;
use crate::measure::engine::{Engine, Rounds};
use crate::measure::protocol::Listed;
use crate::measure::rival::{self, Rival};
use crate::measure::runners::Executable;
use crate::measure::runners::worker::Worker;
use crate::puzzles::catalog::Problem;
use crate::report::output;
use crate::report::table::{Align, Table};
use crate::results::model::{Group, Implementation, Input, Outcome, Timing};
use crate::results::ranking;
use crate::study::worker;
use crate::text::say;

const BUDGET: Duration = Duration::from_secs(4);
const MOST_ROUNDS: usize = 15;
/// Where a round would take longer, each long run gives the time.
const LONGEST_ROUND: Duration = Duration::from_secs(4);
/// The implementations' own limits keep far below this.
const TIME_LIMIT: Duration = Duration::from_secs(3600);

/// Run every implementation that can take an input, and show each one's answer, time and ratio
#[derive(Args)]
pub(super) struct Race {
    #[command(subcommand)]
    asked: PuzzleArguments,
}

impl Race {
    pub(super) fn run(self) -> Result<()> {
        let PuzzleArguments {
            puzzle, options, ..
        } = &self.asked;
        if worker::is_worker() {
            (puzzle.race)(options.clone()).serve_if_asked();
        }
        if options.is_on("survey") {
            return Err(Error::input(
                "`race` compares counting; use `benchbook solve` for --survey",
            ));
        }
        let problem = (puzzle.from_options)(options)?;
        let names = self.entrants(&*problem)?;
        let scratch = tempfile::tempdir().map_err(|cause| Error::file(&env::temp_dir(), cause))?;
        let executable = self.executable(&*problem, scratch.path())?;
        let mut engine = Engine::new(BUDGET, names.len());
        let mut rivals = Vec::new();
        for name in &names {
            let id = format!("{}/{name}", puzzle.about.name);
            let listed = Listed {
                id: id.clone(),
                witness: None,
            };
            rivals.push(engine.enter(id, Worker::new(&executable, listed, TIME_LIMIT))?);
        }
        let round: Duration = rivals.iter().map(|rival| rival.method.round_length()).sum();
        if round <= LONGEST_ROUND {
            let rounds = Rounds {
                count: FEWEST_ROUNDS..=MOST_ROUNDS,
                relink: &mut || Ok(()),
                is_settled: &rival::are_precise,
                ends_at_failure: true,
            };
            engine
                .time(std::slice::from_mut(&mut rivals), rounds)?
                .result()?;
        }
        output::print(&table(&names, &rivals))?;

        let answer = |rival: &Rival<Worker>| rival.runner.facts.answers[0].fingerprint;
        match rivals
            .iter()
            .position(|rival| answer(rival) != answer(&rivals[0]))
        {
            Some(other) => Err(Error::check(format!(
                "{} and {} disagree at {}",
                names[0],
                names[other],
                puzzle.about.amount(problem.input_size())
            ))),
            None => Ok(()),
        }
    }

    /// The implementations that take the input, of those asked for.
    fn entrants(&self, problem: &dyn Problem) -> Result<Vec<String>> {
        let all = || {
            self.asked
                .puzzle
                .implementations
                .iter()
                .map(|info| info.name())
                .collect()
        };
        let (mut names, mut refusals) = (Vec::new(), Vec::new());
        for name in self.asked.using.clone().map_or_else(all, |name| vec![name]) {
            match problem.admit(&name) {
                Ok(()) => names.push(name),
                Err(refusal) => refusals.push(refusal),
            }
        }
        if let Some(refusal) = refusals.pop_if(|_| names.is_empty()) {
            return Err(refusal);
        }
        for refusal in refusals {
            say!("left out: {refusal}");
        }
        Ok(names)
    }

    /// This program, asked for the same race. An input that was read goes to a file, as it may have
    /// come from a pipe.
    fn executable(&self, problem: &dyn Problem, scratch: &std::path::Path) -> Result<Executable> {
        let Some(text) = problem.input_file() else {
            return Executable::this();
        };
        let PuzzleArguments {
            puzzle, options, ..
        } = &self.asked;
        let path = scratch.join("input");
        fs::write(&path, text).map_err(|cause| Error::file(&path, cause))?;
        let mut arguments: Vec<OsString> = vec![
            "race".into(),
            puzzle.about.name.into(),
            "--input".into(),
            path.into(),
        ];
        let replaced = puzzle
            .about
            .parameters
            .iter()
            .find(|parameter| parameter.name == "input")
            .and_then(|input| input.excludes);
        for (&name, value) in options
            .0
            .iter()
            .filter(|(name, _)| **name != "input" && Some(**name) != replaced)
        {
            arguments.push(format!("--{name}={value}").into());
        }
        Executable::this_with(arguments)
    }
}

fn table(names: &[String], rivals: &[Rival<Worker>]) -> String {
    let measurement = |(name, rival): (&String, &Rival<Worker>)| {
        let mut measurement = rival.measurement(name, "", 1);
        if rival.rounds.is_empty() {
            let (median, interval) = (rival.method.time(), None);
            measurement.outcome = Outcome::Timed(Timing::OneRun { median, interval });
        }
        measurement
    };
    let group = Group {
        implementations: names
            .iter()
            .map(|name| Implementation {
                name: name.clone(),
                ..Implementation::default()
            })
            .collect(),
        inputs: vec![Input::default()],
        measurements: names.iter().zip(rivals).map(measurement).collect(),
        ..Group::default()
    };
    let ranking = ranking::rank(&group, |_| true);
    let columns = [
        ("implementation", Align::Left),
        ("answer", Align::Right),
        ("time", Align::Right),
        ("against the fastest", Align::Left),
    ];
    let rows = ranking.iter().zip(rivals).map(|(ranked, rival)| {
        [
            ranked.measurement.name.clone(),
            rival.runner.facts.answers[0].excerpt.clone(),
            ranked.measurement.time_text(),
            ranked.describe(),
        ]
    });
    Table::new(columns, rows).aligned()
}

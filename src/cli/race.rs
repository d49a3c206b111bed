//! `benchbook race`.

use std::ffi::OsString;
use std::time::Duration;
use std::{env, fs};

use clap::Args;

use super::problem::PuzzleArguments;
use super::solve;
use crate::error::{Error, Result};
use crate::measure::case::Case;
use crate::measure::functions;
use crate::measure::remote::Executable;
use crate::measure::rounds::{self, Budget};
use crate::measure::worker;
use crate::puzzles::catalog::Problem;
use crate::report::table::{Align, Table};
use crate::results::model::{Group, Implementation, Input, Measurement, Outcome, Timing};
use crate::results::ranking;
use crate::text::{output, say};

const BUDGET: Budget = Budget {
    rounds: 4..=15,
    time: Duration::from_secs(2),
};
/// Where a round would take longer, the call that gave each answer gives its time too.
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
        let verify = |name: &String| {
            let _waiting = solve::waiting(&puzzle.about, name, problem.input_size());
            Case::verify(
                &executable,
                &format!("{}/{name}", puzzle.about.name),
                None,
                TIME_LIMIT,
            )
        };
        let cases: Vec<Case> = names.iter().map(verify).collect::<Result<_>>()?;
        output::print(&table(&names, &cases, time(&cases)?))?;

        match cases
            .iter()
            .position(|case| case.probe.answer != cases[0].probe.answer)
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
            return Ok(Executable::this());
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
        Ok(Executable {
            arguments,
            ..Executable::this()
        })
    }
}

fn time(cases: &[Case]) -> Result<Vec<Timing>> {
    if functions::cost(cases) <= LONGEST_ROUND {
        return Ok(rounds::time(vec![cases.to_vec()], &BUDGET)?.remove(0));
    }
    let first_call = |case: &Case| Timing::OneRun {
        median: case.probe.cold.as_nanos() as f64,
        interval: None,
    };
    Ok(cases.iter().map(first_call).collect())
}

fn table(names: &[String], cases: &[Case], timings: Vec<Timing>) -> String {
    let measurement = |(name, timing): (&String, Timing)| {
        Measurement::new(
            name.clone(),
            name.clone(),
            String::new(),
            Outcome::Timed(timing),
        )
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
        measurements: names.iter().zip(timings).map(measurement).collect(),
        ..Group::default()
    };
    let ranking = ranking::rank(&group, |_| true);
    let columns = [
        ("implementation", Align::Left),
        ("answer", Align::Right),
        ("time", Align::Right),
        ("against the fastest", Align::Left),
    ];
    let rows = ranking.iter().zip(cases).map(|(ranked, case)| {
        [
            ranked.measurement.name.clone(),
            case.probe.answer.excerpt.clone(),
            ranked.measurement.time_text(),
            ranked.describe(),
        ]
    });
    Table::new(columns, rows).aligned()
}

//! `benchbook race`.

use clap::Args;

use super::problem::PuzzleArguments;
use super::solve;
use crate::error::{Error, Result};
use crate::measure::race;
use crate::report::table::{Align, Table};
use crate::results::model::{Group, Implementation, Input, Measurement, Outcome};
use crate::results::ranking;
use crate::text::{output, say};

/// Run every implementation that can take an input, and show each one's answer, time and ratio
#[derive(Args)]
pub(super) struct Race {
    #[command(subcommand)]
    asked: PuzzleArguments,
}

impl Race {
    pub(super) fn run(self) -> Result<()> {
        let PuzzleArguments {
            puzzle,
            options,
            using,
        } = self.asked;
        if options.is_on("survey") {
            return Err(Error::input(
                "`race` compares counting; use `benchbook solve` for --survey",
            ));
        }
        let problem = (puzzle.from_options)(&options)?;
        let entrants = using.map_or_else(
            || {
                puzzle
                    .implementations
                    .iter()
                    .map(|info| info.name())
                    .collect()
            },
            |name| vec![name],
        );
        let (mut names, mut calls, mut refusals) = (Vec::new(), Vec::new(), Vec::new());
        for name in entrants {
            match problem.call(&name) {
                Ok(call) => {
                    calls.push(call);
                    names.push(name);
                }
                Err(refusal) => refusals.push(refusal),
            }
        }
        if let Some(refusal) = refusals.pop_if(|_| calls.is_empty()) {
            return Err(refusal);
        }
        for refusal in refusals {
            say!("left out: {refusal}");
        }

        let results = race::race(&calls, |index| {
            solve::waiting(&puzzle.about, &names[index], problem.input_size())
        });
        let group = Group {
            implementations: names
                .iter()
                .map(|name| Implementation {
                    name: name.clone(),
                    ..Implementation::default()
                })
                .collect(),
            inputs: vec![Input::default()],
            measurements: (names.iter().zip(&results))
                .map(|(name, (_, timing))| {
                    Measurement::new(
                        name.clone(),
                        name.clone(),
                        String::new(),
                        Outcome::Timed(timing.clone()),
                    )
                })
                .collect(),
            ..Group::default()
        };
        let ranking = ranking::rank(&group, |_| true);
        let columns = [
            ("implementation", Align::Left),
            ("answer", Align::Right),
            ("time", Align::Right),
            ("against the fastest", Align::Left),
        ];
        let rows = ranking.iter().zip(&results);
        let rows = rows.map(|(each, (answer, _))| {
            [
                each.measurement.name.clone(),
                answer.to_string(),
                each.measurement.time_text(),
                each.describe(),
            ]
        });
        output::print(&Table::new(columns, rows).aligned())?;

        match results
            .iter()
            .position(|(answer, _)| *answer != results[0].0)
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
}

//! Compares whole programs: checks that their outputs agree, and times them in rounds.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::constants::FEWEST_ROUNDS;
use super::engine::{Ending, Engine, Rounds};
use super::machine;
use super::rival::{self, Rival};
use super::runner::Fault;
use super::runners::program::Program;
use crate::error::{Error, Result};
use crate::results::model::{Group, Implementation, Input, Measurement, Outcome, Run, Suite};
use crate::results::size;
use crate::text::escape;

const PLACEHOLDER: &str = "{input}";

pub(crate) struct Commands {
    pub suite: String,
    pub rivals: Vec<NamedCommand>,
    /// One empty input where the commands take none.
    pub inputs: Vec<String>,
    pub rounds: RangeInclusive<usize>,
    pub budget: Duration,
    pub in_turns: bool,
    pub time_limit: Duration,
    pub checks_output: bool,
}

#[derive(Clone)]
pub(crate) struct NamedCommand {
    pub name: String,
    pub words: Vec<String>,
}

impl NamedCommand {
    pub(crate) fn takes_input(&self) -> bool {
        self.words.iter().any(|word| word.contains(PLACEHOLDER))
    }
}

impl Commands {
    /// Neither the commands nor what they print on standard error are kept: they may name a home folder.
    pub(crate) fn measure(&self) -> Result<(Suite, Ending)> {
        let (fewest, most) = self.rounds.clone().into_inner();
        let count = match fewest == most {
            true => most.to_string(),
            false => format!("{fewest} to {most}"),
        };
        let how = match self.in_turns {
            true => "stopped and continued in turns where they allow it",
            false => "one at a time by the clock, in an order drawn by lot",
        };
        let run = Run {
            tool: format!("benchbook {}", env!("CARGO_PKG_VERSION")),
            ..machine::run(
                ".".as_ref(),
                format!("{count} rounds of whole programs, {how}"),
            )
        };

        let mut engine = Engine::new(self.budget, self.inputs.len() * self.rivals.len());
        let (mut groups, mut failed) = (Vec::new(), Vec::new());
        for input in &self.inputs {
            let mut rivals = Vec::new();
            for rival in 0..self.rivals.len() {
                match engine.enter(self.id(rival, input), self.program(rival, input)) {
                    Ok(entered) => rivals.push(entered),
                    Err(Fault::Failed(cause)) => failed.push((self.id(rival, input), cause)),
                    Err(Fault::Fatal(error)) => return Err(error),
                }
            }
            compare_outputs(&rivals)?;
            groups.push(rivals);
        }
        let rounds = Rounds {
            count: self.rounds.clone(),
            relink: &mut || Ok(()),
            is_settled: &rival::are_precise,
            ends_at_failure: false,
        };
        let ending = engine.time(&mut groups, rounds)?;
        let suite = Suite {
            name: self.suite.clone(),
            runs: vec![run],
            groups: vec![self.group(&groups, &failed)],
            ..Suite::default()
        };
        Ok((suite, ending))
    }

    fn program(&self, rival: usize, input: &str) -> Box<Program> {
        let words = self.rivals[rival].words.iter();
        Box::new(Program {
            id: self.id(rival, input),
            words: words.map(|word| word.replace(PLACEHOLDER, input)).collect(),
            limit: self.time_limit,
            checks_output: self.checks_output,
            in_turns: self.in_turns,
            output: None,
            peak_bytes: None,
        })
    }

    fn id(&self, rival: usize, input: &str) -> String {
        let id = format!("{}/{}", self.suite, self.rivals[rival].name);
        if input.is_empty() {
            id
        } else {
            format!("{id}/{}", without_home(input))
        }
    }

    /// `failed` has the ids and causes of those that failed their first run.
    fn group(&self, timed: &[Vec<Rival<Program>>], failed: &[(String, String)]) -> Group {
        let mut group = Group {
            name: self.suite.clone(),
            ..Group::default()
        };
        let named = |command: &NamedCommand| Implementation {
            name: command.name.clone(),
            ..Implementation::default()
        };
        group.implementations = self.rivals.iter().map(named).collect();
        let fewest = FEWEST_ROUNDS.min(*self.rounds.start());
        for (input, rivals) in self.inputs.iter().zip(timed) {
            let label = without_home(input);
            for (index, NamedCommand { name, .. }) in self.rivals.iter().enumerate() {
                let id = self.id(index, input);
                let timed = rivals
                    .iter()
                    .filter(|rival| rival.id == id)
                    .map(|rival| Measurement {
                        peak_bytes: rival.runner.peak_bytes.filter(|_| rival.failure.is_none()),
                        ..rival.measurement(name, &label, fewest)
                    });
                let failed = failed
                    .iter()
                    .filter(|(own, _)| *own == id)
                    .map(|(_, cause)| {
                        Measurement::new(
                            id.clone(),
                            name.clone(),
                            label.clone(),
                            Outcome::Failed(cause.clone()),
                        )
                    });
                group.measurements.extend(timed.chain(failed));
            }
            let output = rivals
                .first()
                .and_then(|rival| rival.runner.output.as_ref());
            let output = output.map(|output| without_home(&output.excerpt));
            let answer =
                output.filter(|output| !output.is_empty() && !output.contains(['/', '\\', '\n']));
            group.inputs.push(Input {
                work: size::of(&label),
                label,
                answer,
                replayed: false,
            });
        }
        if group.is_sweep() {
            size::sort(&mut group.inputs);
        }
        group
    }
}

fn compare_outputs(rivals: &[Rival<Program>]) -> Result<()> {
    let Some(other) = rivals
        .iter()
        .find(|rival| rival.runner.output != rivals[0].runner.output)
    else {
        return Ok(());
    };
    let [first, second] =
        [&rivals[0], other].map(|rival| rival.runner.output.clone().unwrap_or_default().excerpt);
    let alike = match first == second {
        true => " (they differ further on, or in the space at the end)",
        false => "",
    };
    Err(Error::check(escape::terminal(&format!(
        "the outputs disagree, so nothing was timed: {} prints `{first}`, but {} prints `{second}`{alike}; --any-output allows that",
        rivals[0].id, other.id
    ))))
}

fn without_home(text: &str) -> String {
    let home =
        std::env::home_dir().map(|home| home.to_string_lossy().trim_end_matches('/').to_owned());
    home.filter(|home| !home.is_empty())
        .map_or(text.into(), |home| text.replace(&home, "~"))
}

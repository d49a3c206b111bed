//! Compares whole programs: checks that their outputs agree, and times them in turns.

use std::time::Duration;

use crate::error::{Error, Result};
use crate::measure::machine;
use crate::measure::programs::{self, Fault, Program};
use crate::measure::quiet::Lookout;
use crate::measure::rounds::{self, Budget};
use crate::measure::schedule::{self, Booking};
use crate::results::model::{Group, Implementation, Input, Measurement, Outcome, Run, Suite};
use crate::results::size;
use crate::text::{escape, say};

const PLACEHOLDER: &str = "{input}";

pub(crate) struct Commands {
    pub suite: String,
    pub rivals: Vec<NamedCommand>,
    /// One empty input where the commands take none.
    pub inputs: Vec<String>,
    pub budget: Budget,
    pub time_limit: Duration,
    pub checks_output: bool,
}

#[derive(Clone)]
pub(crate) struct NamedCommand {
    pub name: String,
    pub words: Vec<String>,
}

/// The rivals on one input.
struct Lineup<'a> {
    input: &'a str,
    /// A program that is still in the running, or why it failed.
    entries: Vec<std::result::Result<Program, String>>,
}

impl NamedCommand {
    pub(crate) fn takes_input(&self) -> bool {
        self.words.iter().any(|word| word.contains(PLACEHOLDER))
    }
}

impl Commands {
    /// Neither the commands nor what they print on standard error are kept: they may name a home folder.
    pub(crate) fn measure(&self) -> Result<Suite> {
        let (fewest, most) = (self.budget.rounds.start(), self.budget.rounds.end());
        let rounds = if fewest == most {
            most.to_string()
        } else {
            format!("{fewest} to {most}")
        };
        let method = format!(
            "{rounds} rounds of whole programs that take turns by lot: {}",
            programs::method()
        );
        let run = Run {
            tool: format!("benchbook {}", env!("CARGO_PKG_VERSION")),
            ..machine::run(".".as_ref(), method)
        };

        let mut lineups: Vec<Lineup> = self
            .inputs
            .iter()
            .map(|input| self.verify(input))
            .collect::<Result<_>>()?;
        let booking = |lineup: &Lineup| Booking {
            title: format!("{} {}", self.suite, lineup.input),
            cost: lineup
                .entries
                .iter()
                .flatten()
                .map(|program| program.probe.warm * program.runs())
                .sum(),
            rivals: lineup.entries.len(),
            visits: self.budget.rounds.clone(),
            most_time: Duration::MAX,
        };
        let bookings = lineups.iter().map(booking).collect();
        schedule::spread(bookings, self.budget.time, |index, lookout| {
            self.visit(&mut lineups[index], lookout)
        })?;
        Ok(Suite {
            name: self.suite.clone(),
            runs: vec![run],
            groups: vec![self.group(lineups)],
            ..Suite::default()
        })
    }

    fn verify<'a>(&self, input: &'a str) -> Result<Lineup<'a>> {
        let mut entries = Vec::new();
        for (rival, command) in self.rivals.iter().enumerate() {
            let words = command
                .words
                .iter()
                .map(|word| word.replace(PLACEHOLDER, input))
                .collect();
            entries.push(
                match Program::verify(words, self.time_limit, self.checks_output) {
                    Ok(program) => Ok(program),
                    Err(fault) => Err(self.failure(rival, input, fault)?),
                },
            );
        }
        let answers = entries
            .iter()
            .zip(0..)
            .filter_map(|(entry, rival)| Some((&entry.as_ref().ok()?.probe.answer, rival)));
        let answers: Vec<_> = answers.collect();
        match answers.iter().find(|(answer, _)| *answer != answers[0].0) {
            Some(dissent) => {
                let [first, other] = [&answers[0], dissent].map(|(answer, rival)| {
                    format!("{} prints `{}`", self.id(*rival, input), answer.excerpt)
                });
                let alike = if answers[0].0.excerpt == dissent.0.excerpt {
                    " (they differ further on, or in the space at the end)"
                } else {
                    ""
                };
                Err(Error::check(escape::terminal(&format!(
                    "the outputs disagree, so nothing was timed: {first}, but {other}{alike}; --any-output allows that"
                ))))
            }
            None => Ok(Lineup { input, entries }),
        }
    }

    /// One that fails leaves, and the others are visited again.
    fn visit(&self, lineup: &mut Lineup, lookout: &mut Lookout) -> Result<()> {
        loop {
            let running = lineup
                .entries
                .iter_mut()
                .enumerate()
                .filter_map(|(rival, entry)| Some((rival, entry.as_mut().ok()?)));
            let (rivals, mut programs): (Vec<usize>, Vec<&mut Program>) = running.unzip();
            match programs::visit(&mut programs, lookout) {
                Ok(()) => return Ok(()),
                Err((place, fault)) => {
                    let rival = rivals.get(place).copied().unwrap_or_default();
                    lineup.entries[rival] = Err(self.failure(rival, lineup.input, fault)?);
                }
            }
        }
    }

    /// The reason to store for a program that failed, or the error that ends the whole run.
    fn failure(&self, rival: usize, input: &str, fault: Fault) -> Result<String> {
        let id = escape::terminal(&self.id(rival, input));
        match fault {
            Fault::CannotStart(cause) => {
                let program = escape::excerpt(&self.rivals[rival].words[0]);
                Err(Error::input(format!(
                    "{id}: cannot run `{program}`: {cause}"
                )))
            }
            Fault::OutputChanged(answer) => Err(Error::check(format!(
                "{id} printed something else in a later run, `{}`, so nothing was stored; --any-output allows that",
                escape::terminal(&answer.excerpt)
            ))),
            Fault::Failed { reason, complaint } => {
                let complaint = if complaint.is_empty() {
                    complaint
                } else {
                    format!(", saying `{}`", escape::terminal(&complaint))
                };
                say!("{id} failed: {reason}{complaint}");
                Ok(reason)
            }
        }
    }

    fn id(&self, rival: usize, input: &str) -> String {
        let id = format!("{}/{}", self.suite, self.rivals[rival].name);
        if input.is_empty() {
            id
        } else {
            format!("{id}/{}", without_home(input))
        }
    }

    fn group(&self, lineups: Vec<Lineup>) -> Group {
        let mut group = Group {
            name: self.suite.clone(),
            ..Group::default()
        };
        let named = |command: &NamedCommand| Implementation {
            name: command.name.clone(),
            ..Implementation::default()
        };
        group.implementations = self.rivals.iter().map(named).collect();
        for Lineup { input, entries } in lineups {
            let label = without_home(input);
            let output = entries
                .iter()
                .flatten()
                .next()
                .map(|program| without_home(&program.probe.answer.excerpt));
            for (rival, entry) in entries.into_iter().enumerate() {
                let peak_bytes = entry
                    .as_ref()
                    .ok()
                    .and_then(|program| program.probe.peak_bytes);
                let outcome = entry.map_or_else(Outcome::Failed, |program| {
                    Outcome::Timed(rounds::timing(program.runs() == 1, program.probe.visits))
                });
                let measurement = Measurement::new(
                    self.id(rival, input),
                    self.rivals[rival].name.clone(),
                    label.clone(),
                    outcome,
                );
                group.measurements.push(Measurement {
                    peak_bytes,
                    ..measurement
                });
            }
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

fn without_home(text: &str) -> String {
    let home =
        std::env::home_dir().map(|home| home.to_string_lossy().trim_end_matches('/').to_owned());
    home.filter(|home| !home.is_empty())
        .map_or(text.into(), |home| text.replace(&home, "~"))
}

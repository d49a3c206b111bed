//! Compares whole programs: sets them up, checks that their outputs agree, and times them in rounds.

mod cases;

use std::ops::RangeInclusive;
use std::time::Duration;

use super::constants::FEWEST_ROUNDS;
use super::engine::{Ending, Engine, Rounds};
use super::machine;
use super::rival::{self, INTERRUPTED, Rival};
use super::runner::Fault;
use super::runners::program::{Options, Program, Times, run_hook};
use super::signals::{self, Delay};
use crate::error::{Error, Kind, Result};
use crate::results::model::{Group, Implementation, Input, Measurement, Outcome, Run, Suite};
use crate::results::size;
use crate::text::escape;
use crate::text::paths::without_home;
use cases::{Batch, Contest};
pub(crate) use cases::{MOST_CASES, NamedCommand, Templates, Values};

pub(crate) struct Commands {
    pub suite: String,
    pub templates: Templates,
    pub rounds: RangeInclusive<usize>,
    pub budget: Duration,
    pub options: Options,
}

pub(crate) struct Measured {
    pub suite: Suite,
    /// Each timed benchmark's id, and the runs that its rounds are made of.
    pub runs: Vec<(String, Vec<Times>)>,
    pub ending: Ending,
    pub is_cleaned_up: bool,
}

/// The rivals of each contest in a batch that passed their first run.
type Entered = Vec<Vec<Rival<Program>>>;

impl Commands {
    /// What a program prints on standard error isn't kept, as it may name a home folder.
    pub(crate) fn measure(&self, batches: &[Batch]) -> Result<Measured> {
        let count = |batch: &Batch| batch.contests.iter().map(|each| each.rivals.len()).sum();
        let total: usize = batches.iter().map(count).sum();
        let mut measured = Measured {
            suite: Suite {
                name: self.suite.clone(),
                runs: vec![self.run("")],
                ..Suite::default()
            },
            runs: Vec::new(),
            ending: Ending::Complete,
            is_cleaned_up: true,
        };
        let delay = Delay::begin();
        for batch in batches {
            let first = self.id(&batch.contests[0], &batch.contests[0].rivals[0].0);
            let hook = |what, line| run_hook(what, line, &first, self.options.limit);
            let mut failed = Vec::new();
            let mut entered = Entered::new();
            // Ctrl-C leaves the later batches out, so that their earlier results stay.
            if measured.ending == Ending::Complete && signals::check().is_ok() {
                let setup = batch.setup.as_ref().map(|line| hook("set-up", line));
                let ending = match setup.transpose() {
                    // No clean-up follows, since it could remove what the set-up never made.
                    Err(Fault::Failed(cause)) => {
                        failed.extend(self.ids(batch).map(|id| (id, cause.clone())));
                        Ok(Ending::Complete)
                    }
                    Err(Fault::Fatal(error)) if error.kind() != Kind::Interrupted => Err(error),
                    // Whatever the set-up left running lives until the clean-up is over.
                    _left_running => {
                        let budget = self.budget.mul_f64(count(batch) as f64 / total as f64);
                        let engine = Engine::new(budget, count(batch));
                        let ending = self.time(engine, batch, &mut entered, &mut failed);
                        let clean_up = |line| delay.finish(|| hook("clean-up", line).is_ok());
                        measured.is_cleaned_up &= batch.cleanup.as_ref().is_none_or(clean_up);
                        ending
                    }
                };
                measured.ending = match ending {
                    Err(error) if error.kind() == Kind::Interrupted => Ending::Interrupted,
                    ending => ending?,
                };
            }
            for contest in &batch.contests {
                self.record(contest, &entered, &failed, &mut measured);
            }
        }
        if signals::check().is_err() {
            measured.ending = Ending::Interrupted;
        }
        for group in measured
            .suite
            .groups
            .iter_mut()
            .filter(|group| group.is_sweep())
        {
            size::sort(&mut group.inputs);
        }
        Ok(measured)
    }

    /// `failed` gets the ids and causes of those that fail their first run.
    fn time(
        &self,
        mut engine: Engine,
        batch: &Batch,
        entered: &mut Entered,
        failed: &mut Vec<(String, String)>,
    ) -> Result<Ending> {
        for contest in &batch.contests {
            let mut rivals = Vec::new();
            for (name, launch) in &contest.rivals {
                signals::check()?;
                let id = self.id(contest, name);
                let program = Program::new(id.clone(), launch.clone(), self.options.clone());
                match engine.enter(id.clone(), Box::new(program)) {
                    Ok(rival) => rivals.push(rival),
                    Err(Fault::Failed(cause)) => failed.push((id, cause)),
                    Err(Fault::Fatal(error)) => return Err(error),
                }
            }
            compare_outputs(&rivals)?;
            entered.push(rivals);
        }
        let rounds = Rounds {
            count: self.rounds.clone(),
            relink: &mut || Ok(()),
            is_settled: &rival::are_precise,
            ends_at_failure: false,
        };
        engine.time(entered, rounds)
    }

    fn run(&self, remark: &str) -> Run {
        let (fewest, most) = self.rounds.clone().into_inner();
        let count = match fewest == most {
            true => most.to_string(),
            false => format!("{fewest} to {most}"),
        };
        let shell = match self.templates.uses_shell {
            true => ", each with the start of a shell",
            false => "",
        };
        let how = match self.options.in_turns {
            true => "stopped and continued in turns where they allow it",
            false => "one at a time by the clock, in an order drawn by lot",
        };
        let method = format!("{count} rounds of whole programs{shell}, {how}{remark}");
        Run {
            tool: format!("benchbook {}", env!("CARGO_PKG_VERSION")),
            ..machine::run(".".as_ref(), method)
        }
    }

    fn id(&self, contest: &Contest, name: &str) -> String {
        let group = contest.group.as_ref().map(|group| group.group_name());
        let parts = [
            &*self.suite,
            group.as_deref().unwrap_or(""),
            name,
            &*contest.input,
        ];
        Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("/")
    }

    fn ids(&self, batch: &Batch) -> impl Iterator<Item = String> {
        (batch.contests.iter()).flat_map(|contest| {
            contest
                .rivals
                .iter()
                .map(|(name, _)| self.id(contest, name))
        })
    }

    /// Adds a contest's results to the suite.
    fn record(
        &self,
        contest: &Contest,
        entered: &Entered,
        failed: &[(String, String)],
        Measured { suite, runs, .. }: &mut Measured,
    ) {
        let label = &contest.input;
        let known = (suite.groups.iter()).position(|group| group.parameter == contest.group);
        let at = known.unwrap_or_else(|| {
            suite.groups.push(self.empty_group(contest));
            suite.groups.len() - 1
        });
        let group = &mut suite.groups[at];
        // Rivals with different set-ups weren't in the same rounds, and only a run's rounds are paired.
        let earlier = group
            .measurements
            .iter()
            .filter(|each| each.input == *label);
        let run = earlier.map(|each| each.run + 1).max().unwrap_or(0);
        if run == suite.runs.len() {
            (suite.runs).push(self.run(&format!(", after set-up {}", run + 1)));
        }

        let (fewest, mut answer) = (FEWEST_ROUNDS.min(*self.rounds.start()), None);
        for (name, _) in &contest.rivals {
            let id = self.id(contest, name);
            let measurement = match entered.iter().flatten().find(|rival| rival.id == id) {
                Some(rival) => {
                    answer = answer.or(rival.runner.output.as_ref());
                    let measurement = rival.measurement(name, label, fewest);
                    if measurement.timing().is_some() {
                        runs.push((id, rival.runner.runs_of(&rival.rounds, rival.method.way)));
                    }
                    Measurement {
                        peak_bytes: rival.runner.peak_bytes.filter(|_| rival.failure.is_none()),
                        ..measurement
                    }
                }
                None => {
                    let outcome = match failed.iter().find(|(own, _)| *own == id) {
                        Some((_, cause)) => Outcome::Failed(cause.clone()),
                        None => Outcome::LeftOut(INTERRUPTED.into()),
                    };
                    Measurement::new(id, name.clone(), label.clone(), outcome)
                }
            };
            group.measurements.push(Measurement { run, ..measurement });
            if !group.has(name) {
                group.implementations.push(Implementation {
                    name: name.clone(),
                    ..Implementation::default()
                });
            }
        }
        if run == 0 {
            let answer = answer.map(|output| without_home(&output.excerpt));
            group.inputs.push(Input {
                label: label.clone(),
                work: size::of(label),
                answer: answer.filter(|text| !text.is_empty() && !text.contains(['/', '\\', '\n'])),
                replayed: false,
            });
        }
    }

    fn empty_group(&self, contest: &Contest) -> Group {
        let axis = self.templates.axis().filter(|&name| name != "input");
        Group {
            name: (contest.group.as_ref()).map_or(self.suite.clone(), |group| group.group_name()),
            axis: axis.map(String::from),
            parameter: contest.group.clone(),
            ..Group::default()
        }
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
        "the outputs disagree, so nothing was stored: {} prints `{first}`, but {} prints `{second}`{alike}; --any-output allows that",
        rivals[0].id, other.id
    ))))
}

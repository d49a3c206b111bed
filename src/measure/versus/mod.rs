//! Measures two revisions against each other. docs/regressions.md explains the method.

mod benchmarks;
mod sequential;

use std::time::Duration;

use super::constants::{FEWEST_ROUNDS, FIXED_BUILDS_MARGIN, RELINKED_BUILDS_MARGIN};
use super::engine::{Ending, Engine, Rounds};
use super::rival::Rival;
use super::runner::{Fault, Runner};
use super::runners::Executable;
use crate::cargo::{LinkOrders, Project, Revision};
use crate::error::Result;
use crate::report::changes::{Change, Changes, Threshold, Time, Verdict};
use crate::results::comparison::{Basis, Comparison};
use crate::results::stats;
use benchmarks::{Benchmark, Found};
use sequential::{MOST_ROUNDS, Rule};

/// The usual budget is this, or so much for each benchmark if that is more.
const LEAST_BUDGET: Duration = Duration::from_secs(90);
const BUDGET_A_BENCHMARK: Duration = Duration::from_secs(15);

/// The old side's, and then the new side's.
type Sides<T> = [T; 2];

pub(crate) struct Versus<'a> {
    pub project: &'a Project,
    pub revisions: Sides<&'a Revision>,
    pub filter: &'a str,
    /// The gate's threshold. It is raised to the least that can be trusted.
    pub percent: Option<f64>,
    pub budget: Option<Duration>,
    pub time_limit: Duration,
}

impl Versus<'_> {
    pub(crate) fn measure(&mut self) -> Result<(Changes, Ending)> {
        let [old, new] = self.revisions;
        let (new_build, old_build) = (self.project.build(new)?, self.project.build(old)?);
        let Found {
            benchmarks,
            executables,
            mut rows,
            mut warnings,
        } = benchmarks::find(
            [&old_build.targets, &new_build.targets],
            self.filter,
            self.time_limit,
        )?;
        let mut orders = LinkOrders::of(&Vec::from_iter(
            executables.iter().map(|(target, _)| *target),
        ));
        let (margin, phrase) = match &orders {
            Ok(_) => (
                RELINKED_BUILDS_MARGIN,
                ", each with its own link order".into(),
            ),
            Err(reason) => (
                FIXED_BUILDS_MARGIN,
                format!(" with one link order, since {reason}"),
            ),
        };
        if let Some(asked) = self.percent.filter(|&asked| asked < margin) {
            self.percent = Some(margin);
            warnings.push(format!(
                "two builds can differ by {margin}% through code layout alone, so the gate is at {margin}% and not {asked}%"
            ));
        }

        let usual_budget = LEAST_BUDGET.max(BUDGET_A_BENCHMARK.mul_f64(benchmarks.len() as f64));
        let mut engine = Engine::new(self.budget.unwrap_or(usual_budget), 2 * benchmarks.len());
        let mut pairs = Vec::new();
        for benchmark in benchmarks {
            match enter(&mut engine, benchmark)? {
                Ok(pair) => pairs.push(pair),
                Err(row) => rows.push(row),
            }
        }
        let rule = Rule {
            benchmarks: pairs.len(),
            threshold: Threshold {
                percent: self.percent.unwrap_or(Threshold::USUAL_PERCENT),
                margin_percent: margin,
            },
        };
        let is_settled = |pair: &[Rival<dyn Runner>]| {
            pair.iter().any(|side| side.failure.is_some()) || rule.early(&times(pair)).is_some()
        };
        let executables = executables.iter().map(|(_, executable)| executable);
        let rounds = Rounds {
            count: FEWEST_ROUNDS..=MOST_ROUNDS,
            relink: &mut || Executable::relink(orders.as_mut().ok(), executables.clone()),
            is_settled: &is_settled,
            ends_at_failure: false,
        };
        let ending = engine.time(&mut pairs, rounds)?;

        let most = pairs.iter().flatten().map(|side| side.rounds.len()).max();
        let method = most.map(|rounds| {
            format!(
                "Measured {} against {}, in up to {rounds} paired rounds{phrase}. All intervals hold together with 95% confidence; \
                 up to {margin}% may be code layout.",
                new.label(),
                old.label(),
            )
        });
        let changes = Changes {
            rows: pairs
                .iter()
                .map(|pair| change(pair, rule))
                .chain(rows)
                .collect(),
            method: method.unwrap_or_default(),
            warnings,
        };
        Ok((changes, ending))
    }
}

/// Gives each side its long run. A benchmark that can't go on to rounds has its row at once.
fn enter(
    engine: &mut Engine,
    Benchmark {
        id,
        runners: [old, new],
    }: Benchmark,
) -> Result<std::result::Result<Vec<Rival<dyn Runner>>, Change>> {
    let mut enter = |runner: Option<_>| match runner.map(|runner| engine.enter(id.clone(), runner))
    {
        None => Ok(None),
        Some(Ok(rival)) => Ok(Some(Ok(rival))),
        Some(Err(Fault::Failed(cause))) => Ok(Some(Err(cause))),
        Some(Err(Fault::Fatal(error))) => Err(error),
    };
    let time = |rival: &Rival<dyn Runner>| Time::Nanoseconds(rival.method.time());
    let (old, new, verdict) = match (enter(old)?, enter(new)?) {
        (Some(Ok(old)), Some(Ok(new))) => return Ok(Ok(vec![old, new])),
        // Where both fail, the new side's failure is the one to mend.
        (_, Some(Err(cause))) => return Ok(Err(failed(id, 1, &cause))),
        (Some(Err(cause)), Some(_)) => return Ok(Err(failed(id, 0, &cause))),
        (None, Some(Ok(new))) => (Time::Unknown, time(&new), Verdict::Added),
        (Some(Ok(old)), None) => (time(&old), Time::Unknown, Verdict::Removed),
        (_, None) => (Time::Unknown, Time::Unknown, Verdict::Removed),
    };
    Ok(Err(Change {
        id,
        old,
        new,
        comparison: None,
        verdict,
        timed: None,
    }))
}

fn times(pair: &[Rival<dyn Runner>]) -> Sides<Vec<f64>> {
    [pair[0].times(), pair[1].times()]
}

fn change(pair: &[Rival<dyn Runner>], rule: Rule) -> Change {
    let id = pair[0].id.clone();
    if let Some((side, cause)) = [1, 0]
        .into_iter()
        .find_map(|side| Some((side, pair[side].failure.as_ref()?)))
    {
        return failed(id, side, cause);
    }
    let times = times(pair);
    let Some(ratio) = rule.early(&times).or_else(|| rule.last(&times)) else {
        return Change::unmeasured(id, "it gave no time that can be compared".into());
    };
    let basis = match times[0].len() == times[1].len() {
        true => Basis::Paired,
        false => Basis::UnequalRounds,
    };
    let advice = "give it more time with --budget SECONDS or a filter, or use a quieter machine";
    Change {
        id,
        old: Time::Nanoseconds(stats::mean(&times[0])),
        new: Time::Nanoseconds(stats::mean(&times[1])),
        comparison: Some(Comparison { ratio, basis }),
        verdict: (rule.threshold.verdict(ratio)).unwrap_or_else(|| rule.threshold.too_wide(advice)),
        timed: pair.iter().map(|side| side.method.way).max(),
    }
}

/// The row of a benchmark that gave no time on one side.
fn failed(id: String, side: usize, cause: &str) -> Change {
    let (old, new, when) = match side {
        0 => (Time::Failed, Time::Unknown, "fails on the old side"),
        _ => (Time::Unknown, Time::Failed, "now fails"),
    };
    Change {
        old,
        new,
        ..Change::unmeasured(id, format!("{when}: {cause}"))
    }
}

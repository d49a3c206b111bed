//! Measures the working tree against a git revision. docs/regressions.md explains the method.

mod build;
mod checkout;
mod contest;
mod layout;
mod lineup;
mod order;
mod sequential;
mod visit;

use std::time::{Duration, Instant};

use crate::error::Result;
use crate::harness::arguments::CargoArguments;
use crate::report::changes::Changes;
use crate::text::{say, units};
use build::Builds;
use contest::Contest;
use layout::Layouts;
use lineup::Lineup;
use sequential::{MOST_ROUNDS, Rule};

/// The change that is looked for where no gate is set.
const USUAL_PERCENT: f64 = 5.0;
/// Undecided benchmarks are measured for this long in all, or for the sum of their shares.
const LEAST_BUDGET: Duration = Duration::from_secs(48);
const BUDGET_A_BENCHMARK: Duration = Duration::from_secs(6);

/// One of a thing for the revision, and one for the working tree.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Sides<T> {
    old: T,
    new: T,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Side {
    Old,
    New,
}

impl<T> Sides<T> {
    fn map<U>(self, change: impl Fn(T) -> U) -> Sides<U> {
        Sides {
            old: change(self.old),
            new: change(self.new),
        }
    }

    fn get(&self, side: Side) -> &T {
        match side {
            Side::Old => &self.old,
            Side::New => &self.new,
        }
    }
}

/// Returns the changes, and the gate's percentage: `percent`, or the least that can be trusted.
pub(crate) fn measure(
    revision: &str,
    filter: &str,
    percent: Option<f64>,
    time_limit: Duration,
    arguments: &CargoArguments,
) -> Result<(Changes, Option<f64>)> {
    let builds = Builds::make(revision, arguments)?;
    let started = Instant::now();
    let mut lineup = Lineup::of(&builds, filter, time_limit)?;
    let layouts = Layouts::of(&lineup.targets);
    let mut warnings = [builds.warnings.clone(), lineup.warnings.clone()].concat();

    let least = layouts.margin_percent();
    if let Some(asked) = percent.filter(|&asked| asked < least) {
        warnings.push(format!(
            "two builds can differ by {least}% through code layout alone, so the gate is at {least}% and not {asked}%"
        ));
    }
    let percent = percent.map(|asked| asked.max(least));
    let rule = Rule {
        benchmarks: lineup.contests.len(),
        margin: 1.0 + least / 100.0,
        threshold: 1.0 + percent.unwrap_or(USUAL_PERCENT) / 100.0,
    };
    let budget = LEAST_BUDGET.max(BUDGET_A_BENCHMARK.mul_f64(rule.benchmarks as f64));
    let rounds = play(&mut lineup, &layouts, rule, &builds, started + budget)?;

    let method = match rounds {
        0 => String::new(),
        _ => format!(
            "Against {}, in up to {rounds} paired rounds{}. All intervals hold together with 95% confidence; \
             up to {least}% may be code layout.",
            builds.commit,
            layouts.phrase(),
        ),
    };
    let measured = lineup
        .contests
        .into_iter()
        .map(|contest| contest.into_change(rule));
    let changes = Changes {
        rows: measured.chain(lineup.unopposed).collect(),
        method,
        warnings,
    };
    Ok((changes, percent))
}

/// Plays rounds until every contest is decided or the time is up, and returns their number.
fn play(
    lineup: &mut Lineup,
    layouts: &Layouts,
    rule: Rule,
    builds: &Builds,
    deadline: Instant,
) -> Result<usize> {
    let mut last_said = None::<Instant>;
    for played in 0..MOST_ROUNDS {
        let mut open: Vec<&mut Contest> = (lineup.contests.iter_mut())
            .filter(|contest| contest.is_open())
            .collect();
        if open.is_empty() || (played >= rule.least_rounds() && Instant::now() > deadline) {
            return Ok(played);
        }
        if last_said.is_none_or(|said| said.elapsed() > Duration::from_secs(10)) {
            let count = units::plural(open.len(), "benchmark");
            say!("round {}: {count} to decide", played + 1);
            last_said = Some(Instant::now());
        }
        let needed = open.iter().map(|contest| contest.target).collect();
        let targets = layouts.draw(&lineup.targets, &needed)?;
        fastrand::shuffle(&mut open);
        for contest in open {
            contest.play(&targets[contest.target], &builds.scratch, rule);
        }
    }
    Ok(MOST_ROUNDS)
}

//! Measures the working tree against a git revision. docs/regressions.md explains the method.

mod contest;
mod lineup;
mod sequential;
mod visit;

use std::time::{Duration, Instant};

use crate::cargo::{LinkOrders, Project, Revision};
use crate::error::Result;
use crate::report::changes::{Changes, Threshold};
use crate::text::{say, units};
use contest::Contest;
use lineup::Lineup;
use sequential::{MOST_ROUNDS, Rule};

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
    project: &Project,
    old: &Revision,
    new: &Revision,
    filter: &str,
    percent: Option<f64>,
    time_limit: Duration,
) -> Result<(Changes, Option<f64>)> {
    let (new_build, old_build) = (project.build(new)?, project.build(old)?);
    let built = Sides {
        old: old_build.targets.clone(),
        new: new_build.targets.clone(),
    };
    let started = Instant::now();
    let mut lineup = Lineup::of(&built, project.scratch(), filter, time_limit)?;
    let targets = lineup
        .targets
        .iter()
        .flat_map(|sides| [&sides.old, &sides.new]);
    let mut orders = LinkOrders::of(&Vec::from_iter(targets));
    let mut warnings = Vec::new();

    let (least, phrase) = match &orders {
        Ok(_) => (2.0, ", each with its own link order".into()),
        Err(reason) => (5.0, format!(" with one link order, since {reason}")),
    };
    if let Some(asked) = percent.filter(|&asked| asked < least) {
        warnings.push(format!(
            "two builds can differ by {least}% through code layout alone, so the gate is at {least}% and not {asked}%"
        ));
    }
    let percent = percent.map(|asked| asked.max(least));
    let rule = Rule {
        benchmarks: lineup.contests.len(),
        threshold: Threshold {
            percent: percent.unwrap_or(Threshold::USUAL_PERCENT),
            margin_percent: least,
        },
    };
    let budget = LEAST_BUDGET.max(BUDGET_A_BENCHMARK.mul_f64(rule.benchmarks as f64));
    let rounds = play(
        &mut lineup,
        orders.as_mut().ok(),
        rule,
        project,
        started + budget,
    )?;

    let method = match rounds {
        0 => String::new(),
        _ => format!(
            "Measured {} against {}, in up to {rounds} paired rounds{phrase}. All intervals hold together with 95% confidence; \
             up to {least}% may be code layout.",
            new.label(),
            old.label(),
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
    mut orders: Option<&mut LinkOrders>,
    rule: Rule,
    project: &Project,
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
        let mut targets = lineup.targets.clone();
        if let Some(orders) = &mut orders {
            let is_needed = |index| open.iter().any(|contest| contest.target == index / 2);
            for (sides, drawn) in targets
                .iter_mut()
                .zip(orders.draw_only(is_needed)?.chunks(2))
            {
                (sides.old.program, sides.new.program) = (drawn[0].clone(), drawn[1].clone());
            }
        }
        fastrand::shuffle(&mut open);
        for contest in open {
            contest.play(&targets[contest.target], project.scratch(), rule);
        }
    }
    Ok(MOST_ROUNDS)
}

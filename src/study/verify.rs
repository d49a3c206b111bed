//! Gives a study's benchmarks their long runs, in an order that ties every answer to the baseline's.

use std::time::Duration;

use super::grid::Grid;
use super::options::Options;
use super::programs::Programs;
use crate::error::{Error, Result};
use crate::measure::engine::Engine;
use crate::measure::protocol::{Facts, Listed};
use crate::measure::rival::Rival;
use crate::measure::runner::Runner;
use crate::measure::runners::worker::{Peers, Worker};
use crate::results::model::Outcome;
use crate::text::{escape, say, units};

const LONGEST_IN_A_QUICK_RUN: Duration = Duration::from_millis(300);

/// Returns the rivals on each input, in the order of the cells that are still due.
pub(super) fn enter(
    grid: &mut Grid,
    engine: &mut Engine,
    programs: &Programs,
    options: &Options,
) -> Result<Vec<Vec<Rival<Worker>>>> {
    let plan = grid.plan;
    let due = units::plural(grid.due().count(), "benchmark");
    say!("{}: verifying {due}", plan.name);
    let too_slow = || Outcome::LeftOut("too slow for a quick run".into());
    let longest = match options.quick {
        true => LONGEST_IN_A_QUICK_RUN.as_nanos() as f64,
        false => f64::INFINITY,
    };
    // Each implementation's group and time for a unit of work, on its latest input.
    let mut paces = vec![None; plan.implementations.len()];
    let mut groups = Vec::new();
    for (index, row) in grid.rows.iter_mut().enumerate() {
        let input = plan.inputs.get(index);
        let work =
            input.and_then(|input| Some((&input.group, input.work.filter(|&work| work > 0.0)?)));
        let listed = |rival, id: &str| match input {
            Some(_) => plan.listed(index, rival),
            None => Listed {
                id: id.into(),
                witness: None,
            },
        };
        let baseline = row.iter().position(|cell| !cell.is_skipped());
        let is_alone = row.iter().filter(|cell| cell.is_due()).count() == 1;
        let (mut rivals, mut verified, peers) = (Vec::new(), Vec::new(), Peers::default());
        for (rival, cell) in row.iter_mut().enumerate().filter(|(_, cell)| cell.is_due()) {
            let forecast = match (paces[rival], work) {
                (Some((earlier, pace)), Some((group, work))) if earlier == group => pace * work,
                _ => 0.0,
            };
            if forecast > 2.0 * longest {
                cell.leave_untimed(too_slow());
                continue;
            }
            let (function, recipe) = (plan.implementations[rival].function, plan.recipe_of(rival));
            let executable = programs.executable(recipe);
            let mut worker = Worker::new(executable, listed(rival, &cell.id), options.time_limit);
            // The others are checked against the baseline, which then needs no second opinion.
            if Some(rival) == baseline && !is_alone {
                worker.witness = None;
            }
            worker.witness = quickest(&verified, function).or(worker.witness);
            if input.is_some_and(|input| input.size.is_some()) {
                worker.peers = peers.clone();
            }
            let mut entered = engine.enter(cell.id.clone(), worker)?;
            let time = entered.method.time();
            // A short call is mostly what doesn't grow with the work.
            paces[rival] = work
                .filter(|_| time > longest / 100.0)
                .map(|(group, work)| (group, time / work));
            cell.answer = Some(entered.runner.facts.answers[0].excerpt.clone());
            if recipe.is_some() {
                let mut earlier = rivals.iter().map(|(_, rival): &(_, Rival<Worker>)| rival);
                let usual = listed(function, "");
                let known = earlier.find(|rival| rival.id == usual.id);
                check_build(&entered, usual, known, programs, options)?;
            } else if !plan.is_approximate {
                // Errors within a tolerance would add up along a chain of witnesses.
                verified.push((time, function, cell.id.clone()));
            }
            entered.runner.witness = listed(rival, &cell.id).witness;
            match time > longest {
                true => cell.leave_untimed(too_slow()),
                false => rivals.push((function, entered)),
            }
        }
        let rivals = Vec::from_iter(rivals.into_iter().map(|(function, mut rival)| {
            let witness = &mut rival.runner.witness;
            *witness = quickest(&verified, function).or(witness.take());
            rival
        }));
        groups.extend(Some(rivals).filter(|rivals| !rivals.is_empty()));
    }
    Ok(groups)
}

/// Of the verified benchmarks' times, functions and ids, the quickest whose function isn't `own`.
fn quickest(verified: &[(f64, usize, String)], own: usize) -> Option<String> {
    let others = verified.iter().filter(|(_, function, _)| *function != own);
    let (.., id) = others.min_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(id.clone())
}

/// A witness runs in the same program, so it can't show that a whole build answers otherwise.
/// The `usual` build's benchmark is run here, unless its answers are `known` from its own long run.
fn check_build(
    rival: &Rival<Worker>,
    usual: Listed,
    known: Option<&Rival<Worker>>,
    programs: &Programs,
    options: &Options,
) -> Result<()> {
    let own = (&*rival.id, &rival.runner.facts);
    if let Some(known) = known {
        return compare_builds(own, (&known.id, &known.runner.facts));
    }
    let id = usual.id.clone();
    let mut worker = Worker::new(programs.executable(None), usual, options.time_limit);
    worker.long_run(Duration::ZERO)?;
    compare_builds(own, (&id, &worker.facts))
}

fn compare_builds((id, own): (&str, &Facts), (usual_id, usual): (&str, &Facts)) -> Result<()> {
    let mut answers = own.answers.iter().zip(&usual.answers);
    let disagreement = match own.approximate.as_ref().zip(usual.approximate.as_ref()) {
        Some((own, usual)) => answers.next().filter(|_| own != usual),
        None => answers.find(|(own, usual)| !own.prints_like(usual)),
    };
    disagreement.map_or(Ok(()), |(own, usual)| {
        Err(Error::check(escape::terminal(&format!(
            "the builds' answers disagree: {id} gives {}, but {usual_id} gives {}",
            own.excerpt, usual.excerpt
        ))))
    })
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;
    use crate::measure::answer::AnswerWriter;
    use crate::measure::approximate::Approximate;

    #[test]
    fn builds_must_agree_on_every_seed() {
        let facts = |answers: &[&str], number: Option<f64>| {
            let answer = |text: &&str| {
                let mut writer = AnswerWriter::default();
                writer.write_all(text.as_bytes()).unwrap();
                writer.finish()
            };
            Facts {
                answers: answers.iter().map(answer).collect(),
                approximate: number.map(|number| Approximate::new([number].into_iter(), 0.01)),
                ..Facts::default()
            }
        };
        let agree = |own, usual| compare_builds(("a (native)", &own), ("a", &usual)).is_ok();
        assert!(agree(
            facts(&["1", "{1, 2}"], None),
            facts(&["1", "{2, 1}", "3"], None)
        ));
        assert!(!agree(
            facts(&["1", "[1, 2]"], None),
            facts(&["1", "[2, 1]"], None)
        ));
        let near = |number: f64| facts(&[&number.to_string()], Some(number));
        assert!(agree(near(100.5), near(100.0)) && !agree(near(102.0), near(100.0)));
    }
}

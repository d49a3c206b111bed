//! Gives a study's benchmarks their long runs, in an order that ties every answer to the baseline's.

use std::time::Duration;

use super::grid::Grid;
use super::options::Options;
use crate::error::Result;
use crate::measure::engine::Engine;
use crate::measure::protocol::Listed;
use crate::measure::rival::Rival;
use crate::measure::runners::Executable;
use crate::measure::runners::worker::{Peers, Worker};
use crate::results::model::Outcome;
use crate::text::{say, units};

const LONGEST_IN_A_QUICK_RUN: Duration = Duration::from_millis(300);

/// Returns the rivals on each input, in the order of the cells that are still due.
pub(super) fn enter(
    grid: &mut Grid,
    engine: &mut Engine,
    executable: &Executable,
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
            let mut worker = Worker::new(executable, listed(rival, &cell.id), options.time_limit);
            // The others are checked against the baseline, which then needs no second opinion.
            if Some(rival) == baseline && !is_alone {
                worker.witness = None;
            }
            worker.witness = quickest(&verified, &cell.id).or(worker.witness);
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
            verified.push((time, cell.id.clone()));
            entered.runner.witness = listed(rival, &cell.id).witness;
            match time > longest {
                true => cell.leave_untimed(too_slow()),
                false => rivals.push(entered),
            }
        }
        for rival in &mut rivals {
            let witness = &mut rival.runner.witness;
            *witness = quickest(&verified, &rival.id).or(witness.take());
        }
        groups.extend(Some(rivals).filter(|rivals| !rivals.is_empty()));
    }
    Ok(groups)
}

/// Of the verified benchmarks' times and ids, the quickest that isn't `own`.
fn quickest(verified: &[(f64, String)], own: &str) -> Option<String> {
    let others = verified.iter().filter(|(_, id)| id != own);
    others
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, id)| id.clone())
}

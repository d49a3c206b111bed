//! Times cases in interleaved rounds, so that a slow minute hits every rival alike.

use std::time::Duration;

use super::job::Workbench;
use super::plan::{Budget, Case};
use super::progress::Progress;
use crate::error::Result;

/// Starting a process, and criterion's own arithmetic and files.
const OVERHEAD: Duration = Duration::from_millis(10);

/// The order in which one round takes the cases: those of one size stay together, and each round
/// starts one place further along among them.
fn order(sizes: &[u64], round: usize) -> Vec<usize> {
    let mut order: Vec<usize> = (0..sizes.len()).collect();
    for rivals in order.chunk_by_mut(|&a, &b| sizes[a] == sizes[b]) {
        rivals.rotate_left(round % rivals.len());
    }
    order
}

/// Each case's time in every round, in nanoseconds a call. Cases of one size must be neighbours.
pub(super) fn time(
    cases: &[&Case],
    budget: &Budget,
    workbench: &Workbench,
    progress: &mut Progress,
    announce_round: impl Fn(&Progress, usize),
) -> Result<Vec<Vec<f64>>> {
    let sizes: Vec<u64> = cases.iter().map(|case| case.subject.size).collect();
    let mut medians = vec![Vec::new(); cases.len()];
    for round in 0..budget.rounds {
        announce_round(progress, round + 1);
        for index in order(&sizes, round) {
            let case = cases[index];
            medians[index].push(progress.step(&case.subject.id(), cost(case, budget), || {
                if is_single_call(case, budget) {
                    workbench
                        .call(&case.subject)
                        .map(|called| called.nanoseconds)
                } else {
                    workbench.sample(&case.subject, budget.sampling)
                }
            })?);
        }
    }
    Ok(medians)
}

/// About how long a case takes in one round.
pub(super) fn cost(case: &Case, budget: &Budget) -> Duration {
    let sampling = budget.sampling;
    if is_single_call(case, budget) {
        return case.call_time + OVERHEAD;
    }
    let measuring = sampling
        .measuring
        .max(case.call_time * sampling.samples as u32);
    sampling.warm_up.max(case.call_time) + measuring + OVERHEAD
}

pub(super) fn is_single_call(case: &Case, budget: &Budget) -> bool {
    case.call_time > budget.longest_sampled
}

#[cfg(test)]
mod tests {
    #[test]
    fn rivals_stay_together_and_take_turns_to_go_first() {
        let orders = [0, 1, 2].map(|round| super::order(&[4, 4, 4, 9, 9], round));
        assert_eq!(orders, [[0, 1, 2, 3, 4], [1, 2, 0, 4, 3], [2, 0, 1, 3, 4]]);
    }
}

//! Shares a run's time among its rivals.
//!
//! A busy neighbour slows unlike code unequally, for seconds at a time, so every rival's rounds are
//! spread over the whole run. Only its cost and its way of timing decide how many it gets.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::constants::{SINGLE_CALLS, UNLIKE_COST};

/// Rivals of one group that are in the same rounds, so that their times can be paired.
pub(super) struct Tier {
    pub group: usize,
    pub members: Vec<usize>,
    /// The seconds of one round, and how many it has had.
    pub cost: f64,
    pub done: usize,
    /// How noisy a round is expected to be, summed over its members.
    pub variance: f64,
    /// It is due when this reaches 1.
    credit: f64,
}

/// Divides a group at its widest gaps in cost, so that a dear rival doesn't starve the cheap ones.
pub(super) fn tiers(group: usize, costs: &[Duration]) -> Vec<Tier> {
    let cost = |rival: usize| costs[rival].max(SINGLE_CALLS);
    let mut by_cost = Vec::from_iter(0..costs.len());
    by_cost.sort_by_key(|&rival| cost(rival));
    let (mut undivided, mut tiers) = (vec![by_cost], Vec::new());
    while let Some(mut members) = undivided.pop() {
        let gap =
            |low: usize, high: usize| cost(members[high]).div_duration_f64(cost(members[low]));
        let widest = (1..members.len()).max_by(|&a, &b| gap(a - 1, a).total_cmp(&gap(b - 1, b)));
        match widest.filter(|_| gap(0, members.len() - 1) > UNLIKE_COST) {
            Some(place) => {
                let dearer = members.split_off(place);
                undivided.extend([members, dearer]);
            }
            None => tiers.push(Tier {
                group,
                members,
                cost: 0.0,
                done: 0,
                variance: 1.0,
                credit: 1.0,
            }),
        }
    }
    tiers
}

/// What is left to do.
pub(super) struct Plan {
    /// For each tier, whether it is in the next round.
    pub due: Vec<bool>,
    pub length: Duration,
}

/// Plans the rounds that fit in `time`, where each also has an `overhead`. None if none is left.
pub(super) fn plan(
    tiers: &mut [Tier],
    rounds: &RangeInclusive<usize>,
    time: Duration,
    overhead: Duration,
) -> Option<Plan> {
    // Rounds in proportion to this make the sum of all the times' variances least (Neyman's allocation).
    let worth = |tier: &Tier| (tier.variance / tier.cost.max(1e-6)).sqrt();
    let left_at = |effort: f64| {
        let wanted = |tier| ((effort * worth(tier)) as usize).clamp(*rounds.start(), *rounds.end());
        Vec::from_iter(
            tiers
                .iter()
                .map(|tier| wanted(tier).saturating_sub(tier.done)),
        )
    };
    let length = |left: &[usize]| {
        let seconds = (tiers.iter().zip(left)).map(|(tier, &left)| tier.cost * left as f64);
        let most = left.iter().copied().max().unwrap_or(0);
        Duration::from_secs_f64(seconds.sum::<f64>().abs()) + overhead * most as u32
    };
    let ample = |tier| (*rounds.end() + 1) as f64 / worth(tier);
    let (mut low, mut high) = (0.0, tiers.iter().map(ample).fold(0.0, f64::max));
    for _ in 0..40 {
        let middle = f64::midpoint(low, high);
        match length(&left_at(middle)) <= time {
            true => low = middle,
            false => high = middle,
        }
    }
    let left = left_at(low);
    let (length, most) = (
        length(&left),
        left.iter().copied().max().filter(|&most| most > 0)?,
    );
    let is_due = |(tier, left): (&mut Tier, usize)| {
        tier.credit += left as f64 / most as f64;
        let is_due = left > 0 && tier.credit >= 1.0;
        // By lot, or all the dear tiers would be due together.
        tier.credit = match (is_due, tier.done) {
            (true, 0) => fastrand::f64(),
            (true, _) => tier.credit - 1.0,
            (false, _) => tier.credit,
        };
        is_due
    };
    Some(Plan {
        due: tiers.iter_mut().zip(left).map(is_due).collect(),
        length,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn divided(milliseconds: &[u64]) -> Vec<Tier> {
        let costs = milliseconds.iter().copied().map(Duration::from_millis);
        let mut tiers = tiers(0, &Vec::from_iter(costs));
        for tier in &mut tiers {
            let each = tier.members.iter().map(|&rival| milliseconds[rival]);
            tier.cost = each.sum::<u64>() as f64 / 1000.0;
        }
        tiers.sort_by_key(|tier| tier.members.clone());
        tiers
    }

    /// The rounds that each tier is in, and the seconds that they take.
    fn played(mut tiers: Vec<Tier>, budget: f64) -> (Vec<Vec<usize>>, f64) {
        let (mut rounds, mut spent) = (vec![Vec::new(); tiers.len()], 0.0);
        for round in 0.. {
            let left = Duration::from_secs_f64(f64::max(budget - spent, 0.0));
            let Some(plan) = plan(&mut tiers, &(3..=40), left, Duration::ZERO) else {
                break;
            };
            for (index, tier) in tiers.iter_mut().enumerate().filter(|(at, _)| plan.due[*at]) {
                (tier.done, spent) = (tier.done + 1, spent + tier.cost);
                rounds[index].push(round);
            }
        }
        (rounds, spent)
    }

    #[test]
    fn only_rivals_of_unlike_cost_are_divided() {
        let members = |costs| Vec::from_iter(divided(costs).into_iter().map(|tier| tier.members));
        assert_eq!(members(&[1, 6, 70]), [[0, 1, 2]]);
        let dear_maps = members(&[4000, 3100, 1400, 750, 420]);
        assert_eq!(dear_maps, [vec![1, 0], vec![4, 3, 2]]);
    }

    #[test]
    fn cheap_rivals_get_more_rounds_and_dear_ones_span_the_run() {
        fastrand::seed(1);
        let (rounds, spent) = played(divided(&[100, 6400]), 36.0);
        assert!((35.0..36.01).contains(&spent), "{spent}");
        assert_eq!([rounds[0].len(), rounds[1].len()], [40, 5]);
        assert!(rounds[1][0] == 0 && rounds[1][4] > 25, "{:?}", rounds[1]);
    }

    #[test]
    fn the_fewest_rounds_are_played_whatever_they_cost() {
        let (rounds, _) = played(divided(&[100, 6400]), 0.0);
        assert_eq!(rounds, [[0, 1, 2]; 2]);
    }
}

//! Who is fastest over many inputs, by the geometric mean of ratios.
//!
//! Only those that have a time on every input get a place, so that nobody gains by skipping one.

use std::collections::{BTreeMap, HashMap};

use super::comparison::Comparison;
use super::describe::short_input;
use super::model::{Group, Measurement, Outcome, Suite};
use super::stats::Ratio;
use crate::text::units;

/// Up to so many inputs, a table of times shows at a glance what a ranking would.
const FEW_INPUTS: usize = 4;

/// The times of some rivals on every input that any of them has a time on.
pub(crate) struct Scoreboard<'a> {
    inputs: Vec<(&'a Group, &'a str)>,
    pub rivals: Vec<Entrant<'a>>,
    /// One of the measurements that a filter or a quick run left out.
    pub left_out: Option<&'a Measurement>,
}

pub(crate) struct Entrant<'a> {
    pub name: &'a str,
    /// The place of its implementation in the first group that has it.
    pub index: usize,
    /// By the input's place on the board. Each has a ratio to any other.
    times: BTreeMap<usize, &'a Measurement>,
}

/// One rival's time over another's, on the inputs that both have.
pub(crate) struct Overall<'a> {
    pub comparison: Comparison,
    /// The two measurements on each of those inputs, in the order of the ratio.
    pub pairs: Vec<[&'a Measurement; 2]>,
    pub lowest: Extreme,
    pub highest: Extreme,
}

/// The ratio on one input, and that input in words.
pub(crate) struct Extreme {
    pub comparison: Comparison,
    pub input: String,
}

/// A row of a ranking.
pub(crate) struct Placed<'b, 'a> {
    pub rival: &'b Entrant<'a>,
    /// From 1. None for a rival that lacks some inputs.
    pub place: Option<usize>,
    /// Its time over the leader's. None for the leader, and for a rival without any time.
    pub behind: Option<Overall<'a>>,
}

impl<'a> Scoreboard<'a> {
    /// Of the measurements in these groups that `keep` accepts.
    pub(crate) fn new(
        groups: impl IntoIterator<Item = &'a Group>,
        keep: impl Fn(&Group, &Measurement) -> bool,
    ) -> Self {
        let (mut inputs, mut rivals, mut left_out) = (Vec::new(), Vec::<Entrant>::new(), None);
        let mut numbers: HashMap<&str, usize> = HashMap::new();
        for group in groups {
            let mut by_name: HashMap<&str, Vec<&Measurement>> = HashMap::new();
            let mut places: HashMap<&str, usize> = HashMap::new();
            for case in group.measurements.iter().filter(|case| keep(group, case)) {
                by_name.entry(&case.name).or_default().push(case);
                places.extend(case.work().map(|_| (&*case.input, 0)));
                if matches!(case.outcome, Outcome::LeftOut(_)) {
                    left_out = left_out.or(Some(case));
                }
            }
            for input in &group.inputs {
                if let Some(place) = places.get_mut(&*input.label) {
                    *place = inputs.len();
                    inputs.push((group, &*input.label));
                }
            }
            for (index, implementation) in group.implementations.iter().enumerate() {
                let name = &*implementation.name;
                let Some(cases) = by_name.remove(name) else {
                    continue;
                };
                let number = *numbers.entry(name).or_insert_with(|| {
                    let times = BTreeMap::new();
                    rivals.push(Entrant { name, index, times });
                    rivals.len() - 1
                });
                let timed = cases.into_iter().filter(|case| case.work().is_some());
                (rivals[number].times).extend(timed.map(|case| (places[&*case.input], case)));
            }
        }
        Self {
            inputs,
            rivals,
            left_out,
        }
    }

    /// Of all the suite's groups that have rivals.
    pub(crate) fn of(suite: &'a Suite) -> Self {
        let groups = suite.groups.iter();
        let groups = groups.filter(|group| group.has_rivals() && !group.is_history());
        Self::new(groups, |_, _| true)
    }

    pub(crate) fn input_count(&self) -> usize {
        self.inputs.len()
    }

    pub(crate) fn is_complete(&self, rival: &Entrant) -> bool {
        rival.times.len() == self.inputs.len() && !self.inputs.is_empty()
    }

    /// `lacks 2 of 6 inputs`; none if it has them all.
    pub(crate) fn lack(&self, rival: &Entrant) -> Option<String> {
        let missing = self.inputs.len() - rival.times.len();
        let all = units::plural(self.inputs.len(), "input");
        (missing > 0).then(|| format!("lacks {missing} of {all}"))
    }

    /// Every measurement that counts.
    pub(crate) fn measurements(&self) -> impl Iterator<Item = &'a Measurement> {
        (self.rivals.iter()).flat_map(|rival| rival.times.values().copied())
    }

    /// The time of `above` over that of `below`. None if they share no input.
    pub(crate) fn compare(&self, above: &Entrant<'a>, below: &Entrant<'a>) -> Option<Overall<'a>> {
        let shared = Vec::from_iter(above.times.iter().filter_map(|(&input, &ours)| {
            let theirs = *below.times.get(&input)?;
            Some((input, [ours, theirs], Comparison::of(ours, theirs)?))
        }));
        let comparisons = || shared.iter().map(|&(input, _, ratio)| (input, ratio));
        let order = |a: &(usize, Comparison), b: &(usize, Comparison)| {
            a.1.ratio.value.total_cmp(&b.1.ratio.value)
        };
        let extreme = |(input, comparison)| Extreme {
            comparison,
            input: self.input_text(input),
        };
        let ratios = Vec::from_iter(comparisons().map(|(_, each)| each.ratio));
        Some(Overall {
            comparison: Comparison {
                basis: comparisons().map(|(_, each)| each.basis).max()?,
                ratio: Ratio::geometric_mean(&ratios)?,
            },
            lowest: extreme(comparisons().min_by(order)?),
            highest: extreme(comparisons().max_by(order)?),
            pairs: shared.iter().map(|&(_, pair, _)| pair).collect(),
        })
    }

    /// Those that have every input, from the fastest, and then the others. Empty if none has all.
    pub(crate) fn ranking(&self) -> Vec<Placed<'_, 'a>> {
        let complete = self.rivals.iter().filter(|rival| self.is_complete(rival));
        let leader = complete.reduce(|best, next| match self.compare(next, best) {
            Some(overall) if overall.comparison.ratio.value < 1.0 => next,
            _ => best,
        });
        let Some(leader) = leader else {
            return Vec::new();
        };
        let (first, others): (Vec<&Entrant>, Vec<&Entrant>) =
            (self.rivals.iter()).partition(|rival| rival.name == leader.name);
        let mut rows = Vec::from_iter(first.into_iter().chain(others).map(|rival| Placed {
            rival,
            place: self.is_complete(rival).then_some(1),
            behind: (self.compare(rival, leader)).filter(|_| rival.name != leader.name),
        }));
        let key = |row: &Placed| match (row.place, &row.behind) {
            (Some(_), Some(behind)) => behind.comparison.ratio.value,
            _ => f64::INFINITY,
        };
        rows[1..].sort_by(|a, b| key(a).total_cmp(&key(b)));
        for (place, number) in rows.iter_mut().flat_map(|row| &mut row.place).zip(1..) {
            *place = number;
        }
        rows
    }

    /// Whether a ranking tells more than a look at the times: there are many inputs, or the order
    /// is another on one of them.
    pub(crate) fn is_news(&self) -> bool {
        let mut placed = self.ranking();
        placed.retain(|row| row.place.is_some());
        let swaps = |pair: &[Placed<'_, 'a>]| {
            let overall = self.compare(pair[1].rival, pair[0].rival);
            let lowest = overall.map(|overall| overall.lowest.comparison.ratio);
            lowest.is_some_and(|ratio| ratio.value < 1.0 && !ratio.is_tie())
        };
        placed.len() > 1 && (self.inputs.len() > FEW_INPUTS || placed.windows(2).any(swaps))
    }

    /// `10k keys`, with the group's name where the board has several.
    fn input_text(&self, input: usize) -> String {
        let (group, label) = self.inputs[input];
        let is_alone = [self.inputs.first(), self.inputs.last()]
            .iter()
            .flatten()
            .all(|(other, _)| other.name == group.name);
        match label {
            "" => group.name.clone(),
            _ if is_alone || group.name.is_empty() => group.input_text(label),
            _ => format!("{}, {}", short_input(label), group.name),
        }
    }
}

impl Placed<'_, '_> {
    /// What to print in a column headed "against the fastest".
    pub(crate) fn describe(&self, board: &Scoreboard) -> String {
        let ratio = self.behind.as_ref().map(|behind| behind.comparison);
        match (board.lack(self.rival), ratio) {
            (None, None) => "1.00×".into(),
            (None, Some(ratio)) => ratio.describe(),
            (Some(lack), None) => format!("not ranked: {lack}"),
            (Some(lack), Some(ratio)) => {
                format!("not ranked: {lack}; {} on the rest", ratio.ratio_text())
            }
        }
    }
}

impl Extreme {
    /// `1.52× at 10k keys`.
    pub(crate) fn text(&self) -> String {
        match &*self.input {
            "" => self.comparison.ratio_text(),
            input => format!("{} at {input}", self.comparison.ratio_text()),
        }
    }
}

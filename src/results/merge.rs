//! Keeps earlier measurements where a filtered or quick run left gaps.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::counts::Counts;
use super::model::{Group, Measurement, Outcome, Run, Suite};

/// Earlier results that would have been kept, had they been measured as the new ones were.
#[derive(Debug, PartialEq)]
pub(crate) struct SetAside {
    pub benchmarks: usize,
    /// One way in which the machines or builds differ.
    pub difference: String,
}

/// A measurement's group, implementation and input.
type Cell<'a> = (&'a str, &'a str, &'a str);

fn cell<'a>(group: &'a Group, measurement: &'a Measurement) -> Cell<'a> {
    (&group.name, &measurement.name, &measurement.input)
}

impl Suite {
    /// Fills what this run left out with earlier times from the same machine and build.
    ///
    /// Each stays with its own run, so it is never paired with a newer one. Counts are simulated,
    /// so they are kept from any machine, unless the build profile differs.
    pub(crate) fn fill_gaps_from(&mut self, earlier: &Suite) -> Option<SetAside> {
        let ours: Vec<Run> = self.timing_runs().cloned().collect();
        let runs = self.adopt_runs(earlier);
        let before: HashMap<Cell, &Measurement> = earlier.cells().collect();
        let mut differences = Vec::new();
        for group in &mut self.groups {
            for measurement in &mut group.measurements {
                let place = (&*group.name, &*measurement.name, &*measurement.input);
                let Some(&kept) = before.get(&place) else {
                    continue;
                };
                let mut difference = None;
                let mut counts = measurement.counts.take();
                if matches!(measurement.outcome, Outcome::LeftOut(_)) && kept.timing().is_some() {
                    difference = earlier.runs[kept.run].difference_from(&ours);
                    if difference.is_none() {
                        *measurement = kept.renumbered(&runs);
                    }
                }
                let runs_here =
                    matches!(measurement.outcome, Outcome::Timed(_) | Outcome::LeftOut(_));
                if let (None, Some(old), true) = (&counts, &kept.counts, runs_here) {
                    match earlier.runs[old.run].profile_difference_from(&ours) {
                        None => counts = Some(old.renumbered(&runs)),
                        differs => difference = difference.or(differs),
                    }
                }
                measurement.counts = counts;
                differences.extend(difference);
            }
            group.fill_answers_from(earlier);
        }
        self.drop_unused_runs();
        Some(SetAside {
            benchmarks: differences.len(),
            difference: differences.pop()?,
        })
    }

    /// The measurements that `newer` doesn't list at all: a filter of another tool left them out, or
    /// their benchmarks are gone.
    pub(crate) fn missing_from<'a>(&'a self, newer: &Suite) -> Vec<&'a Measurement> {
        let counterparts = newer.counterparts_in(self);
        let listed: HashSet<Cell> = counterparts.into_values().collect();
        self.cells()
            .filter(|(cell, _)| !listed.contains(cell))
            .map(|(_, measurement)| measurement)
            .collect()
    }

    /// Lists what only `earlier` has as left out, for [`Self::fill_gaps_from`] to fill.
    ///
    /// The result has the earlier order and grouping, since a part of another tool's ids may divide
    /// into groups and names otherwise than the whole did.
    pub(crate) fn widened_to(&self, earlier: &Suite) -> Suite {
        let mut wide = Suite {
            name: self.name.clone(),
            runs: self.runs.clone(),
            groups: earlier.groups.clone(),
            patterns: earlier.patterns.clone(),
        };
        let runs = wide.adopt_runs(earlier);
        let counterparts = self.counterparts_in(earlier);
        let newer: HashMap<Cell, &Measurement> = self
            .cells()
            .filter_map(|(cell, measurement)| Some((*counterparts.get(&cell)?, measurement)))
            .collect();
        for (group, old_group) in wide.groups.iter_mut().zip(&earlier.groups) {
            for (measurement, old) in group.measurements.iter_mut().zip(&old_group.measurements) {
                *measurement = match newer.get(&cell(old_group, old)) {
                    Some(&new) => Measurement {
                        id: if new.is_of_target_of(old) {
                            &old.id
                        } else {
                            &new.id
                        }
                        .clone(),
                        name: old.name.clone(),
                        input: old.input.clone(),
                        ..new.clone()
                    },
                    None if old.timing().is_none() => old.renumbered(&runs),
                    None => Measurement::new(
                        old.id.clone(),
                        old.name.clone(),
                        old.input.clone(),
                        Outcome::LeftOut("not in this run".into()),
                    ),
                };
            }
        }
        for group in &self.groups {
            let added: Vec<&Measurement> = (group.measurements.iter())
                .filter(|measurement| !counterparts.contains_key(&cell(group, measurement)))
                .collect();
            match wide.groups.iter_mut().find(|old| old.name == group.name) {
                Some(old) => old.update_from(group, &added),
                None if added.is_empty() => {}
                None => {
                    let mut new = Group {
                        name: group.name.clone(),
                        ..Group::default()
                    };
                    new.update_from(group, &added);
                    wide.groups.push(new);
                }
            }
        }
        wide.drop_unused_runs();
        wide
    }

    /// The runs that the times come from, without any that only counted.
    pub(crate) fn timing_runs(&self) -> impl Iterator<Item = &Run> {
        let timing: HashSet<usize> = self.measurements().map(|timed| timed.run).collect();
        let runs = self.runs.iter().enumerate();
        runs.filter_map(move |(index, run)| timing.contains(&index).then_some(run))
    }

    fn cells(&self) -> impl Iterator<Item = (Cell<'_>, &Measurement)> {
        self.groups.iter().flat_map(|group| {
            let measurements = group.measurements.iter();
            measurements.map(move |measurement| (cell(group, measurement), measurement))
        })
    }

    /// Where `other` has those benchmarks that name their bench target. Equal ids are numbered by
    /// their order, so a run of fewer targets gives them other cells.
    fn counterparts_by_target<'a, 'b>(&'a self, other: &'b Suite) -> HashMap<Cell<'a>, Cell<'b>> {
        let theirs: HashMap<_, Cell> = (other.cells())
            .filter_map(|(cell, measurement)| Some((measurement.in_target()?, cell)))
            .collect();
        let found: HashMap<Cell, Cell> = (self.cells())
            .filter_map(|(cell, measurement)| Some((cell, *theirs.get(&measurement.in_target()?)?)))
            .collect();
        let taken: HashSet<&Cell> = found.values().collect();
        let is_displaced = |(cell, _)| taken.contains(&cell) && !found.contains_key(&cell);
        if taken.len() < found.len() || self.cells().any(is_displaced) {
            return HashMap::new();
        }
        found
    }

    /// Where `other` has each of these benchmarks: under its target and id, in the same cell, or else
    /// under the same id.
    fn counterparts_in<'a, 'b>(&'a self, other: &'b Suite) -> HashMap<Cell<'a>, Cell<'b>> {
        let ours: HashSet<Cell> = self.cells().map(|(cell, _)| cell).collect();
        let mut unmatched: HashMap<&str, Cell> = (other.cells())
            .filter(|(cell, _)| !ours.contains(cell))
            .map(|(cell, measurement)| (&*measurement.id, cell))
            .collect();
        let by_cell: HashMap<Cell, Cell<'b>> =
            other.cells().map(|(cell, _)| (cell, cell)).collect();
        let by_target = self.counterparts_by_target(other);
        self.cells()
            .filter_map(|(cell, measurement)| {
                let same = by_target.get(&cell).or(by_cell.get(&cell)).copied();
                Some((cell, same.or_else(|| unmatched.remove(&*measurement.id))?))
            })
            .collect()
    }

    /// Adds the other suite's runs, and returns the index that each has here.
    fn adopt_runs(&mut self, other: &Suite) -> Vec<usize> {
        let mut adopt = |run: &Run| {
            let known = self.runs.iter().position(|known| known == run);
            known.unwrap_or_else(|| {
                self.runs.push(run.clone());
                self.runs.len() - 1
            })
        };
        other.runs.iter().map(&mut adopt).collect()
    }

    fn drop_unused_runs(&mut self) {
        let mut used = BTreeSet::new();
        for measurement in self.measurements() {
            used.insert(measurement.run);
            used.extend(measurement.counts.as_ref().map(|counts| counts.run));
        }
        let places: Vec<usize> = (0..self.runs.len())
            .map(|run| used.range(..run).count())
            .collect();
        self.runs = used.iter().map(|&run| self.runs[run].clone()).collect();
        for group in &mut self.groups {
            for measurement in &mut group.measurements {
                *measurement = measurement.renumbered(&places);
            }
        }
    }
}

impl Group {
    fn fill_answers_from(&mut self, earlier: &Suite) {
        let Some(before) = earlier.groups.iter().find(|old| old.name == self.name) else {
            return;
        };
        for input in self.inputs.iter_mut().filter(|new| new.answer.is_none()) {
            let same = before.inputs.iter().find(|old| old.label == input.label);
            input.answer = same.and_then(|same| same.answer.clone());
        }
    }

    /// Takes the newer group's descriptions, and those of its measurements that are `added`.
    fn update_from(&mut self, newer: &Group, added: &[&Measurement]) {
        self.axis = newer.axis.clone().or(self.axis.take());
        self.work_unit = newer.work_unit.clone().or(self.work_unit.take());
        for new in &newer.implementations {
            let implementations = &mut self.implementations;
            match implementations.iter_mut().find(|old| old.name == new.name) {
                Some(old) => *old = new.clone(),
                None if added.iter().any(|timed| timed.name == new.name) => {
                    implementations.push(new.clone());
                }
                None => {}
            }
        }
        for (place, new) in newer.inputs.iter().enumerate() {
            match self.inputs.iter_mut().find(|old| old.label == new.label) {
                Some(old) => *old = new.clone(),
                None if added.iter().any(|timed| timed.input == new.label) => {
                    // Sizes stay in order: it goes before the next input that both have.
                    let next = newer.inputs[place..].iter().find_map(|next| {
                        self.inputs.iter().position(|old| old.label == next.label)
                    });
                    self.inputs
                        .insert(next.unwrap_or(self.inputs.len()), new.clone());
                }
                None => {}
            }
        }
        self.measurements.extend(added.iter().copied().cloned());
    }
}

impl Measurement {
    /// Its bench target, and its id without the number that tells it from another target's.
    fn in_target(&self) -> Option<(&str, &str)> {
        let numbered = self
            .id
            .strip_suffix(')')
            .and_then(|id| id.rsplit_once(" ("));
        let plain = numbered.filter(|(_, number)| number.parse::<u32>().is_ok());
        Some((
            self.target.as_deref()?,
            plain.map_or(&self.id, |(id, _)| id),
        ))
    }

    fn is_of_target_of(&self, other: &Self) -> bool {
        self.target.is_some() && self.in_target() == other.in_target()
    }

    /// A copy for a suite in which run `n` has the index `runs[n]`.
    fn renumbered(&self, runs: &[usize]) -> Self {
        Self {
            run: runs[self.run],
            counts: self.counts.as_ref().map(|counts| counts.renumbered(runs)),
            ..self.clone()
        }
    }
}

impl Counts {
    fn renumbered(&self, runs: &[usize]) -> Self {
        Self {
            run: runs[self.run],
            ..self.clone()
        }
    }
}

impl Run {
    /// One recorded way in which `newer` runs differ in their method, machine or build.
    pub(crate) fn difference_from(&self, newer: &[Run]) -> Option<String> {
        if (newer.iter()).any(|run| run.method_version != self.method_version) {
            return Some("another version of the measuring method".into());
        }
        let ours = self.machine.as_ref()?;
        let mut machines = newer.iter().filter_map(|run| run.machine.as_ref());
        machines.find_map(|machine| machine.differences(ours).into_iter().next())
    }

    fn profile_difference_from(&self, newer: &[Run]) -> Option<String> {
        let profile = |run: &Run| run.machine.as_ref()?.profile.clone();
        let ours = profile(self)?;
        let theirs = newer
            .iter()
            .filter_map(profile)
            .find(|theirs| *theirs != ours)?;
        Some(format!("profile `{theirs}` against `{ours}`"))
    }
}

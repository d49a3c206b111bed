//! Decides what becomes of stored results when new ones take their place: each earlier measurement
//! is measured again, kept beside the new ones, or reported as displaced.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::Hash;

use super::model::{Group, Implementation, Input, Measurement, Outcome, Run, Suite};

/// What to do with earlier benchmarks that the new results don't list at all.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Unlisted {
    /// The new results may be only a part, as after a filter of another tool.
    Keep,
    /// The new results list every benchmark that still exists.
    SetAside,
}

/// New results, completed from earlier ones.
#[derive(Debug, Default)]
pub(crate) struct Merged {
    pub suite: Suite,
    /// The ids of the benchmarks that only the earlier results list, and that were kept.
    pub kept: Vec<String>,
    /// The ids of the earlier measurements that were neither kept nor measured again in the same way.
    pub displaced: Vec<String>,
    /// How the method, machine or build of a displaced measurement differs from the new one.
    pub difference: Option<String>,
    /// Whether that difference kept out an earlier time which the new results have nothing in place of.
    pub is_incomplete: bool,
}

/// The index of a group, and of a measurement in it.
type Position = (usize, usize);

impl Suite {
    /// Fills what this run left out with earlier times of the same method, machine and build.
    ///
    /// A kept time stays with its own run, so it is never paired with a newer one. Counts are
    /// simulated, so they are kept from any machine.
    pub(crate) fn merged_with(mut self, earlier: &Suite, unlisted: Unlisted) -> Merged {
        let ours: Vec<Run> = self.timing_runs().cloned().collect();
        let differences = |of: fn(&Run, &Run) -> Option<String>| -> Vec<Option<String>> {
            let first = |old| {
                ours.iter()
                    .filter(|_| !ours.contains(old))
                    .find_map(|new| of(new, old))
            };
            earlier.runs.iter().map(first).collect()
        };
        let of_times = differences(Run::difference_from);
        let of_counts = differences(Run::build_difference_from);

        let mut merged = Merged::default();
        let listed: HashSet<Position> = self.counterparts_in(earlier).into_values().collect();
        for (_, old) in earlier.positions().filter(|(at, _)| !listed.contains(at)) {
            merged.kept.push(old.id.clone());
            merged.is_incomplete |= unlisted == Unlisted::Keep && of_times[old.run].is_some();
        }
        let runs = self.adopt_runs(earlier);
        let earlier = &earlier.without_metrics_redefined_in(&self);
        let metrics = self.groups.iter().chain(&earlier.groups);
        let metrics = Vec::from_iter(metrics.flat_map(|group| group.metrics.clone()));
        if unlisted == Unlisted::SetAside || merged.is_incomplete {
            merged.kept.clear();
        } else if !merged.kept.is_empty() {
            self = self.laid_over(earlier, &runs);
        }

        let counted = self.measurements().filter_map(|new| new.counts.as_ref());
        let counting_runs: HashSet<usize> = counted.map(|counts| counts.run).collect();
        let counterparts = earlier.counterparts_in(&self);
        for (at, old) in earlier.positions() {
            let mut difference = of_times[old.run].as_ref();
            let mut is_displaced = old.timing().is_some();
            if let Some(&(group, index)) = counterparts.get(&at) {
                let new = &mut self.groups[group].measurements[index];
                let counts = new.counts.take();
                if matches!(new.outcome, Outcome::LeftOut(_)) && old.timing().is_some() {
                    match difference {
                        None => *new = old.renumbered(&runs).in_place_of(new),
                        Some(_) => merged.is_incomplete = true,
                    }
                }
                is_displaced &= new.timing().is_none() || difference.is_some();
                new.counts = counts;
                if let (None, Some(counts)) = (&new.counts, &old.counts) {
                    let can_run = matches!(new.outcome, Outcome::Timed(_) | Outcome::LeftOut(_));
                    // A call that has become too long to count would keep its stale counts for ever.
                    let is_outdated = counting_runs.contains(&new.run)
                        && matches!(new.outcome, Outcome::Timed(_))
                        && self.runs[new.run].watches != earlier.runs[counts.run].watches;
                    if can_run && !is_outdated && of_counts[counts.run].is_none() {
                        new.counts = old.renumbered(&runs).counts;
                    } else {
                        is_displaced = true;
                        difference = difference.or(of_counts[counts.run].as_ref());
                    }
                }
            }
            if is_displaced {
                merged.displaced.push(old.id.clone());
            }
            if is_displaced || merged.is_incomplete {
                merged.difference = merged.difference.take().or_else(|| difference.cloned());
            }
        }
        for group in &mut self.groups {
            group.adopt_metrics(&metrics);
        }
        self.fill_answers_from(earlier);
        self.drop_unused_runs();
        Merged {
            suite: self,
            ..merged
        }
    }

    /// The runs that the times come from, without any that only counted.
    pub(crate) fn timing_runs(&self) -> impl Iterator<Item = &Run> {
        let timing: HashSet<usize> = self.measurements().map(|timed| timed.run).collect();
        let runs = self.runs.iter().enumerate();
        runs.filter_map(move |(index, run)| timing.contains(&index).then_some(run))
    }

    /// Where `other` has each of these benchmarks: under the same bench target and id, else under the
    /// same group, name and input, else under the same id. Two bench targets never share a benchmark.
    pub(crate) fn counterparts_in(&self, other: &Suite) -> HashMap<Position, Position> {
        let mut pairs = HashMap::new();
        self.pair_by(other, &mut pairs, |_, measurement| {
            Some((measurement.target.as_ref()?, unnumbered(&measurement.id)))
        });
        self.pair_by(other, &mut pairs, |group, measurement| {
            Some((&group.name, &measurement.name, &measurement.input))
        });
        self.pair_by(other, &mut pairs, |_, measurement| Some(&measurement.id));
        pairs
    }

    /// Adds to `pairs` the benchmarks that are unpaired so far and have equal keys.
    fn pair_by<'a, Key: Eq + Hash>(
        &'a self,
        other: &'a Suite,
        pairs: &mut HashMap<Position, Position>,
        key: impl Fn(&'a Group, &'a Measurement) -> Option<Key>,
    ) {
        let taken: HashSet<Position> = pairs.values().copied().collect();
        let mut free = HashMap::new();
        for (at, theirs) in other.positions().filter(|(at, _)| !taken.contains(at)) {
            if let Some(key) = key(&other.groups[at.0], theirs) {
                free.entry(key).or_insert((at, &theirs.target));
            }
        }
        for (at, ours) in self.positions() {
            if !pairs.contains_key(&at)
                && let Some(key) = key(&self.groups[at.0], ours)
                && let Some(&(theirs, target)) = free.get(&key)
                && (target.is_none() || ours.target.is_none() || *target == ours.target)
            {
                free.remove(&key);
                pairs.insert(at, theirs);
            }
        }
    }

    pub(crate) fn positions(&self) -> impl Iterator<Item = (Position, &Measurement)> {
        self.groups.iter().enumerate().flat_map(|(group, members)| {
            let measurements = members.measurements.iter().enumerate();
            measurements.map(move |(index, measurement)| ((group, index), measurement))
        })
    }

    /// The earlier suite with these measurements in it. It keeps the earlier order and grouping, since
    /// a part of another tool's ids may divide into groups and names otherwise than the whole did.
    fn laid_over(self, earlier: &Suite, runs: &[usize]) -> Suite {
        let counterparts = self.counterparts_in(earlier);
        let mut groups = earlier.groups.clone();
        for old in groups.iter_mut().flat_map(|group| &mut group.measurements) {
            *old = old.renumbered(runs);
        }
        let mut ids: HashSet<String> = earlier.measurements().map(|old| old.id.clone()).collect();
        let old_groups: HashMap<&String, usize> =
            (earlier.groups.iter().map(|group| &group.name).zip(0..)).collect();
        for (number, mut group) in self.groups.into_iter().enumerate() {
            let mut added = Vec::new();
            for (index, new) in group.measurements.drain(..).enumerate() {
                match counterparts.get(&(number, index)) {
                    Some(&(group, index)) => {
                        let old = &mut groups[group].measurements[index];
                        *old = new.in_place_of(old);
                    }
                    None => added.push(new),
                }
            }
            let place = match old_groups.get(&group.name) {
                Some(&place) => place,
                None if added.is_empty() => continue,
                None => {
                    groups.push(Group {
                        implementations: Vec::new(),
                        inputs: Vec::new(),
                        ..group.clone()
                    });
                    groups.len() - 1
                }
            };
            groups[place].add(added, &group, &mut ids);
        }
        Suite {
            groups,
            patterns: earlier.patterns.clone(),
            ..self
        }
    }

    fn fill_answers_from(&mut self, earlier: &Suite) {
        let mut answers = HashMap::new();
        for group in &earlier.groups {
            let inputs = group.inputs.iter();
            answers.extend(inputs.map(|input| ((&*group.name, &*input.label), &input.answer)));
        }
        for group in &mut self.groups {
            for input in group.inputs.iter_mut().filter(|new| new.answer.is_none()) {
                let answer = answers.get(&(&*group.name, &*input.label));
                input.answer = answer.and_then(|&answer| answer.clone());
            }
        }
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
    /// Adds measurements of the `newer` group, and takes over its descriptions. A name or id that
    /// another bench target's benchmark has is numbered, as in `parse (2)`.
    fn add(&mut self, mut added: Vec<Measurement>, newer: &Group, ids: &mut HashSet<String>) {
        self.axis = newer.axis.clone().or(self.axis.take());
        self.work_unit = newer.work_unit.clone().or(self.work_unit.take());
        self.parameter = newer.parameter.clone().or(self.parameter.take());
        let cell = |old: &Measurement| (old.name.clone(), old.input.clone());
        let mut cells: HashSet<_> = self.measurements.iter().map(cell).collect();
        for new in &mut added {
            new.id = numbered(&new.id, |id| ids.insert(id.into()));
            new.name = numbered(&new.name, |name| {
                cells.insert((name.into(), new.input.clone()))
            });
        }

        let mut names: HashSet<String> = (self.implementations.iter())
            .map(|old| old.name.clone())
            .collect();
        for new in added.iter().filter(|new| names.insert(new.name.clone())) {
            self.implementations.push(Implementation {
                name: new.name.clone(),
                ..Implementation::default()
            });
        }
        let described: HashMap<&String, &Implementation> = (newer.implementations.iter())
            .map(|new| (&new.name, new))
            .collect();
        for old in &mut self.implementations {
            if let Some(&new) = described.get(&old.name) {
                *old = new.clone();
            }
        }

        // Sizes stay in order: a new input goes before the next one that both groups have.
        let needed: HashSet<&String> = added.iter().map(|new| &new.input).collect();
        let known: HashSet<&String> = self.inputs.iter().map(|old| &old.label).collect();
        let (mut runs_up_to, mut waiting) = (HashMap::new(), Vec::<Input>::new());
        for new in &newer.inputs {
            if known.contains(&new.label) {
                waiting.push(new.clone());
                runs_up_to.insert(&new.label, std::mem::take(&mut waiting));
            } else if needed.contains(&new.label) {
                waiting.push(new.clone());
            }
        }
        let inputs = std::mem::take(&mut self.inputs).into_iter();
        self.inputs = (inputs.flat_map(|old| runs_up_to.remove(&old.label).unwrap_or(vec![old])))
            .chain(waiting)
            .collect();
        self.measurements.extend(added);
    }
}

/// The first of `text`, `text (2)`, `text (3)` and so on that `claim` finds free.
fn numbered(text: &str, mut claim: impl FnMut(&str) -> bool) -> String {
    let later = (2..).map(|number| format!("{} ({number})", unnumbered(text)));
    let mut candidates = [text.to_owned()].into_iter().chain(later);
    candidates
        .find(|text| claim(text))
        .expect("some number is free")
}

/// `parse` for `parse (2)`.
fn unnumbered(id: &str) -> &str {
    let split = id.strip_suffix(')').and_then(|id| id.rsplit_once(" ("));
    split
        .filter(|(_, number)| number.parse::<u32>().is_ok())
        .map_or(id, |(id, _)| id)
}

impl Measurement {
    /// This measurement under the other's id, name and input.
    fn in_place_of(self, other: &Self) -> Self {
        Self {
            id: other.id.clone(),
            name: other.name.clone(),
            input: other.input.clone(),
            ..self
        }
    }

    /// A copy for a suite in which run `n` has the index `runs[n]`.
    fn renumbered(&self, runs: &[usize]) -> Self {
        let mut copy = self.clone();
        copy.run = runs[self.run];
        if let Some(counts) = &mut copy.counts {
            counts.run = runs[counts.run];
        }
        copy
    }
}

impl Run {
    /// One recorded way in which another run's method, machine or build differs.
    pub(crate) fn difference_from(&self, other: &Run) -> Option<String> {
        self.build_difference_from(other).or_else(|| {
            let differences = self.machine.as_ref()?.differences(other.machine.as_ref()?);
            differences.into_iter().next()
        })
    }

    /// Like [`Self::difference_from`], but blind to the hardware and the compiler's version.
    fn build_difference_from(&self, other: &Run) -> Option<String> {
        // benchbook knows the compiler of a benchmark, and not that of a whole program.
        let method = |run: &Run| {
            let is_compiled = run.machine.as_ref().is_some_and(|on| on.rustc.is_some());
            let is_own = run.tool.starts_with("benchbook");
            (run.method_version, is_own, is_own && is_compiled)
        };
        if method(self) != method(other) {
            return Some("another tool, or another version of the measuring method".into());
        }
        let (ours, theirs) = (self.machine.as_ref()?, other.machine.as_ref()?);
        for (label, ours, theirs) in [
            ("profile", &ours.profile, &theirs.profile),
            ("flags", &ours.flags, &theirs.flags),
        ] {
            if let (Some(ours), Some(theirs)) = (ours, theirs)
                && ours != theirs
            {
                return Some(format!("{label} `{ours}` against `{theirs}`"));
            }
        }
        let mut pairs = (self.builds.iter())
            .flat_map(|ours| other.builds.iter().map(move |theirs| (ours, theirs)));
        pairs.find_map(|(ours, theirs)| ours.difference_from(theirs))
    }
}

//! Finds each benchmark on both sides: by package, bench target and id.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;
use std::time::Duration;

use super::contest::{self, Contest};
use super::visit::{Failure, Offer, Visit};
use super::{Side, Sides};
use crate::cargo::{BenchTarget, Harness};
use crate::error::Result;
use crate::report::changes::{Change, Time, Verdict};

#[derive(Default)]
pub(super) struct Lineup {
    /// The bench targets that have a contest.
    pub targets: Vec<Sides<BenchTarget>>,
    pub contests: Vec<Contest>,
    /// The benchmarks that are on one side only, or that fail.
    pub unopposed: Vec<Change>,
}

/// One bench target, with what it offers on each side that has it.
struct Entrant<'a> {
    name: String,
    sides: Sides<Option<(&'a BenchTarget, Offer)>>,
}

impl Lineup {
    /// Lists the benchmarks whose id contains `filter`, and tries each once.
    pub(super) fn of(
        built: &Sides<Vec<BenchTarget>>,
        scratch: &Path,
        filter: &str,
        time_limit: Duration,
    ) -> Result<Self> {
        let mut lineup = Self::default();
        let mut entrants = Vec::new();
        for (name, targets) in lineup.pair_targets(built)? {
            match Entrant::ask(&name, targets, time_limit, scratch) {
                Ok(entrant) => entrants.push(entrant),
                Err(failure) => {
                    let id = format!("bench target {name}");
                    lineup.unopposed.push(contest::failed(id, &failure));
                }
            }
        }
        let mut uses: HashMap<&str, usize> = HashMap::new();
        for id in entrants.iter().flat_map(Entrant::ids) {
            *uses.entry(id).or_default() += 1;
        }
        for entrant in &entrants {
            let shown = |id: &str| match uses[id] {
                1 => id.to_owned(),
                _ => format!("{id} ({})", entrant.name),
            };
            let before = lineup.contests.len();
            for id in entrant.ids().filter(|id| shown(id).contains(filter)) {
                lineup.enter(entrant, id, shown(id), scratch);
            }
            if let (Some((old, _)), Some((new, _))) = (&entrant.sides.old, &entrant.sides.new)
                && lineup.contests.len() > before
            {
                let (old, new) = ((*old).clone(), (*new).clone());
                lineup.targets.push(Sides { old, new });
            }
        }
        Ok(lineup)
    }

    /// The targets that can be measured, by a name that tells them apart.
    fn pair_targets<'a>(
        &mut self,
        built: &'a Sides<Vec<BenchTarget>>,
    ) -> Result<BTreeMap<String, Sides<Option<&'a BenchTarget>>>> {
        let all = || built.old.iter().chain(&built.new);
        let name = |target: &BenchTarget| {
            if all().any(|other| other.name == target.name && other.package != target.package) {
                format!("{}/{}", target.package, target.name)
            } else {
                target.name.clone()
            }
        };
        let is_known =
            |target: &&BenchTarget| matches!(target.harness, Harness::Study | Harness::Criterion);
        let mut pairs: BTreeMap<String, Sides<Option<&BenchTarget>>> = BTreeMap::new();
        for target in built.old.iter().filter(is_known) {
            pairs.entry(name(target)).or_default().old = Some(target);
        }
        for target in &built.new {
            if is_known(&target) {
                pairs.entry(name(target)).or_default().new = Some(target);
            } else {
                let cause = "its harness is unknown; leave it out with `-- --bench NAME`";
                self.unopposed.push(Change::unmeasured(
                    format!("bench target {}", name(target)),
                    cause.into(),
                ));
            }
        }
        Ok(pairs)
    }

    fn enter(&mut self, entrant: &Entrant, id: &str, shown: String, scratch: &Path) {
        let offering = |side| {
            let (target, offer) = entrant.sides.get(side).as_ref()?;
            offer
                .ids
                .iter()
                .any(|offered| offered == id)
                .then_some((*target, offer))
        };
        let (old, new) = (offering(Side::Old), offering(Side::New));
        let (verdict, times) = match Visit::prepare(id, Sides { old, new }, scratch) {
            Ok((_, times)) if old.is_none() => (Verdict::Added, times),
            Ok((_, times)) if new.is_none() => (Verdict::Removed, times),
            Err(_) if new.is_none() => (Verdict::Removed, Sides::default()),
            Ok((visit, _)) => {
                let target = self.targets.len();
                return self.contests.push(Contest::new(shown, target, visit));
            }
            Err(failure) => return self.unopposed.push(contest::failed(shown, &failure)),
        };
        self.unopposed.push(Change {
            id: shown,
            old: times.old.map_or(Time::Unknown, Time::Nanoseconds),
            new: times.new.map_or(Time::Unknown, Time::Nanoseconds),
            comparison: None,
            verdict,
            timed: None,
        });
    }
}

impl<'a> Entrant<'a> {
    fn ask(
        name: &str,
        targets: Sides<Option<&'a BenchTarget>>,
        time_limit: Duration,
        scratch: &Path,
    ) -> std::result::Result<Self, Failure> {
        let ask = |side| {
            let offer = |target| Ok((target, Offer::of(target, time_limit, scratch)?));
            let asked = targets.get(side).map(offer).transpose();
            asked.map_err(|cause| Failure { side, cause })
        };
        let (new, old) = (ask(Side::New)?, ask(Side::Old)?);
        Ok(Self {
            name: name.into(),
            sides: Sides { old, new },
        })
    }

    /// The ids of either side, in the new side's order.
    fn ids(&self) -> impl Iterator<Item = &str> {
        let mut seen = HashSet::new();
        (self.sides.new.iter().chain(&self.sides.old))
            .flat_map(|(_, offer)| &offer.ids)
            .map(String::as_str)
            .filter(move |&id| seen.insert(id))
    }
}

//! From what criterion wrote in each round to one suite of paired rounds.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::error::{Error, Result};
use crate::measure::rounds::timing;
use crate::results::model::{Group, Implementation, Input, Measurement, Outcome, Suite};
use crate::stats;
use crate::text::escape;

#[derive(Default)]
pub(super) struct Round {
    /// One or more runs of every benchmark.
    pub passes: Vec<Suite>,
    /// The benchmarks that ran and wrote nothing, each with the cause.
    pub silent: BTreeMap<String, &'static str>,
}

impl Round {
    /// Each benchmark's median over the passes.
    fn times(&self) -> impl Iterator<Item = (&str, f64)> {
        let mut times: HashMap<&str, Vec<f64>> = HashMap::new();
        for measurement in self.passes.iter().flat_map(Suite::measurements) {
            if let Some(time) = measurement.time() {
                times.entry(&measurement.id).or_default().push(time);
            }
        }
        (times.into_iter()).map(|(id, times)| (id, stats::median(&times)))
    }
}

/// The first round's benchmarks, each with its time in every round.
pub(super) fn combine(rounds: &[Round]) -> Result<Suite> {
    let silent: BTreeMap<_, _> = rounds.iter().flat_map(|round| &round.silent).collect();
    let passes = || rounds.iter().flat_map(|round| &round.passes);
    let mut suite = passes().next().cloned().unwrap_or_default();
    let listed: HashSet<String> = suite.measurements().map(|first| first.id.clone()).collect();
    let is_late = |id: &String| !listed.contains(id) && !silent.contains_key(id);
    if let Some(late) = (passes().flat_map(Suite::measurements)).find(|later| is_late(&later.id)) {
        let id = escape::excerpt(&late.id);
        return Err(Error::input(format!(
            "`{id}` was missing from the first round; every round must run the same benchmarks"
        )));
    }
    for id in silent.keys().filter(|id| !listed.contains(**id)) {
        add_ungrouped(&mut suite, id);
    }

    let mut times: HashMap<&str, Vec<f64>> = HashMap::new();
    for (id, time) in rounds.iter().flat_map(Round::times) {
        times.entry(id).or_default().push(time);
    }
    for measurement in (suite.groups.iter_mut()).flat_map(|group| &mut group.measurements) {
        let medians = times.remove(&*measurement.id).unwrap_or_default();
        measurement.outcome = match (silent.get(&measurement.id), medians.len()) {
            (_, timed) if timed == rounds.len() => Outcome::Timed(timing(false, medians)),
            (Some(&&cause), _) => Outcome::Failed(cause.into()),
            (None, timed) => Outcome::Failed(format!(
                "it gave a time in only {timed} of {} rounds",
                rounds.len()
            )),
        };
    }
    Ok(suite)
}

/// Lists a benchmark of which only the id is known.
fn add_ungrouped(suite: &mut Suite, id: &str) {
    let known = suite.groups.iter().position(|group| group.name.is_empty());
    let place = known.unwrap_or_else(|| {
        suite.groups.push(Group {
            inputs: vec![Input::default()],
            unrelated: true,
            ..Group::default()
        });
        suite.groups.len() - 1
    });
    let group = &mut suite.groups[place];
    group.implementations.push(Implementation {
        name: id.into(),
        ..Implementation::default()
    });
    let untimed = Outcome::Failed(String::new());
    (group.measurements).push(Measurement::new(
        id.into(),
        id.into(),
        String::new(),
        untimed,
    ));
}

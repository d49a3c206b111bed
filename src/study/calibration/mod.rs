//! Measures the method itself: whether its ratios are a plain loop's, how often it tells identical
//! code apart, how small a slowdown it finds, and what each of its rules buys.

mod trial;
mod workloads;

use std::collections::HashMap;
use std::time::Duration;

use super::session;
use crate::error::Result;
use crate::measure::constants::FEWEST_ROUNDS;
use crate::measure::engine::{Engine, Rounds};
use crate::measure::protocol::Listed;
use crate::measure::rival::{self, Rival};
use crate::measure::runners::Executable;
use crate::measure::runners::worker::Worker;
use crate::measure::{lock, machine};
use crate::os;
use crate::results::model::{CALIBRATION, Group, Implementation, Input, Run, Suite, Way};
use crate::results::store::{ResultsKind, Store, Unlisted};
use trial::{Trial, Work};
use workloads::ITEMS;

const SIDES: [&str; 2] = ["first", "second"];
const TIME_LIMIT: Duration = Duration::from_secs(60);
/// About how many long runs there are.
const BENCHMARKS: usize = 44;
const SHORT_WORK: [&str; 3] = ["hashing", "formatting", "sorting"];

/// Pairs that a harness easily gets wrong: a label, two functions with their names, and a size.
type HardPair = (&'static str, [(&'static str, Work); 2], u64);
const HARD_PAIRS: [HardPair; 5] = {
    use workloads::*;
    [
        (
            "branches",
            [("branchless", branchless), ("branchy", branchy)],
            1000,
        ),
        (
            "sets",
            [("in_hash_set", in_hash_set), ("in_tree", in_tree)],
            100,
        ),
        (
            "saved-up",
            [("twice", twice), ("saving_up", saving_up)],
            1000,
        ),
        (
            "warm-up",
            [("warming_slowly", warming_slowly), ("twice", twice)],
            1000,
        ),
        (
            "freeing",
            [
                ("freeing", freeing),
                ("returning", |items| returning(items).len() as u64),
            ],
            1000,
        ),
    ]
};

pub(crate) fn serve_if_asked() {
    workloads::studies().serve_if_asked();
}

/// Stores the suite `calibration`, in which each input is one pair. A quick run has one of each kind.
pub(crate) fn measure(store: &Store, quick: bool) -> Result<()> {
    let _lock = lock::take(store)?;
    store.load(ResultsKind::Local, CALIBRATION)?;
    let (budget, most_rounds) = match quick {
        true => session::QUICK,
        false => (Duration::from_secs(300), session::FULL.1),
    };
    let run = Run {
        quick,
        ..machine::own_run(&store.root, session::method(most_rounds, false))
    };
    let mut pairs = Pairs {
        engine: Engine::new(budget, BENCHMARKS),
        executable: Executable::this()?,
        entered: HashMap::new(),
        labels: Vec::new(),
        rivals: Vec::new(),
    };
    pairs.add_hard_ones()?;
    pairs.add_planted_slowdowns(quick)?;
    pairs.add_cache_hungry_one()?;
    let rounds = Rounds {
        count: FEWEST_ROUNDS..=most_rounds,
        relink: &mut || Ok(()),
        is_settled: &rival::are_precise,
        ends_at_failure: true,
    };
    pairs.engine.time(&mut pairs.rivals, rounds)?.result()?;

    let mut groups: Vec<Group> = Vec::new();
    for ((name, label), rivals) in pairs.labels.into_iter().zip(pairs.rivals) {
        if groups.iter().all(|group| group.name != name) {
            groups.push(group(&name));
        }
        let group = groups
            .iter_mut()
            .find(|group| group.name == name)
            .expect("it was just added");
        for (side, mut rival) in SIDES.into_iter().zip(rivals) {
            rival.id = format!("{CALIBRATION}/{name}/{side}/{label}");
            group
                .measurements
                .push(rival.measurement(side, &label, FEWEST_ROUNDS));
        }
        group.inputs.push(Input {
            label,
            ..Input::default()
        });
    }
    let suite = Suite {
        name: CALIBRATION.into(),
        runs: vec![run],
        groups,
        ..Suite::default()
    };
    store.save_run(suite, Unlisted::SetAside).map(drop)
}

struct Pairs {
    engine: Engine,
    executable: Executable,
    /// Each workload has one long run, however many pairs it is in.
    entered: HashMap<String, Rival<Trial>>,
    /// Each pair's group and input, and its rivals. Only the first two of those are stored.
    labels: Vec<(String, String)>,
    rivals: Vec<Vec<Rival<Trial>>>,
}

impl Pairs {
    fn add(&mut self, group: &str, label: impl ToString, rivals: Vec<Rival<Trial>>) {
        self.labels.push((group.into(), label.to_string()));
        self.rivals.push(rivals);
    }

    fn rival(&mut self, kind: &str, function: &str, size: u64) -> Result<Rival<Trial>> {
        let id = format!("work/{kind}/{function}/{size}");
        if !self.entered.contains_key(&id) {
            let listed = Listed {
                id: id.clone(),
                witness: None,
            };
            let trial = Trial::Study(Worker::new(&self.executable, listed, TIME_LIMIT));
            let entered = self.engine.enter(id.clone(), Box::new(trial))?;
            self.entered.insert(id.clone(), entered);
        }
        Ok(self.entered[&id].twin())
    }

    fn add_hard_ones(&mut self) -> Result<()> {
        for (index, (label, sides, size)) in HARD_PAIRS.into_iter().enumerate() {
            // Only the first two have branches to learn.
            for kind in ["new", "replayed"]
                .into_iter()
                .take(if index < 2 { 2 } else { 1 })
            {
                let pair = sides.iter().map(|(name, _)| self.rival(kind, name, size));
                let pair = pair.collect::<Result<_>>()?;
                self.add(kind, label, pair);
            }
            let plain = sides.map(|(name, work)| {
                (self.engine).enter(name.into(), Box::new(Trial::plain_loop(work, size)))
            });
            self.add(
                "plain",
                label,
                plain.into_iter().collect::<std::result::Result<_, _>>()?,
            );
        }
        Ok(())
    }

    fn add_planted_slowdowns(&mut self, quick: bool) -> Result<()> {
        type Change = fn(&mut Rival<Trial>);
        let as_it_is: Change = |_| ();
        let apart: Change = |rival| rival.method.way = rival.method.way.max(Way::Apart);
        let any_core: Change = |rival| {
            if let Trial::Study(worker) = &*rival.runner {
                *rival.runner = Trial::AnyCore(worker.clone(), os::system().cores());
            }
        };
        let (short, long) = (&SHORT_WORK[..], &["long_hashing"][..]);
        // A group, its functions, the percent of slowdown, the number of pairs, and the rule that is off.
        for (group, functions, percent, count, change) in [
            ("identical", short, 0, 60, as_it_is),
            ("planted-1", short, 1, 15, as_it_is),
            ("planted-3", short, 3, 30, as_it_is),
            ("planted-10", short, 10, 6, as_it_is),
            ("planted-3-apart", short, 3, 30, apart),
            ("planted-3-any-core", short, 3, 30, any_core),
            ("long-identical", long, 0, 4, as_it_is),
            ("long-planted-3", long, 3, 4, as_it_is),
            ("long-planted-3-apart", long, 3, 4, apart),
        ] {
            for (trial, function) in
                (1..=if quick { 1 } else { count }).zip(functions.iter().cycle())
            {
                let sizes = [ITEMS, ITEMS * (100 + percent) / 100];
                let pair = sizes.map(|size| self.rival("new", function, size));
                let mut pair = pair.into_iter().collect::<Result<Vec<_>>>()?;
                pair.iter_mut().for_each(change);
                self.add(group, trial, pair);
            }
        }
        Ok(())
    }

    /// A reader of 4 MiB as it is timed, and then in turns with a rival that empties the caches.
    fn add_cache_hungry_one(&mut self) -> Result<()> {
        let names = ["reading", "reading", "sweeping"];
        let rivals = names.map(|name| self.rival("new", name, ITEMS));
        let mut rivals = rivals.into_iter().collect::<Result<Vec<_>>>()?;
        for rival in &mut rivals[1..] {
            rival.method.way = Way::InTurns;
        }
        self.add("data", "4 MiB", rivals);
        Ok(())
    }
}

fn group(name: &str) -> Group {
    Group {
        name: name.into(),
        axis: Some("pair".into()),
        implementations: SIDES
            .map(|side| Implementation {
                name: side.into(),
                ..Implementation::default()
            })
            .into(),
        ..Group::default()
    }
}

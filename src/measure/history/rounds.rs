//! Times the lines that the search asks for. A benchmark has one long run at a commit, for all stages.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::builds::{Builds, OrGap, Program, or_gap};
use super::search::{Line, Range, Rule, Stage, Times};
use crate::cargo::LinkOrders;
use crate::error::Result;
use crate::measure::constants::{FEWEST_ROUNDS, FIXED_BUILDS_MARGIN, RELINKED_BUILDS_MARGIN};
use crate::measure::engine::{Engine, Rounds};
use crate::measure::rival::Rival;
use crate::measure::runner::Runner;
use crate::measure::runners::Executable;
use crate::measure::turns::Order;
use crate::results::model::{Measurement, Outcome};
use crate::text::{escape, say, units};

const MOST_ROUNDS: usize = 100;

/// A benchmark, and a commit's place.
type Key = (usize, usize);

pub(super) struct Timer<'a> {
    pub builds: Builds<'a>,
    /// By benchmark and place, from rounds that had all of its places. A measurement has no names yet.
    pub results: BTreeMap<usize, BTreeMap<usize, Measurement>>,
    budget: Duration,
    spent: Duration,
    /// How often the whole range can be halved.
    halvings: f64,
    /// The survey's. A shorter one might miss a warm-up, and so make a step.
    long_run: Option<Duration>,
    /// Those that narrowing has found, and that await their long run.
    runners: BTreeMap<Key, OrGap<Box<dyn Runner>>>,
    rivals: BTreeMap<Key, OrGap<Rival<dyn Runner>>>,
}

impl<'a> Timer<'a> {
    pub(super) fn new(builds: Builds<'a>, budget: Duration, commits: usize) -> Self {
        Self {
            builds,
            results: BTreeMap::new(),
            budget,
            spent: Duration::ZERO,
            halvings: (commits as f64).log2().max(1.0),
            long_run: None,
            runners: BTreeMap::new(),
            rivals: BTreeMap::new(),
        }
    }

    /// A stage keeps its share even where the survey's fewest rounds took more than theirs.
    fn budget(&self, stage: Stage) -> Duration {
        let (share, left) = (
            |share| self.budget.mul_f64(share),
            self.budget.saturating_sub(self.spent),
        );
        match stage {
            Stage::Survey => share(0.5),
            Stage::Sifting => share(0.1),
            Stage::Narrowing => share(0.15 / self.halvings),
            Stage::Confirming => share(0.25).max(left),
            Stage::Charting => left,
        }
    }

    /// An engine for the stage, which has given a long run to each of `keys` that had none.
    fn enter(&mut self, stage: Stage, keys: &[Key]) -> Result<Engine> {
        let new = Vec::from_iter(keys.iter().filter(|key| !self.rivals.contains_key(key)));
        let mut engine = Engine::new(self.budget(stage), new.len());
        engine.long_run = *self.long_run.get_or_insert(engine.long_run);
        engine.order = Order::InLine;
        for &(benchmark, place) in new {
            let runner = match self.runners.remove(&(benchmark, place)) {
                Some(runner) => runner,
                None => self.builds.runner(place, benchmark)?,
            };
            let id = &self.builds.benchmarks[benchmark].id;
            let id = format!("{id} at {}", self.builds.name(place));
            let rival = match runner {
                Ok(runner) => or_gap(engine.enter(id, runner))?,
                Err(gap) => Err(gap),
            };
            self.rivals.insert((benchmark, place), rival);
        }
        Ok(engine)
    }

    /// Takes a line's rivals out, with their places and no rounds yet. Its gaps stay.
    fn take(&mut self, (benchmark, places): &Line) -> (Vec<usize>, Vec<Rival<dyn Runner>>) {
        let rivals = places.iter().map(|&place| (*benchmark, place));
        let is_timed = |key: &Key| self.rivals[key].is_ok();
        let taken = Vec::from_iter(rivals.filter(is_timed))
            .into_iter()
            .filter_map(|key| {
                let mut rival = self.rivals.remove(&key)?.ok()?;
                rival.start_over();
                Some((key.1, rival))
            });
        taken.unzip()
    }

    /// Each program that holds one of the `keys`, once.
    fn programs(&self, keys: &[Key]) -> Vec<&Program> {
        let timed = keys.iter().filter(|key| self.rivals[key].is_ok());
        let programs = timed.flat_map(|&(benchmark, place)| self.builds.program(place, benchmark));
        let mut programs = Vec::from_iter(programs);
        programs.sort_by_key(|program| &program.target.program);
        programs.dedup_by_key(|program| &program.target.program);
        programs
    }
}

impl Range for Timer<'_> {
    fn has(&mut self, place: usize, benchmark: usize) -> Result<bool> {
        if !self.builds.is_tried(place) {
            say!(
                "narrowing a step at {}",
                escape::terminal(self.builds.name(place))
            );
            if let Some(failure) = self.builds.build(place)? {
                say!("note: {failure}");
            }
        }
        let runner = self.builds.runner(place, benchmark)?;
        let has = runner.is_ok();
        self.runners.insert((benchmark, place), runner);
        Ok(has)
    }

    fn measure(
        &mut self,
        stage: Stage,
        lines: &[Line],
        tests: usize,
    ) -> Result<(Vec<Times>, Rule)> {
        announce(stage, lines);
        let started = Instant::now();
        let keys = lines
            .iter()
            .flat_map(|(benchmark, places)| places.iter().map(|&place| (*benchmark, place)));
        let keys = Vec::from_iter(keys);
        let engine = self.enter(stage, &keys)?;
        let mut linked = Linked::of(&self.programs(&keys), stage);
        let layout_margin = linked
            .orders
            .is_none()
            .then_some(FIXED_BUILDS_MARGIN / 100.0);
        let rule = Rule {
            margin: 1.0 + layout_margin.unwrap_or(RELINKED_BUILDS_MARGIN / 100.0),
            tests,
        };
        let (places, mut groups): (Vec<_>, Vec<_>) =
            lines.iter().map(|line| self.take(line)).unzip();
        let is_settled = |rivals: &[Rival<dyn Runner>]| {
            let timed = rivals.iter().filter(|rival| rival.failure.is_none());
            rule.is_settled(stage, &Vec::from_iter(timed.map(Rival::times)))
        };
        let rounds = Rounds {
            count: 2 * FEWEST_ROUNDS..=MOST_ROUNDS,
            relink: &mut || Executable::relink(linked.orders.as_mut(), &linked.executables),
            is_settled: &is_settled,
            ends_at_failure: false,
        };
        engine.time(&mut groups, rounds)?.result()?;
        linked.executables.iter().for_each(Executable::restore);

        let mut all_times = Vec::new();
        for (&(benchmark, _), (places, rivals)) in lines.iter().zip(places.into_iter().zip(groups))
        {
            let mut times = Times::new();
            for (place, mut rival) in places.into_iter().zip(rivals) {
                let entry = match rival.failure.take() {
                    Some(cause) => Err(Outcome::Failed(cause)),
                    None => {
                        times.insert(place, rival.times());
                        Ok(rival)
                    }
                };
                self.rivals.insert((benchmark, place), entry);
            }
            all_times.push(times);
        }
        if matches!(stage, Stage::Survey | Stage::Charting) {
            for (benchmark, place) in keys {
                let measurement = match &self.rivals[&(benchmark, place)] {
                    Ok(rival) => Measurement {
                        layout_margin,
                        ..rival.measurement("", "", FEWEST_ROUNDS)
                    },
                    Err(gap) => {
                        Measurement::new(String::new(), String::new(), String::new(), gap.clone())
                    }
                };
                self.results
                    .entry(benchmark)
                    .or_default()
                    .insert(place, measurement);
            }
        }
        self.spent += started.elapsed();
        Ok((all_times, rule))
    }
}

fn announce(stage: Stage, lines: &[Line]) {
    let pairs = lines.iter().map(|(_, places)| places.len() - 1).sum();
    match stage {
        Stage::Survey | Stage::Narrowing => {}
        Stage::Sifting => say!(
            "looking again at {} that may differ",
            units::plural(pairs, "pair")
        ),
        Stage::Confirming => say!(
            "confirming {} in new rounds",
            units::plural(pairs, "possible step")
        ),
        Stage::Charting => say!("timing the added commits together with the others"),
    }
}

/// A stage's programs, with their link orders if all can have them.
struct Linked {
    executables: Vec<Executable>,
    orders: Option<LinkOrders>,
}

impl Linked {
    fn of(programs: &[&Program], stage: Stage) -> Self {
        let orders = match programs
            .iter()
            .all(|program| program.archived.can_be_relinked)
        {
            true => LinkOrders::of(&Vec::from_iter(
                programs.iter().map(|program| &program.target),
            )),
            false => Err("it can't be linked again here".into()),
        };
        if let (Err(reason), Stage::Survey) = (&orders, stage) {
            say!(
                "note: each revision has one link order, since {reason}; up to {FIXED_BUILDS_MARGIN}% may be code layout"
            );
        }
        Self {
            executables: programs
                .iter()
                .map(|program| program.executable.clone())
                .collect(),
            orders: orders.ok(),
        }
    }
}

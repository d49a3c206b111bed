//! A round as short runs of one benchmark at a time, where the command is a plain `cargo bench`.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use super::rounds::Round;
use super::{Scratch, nothing_stored};
use crate::cargo::{self, Build, CargoArguments};
use crate::cargo::{BenchTarget, Harness};
use crate::error::{Error, Result};
use crate::harness::criterion::{self, Fault, Selector};
use crate::import;
use crate::results::model::{Machine, Suite};
use crate::results::size;
use crate::text::escape;

/// Criterion's settings, with ours for a short run and for versions before 0.4, which count whole seconds.
const SETTINGS: [(&str, [&str; 2]); 3] = [
    ("--warm-up-time", ["0.02", "1"]),
    ("--measurement-time", ["0.08", "1"]),
    ("--sample-size", ["10", "10"]),
];

/// A round takes as many passes as give each benchmark about this long.
const TIME_A_ROUND: Duration = Duration::from_millis(500);
const MOST_PASSES: usize = 5;

/// A `cargo bench` command, with what it builds.
pub(super) struct CargoBench {
    arguments: CargoArguments,
    pub build: Build,
}

impl CargoBench {
    /// None for any other command.
    pub(super) fn build(command: &[OsString], scratch: &Path) -> Result<Option<Self>> {
        let words: Option<Vec<String>> = (command[1..].iter())
            .map(|word| word.to_str().map(String::from))
            .collect();
        let is_cargo = Path::new(&command[0]).file_stem() == Some("cargo".as_ref());
        let (cargo, rest) = match words.as_deref().filter(|_| is_cargo) {
            Some([bench, rest @ ..]) if bench == "bench" => (&command[..1], rest),
            Some([first, bench, rest @ ..]) if first.starts_with('+') && bench == "bench" => {
                (&command[..2], rest)
            }
            _ => return Ok(None),
        };
        let arguments = CargoArguments::parse(rest);
        let build = cargo::build(cargo, &arguments, scratch).map_err(nothing_stored)?;
        Ok(Some(Self { arguments, build }))
    }

    /// Adds the compiler, profile and flags to the machine record.
    pub(super) fn describe_build(&self, machine: &mut Machine) {
        machine.rustc = Some(self.build.rustc.clone());
        machine.profile = Some(self.build.profile.clone());
        machine.flags = Some(self.build.flags.clone());
    }
}

pub(super) struct Apart {
    targets: Vec<BenchTarget>,
    /// The arguments for each target.
    settings: Vec<Vec<String>>,
    /// Each with the index of its target.
    benchmarks: Vec<(usize, Selector)>,
    /// Known after the first.
    passes: Option<usize>,
}

impl Apart {
    /// None where the benchmarks can't be run one at a time.
    pub(super) fn plan(cargo: CargoBench, scratch: &mut Scratch) -> Option<Self> {
        let (filter, given) = split_filter(&cargo.arguments.for_harness)?;
        if (cargo.build.targets.iter()).any(|target| target.harness != Harness::Criterion) {
            return None;
        }
        let (mut settings, mut benchmarks) = (Vec::new(), Vec::new());
        for (index, target) in cargo.build.targets.iter().enumerate() {
            let (accepted, listed) = (0..2).find_map(|version| {
                let arguments = with_short_runs(&given, version);
                let all: Vec<&str> = arguments
                    .iter()
                    .chain(&filter)
                    .map(String::as_str)
                    .collect();
                let listed = criterion::list(target, &all, &scratch.fresh()).ok()?;
                Some((arguments, listed))
            })?;
            settings.push(accepted);
            benchmarks.extend(listed.into_iter().map(|selector| (index, selector)));
        }
        benchmarks.sort_by_cached_key(|(_, selector)| size::natural_key(selector.text()));
        (!benchmarks.is_empty()).then_some(Self {
            targets: cargo.build.targets,
            settings,
            benchmarks,
            passes: None,
        })
    }

    pub(super) fn round(&mut self, scratch: &mut Scratch) -> Result<Round> {
        let mut round = Round::default();
        while round.passes.len() < self.passes.unwrap_or(1) {
            let started = Instant::now();
            self.pass(&scratch.fresh(), &mut round)?;
            let allowed = TIME_A_ROUND.mul_f64(self.benchmarks.len() as f64);
            let fitting = allowed.div_duration_f64(started.elapsed()).round() as usize;
            self.passes.get_or_insert(fitting.clamp(1, MOST_PASSES));
        }
        Ok(round)
    }

    /// Runs every benchmark once, in an order drawn by lot.
    fn pass(&self, folder: &Path, round: &mut Round) -> Result<()> {
        let mut order: Vec<_> = self.benchmarks.iter().enumerate().collect();
        fastrand::shuffle(&mut order);
        for (place, &(index, ref selector)) in order {
            let settings: Vec<&str> = self.settings[index].iter().map(String::as_str).collect();
            // In a shared folder, one target's benchmark would overwrite another's of the same id.
            let home = folder.join(place.to_string());
            match criterion::run(&self.targets[index], selector, &settings, &home, None) {
                Ok(()) => {}
                Err(Fault::WroteNothing(cause)) => {
                    round.silent.insert(selector.text().into(), cause);
                }
                Err(fault) => {
                    let id = escape::excerpt(selector.text());
                    return Err(Error::input(format!("`{id}` failed: {fault}")));
                }
            }
        }
        if !folder.exists() {
            return Err(Error::input("no benchmark wrote results"));
        }
        let mut suite = import::criterion_folder(folder)?;
        self.name_targets(&mut suite, folder);
        round.passes.push(suite);
        fs::remove_dir_all(folder).map_err(|cause| Error::file(folder, cause))
    }

    /// Notes each benchmark's target. The importer numbers equal ids in the order of their folders.
    fn name_targets(&self, suite: &mut Suite, folder: &Path) {
        let mut targets = HashMap::new();
        for (place, (index, selector)) in self.benchmarks.iter().enumerate() {
            let id = selector.text();
            let numbered = (2..).map(|number| format!("{id} ({number})"));
            let mut names = std::iter::once(id.to_owned()).chain(numbered);
            if folder.join(place.to_string()).exists()
                && let Some(free) = names.find(|name| !targets.contains_key(name))
            {
                targets.insert(free, self.targets[*index].name.clone());
            }
        }
        for measurement in (suite.groups.iter_mut()).flat_map(|group| &mut group.measurements) {
            measurement.target = targets.remove(&measurement.id);
        }
    }
}

/// Divides criterion's arguments into those that pick benchmarks and its settings, each with its
/// value in the same word. None if there are others, whose effect we don't know.
fn split_filter(arguments: &[String]) -> Option<(Vec<String>, Vec<String>)> {
    let (mut filter, mut settings) = (Vec::new(), Vec::new());
    let is_setting = |name: &str| SETTINGS.iter().any(|setting| setting.0 == name);
    let mut words = arguments.iter();
    while let Some(word) = words.next() {
        match word.split_once('=') {
            Some((name, _)) if is_setting(name) => settings.push(word.clone()),
            _ if is_setting(word) => settings.push(format!("{word}={}", words.next()?)),
            _ if word == "--exact" || !word.starts_with('-') => filter.push(word.clone()),
            _ if word == "--noplot" => {}
            _ => return None,
        }
    }
    Some((filter, settings))
}

/// The user's settings, and for the rest ours from column `version` of [`SETTINGS`].
fn with_short_runs(given: &[String], version: usize) -> Vec<String> {
    let ours = (SETTINGS.iter())
        .filter(|(name, _)| !given.iter().any(|setting| setting.starts_with(name)))
        .map(|(name, values)| format!("{name}={}", values[version]));
    (given.iter().cloned().chain(ours))
        .chain(criterion::NO_ANALYSIS.map(String::from))
        .collect()
}

//! A plain `cargo bench` of criterion targets, whose benchmarks can be run one at a time.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use tempfile::TempDir;

use super::{Benchmarks, is_silence};
use crate::cargo::{self, Build, CargoArguments, Harness};
use crate::error::{Error, Result};
use crate::import;
use crate::measure::runner::{Fault, Runner};
use crate::measure::runners::{Executable, criterion};
use crate::results::model::Machine;
use crate::results::size;
use crate::text::escape;

/// The flags of criterion's that may replace ours.
const SETTINGS: [&str; 3] = ["--warm-up-time", "--measurement-time", "--sample-size"];
/// There are few rounds, so each has many short runs.
const ROUND: Duration = Duration::from_millis(300);

pub(super) struct CargoBench {
    arguments: CargoArguments,
    pub build: Build,
    scratch: TempDir,
}

impl CargoBench {
    /// None for any other command.
    pub(super) fn build(command: &[OsString]) -> Result<Option<Self>> {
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
        let scratch = TempDir::new().map_err(|cause| Error::file(&std::env::temp_dir(), cause))?;
        let arguments = CargoArguments::parse(rest);
        Ok(Some(Self {
            build: cargo::build(cargo, &arguments, scratch.path())?,
            arguments,
            scratch,
        }))
    }

    /// Adds the compiler, profile and flags to the machine record.
    pub(super) fn describe_build(&self, machine: &mut Machine) {
        machine.rustc = Some(self.build.rustc.clone());
        machine.profile = Some(self.build.profile.clone());
        machine.flags = Some(self.build.flags.clone());
    }

    /// Runs each benchmark once. None where they can't be run one at a time.
    pub(super) fn benchmarks(
        &self,
        executables: &[Executable],
    ) -> Option<std::result::Result<Benchmarks, Fault>> {
        let (filter, given) = split_filter(&self.arguments.for_harness)?;
        let settings = criterion::Settings {
            given,
            may_hurry: false,
            round: ROUND,
            limit: Duration::MAX,
        };
        let mut listed = Vec::new();
        for (target, executable) in self.build.targets.iter().zip(executables) {
            (target.harness == Harness::Criterion).then_some(())?;
            let own = criterion::list(executable, &filter, &settings).ok()?;
            listed.extend(
                own.into_iter()
                    .map(|(id, runner)| (id, runner, &*target.name)),
            );
        }
        listed.sort_by_cached_key(|(id, ..)| size::natural_key(id));
        (!listed.is_empty()).then(|| first_runs(listed, &self.scratch.path().join("first")))
    }
}

/// Each benchmark comes with its id and its target's name.
fn first_runs(
    listed: Vec<(String, criterion::Criterion, &str)>,
    folder: &Path,
) -> std::result::Result<Benchmarks, Fault> {
    let (mut runners, mut targets, mut silent) = (Vec::new(), HashMap::new(), BTreeMap::new());
    for (place, (id, runner, target)) in listed.into_iter().enumerate() {
        // In a shared folder, one target's benchmark would overwrite another's of the same id.
        match runner.run_briefly_into(&folder.join(place.to_string())) {
            Ok(()) => {}
            Err(Fault::Failed(cause)) if is_silence(&cause) => {
                silent.insert(id, cause);
                continue;
            }
            Err(Fault::Failed(cause)) => {
                return Err(Fault::Failed(format!(
                    "`{}` failed: {cause}",
                    escape::excerpt(&id)
                )));
            }
            Err(fault) => return Err(fault),
        }
        // The importer numbers equal ids in the order of their folders.
        let numbered = (2..).map(|number| format!("{id} ({number})"));
        let mut names = [id.clone()].into_iter().chain(numbered);
        let name = names
            .find(|name| !targets.contains_key(name))
            .expect("there is no last number");
        targets.insert(name.clone(), target.to_owned());
        runners.push((name, Box::new(runner) as Box<dyn Runner>));
    }
    if let (true, Some((id, cause))) = (runners.is_empty(), silent.first_key_value()) {
        return Err(Fault::Failed(format!(
            "no benchmark wrote results; in `{}`, {cause}",
            escape::excerpt(id)
        )));
    }
    let mut suite = import::criterion_folder(folder)?;
    for measurement in suite
        .groups
        .iter_mut()
        .flat_map(|group| &mut group.measurements)
    {
        measurement.target = targets.remove(&measurement.id);
    }
    Ok(Benchmarks {
        suite,
        runners,
        silent,
    })
}

/// Divides criterion's arguments into those that pick benchmarks and its settings, each with its
/// value in the same word. None if there are others, whose effect we don't know.
fn split_filter(arguments: &[String]) -> Option<(Vec<String>, Vec<String>)> {
    let (mut filter, mut settings) = (Vec::new(), Vec::new());
    let mut words = arguments.iter();
    while let Some(word) = words.next() {
        match word.split_once('=') {
            Some((name, _)) if SETTINGS.contains(&name) => settings.push(word.clone()),
            _ if SETTINGS.contains(&&**word) => settings.push(format!("{word}={}", words.next()?)),
            _ if word == "--exact" || !word.starts_with('-') => filter.push(word.clone()),
            _ if word == "--noplot" => {}
            _ => return None,
        }
    }
    Some((filter, settings))
}

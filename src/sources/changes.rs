//! Tells whether watched files are still what was measured.

use std::collections::{HashMap, HashSet};

use super::data;
use super::item::SourceFile;
use super::repository::Repository;
use crate::results::digest;
use crate::results::model::{Implementation, Suite};
use crate::results::watch::{Watch, WatchedFile};

/// Why a result is stale.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    Code,
    Input,
}

/// For each of a suite's runs, what has changed since.
pub(crate) struct Changes(Vec<RunChanges>);

#[derive(Default)]
struct RunChanges {
    inputs: bool,
    implementations: HashSet<String>,
}

impl Changes {
    /// Why what a run measured of an implementation is stale, if it is.
    pub(crate) fn since(&self, run: usize, implementation: &str) -> Option<Change> {
        let run = self.0.get(run)?;
        if run.inputs {
            return Some(Change::Input);
        }
        let has_changed = run.implementations.contains(implementation);
        has_changed.then_some(Change::Code)
    }
}

/// The files as they are now, each read once.
pub(crate) struct CurrentFiles<'a> {
    repository: &'a Repository,
    code: HashMap<String, Option<SourceFile>>,
    data_digests: HashMap<String, Option<String>>,
}

impl<'a> CurrentFiles<'a> {
    pub(crate) fn new(repository: &'a Repository) -> Self {
        Self {
            repository,
            code: HashMap::new(),
            data_digests: HashMap::new(),
        }
    }

    pub(crate) fn changes(&mut self, suite: &Suite) -> Changes {
        let mut runs = Vec::new();
        for run in &suite.runs {
            let mut changes = RunChanges::default();
            for watch in run.watches.iter().filter(|watch| self.differ_from(watch)) {
                match &watch.implementation {
                    Some(name) => drop(changes.implementations.insert(name.clone())),
                    None => changes.inputs = true,
                }
            }
            for implementation in suite.groups.iter().flat_map(|group| &group.implementations) {
                if let Some(measured) = run.digests.get(&implementation.name)
                    && implementation.source.is_some()
                    && self.digest_of_whole_files(implementation).as_ref() != Some(measured)
                {
                    changes.implementations.insert(implementation.name.clone());
                }
            }
            runs.push(changes);
        }
        Changes(runs)
    }

    /// What `Run::digests` would hold now. None where a file is gone.
    fn digest_of_whole_files(&self, implementation: &Implementation) -> Option<String> {
        let paths = implementation.source.iter().chain(&implementation.helpers);
        let texts: Result<Vec<_>, _> = paths.map(|path| self.repository.read(path)).collect();
        Some(digest::of(texts.ok()?.iter().map(String::as_str)))
    }

    /// Whether anything watched has changed, is gone or can't be read.
    pub(super) fn differ_from(&mut self, watch: &Watch) -> bool {
        let mut files = watch.files.iter();
        files.any(|file| self.digest(file).as_ref() != Some(&file.digest))
    }

    fn digest(&mut self, WatchedFile { path, items, .. }: &WatchedFile) -> Option<String> {
        let repository = self.repository;
        if items.is_empty() {
            let read = || data::digest_of(&repository.locate(path).ok()?, repository);
            return self
                .data_digests
                .entry(path.clone())
                .or_insert_with(read)
                .clone();
        }
        let read = || Some(SourceFile::parse(&repository.read(path).ok()?));
        let file = self.code.entry(path.clone()).or_insert_with(read);
        Some(file.as_ref()?.digest(items))
    }
}

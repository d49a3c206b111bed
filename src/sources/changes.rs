//! Tells whether watched files are still what was measured.

use std::collections::{HashMap, HashSet};

use super::item::SourceFile;
use super::repository::Repository;
use super::{data, settings};
use crate::results::digest::{self, LineEnds};
use crate::results::model::{Implementation, Suite};
use crate::results::watch::{Watch, WatchedFile};

/// Why a result is stale.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Change {
    /// A dependency or setting changed, as the text says.
    Build(String),
    /// The inputs changed, or code that all the run's benchmarks share.
    Input,
    /// The code of the implementation of this name changed.
    Code(String),
}

/// For each of a suite's runs, what has changed since.
pub(crate) struct Changes(Vec<RunChanges>);

#[derive(Default)]
struct RunChanges {
    of_all: Option<Change>,
    implementations: HashSet<String>,
}

impl Changes {
    /// Why what a run measured of an implementation is stale, if it is.
    pub(crate) fn since(&self, run: usize, implementation: &str) -> Option<Change> {
        let run = self.0.get(run)?;
        let has_changed = run.implementations.contains(implementation);
        (run.of_all.clone()).or_else(|| has_changed.then(|| Change::Code(implementation.into())))
    }
}

/// The files as they are now, each read once.
pub(crate) struct CurrentFiles<'a> {
    repository: &'a Repository,
    code: HashMap<String, Option<SourceFile>>,
    data_digests: HashMap<(String, LineEnds), Option<String>>,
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
                    None => changes.of_all = Some(Change::Input),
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
            let build = (run.builds.iter())
                .find_map(|build| settings::change_since(build, self.repository));
            changes.of_all = build.map(Change::Build).or(changes.of_all);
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
        !watch.files.iter().all(|file| self.is_unchanged(file))
    }

    fn is_unchanged(
        &mut self,
        WatchedFile {
            path,
            items,
            digest,
        }: &WatchedFile,
    ) -> bool {
        let repository = self.repository;
        if items.is_empty() {
            return [LineEnds::Ignored, LineEnds::Counted]
                .into_iter()
                .any(|line_ends| {
                    let read =
                        || data::digest_of(&repository.locate(path).ok()?, line_ends, repository);
                    let now = self
                        .data_digests
                        .entry((path.clone(), line_ends))
                        .or_insert_with(read);
                    now.as_ref() == Some(digest)
                });
        }
        let read = || SourceFile::read(path, repository).ok();
        let file = self.code.entry(path.clone()).or_insert_with(read);
        file.as_ref()
            .is_some_and(|file| file.digest(items) == *digest)
    }
}

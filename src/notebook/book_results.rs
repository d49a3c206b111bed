//! All the results that a book may cite, and which of them the source has outgrown.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::results::digest;
use crate::results::model::{Implementation, Measurement, Suite};
use crate::store::{ResultsKind, Store};

pub(crate) struct BookResults {
    pub root: PathBuf,
    /// By name; local before reference.
    suites: BTreeMap<String, Vec<StoredSuite>>,
}

/// A suite as the local or the reference results have it.
pub(crate) struct StoredSuite {
    pub suite: Suite,
    pub kind: ResultsKind,
    /// The runs and implementations whose digest the files on disk no longer give.
    stale: BTreeSet<(usize, String)>,
}

impl BookResults {
    pub(crate) fn reference(store: &Store) -> Result<Self> {
        Self::load(store, &[ResultsKind::Reference])
    }

    pub(crate) fn with_local(store: &Store) -> Result<Self> {
        Self::load(store, &[ResultsKind::Local, ResultsKind::Reference])
    }

    fn load(store: &Store, kinds: &[ResultsKind]) -> Result<Self> {
        let mut suites = Vec::new();
        for &kind in kinds {
            suites.extend(
                store
                    .load_all(kind)?
                    .into_values()
                    .map(|suite| (kind, suite)),
            );
        }
        Ok(Self::new(&store.root, suites))
    }

    pub(super) fn new(root: &Path, shelved: Vec<(ResultsKind, Suite)>) -> Self {
        let mut suites: BTreeMap<String, Vec<StoredSuite>> = BTreeMap::new();
        for (kind, suite) in shelved {
            let stale = stale(&suite, root);
            suites
                .entry(suite.name.clone())
                .or_default()
                .push(StoredSuite { suite, kind, stale });
        }
        Self {
            root: root.into(),
            suites,
        }
    }

    /// Each suite as the book shows it: local where that exists.
    pub(crate) fn shown(&self) -> impl Iterator<Item = &StoredSuite> {
        self.suites
            .values()
            .filter_map(|stored_suites| stored_suites.first())
    }

    /// Local before reference.
    pub(super) fn stored_suites(&self, name: &str) -> &[StoredSuite] {
        self.suites.get(name).map_or(&[], Vec::as_slice)
    }
}

impl StoredSuite {
    pub(super) fn is_stale(&self, measurement: &Measurement) -> bool {
        self.stale
            .contains(&(measurement.run, measurement.name.clone()))
    }

    /// The implementations with a stale time.
    pub(crate) fn stale_names(&self) -> BTreeSet<&str> {
        let timed = self
            .suite
            .measurements()
            .filter(|each| each.timing().is_some());
        timed
            .filter(|each| self.is_stale(each))
            .map(|each| &*each.name)
            .collect()
    }
}

fn stale(suite: &Suite, root: &Path) -> BTreeSet<(usize, String)> {
    let mut stale = BTreeSet::new();
    let implementations = suite.groups.iter().flat_map(|group| &group.implementations);
    for implementation in implementations.filter(|each| each.source.is_some()) {
        let current = digest_on_disk(implementation, root);
        for (index, run) in suite.runs.iter().enumerate() {
            if run
                .digests
                .get(&implementation.name)
                .is_some_and(|measured| Some(measured) != current.as_ref())
            {
                stale.insert((index, implementation.name.clone()));
            }
        }
    }
    stale
}

/// None where a file is gone.
fn digest_on_disk(implementation: &Implementation, root: &Path) -> Option<String> {
    let paths = implementation.source.iter().chain(&implementation.helpers);
    let sources: Option<Vec<String>> = paths
        .map(|path| super::excerpt::read(&root.join(path)).ok())
        .collect();
    Some(digest::of(sources?.iter().map(String::as_str)))
}

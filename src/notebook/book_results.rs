//! All the results that a book may cite, and which of them the source has outgrown.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::same_run;
use crate::error::{Diagnostic, Result};
use crate::results::model::{Measurement, Suite};
use crate::results::store::{ResultsKind, Store, Whose};
use crate::results::watch::is_plain_path;
use crate::sources::{Change, Changes, CurrentFiles, Repository};
use crate::text::escape;

pub(crate) struct BookResults {
    pub root: PathBuf,
    /// By name; local before reference.
    suites: BTreeMap<String, Vec<StoredSuite>>,
    /// The other machines' suites, by machine. They count as reference results, being committed.
    pub(super) machines: BTreeMap<String, Vec<StoredSuite>>,
}

/// A suite as the local or the reference results have it.
pub(crate) struct StoredSuite {
    pub suite: Suite,
    pub kind: ResultsKind,
    changes: Changes,
}

impl BookResults {
    pub(crate) fn reference(store: &Store) -> Result<Self> {
        Self::load(store, &[ResultsKind::Reference])
    }

    /// What a reader is shown.
    pub(crate) fn with_local(store: &Store) -> Result<Self> {
        Self::with_all_local(store).map(Self::without_accepted)
    }

    /// Even with the local results that have become the reference.
    pub(crate) fn with_all_local(store: &Store) -> Result<Self> {
        Self::load(store, &[ResultsKind::Local, ResultsKind::Reference])
    }

    /// Drops the local results of each suite whose reference holds them all.
    pub(super) fn without_accepted(mut self) -> Self {
        for namesakes in self.suites.values_mut() {
            if let [local, reference] = &namesakes[..]
                && same_run::is_copied_in(&local.suite, &reference.suite)
            {
                namesakes.remove(0);
            }
        }
        self
    }

    fn load(store: &Store, kinds: &[ResultsKind]) -> Result<Self> {
        let mut suites = Vec::new();
        for &kind in kinds {
            suites.extend(
                store
                    .load_all(kind, crate::import::open::open_file)?
                    .into_values()
                    .map(|suite| (kind, suite)),
            );
        }
        let mut results = Self::new(&store.root, suites);
        for name in store.machines()? {
            let suites = store.load_all(Whose::Machine(&name), crate::import::open::open_file)?;
            results.add_machine(&name, suites.into_values());
        }
        Ok(results)
    }

    pub(super) fn new(root: &Path, stored: Vec<(ResultsKind, Suite)>) -> Self {
        let mut suites: BTreeMap<String, Vec<StoredSuite>> = BTreeMap::new();
        let repository = Repository::around(root);
        let mut files = CurrentFiles::new(&repository);
        for (kind, suite) in stored {
            let namesakes = suites.entry(suite.name.clone()).or_default();
            namesakes.push(StoredSuite {
                changes: files.changes(&suite),
                suite,
                kind,
            });
        }
        Self {
            root: root.into(),
            suites,
            machines: BTreeMap::new(),
        }
    }

    pub(super) fn add_machine(&mut self, name: &str, suites: impl IntoIterator<Item = Suite>) {
        let repository = Repository::around(&self.root);
        let mut files = CurrentFiles::new(&repository);
        for suite in suites {
            self.machines
                .entry(name.into())
                .or_default()
                .push(StoredSuite {
                    changes: files.changes(&suite),
                    suite,
                    kind: ResultsKind::Reference,
                });
        }
    }

    /// Each suite as the book shows it: local where that exists.
    pub(crate) fn shown(&self) -> impl Iterator<Item = &StoredSuite> {
        self.suites
            .values()
            .filter_map(|stored_suites| stored_suites.first())
    }

    /// The files and folders that listings and staleness depend on.
    pub(crate) fn watched_files(&self) -> BTreeSet<PathBuf> {
        let mut paths = Vec::new();
        for StoredSuite { suite, .. } in
            self.suites.values().chain(self.machines.values()).flatten()
        {
            for implementation in suite.groups.iter().flat_map(|group| &group.implementations) {
                paths.extend(implementation.source.iter().chain(&implementation.helpers));
            }
            let watches = suite.runs.iter().flat_map(|run| &run.watches);
            paths.extend(
                watches
                    .flat_map(|watch| &watch.files)
                    .map(|file| &file.path),
            );
        }
        let plain = paths.into_iter().filter(|path| is_plain_path(path));
        plain.map(|path| self.root.join(path)).collect()
    }

    /// Local before reference.
    pub(super) fn stored_suites(&self, name: &str) -> &[StoredSuite] {
        self.suites.get(name).map_or(&[], Vec::as_slice)
    }
}

impl StoredSuite {
    /// What the book's own results are called beside others.
    pub(super) fn whose(&self) -> &'static str {
        match self.kind {
            ResultsKind::Reference => "Reference machine",
            ResultsKind::Local if self.is_quick() => "Your machine (quick run)",
            ResultsKind::Local => "Your machine",
        }
    }

    pub(super) fn is_quick(&self) -> bool {
        self.suite.timing_runs().any(|run| run.quick)
    }

    pub(super) fn is_stale(&self, measurement: &Measurement) -> bool {
        self.change_since(measurement.run, measurement).is_some()
    }

    pub(super) fn has_stale_counts(&self, measurement: &Measurement) -> bool {
        self.change_since_counted(measurement).is_some()
    }

    pub(super) fn has_stale_inputs(&self) -> bool {
        (self.timed()).any(|case| self.change_since(case.run, case) == Some(Change::Input))
    }

    /// The implementations with a stale time.
    pub(crate) fn stale_names(&self) -> BTreeSet<&str> {
        self.timed()
            .filter(|measurement| self.is_stale(measurement))
            .map(|measurement| &*measurement.name)
            .collect()
    }

    /// What is stale and why, with the way to measure it again.
    pub(crate) fn staleness(&self) -> Vec<Diagnostic> {
        // For each change: whether times, and counts, are stale.
        let mut stale: BTreeMap<Change, (bool, bool)> = BTreeMap::new();
        for measurement in self.timed() {
            if let Some(change) = self.change_since(measurement.run, measurement) {
                stale.entry(change).or_default().0 = true;
            }
            if let Some(change) = self.change_since_counted(measurement) {
                stale.entry(change).or_default().1 = true;
            }
        }
        let kind = match self.kind {
            ResultsKind::Local => "local",
            ResultsKind::Reference => "reference",
        };
        let file = format!("results/{kind}/{}.json", self.suite.name);
        let diagnostics = stale.into_iter().map(|(change, (times, counts))| {
            let (what, taken) = if times { ("results", "measured") } else { ("counts", "taken") };
            let name = match &change {
                Change::Code(name) => Some(&**name),
                _ => None,
            };
            let shown = escape::terminal(name.unwrap_or_default());
            let fault = match &change {
                Change::Code(_) if times => format!("`{shown}` is stale: its source has changed since it was measured"),
                Change::Code(_) => format!("the counts of `{shown}` are stale: its source has changed since they were taken"),
                Change::Build(change) => format!("the {what} are stale: {change}"),
                Change::Input => {
                    let changed = if self.is_recorded() { "code" } else { "input" };
                    format!("the {what} are stale: their {changed} has changed since they were {taken}")
                }
            };
            Diagnostic::in_file(&file, format!("{fault}; run {}", self.remedy(name, counts)))
        });
        diagnostics.collect()
    }

    /// The command that measures the whole suite again.
    pub(super) fn command(&self, with_counts: bool) -> String {
        let suite = escape::terminal(&self.suite.name);
        if self.is_recorded() {
            format!("benchbook record {suite} -- cargo bench")
        } else {
            format!("{} {suite}", bench_command(with_counts))
        }
    }

    fn remedy(&self, name: Option<&str>, with_counts: bool) -> String {
        let whole = format!("`{}`", self.command(with_counts));
        if self.kind == ResultsKind::Reference {
            // The whole suite, so that the reference keeps its paired rounds.
            let suite = escape::terminal(&self.suite.name);
            return format!("{whole}, then `benchbook accept {suite}`");
        }
        if self.is_recorded() {
            return whole;
        }
        let filter = name.map(|name| format!("{}/{name}/", self.suite.name));
        let mut own = self
            .timed()
            .filter(|measurement| Some(&*measurement.name) == name);
        match filter.filter(|filter| own.all(|measurement| measurement.id.starts_with(filter))) {
            Some(filter) => format!(
                "`{} {}`",
                bench_command(with_counts),
                escape::terminal(&filter)
            ),
            None => whole,
        }
    }

    /// Whether `record` measured it, which watches whole bench targets and no single implementation.
    fn is_recorded(&self) -> bool {
        let mut watches = self.suite.runs.iter().flat_map(|run| &run.watches);
        self.suite.runs.iter().any(|run| !run.builds.is_empty())
            && watches.all(|watch| watch.implementation.is_none())
    }

    fn timed(&self) -> impl Iterator<Item = &Measurement> {
        let measurements = self.suite.measurements();
        measurements.filter(|measurement| measurement.timing().is_some())
    }

    fn change_since(&self, run: usize, measurement: &Measurement) -> Option<Change> {
        self.changes.since(run, &measurement.name)
    }

    fn change_since_counted(&self, measurement: &Measurement) -> Option<Change> {
        self.change_since(measurement.counts.as_ref()?.run, measurement)
    }
}

fn bench_command(with_counts: bool) -> &'static str {
    if with_counts {
        "cargo bench -- --counts"
    } else {
        "cargo bench --"
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::file;

    /// Times of run 1 and counts of run 0, where a run's watch is on a file that is gone.
    fn staleness(watch_of_counts: &str, watch_of_times: &str) -> Vec<String> {
        let run = |watch: &str| {
            let files = r#""files": [{"path": "gone.rs", "digest": "0"}]"#;
            let watches = match watch {
                "" => String::new(),
                "input" => format!("{{{files}}}"),
                name => format!(r#"{{"implementation": "{name}", {files}}}"#),
            };
            format!(r#"{{"tool": "t", "method": "m", "watches": [{watches}]}}"#)
        };
        let text = format!(
            r#"{{"version": 1, "suite": "s", "runs": [{}, {}], "groups": [{{"name": "s",
                "implementations": [{{"name": "a"}}], "inputs": [{{"label": "1"}}],
                "measurements": [{{"id": "s/a/1", "name": "a", "input": "1", "run": 1, "median_ns": 1,
                    "counts": {{"run": 0, "instructions": 1, "first_level_misses": 0,
                        "last_level_misses": 0, "wrong_branches": 0}}}}]}}]}}"#,
            run(watch_of_counts),
            run(watch_of_times),
        );
        let root = tempfile::tempdir().unwrap();
        let stored = vec![(ResultsKind::Local, file::parse(&text).unwrap())];
        let results = BookResults::new(root.path(), stored);
        let faults = results.shown().flat_map(StoredSuite::staleness);
        faults.map(|fault| fault.message).collect()
    }

    #[test]
    fn staleness_names_its_cause_and_remedy() {
        assert!(staleness("", "").is_empty() && staleness("", "other").is_empty());
        assert_eq!(
            staleness("", "a"),
            [
                "`a` is stale: its source has changed since it was measured; run `cargo bench -- s/a/`"
            ]
        );
        assert_eq!(
            staleness("a", ""),
            [
                "the counts of `a` are stale: its source has changed since they were taken; run `cargo bench -- --counts s/a/`"
            ]
        );
        assert_eq!(
            staleness("input", "input"),
            [
                "the results are stale: their input has changed since they were measured; run `cargo bench -- --counts s`"
            ]
        );
    }
}

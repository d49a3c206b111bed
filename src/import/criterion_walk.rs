//! Finds criterion's records: folders such as `new` that hold one measurement's JSON files.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::fault::{self};
use crate::error::{Error, Result};

/// Criterion needs four levels, and early versions one more for each slash in an id.
const DEPTH_LIMIT: usize = 32;
/// A search ends once it has opened this many folders beyond those that its records account for.
const STRAY_FOLDER_LIMIT: usize = 50_000;
const FOLDERS_A_RECORD: usize = 10;

pub(super) const IDENTITY: &str = "benchmark.json";
pub(super) const SAMPLE: &str = "sample.json";
pub(super) const ESTIMATES: &str = "estimates.json";

/// One saved measurement of one benchmark, and which of the files it has.
pub(super) struct Record {
    pub folder: PathBuf,
    pub has_identity: bool,
    pub has_sample: bool,
}

/// Steps from a project or its target folder to the criterion folder inside.
pub(super) fn root(path: &Path) -> PathBuf {
    let is_target = path.ends_with("target")
        || (["CACHEDIR.TAG", ".rustc_info.json", "release/deps"].iter())
            .any(|mark| path.join(mark).exists());
    let inner = path.join(if is_target {
        "criterion"
    } else {
        "target/criterion"
    });
    // A benchmark may be called `target/criterion` too.
    if inner.is_dir() && !inner.join("new").join(SAMPLE).exists() {
        inner
    } else {
        path.into()
    }
}

/// The records at or under `root`, in no order: those of a saved `baseline`, or else the freshest
/// in each folder. Links to folders are not followed.
pub(super) fn records(root: &Path, baseline: Option<&str>) -> Result<Vec<Record>> {
    let search = Search {
        root,
        baseline,
        folders: AtomicUsize::new(0),
        records: AtomicUsize::new(0),
    };
    let mut found = search.visit(root.into(), 0)?;
    found.below.extend(found.own);
    Ok(found.below)
}

struct Search<'a> {
    root: &'a Path,
    baseline: Option<&'a str>,
    folders: AtomicUsize,
    records: AtomicUsize,
}

struct Records {
    own: Option<Record>,
    below: Vec<Record>,
}

impl Search<'_> {
    fn visit(&self, folder: PathBuf, depth: usize) -> Result<Records> {
        self.check_limits(depth)?;
        let (own, subfolders) = list(&folder).map_err(|cause| Error::file(&folder, cause))?;
        let inside: Vec<Records> = (subfolders.into_par_iter())
            .map(|subfolder| self.visit(subfolder, depth + 1))
            .collect::<Result<_>>()?;

        let (mut baselines, mut below) = (Vec::new(), Vec::new());
        for found in inside {
            baselines.extend(found.own);
            below.extend(found.below);
        }
        if !baselines.is_empty() {
            self.records.fetch_add(1, Relaxed);
        }
        baselines.retain(|record| (self.baseline).is_none_or(|name| record.folder.ends_with(name)));
        below.extend(baselines.into_iter().min_by_key(staleness));
        Ok(Records { own, below })
    }

    fn check_limits(&self, depth: usize) -> Result<()> {
        let records = self.records.load(Relaxed);
        fault::check_count(records).map_err(|cause| Error::file(self.root, cause))?;
        let allowed = STRAY_FOLDER_LIMIT + records * FOLDERS_A_RECORD;
        let cause = if depth > DEPTH_LIMIT {
            format!("its folders nest deeper than the limit of {DEPTH_LIMIT}")
        } else if self.folders.fetch_add(1, Relaxed) > allowed {
            "it holds too many folders that criterion didn't write".into()
        } else {
            return Ok(());
        };
        let advice = "name the criterion folder itself, usually target/criterion";
        Err(Error::file(self.root, format_args!("{cause}; {advice}")))
    }
}

/// The folder's own record, if it is one, and its subfolders.
fn list(folder: &Path) -> std::io::Result<(Option<Record>, Vec<PathBuf>)> {
    let (mut has_identity, mut has_sample, mut has_estimates) = (false, false, false);
    let mut subfolders = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let kind = entry.file_type()?;
        if kind.is_dir() {
            subfolders.push(entry.path());
            continue;
        }
        let has = match entry.file_name().to_str() {
            Some(IDENTITY) => &mut has_identity,
            Some(SAMPLE) => &mut has_sample,
            Some(ESTIMATES) => &mut has_estimates,
            _ => continue,
        };
        // Opening a pipe would wait for ever.
        *has = kind.is_file() || entry.path().is_file();
    }
    // The estimates in `change` are ratios, and other programs also write a `sample.json`.
    let is_record = match folder.file_name().and_then(|name| name.to_str()) {
        Some("new" | "base") => has_identity || has_sample || has_estimates,
        _ => has_estimates && (has_identity || has_sample) || has_identity && has_sample,
    };
    let record = is_record.then(|| Record {
        folder: folder.into(),
        has_identity,
        has_sample,
    });
    Ok((record, subfolders))
}

/// Every run writes `new`. The saved baselines are copies, which count only where it is gone.
fn staleness(record: &Record) -> (bool, bool, PathBuf) {
    let folder = &record.folder;
    (
        !folder.ends_with("new"),
        !folder.ends_with("base"),
        folder.clone(),
    )
}

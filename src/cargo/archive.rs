//! Keeps the bench targets of many commits, all built in one folder so that they share their dependencies.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs, io};

use serde::{Deserialize, Serialize};

use super::build::Build;
use super::launch::Launch;
use super::linker;
use super::target::{BenchTarget, Harness};

/// The builds that were used longest ago are removed beyond this many.
const MOST_KEPT: usize = 48;
/// Is written last, and again at every use.
const RECORD: &str = "record.json";

/// A commit's bench targets, or why it has none.
pub(crate) type Archived = Result<Vec<ArchivedTarget>, String>;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ArchivedTarget {
    pub package: String,
    pub name: String,
    program: PathBuf,
    harness: Harness,
    launch: Launch,
    /// A digest of the target's own source files, without those of the libraries that it measures.
    pub own_code: u64,
    pub can_be_relinked: bool,
}

impl ArchivedTarget {
    pub(crate) fn target(&self) -> BenchTarget {
        BenchTarget {
            package: self.package.clone(),
            name: self.name.clone(),
            program: self.program.clone(),
            harness: self.harness,
            launch: self.launch.clone(),
            cargo: Default::default(),
        }
    }
}

/// A name for all that decides a build: `settings`, and the variables that cargo and the compilers read.
pub(super) fn key(settings: impl Hash) -> String {
    let is_setting = |name: &str| {
        let starts = [
            "CARGO_BUILD_",
            "CARGO_PROFILE_",
            "CARGO_TARGET_",
            "RUSTC",
            "RUSTUP_TOOLCHAIN",
        ];
        name.ends_with("FLAGS") || starts.iter().any(|start| name.starts_with(start))
    };
    let mut variables =
        Vec::from_iter(env::vars_os().filter(|(name, _)| is_setting(&name.to_string_lossy())));
    variables.sort();
    let mut hasher = DefaultHasher::new();
    (settings, variables).hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

pub(super) fn has(folder: &Path) -> bool {
    folder.join(RECORD).is_file()
}

pub(super) fn read(folder: &Path) -> Option<Archived> {
    let archived = serde_json::from_slice(&fs::read(folder.join(RECORD)).ok()?).ok()?;
    write(folder, &archived).ok().map(|()| archived)
}

pub(super) fn write(folder: &Path, archived: &Archived) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    fs::write(folder.join(RECORD), serde_json::to_vec(archived)?)
}

/// Copies what the next build in `build_folder` would replace. `workspace` is the checkout's.
pub(super) fn keep(
    build: &Build,
    build_folder: &Path,
    workspace: &Path,
    folder: &Path,
) -> io::Result<Vec<ArchivedTarget>> {
    fs::create_dir_all(folder)?;
    let programs = Vec::from_iter(build.targets.iter().map(|target| &*target.program));
    let first = build.targets.first().filter(|_| crate::os::HAS_LINK_ORDERS);
    let linkers = first.and_then(|target| linker::learn(&target.cargo, &programs).ok());
    let mut kept = Vec::new();
    for (index, target) in build.targets.iter().enumerate() {
        let program = folder.join(target.program.file_name().unwrap_or_default());
        fs::copy(&target.program, &program)?;
        if let Some(linkers) = &linkers {
            linkers[index].keep_for(&program, build_folder)?;
        }
        let mut launch = target.launch.clone();
        // The rest is our own environment, which may hold secrets.
        (launch.variables).retain(|(name, value)| env::var_os(name).as_ref() != Some(value));
        kept.push(ArchivedTarget {
            package: target.package.clone(),
            name: target.name.clone(),
            program,
            harness: target.harness,
            launch,
            own_code: own_code(&target.program, workspace),
            can_be_relinked: linkers.is_some(),
        });
    }
    Ok(kept)
}

/// rustc lists each file that it read for the program on a line of its own.
fn own_code(program: &Path, workspace: &Path) -> u64 {
    let listed = fs::read_to_string(program.with_extension("d")).unwrap_or_default();
    let mut hasher = DefaultHasher::new();
    for file in listed.lines().filter_map(|line| line.strip_suffix(':')) {
        fs::read(workspace.join(file.replace("\\ ", " ")))
            .ok()
            .hash(&mut hasher);
    }
    hasher.finish()
}

/// Removes the builds in `all` that were used longest ago.
pub(super) fn trim(all: &Path) {
    let folders = fs::read_dir(all)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let used = |folder: &PathBuf| {
        folder
            .join(RECORD)
            .metadata()
            .and_then(|record| record.modified())
            .ok()
    };
    let mut folders: Vec<(Option<SystemTime>, PathBuf)> =
        folders.map(|folder| (used(&folder), folder)).collect();
    folders.sort();
    for (_, folder) in folders.iter().rev().skip(MOST_KEPT) {
        let _ = fs::remove_dir_all(folder);
    }
}

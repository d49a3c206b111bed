//! The features and profile that a bench target was compiled with.
//!
//! cargo tells a running benchmark neither, and can't be asked afterwards, since the command line
//! that chose them is gone. It does note both in the fingerprint files beside its build.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;

pub(super) struct Compiled {
    /// The name of the profile's folder, such as `release`.
    pub profile: String,
    pub profile_hash: u64,
    /// The program's own crate, and all that it depends on.
    pub crates: Vec<CompiledCrate>,
}

pub(super) struct CompiledCrate {
    pub package: String,
    /// As code names it, which may differ from its package's name.
    pub library: Option<String>,
    pub features: Vec<String>,
    /// The hash of its fingerprint, and those of its dependencies'.
    hash: u64,
    dependencies: Vec<u64>,
}

#[derive(Deserialize)]
struct Fingerprint {
    /// A JSON list.
    features: String,
    profile: u64,
    /// Each ends with the hash of that dependency's fingerprint.
    deps: Vec<(IgnoredAny, IgnoredAny, IgnoredAny, u64)>,
}

impl Compiled {
    /// None for a program that has left the place where cargo built it.
    pub(super) fn of(program: &Path) -> Option<Self> {
        let program = original_of(program).unwrap_or(program.into());
        let (_, hash) = program.file_stem()?.to_str()?.rsplit_once('-')?;
        let is_profile = |folder: &&Path| folder.join("build").is_dir();
        let profile_folder = program.ancestors().skip(2).take(4).find(is_profile)?;

        let (mut libraries, mut unread) = (HashMap::new(), Vec::new());
        for (package, unit_hash, folder) in units(profile_folder) {
            for file in entries(&folder).filter(|file| name(file).ends_with(".json")) {
                if unit_hash == hash {
                    unread.push((0, (package.clone(), file)));
                } else if name(&file).starts_with("lib-")
                    && let Ok(hex) = fs::read_to_string(file.with_extension(""))
                    && let Ok(hash) = u64::from_str_radix(&hex, 16)
                {
                    libraries.insert(hash.swap_bytes(), (package.clone(), file));
                }
            }
        }

        let (mut crates, mut profile_hash) = (Vec::new(), None);
        while let Some((hash, (package, file))) = unread.pop() {
            let noted: Fingerprint = serde_json::from_slice(&fs::read(&file).ok()?).ok()?;
            profile_hash.get_or_insert(noted.profile);
            let dependencies = Vec::from_iter(noted.deps.iter().map(|dep| dep.3));
            unread.extend(
                dependencies
                    .iter()
                    .filter_map(|hash| libraries.remove_entry(hash)),
            );
            let stem = name(&file).trim_end_matches(".json");
            crates.push(CompiledCrate {
                package,
                library: stem.strip_prefix("lib-").map(String::from),
                features: serde_json::from_str(&noted.features).ok()?,
                hash,
                dependencies,
            });
        }
        Some(Self {
            profile: name(profile_folder).into(),
            profile_hash: profile_hash?,
            crates,
        })
    }

    /// These packages, and all that they link.
    pub(super) fn linked_by(&self, packages: &BTreeSet<&str>) -> BTreeSet<&str> {
        let mut unread = Vec::from_iter(
            self.crates
                .iter()
                .filter(|known| packages.contains(&*known.package)),
        );
        let mut linked = HashMap::new();
        while let Some(krate) = unread.pop() {
            if linked.insert(krate.hash, &*krate.package).is_none() {
                unread.extend(
                    self.crates
                        .iter()
                        .filter(|known| krate.dependencies.contains(&known.hash)),
                );
            }
        }
        linked.into_values().collect()
    }

    /// The features of a package in the program, as a list in words.
    pub(super) fn features_of(&self, package: &str) -> Option<String> {
        let mut crates = (self.crates.iter().filter(|known| known.package == package)).peekable();
        crates.peek()?;
        let features: BTreeSet<String> = crates.flat_map(|known| known.features.clone()).collect();
        Some(crate::results::build::list(features))
    }
}

/// For `target/release/NAME`, the file with a hash in its name that cargo linked there.
fn original_of(program: &Path) -> Option<PathBuf> {
    let stamp = |path: &Path| {
        let file = path.metadata().ok()?;
        Some((file.len(), file.modified().ok()?))
    };
    let own = stamp(program)?;
    entries(&program.with_file_name("deps")).find(|other| stamp(other) == Some(own))
}

/// The package, hash and fingerprint folder of everything that cargo has built. The folder is
/// `.fingerprint/PACKAGE-HASH`, or `build/PACKAGE/HASH/fingerprint` in cargo's newer layout.
fn units(profile_folder: &Path) -> Vec<(String, String, PathBuf)> {
    let mut units = Vec::new();
    for folder in entries(&profile_folder.join(".fingerprint")) {
        if let Some((package, hash)) = name(&folder).rsplit_once('-') {
            units.push((package.into(), hash.into(), folder.clone()));
        }
    }
    for package in entries(&profile_folder.join("build")) {
        for unit in entries(&package) {
            units.push((
                name(&package).into(),
                name(&unit).into(),
                unit.join("fingerprint"),
            ));
        }
    }
    units
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

fn name(path: &Path) -> &str {
    let name = path.file_name().and_then(|name| name.to_str());
    name.unwrap_or_default()
}

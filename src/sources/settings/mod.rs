//! What a repository's manifests, lock file, cargo configuration and toolchain file say about a build.
//!
//! The same reading is made when measuring and when checking, so `check` needs no cargo. Only what
//! can change the measured code's speed is kept, and what it gives is part of the results format.

mod compiler;
mod lock;
mod values;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::repository::Repository;
use crate::results::build::{Build, Facts, first_difference, list};
use crate::text::escape;
use compiler::{channel, profile, rustflags};
use lock::Lock;
use values::{entries, get, plain, strings};

/// The files around one build's package.
pub(super) struct Settings<'a> {
    repository: &'a Repository,
    /// Texts to read in place of files, by stored path.
    embedded: &'a [(String, String)],
    /// The package's folder, and those above it in the repository.
    folders: Vec<PathBuf>,
    /// The measured package's, then its path dependencies'.
    manifests: Vec<Table>,
    /// The workspace's folder and manifest.
    workspace: (PathBuf, Table),
}

/// Says what has changed since a build was recorded, if anything has.
pub(super) fn change_since(build: &Build, repository: &Repository) -> Option<String> {
    let now = Settings::of(build, repository, &[]).and_then(|files| match files {
        Some(files) => Ok((files.dependencies(build)?, files.settings(build)?)),
        None => Ok(Default::default()),
    });
    let (dependencies, settings) = match now {
        Ok(now) => now,
        Err(cause) => return Some(cause),
    };
    let version = first_difference(&build.dependencies, &dependencies);
    let (name, then, now) = (version
        .map(|(name, then, now)| (format!("version of {name}"), then, now)))
    .or_else(|| {
        let (name, then, now) = first_difference(&build.settings, &settings)?;
        Some((name.into(), then, now))
    })?;
    Some(escape::terminal(&format!(
        "the {name} changed from `{then}` to `{now}`"
    )))
}

impl<'a> Settings<'a> {
    /// None where the package isn't here, as in a notebook of the puzzles. The error is the cause.
    pub(super) fn of(
        build: &Build,
        repository: &'a Repository,
        embedded: &'a [(String, String)],
    ) -> Result<Option<Self>, String> {
        let paths = Vec::from_iter(
            build
                .manifests
                .iter()
                .map(|path| repository.root().join(path)),
        );
        let Some(folder) = paths.first().and_then(|path| path.parent()) else {
            return Ok(None);
        };
        let mut files = Self {
            repository,
            embedded,
            folders: repository.folders_from(folder),
            manifests: Vec::new(),
            workspace: Default::default(),
        };
        for path in &paths {
            files.manifests.push(files.toml(path)?.unwrap_or_default());
        }
        if package_name(&files.manifests[0]) != build.package || files.folders.is_empty() {
            return Ok(None);
        }
        let own = files.folders[0].clone();
        files.workspace = (own.clone(), files.manifests[0].clone());
        for folder in files.folders.clone() {
            let manifest = files.toml(&folder.join("Cargo.toml"))?.unwrap_or_default();
            let excludes_it = strings(get(&manifest, &["workspace", "exclude"]))
                .any(|excluded| own.starts_with(folder.join(excluded)));
            if manifest.contains_key("workspace") && !excludes_it {
                files.workspace = (folder, manifest);
                break;
            }
        }
        Ok(Some(files))
    }

    /// The key and the package's name of every dependency that the manifests declare.
    pub(super) fn declared_dependencies(&self) -> impl Iterator<Item = (&str, &str)> {
        let all = self.manifests.iter().flat_map(dependency_entries);
        all.map(|(key, entry)| (key, self.package_of(key, entry)))
    }

    pub(super) fn declared_features(&self) -> impl Iterator<Item = &str> {
        let tables = self
            .manifests
            .iter()
            .map(|manifest| manifest.get("features"));
        tables.flat_map(entries).map(|(name, _)| name)
    }

    /// The folders of the build's dependencies that a `[patch]` takes from a path.
    pub(super) fn patched_folders(&self, build: &Build) -> Vec<PathBuf> {
        let (folder, manifest) = &self.workspace;
        let patches =
            entries(manifest.get("patch")).flat_map(|(_, patches)| entries(Some(patches)));
        patches
            .filter(|(key, entry)| build.dependencies.contains_key(self.package_of(key, entry)))
            .filter_map(|(_, entry)| Some(folder.join(entry.get("path")?.as_str()?)))
            .collect()
    }

    /// The locked versions of the crates that the build uses, and of all that those depend on.
    pub(super) fn dependencies(&self, build: &Build) -> Result<Facts, String> {
        let Some(lock) = self.toml(&self.workspace.0.join("Cargo.lock"))? else {
            return Ok(Facts::new());
        };
        let lock: Lock = lock.try_into().map_err(|_| "Cargo.lock is damaged")?;
        let used: BTreeSet<&str> = (self.declared_dependencies())
            .filter_map(|(key, package)| build.used_crates.contains(key).then_some(package))
            .collect();
        Ok(lock.versions(&self.own_packages(), &used))
    }

    /// The build's profile, flags, toolchain and features, by names that read well in a message.
    pub(super) fn settings(&self, build: &Build) -> Result<Facts, String> {
        let (mut configs, mut toolchain) = (Vec::new(), None);
        for folder in &self.folders {
            for name in [".cargo/config", ".cargo/config.toml"] {
                configs.extend(self.toml(&folder.join(name))?);
            }
            for name in ["rust-toolchain", "rust-toolchain.toml"] {
                toolchain = toolchain.or_else(|| Some(channel(&self.text(&folder.join(name))?)));
            }
        }
        let files = Vec::from_iter(configs.iter().chain([&self.workspace.1]));
        let mut settings = Facts::from([
            (
                "profile".into(),
                profile(build, &files, &self.own_packages()),
            ),
            ("rustflags".into(), rustflags(&configs, &build.target)),
            ("toolchain".into(), list(toolchain)),
        ]);
        for manifest in &self.manifests {
            let package = package_name(manifest);
            settings.insert(format!("features of {package}"), features(manifest, build));
            let mut used: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
            for (key, entry) in dependency_entries(manifest) {
                if build.used_crates.contains(key) {
                    let entries = [Some(entry), self.inherited(key, entry)];
                    (used.entry(key).or_default())
                        .extend(entries.into_iter().flatten().flat_map(requirements));
                }
            }
            for (key, asked) in used {
                settings.insert(format!("dependency of {package} on {key}"), list(asked));
            }
        }
        Ok(settings)
    }

    fn own_packages(&self) -> Vec<&str> {
        self.manifests.iter().map(package_name).collect()
    }

    /// The workspace's entry for a dependency that says `workspace = true`.
    fn inherited(&self, key: &str, entry: &Value) -> Option<&Value> {
        entry.get("workspace")?;
        get(&self.workspace.1, &["workspace", "dependencies", key])
    }

    fn package_of<'b>(&'b self, key: &'b str, entry: &'b Value) -> &'b str {
        let renamed = self.inherited(key, entry).unwrap_or(entry).get("package");
        renamed.and_then(Value::as_str).unwrap_or(key)
    }

    fn text(&self, path: &Path) -> Option<String> {
        let root = self.repository.root();
        let embedded = self
            .embedded
            .iter()
            .find(|(stored, _)| root.join(stored) == path);
        (embedded.map(|(_, text)| text.clone())).or_else(|| self.repository.read_settings(path))
    }

    /// The parser's own message isn't passed on, since it quotes a file that may hold secrets.
    fn toml(&self, path: &Path) -> Result<Option<Table>, String> {
        let name = escape::terminal(&path.file_name().unwrap_or_default().to_string_lossy());
        let table = self.text(path).map(|text| text.parse()).transpose();
        table.map_err(|_| format!("{name} is not valid TOML"))
    }
}

/// Which features that matter to the build are turned on by `default`, and by each compiled feature.
fn features(manifest: &Table, build: &Build) -> String {
    let compiled = build.features.get(package_name(manifest));
    let compiled = compiled.into_iter().flat_map(|list| list.split(", "));
    let mut effects = BTreeSet::new();
    for start in compiled.chain(["default"]) {
        let (mut reached, mut unread) = (BTreeSet::new(), vec![start]);
        while let Some(feature) = unread.pop() {
            let enabled = strings(get(manifest, &["features", feature]));
            unread.extend(enabled.filter(|&next| reached.insert(next)));
        }
        reached.retain(|feature| match feature.split_once('/') {
            Some((dependency, _)) => build.used_crates.contains(dependency.trim_end_matches('?')),
            None => build.used_features.contains(*feature),
        });
        effects.extend(
            reached
                .iter()
                .map(|feature| format!("{start} enables {}", feature.replace('?', ""))),
        );
    }
    list(effects)
}

/// What a dependency's entry asks for. Of its version, that is only the part which compatible
/// releases share: the lock file knows the rest.
fn requirements(entry: &Value) -> Vec<String> {
    let version = entry.get("version").unwrap_or(entry).as_str();
    let version = version
        .filter(|_| entry.get("path").is_none())
        .map(|version| {
            let numbers = version.trim_start_matches(['^', '~', '=', '>', ' ']);
            let length = if numbers.starts_with("0.") { 2 } else { 1 };
            format!(
                "version {}",
                Vec::from_iter(numbers.split(['.', ',']).take(length)).join(".")
            )
        });
    let places = ["path", "git"]
        .into_iter()
        .filter(|key| entry.get(key).is_some());
    let commits =
        ["branch", "tag", "rev"].map(|key| Some(format!("{key} {}", plain(entry.get(key)?))));
    let has_no_defaults = ["default-features", "default_features"]
        .iter()
        .any(|key| entry.get(key).and_then(Value::as_bool) == Some(false));
    (strings(entry.get("features")).map(|feature| format!("feature {feature}")))
        .chain(version)
        .chain(places.map(String::from))
        .chain(commits.into_iter().flatten())
        .chain(has_no_defaults.then(|| "no default features".into()))
        .collect()
}

fn package_name(manifest: &Table) -> &str {
    let name = get(manifest, &["package", "name"]);
    name.and_then(Value::as_str).unwrap_or_default()
}

fn dependency_entries(manifest: &Table) -> impl Iterator<Item = (&str, &Value)> {
    let targets = entries(manifest.get("target")).filter_map(|(_, table)| table.as_table());
    (targets.chain([manifest]))
        .flat_map(|table| {
            ["dependencies", "dev-dependencies", "build-dependencies"].map(|kind| table.get(kind))
        })
        .flat_map(entries)
}

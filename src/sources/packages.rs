//! The crates that a package's targets are made of, as far as they are given by path.

use std::path::{Path, PathBuf};

use crate::cargo::metadata::{Dependency, Metadata, Package, Target};

pub(super) struct Packages {
    /// Where the compiler ran, and so where `file!()` starts.
    pub workspace_root: PathBuf,
    /// The package that is measured, then those that it depends on.
    pub all: Vec<Package>,
}

impl Packages {
    /// Asks cargo about the package in a folder. The error is the cause.
    pub(super) fn of(folder: &Path) -> Result<Self, String> {
        let metadata = |folder: &Path| Metadata::of(&folder.join("Cargo.toml"));
        let Metadata {
            workspace_root,
            packages: mut known,
            ..
        } = metadata(folder)?;
        let mut all: Vec<Package> = Vec::new();
        let mut wanted = vec![folder.to_owned()];
        while let Some(folder) = wanted.pop() {
            let find = |packages: &[Package]| {
                let mut packages = packages.iter();
                packages.find(|package| package.is_in(&folder)).cloned()
            };
            if find(&all).is_some() {
                continue;
            }
            if find(&known).is_none() {
                known.extend(metadata(&folder)?.packages);
            }
            let mut package =
                find(&known).ok_or_else(|| format!("{} has no package", folder.display()))?;
            // The harness is no part of what it measures.
            package.dependencies.retain(|dependency| {
                dependency.name != env!("CARGO_PKG_NAME")
                    && match dependency.kind.as_deref() {
                        None => true,
                        Some(kind) => kind == "dev" && all.is_empty(),
                    }
            });
            let dependencies = package.dependencies.iter();
            wanted.extend(dependencies.filter_map(|dependency| dependency.path.clone()));
            all.push(package);
        }
        Ok(Self {
            workspace_root,
            all,
        })
    }

    /// One package with cargo's usual layout, for a program that runs where there is no cargo.
    pub(super) fn guessed(folder: &Path) -> Self {
        let manifest_path = folder.join("Cargo.toml");
        let manifest = std::fs::read_to_string(&manifest_path).unwrap_or_default();
        let name_line = manifest.lines().find(|line| line.starts_with("name"));
        let name = name_line.and_then(super::mentions::string);
        let target = |name: &str, kind: &str, src_path| Target {
            name: name.into(),
            kind: vec![kind.into()],
            src_path,
        };
        let mut targets = vec![
            target(name.unwrap_or_default(), "lib", folder.join("src/lib.rs")),
            target(name.unwrap_or_default(), "bin", folder.join("src/main.rs")),
        ];
        let benches = std::fs::read_dir(folder.join("benches"));
        for path in benches
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
        {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            let main = Some(path.join("main.rs")).filter(|main| main.is_file());
            targets.push(target(&name, "bench", main.unwrap_or(path.clone())));
        }
        Self {
            workspace_root: folder.into(),
            all: vec![Package {
                name: name.unwrap_or_default().into(),
                manifest_path,
                targets,
                dependencies: Vec::new(),
            }],
        }
    }
}

impl Package {
    pub(super) fn folder(&self) -> &Path {
        self.manifest_path.parent().unwrap_or(Path::new(""))
    }

    pub(super) fn is_in(&self, folder: &Path) -> bool {
        dunce::canonicalize(self.folder()).ok() == dunce::canonicalize(folder).ok()
    }
}

impl Target {
    pub(super) fn is(&self, kind: &str) -> bool {
        self.kind.iter().any(|own| own == kind)
    }

    pub(super) fn is_library(&self) -> bool {
        ["lib", "rlib", "dylib", "proc-macro"]
            .iter()
            .any(|kind| self.is(kind))
    }
}

impl Dependency {
    /// Whether some builds leave it out.
    pub(super) fn is_conditional(&self) -> bool {
        self.optional || self.target.is_some()
    }
}

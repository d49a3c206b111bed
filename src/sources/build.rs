//! Records the build of traced code: the crates and features that it uses, and how they are set.

use std::collections::BTreeSet;
use std::path::Path;

use super::data;
use super::fingerprint::Compiled;
use super::index::Index;
use super::item::{Item, Kind};
use super::mentions::{self, Mentions};
use super::settings::Settings;
use super::workspace::Workspace;
use crate::error::{Error, Result};
use crate::results::build::Build;
use crate::results::model::Run;
use crate::results::watch::Watch;

/// A harness is no part of what it measures.
const HARNESSES: [&str; 3] = ["benchbook", "criterion", "divan"];

/// Makes a run of other harnesses' bench targets go stale with their code and their build.
#[cfg(feature = "notebook")]
pub(crate) fn watch_bench_targets(
    run: &mut Run,
    root: &Path,
    targets: &[crate::cargo::BenchTarget],
) -> Result<()> {
    let mut targets = Vec::from_iter(targets);
    targets.sort_by_key(|target| &target.package);
    for of_package in targets.chunk_by(|a, b| a.package == b.package) {
        let workspace = Workspace::of_package(of_package[0].folder(), root);
        let mut watches = Vec::from_iter(
            of_package
                .iter()
                .filter_map(|target| workspace.bench_target(&target.name)),
        );
        run.builds
            .push(workspace.build(&mut watches, &of_package[0].program)?);
        run.watches.extend(watches);
    }
    Ok(())
}

impl Workspace {
    /// The build of `program`, as far as it bears on the watched code. Adds a watch on each patched
    /// dependency, whose code can change while its version stays.
    pub(crate) fn build(&self, watches: &mut Vec<Watch>, program: &Path) -> Result<Build> {
        let compiled = Compiled::of(program);
        let manifests = self.packages.iter().map_while(|(_, path)| path.clone());
        let mut build = Build {
            package: self.packages[0].0.clone(),
            manifests: manifests.collect(),
            target: env!("BENCHBOOK_TARGET").into(),
            profile: (compiled.as_ref()).map_or("release".into(), |built| built.profile.clone()),
            profile_hash: (compiled.as_ref()).map(|built| format!("{:016x}", built.profile_hash)),
            ..Build::default()
        };
        let files = Settings::of(&build, &self.repository, &self.embedded).map_err(Error::input)?;
        let mut used_packages = BTreeSet::new();
        if let Some(files) = &files {
            let uses = Uses::of(&self.index, watches);
            let crates = compiled.iter().flat_map(|compiled| &compiled.crates);
            let named_packages: BTreeSet<&str> = crates
                .filter(|known| {
                    (known.library.as_ref()).is_some_and(|name| uses.crates.contains(name))
                })
                .map(|known| &*known.package)
                .collect();
            for (key, package) in files.declared_dependencies() {
                let is_named = uses.crates.contains(&key.replace('-', "_"))
                    || named_packages.contains(package);
                if (is_named || uses.generated_code) && !HARNESSES.contains(&package) {
                    build.used_crates.insert(key.into());
                    used_packages.insert(package);
                }
            }
            build.used_features = uses.features;
            if uses.build_script {
                (build.used_features).extend(files.declared_features().map(String::from));
            }
            build.dependencies = files.dependencies(&build).map_err(Error::input)?;
        }
        if let Some(compiled) = &compiled {
            // The lock file also lists what only other systems or features would link.
            let linked = compiled.linked_by(&used_packages);
            (build.dependencies).retain(|package, _| linked.contains(&**package));
            let local = self.packages.iter().map(|(name, _)| name);
            build.features = (local.chain(build.dependencies.keys()))
                .filter_map(|package| Some((package.clone(), compiled.features_of(package)?)))
                .collect();
        }
        if let Some(files) = &files {
            build.settings = files.settings(&build).map_err(Error::input)?;
            for folder in files.patched_folders(&build) {
                let parts = ["src", "build.rs"]
                    .map(|part| data::watch(&folder.join(part), &self.repository));
                let files = Vec::from_iter(parts.into_iter().flatten());
                watches.extend((!files.is_empty()).then_some(Watch {
                    implementation: None,
                    files,
                }));
            }
        }
        Ok(build)
    }
}

/// What watched code names that lies outside the code.
#[derive(Default)]
struct Uses {
    /// The first name of every path, among which are the crates.
    crates: BTreeSet<String>,
    /// Those that a `cfg` tests.
    features: BTreeSet<String>,
    /// A build script may test any feature.
    build_script: bool,
    /// Code from `OUT_DIR` may name any dependency.
    generated_code: bool,
}

impl Uses {
    fn of(index: &Index, watches: &[Watch]) -> Self {
        let mut uses = Self::default();
        for watched in watches.iter().flat_map(|watch| &watch.files) {
            let file = index
                .files
                .iter()
                .position(|(path, _)| *path == watched.path);
            let modules = (0..index.modules.len())
                .filter(|&id| file.is_some() && index.modules[id].file == file);
            for module in modules {
                let krate = index.crate_of(module);
                uses.build_script |= krate.build_script.is_some();
                for (_, item) in index.items_of(module) {
                    // A trait's methods can be called without its name.
                    let may_be_trait = item.name.starts_with(char::is_uppercase) && !item.is_code();
                    if may_be_trait || watched.items.contains(&item.key) {
                        uses.add(item);
                    }
                }
                // `extern crate` acts in the whole crate.
                for (_, item) in index.items_of(krate.root) {
                    if matches!(&item.kind, Kind::Import(import) if import.path.len() == 1) {
                        uses.add(item);
                    }
                }
            }
        }
        uses
    }

    fn add(&mut self, item: &Item) {
        let mentions = Mentions::of(&item.tokens);
        let mut paths = Vec::from_iter(mentions.paths.iter().filter(|path| path.len() > 1));
        paths.extend(item.imports.iter().map(|import| &import.path));
        if let Kind::Import(import) = &item.kind {
            paths.push(&import.path);
        }
        (self.crates).extend(paths.iter().filter_map(|path| path.first().cloned()));
        let tests = (item.tokens.windows(3)).filter(|tokens| tokens[..2] == ["feature", "="]);
        let features = tests.filter_map(|tokens| mentions::string(&tokens[2]));
        self.features.extend(features.map(String::from));
        self.generated_code |= mentions.strings.iter().any(|string| string == "OUT_DIR");
    }
}

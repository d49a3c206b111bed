//! Traces a study's implementations and inputs to their code.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::index::{Index, ItemId};
use super::item::Kind;
use super::mentions::Mentions;
use super::packages::Packages;
use super::repository::Repository;
use super::trace::Trace;
use super::{data, start};
use crate::results::digest;
use crate::results::watch::{Watch, WatchedFile};

/// A place in the source, as `file!()` and `Location` give it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Site {
    pub file: String,
    pub line: u32,
    pub column: u32,
}

/// What a running program knows of an implementation's code.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Origin {
    /// `type_name_of_val` of the function or closure.
    pub type_name: String,
    /// Of the `implementation!(…)` call.
    pub site: Site,
}

/// An implementation's code, as [`crate::results::model::Implementation`] records it, and its watch.
#[derive(Debug, Default)]
pub(crate) struct Traced {
    pub source: Option<String>,
    pub item: Option<String>,
    pub helpers: Vec<String>,
    pub watch: Option<Watch>,
}

/// The source of the running program.
pub(crate) struct Workspace {
    pub(super) index: Index,
    pub(super) repository: Repository,
    /// The names of the measured package and its path dependencies, and their manifests' stored paths.
    pub(super) packages: Vec<(String, Option<String>)>,
    /// The stored paths and texts of files that were compiled into the program.
    pub(super) embedded: Vec<(String, String)>,
    /// None for embedded files.
    disk: Option<Disk>,
    /// The stored paths of the files traced so far that were surely compiled.
    compiled: RefCell<BTreeSet<String>>,
}

struct Disk {
    /// Where the paths of sites start.
    workspace_root: PathBuf,
    /// Where cargo runs a bench target, and so where its relative paths start.
    package: PathBuf,
}

impl Workspace {
    /// The package that cargo is running, for the notebook whose `results/` is in `root`.
    pub(crate) fn on_disk(root: &Path) -> Self {
        let package = std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
        Self::of_package(package.as_deref().unwrap_or(root), root)
    }

    pub(super) fn of_package(package: &Path, root: &Path) -> Self {
        let packages = Packages::of(package).unwrap_or_else(|cause| {
            eprintln!(
                "warning: `cargo metadata` failed ({cause}), so only the src/ and benches/ in {} are listed and watched",
                package.display()
            );
            Packages::guessed(package)
        });
        let repository = Repository::around(root);
        let mut manifests: Vec<_> = (packages.all.iter())
            .map(|package| {
                (
                    package.name.clone(),
                    repository.stored_path(&package.manifest_path),
                )
            })
            .collect();
        manifests[1..].sort_by_key(|(_, stored)| stored.is_none());
        Self {
            index: Index::of_packages(&packages, &repository),
            repository,
            packages: manifests,
            embedded: Vec::new(),
            disk: Some(Disk {
                workspace_root: packages.workspace_root,
                package: package.into(),
            }),
            compiled: RefCell::default(),
        }
    }

    /// Files of this crate that were compiled into it, as paths from the notebook's root and texts.
    pub(crate) fn embedded(files: Vec<(String, String)>, root: &Path) -> Self {
        Self {
            index: Index::of_texts(&files),
            repository: Repository::around(root),
            packages: vec![(env!("CARGO_PKG_NAME").into(), Some("Cargo.toml".into()))],
            embedded: files,
            disk: None,
            compiled: RefCell::default(),
        }
    }

    /// Watches all the code of a bench target, which may be the library, and all that it may run.
    pub(super) fn bench_target(&self, name: &str) -> Option<Watch> {
        let name = name.split(' ').next()?.replace('-', "_");
        let crates = self.index.crates.iter().enumerate();
        let (target, _) = (crates.filter(|(_, krate)| krate.name == name))
            .min_by_key(|(_, krate)| !krate.is_bench)?;
        let mut trace = Trace::new(&self.index, &self.index.linked_into(target));
        let own = self
            .index
            .items()
            .filter(|(id, item)| self.index.modules[id.module].krate == target && item.is_code());
        trace.reach(own.map(|(id, _)| id));
        trace.reach(trace.linked(|item| item.has_token("global_allocator")));
        self.watch(&mut trace, None)
    }

    /// Finds an implementation's listing and all that it may run. Empty if its code isn't there.
    pub(crate) fn implementation(&self, name: &str, origin: &Origin) -> Traced {
        let at_site = self.items_at(&origin.site);
        let mut trace = self.trace_from(at_site.first().copied());
        let listed = start::implementation(&mut trace, &self.index, &at_site, &origin.type_name);
        let watch = self.watch(&mut trace, Some(name));
        let Some(listed) = listed else {
            return Traced {
                watch,
                ..Traced::default()
            };
        };
        let path = |id: &ItemId| self.index.files[id.file].0.clone();
        let helpers = trace.reached.iter().filter(|&&id| {
            id.file != listed.file && !matches!(self.index.item(id).kind, Kind::Call { .. })
        });
        Traced {
            source: Some(path(&listed)),
            item: (!self.fills_its_file(listed, name)).then(|| self.index.item(listed).key.clone()),
            helpers: Vec::from_iter(helpers.map(path).collect::<BTreeSet<_>>()),
            watch,
        }
    }

    /// Watches the function around `Study::new`, all that it may run, and `also` files or folders.
    pub(crate) fn inputs(&self, site: &Site, also: &[PathBuf]) -> Option<Watch> {
        let mut at_site = self.items_at(site).into_iter();
        let maker = at_site.find(|&id| !matches!(self.index.item(id).kind, Kind::Call { .. }));
        let mut trace = self.trace_from(maker);
        match maker {
            Some(maker) => start::inputs(&mut trace, &self.index, maker),
            None => eprintln!(
                "warning: {} is not in the notebook's repository, so a change to it won't make results stale",
                site.file
            ),
        }
        let mut watch = self.watch(&mut trace, None).unwrap_or_default();
        for path in also {
            let disk = self.disk.as_ref();
            match disk.and_then(|disk| data::watch(&disk.package.join(path), &self.repository)) {
                Some(file) if watch.files.contains(&file) => {}
                Some(file) => watch.files.push(file),
                None => eprintln!(
                    "warning: {} is missing, hidden or outside the notebook's repository, so a change to it won't make results stale",
                    path.display()
                ),
            }
        }
        Some(watch).filter(|watch| !watch.files.is_empty())
    }

    /// A file traced so far that was edited after the program was built, which it can't vouch for.
    pub(crate) fn changed_since(&self, built: SystemTime) -> Option<PathBuf> {
        let root = self.disk.as_ref().map(|_| self.repository.root())?;
        let compiled = self.compiled.borrow();
        // No build is ever newer than a file from the future.
        let is_newer = |edited| built < edited && edited <= SystemTime::now();
        let mut paths = compiled.iter().map(|path| root.join(path));
        paths.find(|path| {
            path.metadata()
                .and_then(|file| file.modified())
                .is_ok_and(is_newer)
        })
    }

    /// The code on a site's line: its `implementation!` call if any, then the item around that.
    fn items_at(&self, site: &Site) -> Vec<ItemId> {
        let written = site.file.replace('\\', "/");
        let stored = match &self.disk {
            // Without cargo's word, the workspace's root may be any folder above.
            Some(disk) => (disk.workspace_root.ancestors())
                .find_map(|folder| self.repository.stored_path(&folder.join(&written))),
            None => (self.index.files.iter())
                .map(|(path, _)| path.clone())
                .find(|path| Path::new(&written).ends_with(path)),
        };
        let (line, column) = (site.line as usize, site.column as usize);
        let mut items: Vec<_> = (self.index.items())
            .filter(|(id, _)| Some(&self.index.files[id.file].0) == stored.as_ref())
            .filter(|(_, item)| item.is_code() && item.lines.contains(&line))
            .collect();
        // The site is where the macro's path starts, which may be left of its name.
        items.sort_by_key(|(_, item)| match item.kind {
            Kind::Call { column: own } if *item.lines.start() == line && own >= column => (0, own),
            Kind::Call { .. } => (2, 0),
            _ => (1, item.range.len()),
        });
        items.into_iter().map(|(id, _)| id).collect()
    }

    fn trace_from(&self, item: Option<ItemId>) -> Trace<'_> {
        let crates = match item {
            Some(item) => self
                .index
                .linked_into(self.index.modules[item.module].krate),
            None => (0..self.index.crates.len()).collect(),
        };
        Trace::new(&self.index, &crates)
    }

    fn watch(&self, trace: &mut Trace, implementation: Option<&str>) -> Option<Watch> {
        trace.complete();
        let data = match &self.disk {
            Some(disk) => self.data_files(trace, disk),
            None => Vec::new(),
        };
        let mut files = Vec::new();
        for (&file, keys) in &trace.keys {
            let (path, source) = &self.index.files[file];
            files.push(WatchedFile {
                path: path.clone(),
                items: keys.clone(),
                digest: source.digest(keys),
            });
            let mut modules = self.index.modules.iter();
            if modules.any(|module| module.file == Some(file) && !module.is_conditional) {
                self.compiled.borrow_mut().insert(path.clone());
            }
        }
        files.extend(data);
        files.sort_by(|a, b| a.path.cmp(&b.path));
        (!files.is_empty()).then(|| Watch {
            implementation: implementation.map(String::from),
            files,
        })
    }

    /// Watches the files that the reached code names, and follows the code that it `include!`s.
    fn data_files(&self, trace: &mut Trace, disk: &Disk) -> Vec<WatchedFile> {
        let mut paths = self.index.unparsed.clone();
        let mut read = BTreeSet::new();
        while let Some(&id) = trace.reached.difference(&read).next() {
            read.insert(id);
            let krate = self.index.crate_of(id.module);
            let file = self.repository.root().join(&self.index.files[id.file].0);
            let folders = [file.parent().unwrap_or(&file), &krate.folder, &disk.package];
            paths.extend(krate.build_script.clone());
            let mentions = Mentions::of(&self.index.item(id).tokens);
            let includes_code = mentions.macros.iter().any(|name| name == "include");
            for string in mentions.strings {
                for path in data::named_by(&string, &folders, &self.repository) {
                    if includes_code && let Ok(text) = std::fs::read_to_string(&path) {
                        trace.follow_mentions(Mentions::of(&digest::tokens(&text)), id);
                        trace.complete();
                    }
                    paths.insert(path);
                }
            }
        }
        let watched = paths.iter().map(|path| data::watch(path, &self.repository));
        watched.flatten().collect()
    }

    /// Whether a function's file is about it alone: named after it, or with no other to offer.
    fn fills_its_file(&self, function: ItemId, name: &str) -> bool {
        let (path, file) = &self.index.files[function.file];
        let item = self.index.item(function);
        let module = &self.index.modules[function.module];
        if !matches!(item.kind, Kind::Function) || module.parent.is_none() {
            return false;
        }
        let is_rival = |other: &super::item::Item| match other.kind {
            Kind::Function => other.is_public && other.key != item.key,
            Kind::Call { .. } => true,
            _ => false,
        };
        let is_named_after_it = path.ends_with(&format!("/{}.rs", name.replace('-', "_")));
        is_named_after_it && item.name != name.replace('-', "_") || !file.items.iter().any(is_rival)
    }
}

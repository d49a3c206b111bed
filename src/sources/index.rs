//! The crates, modules and items among which code is traced.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use super::item::{Item, Kind, SourceFile};
use super::packages::Packages;
use super::repository::Repository;

pub(super) type CrateId = usize;
pub(super) type ModuleId = usize;
pub(super) type FileId = usize;

/// An item as part of a module. A file that two crates include gives each its own items.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ItemId {
    pub module: ModuleId,
    pub file: FileId,
    position: usize,
}

#[derive(Default)]
pub(super) struct Index {
    pub crates: Vec<Crate>,
    pub modules: Vec<Module>,
    /// Each file with its stored path.
    pub files: Vec<(String, SourceFile)>,
    /// The `macro_rules!` by name alone, since a macro needs no import.
    pub macros: HashMap<String, Vec<ItemId>>,
    /// Files past the parser's limits. Any code may run what they hold.
    pub unparsed: BTreeSet<PathBuf>,
}

#[derive(Default)]
pub(super) struct Crate {
    pub name: String,
    pub root: ModuleId,
    /// The crate's path dependencies, by the names that its code uses.
    pub dependencies: HashMap<String, CrateId>,
    /// The folder of the crate's package, where a bench target runs.
    pub folder: PathBuf,
    pub build_script: Option<PathBuf>,
    pub is_proc_macro: bool,
    pub is_bench: bool,
}

#[derive(Default)]
pub(super) struct Module {
    pub krate: CrateId,
    pub parent: Option<ModuleId>,
    /// A name has several where `cfg` chooses between them.
    pub children: HashMap<String, Vec<ModuleId>>,
    pub file: Option<FileId>,
    /// The inline modules from its file down to itself.
    pub inline: Vec<String>,
    pub items: Vec<ItemId>,
    /// Whether a `cfg` or feature may have kept it out of the build.
    pub is_conditional: bool,
}

impl Index {
    /// The first package's targets and the others' libraries, as far as the repository holds them.
    pub(super) fn of_packages(packages: &Packages, repository: &Repository) -> Self {
        let mut index = Self::default();
        let mut libraries = HashMap::new();
        let mut owners = Vec::new();
        for (number, package) in packages.all.iter().enumerate() {
            let dependencies = packages.all.iter().flat_map(|user| &user.dependencies);
            let is_conditional = dependencies
                .filter(|dependency| dependency.is_conditional())
                .filter_map(|dependency| dependency.path.as_deref())
                .any(|folder| package.is_in(folder));
            let script = package
                .targets
                .iter()
                .find(|target| target.is("custom-build"));
            for target in &package.targets {
                if target.is_library() {
                    libraries.insert(number, index.crates.len());
                } else if number > 0 || target.is("custom-build") {
                    continue;
                }
                owners.push(number);
                let root = index.add_crate(Crate {
                    name: target.name.replace('-', "_"),
                    folder: package.folder().into(),
                    build_script: script.map(|script| script.src_path.clone()),
                    is_proc_macro: target.is("proc-macro"),
                    is_bench: target.is("bench"),
                    ..Crate::default()
                });
                index.modules[root].is_conditional = is_conditional;
                index.load(root, &target.src_path, true, repository);
            }
        }
        for (krate, &number) in owners.iter().enumerate() {
            let others = packages.all[number]
                .dependencies
                .iter()
                .filter_map(|dependency| {
                    let folder = dependency.path.as_deref()?;
                    let number = packages.all.iter().position(|other| other.is_in(folder))?;
                    Some((number, dependency.rename.clone()))
                });
            for (number, rename) in others.chain([(number, None)]) {
                if let Some(&library) = libraries.get(&number).filter(|&&found| found != krate) {
                    let name = rename.unwrap_or_else(|| index.crates[library].name.clone());
                    let dependencies = &mut index.crates[krate].dependencies;
                    dependencies.insert(name.replace('-', "_"), library);
                }
            }
        }
        index
    }

    /// Some files of this crate, whose paths say which modules they are.
    pub(super) fn of_texts(texts: &[(String, String)]) -> Self {
        let mut index = Self::default();
        let root = index.add_crate(Crate {
            name: env!("CARGO_CRATE_NAME").into(),
            ..Crate::default()
        });
        for (path, text) in texts {
            let Some((stem, Ok(file))) =
                (path.strip_suffix(".rs")).map(|stem| (stem, SourceFile::parse(text)))
            else {
                continue;
            };
            let names = stem.split('/');
            let mut module = root;
            for name in names.filter(|name| !["src", "lib", "mod"].contains(name)) {
                module = match index.modules[module].children.get(name) {
                    Some(children) => children[0],
                    None => index.add_module(module, name),
                };
            }
            index.files.push((path.clone(), file));
            index.fill(module, index.files.len() - 1, Vec::new());
        }
        index
    }

    pub(super) fn item(&self, id: ItemId) -> &Item {
        &self.files[id.file].1.items[id.position]
    }

    pub(super) fn crate_of(&self, module: ModuleId) -> &Crate {
        &self.crates[self.modules[module].krate]
    }

    pub(super) fn items_of(&self, module: ModuleId) -> impl Iterator<Item = (ItemId, &Item)> {
        let items = self.modules[module].items.iter();
        items.map(|&id| (id, self.item(id)))
    }

    pub(super) fn items(&self) -> impl Iterator<Item = (ItemId, &Item)> {
        (0..self.modules.len()).flat_map(|module| self.items_of(module))
    }

    /// The `macro_rules!` that an invocation may mean.
    pub(super) fn macros_of(&self, invocation: &Item) -> impl Iterator<Item = ItemId> {
        let macros = self.macros.get(invocation.name.trim_end_matches('!'));
        macros.into_iter().flatten().copied()
    }

    /// A crate and all that it depends on.
    pub(super) fn linked_into(&self, krate: CrateId) -> BTreeSet<CrateId> {
        let (mut linked, mut unread) = (BTreeSet::new(), vec![krate]);
        while let Some(krate) = unread.pop() {
            if linked.insert(krate) {
                unread.extend(self.crates[krate].dependencies.values());
            }
        }
        linked
    }

    fn add_crate(&mut self, krate: Crate) -> ModuleId {
        let root = self.modules.len();
        self.modules.push(Module {
            krate: self.crates.len(),
            ..Module::default()
        });
        self.crates.push(Crate { root, ..krate });
        root
    }

    pub(super) fn add_module(&mut self, parent: ModuleId, name: &str) -> ModuleId {
        let child = self.modules.len();
        let has_cfg = self
            .items_of(parent)
            .any(|(_, item)| item.name == name && !item.is_code() && item.has_token("cfg"));
        self.modules.push(Module {
            krate: self.modules[parent].krate,
            parent: Some(parent),
            is_conditional: has_cfg || self.modules[parent].is_conditional,
            ..Module::default()
        });
        let children = &mut self.modules[parent].children;
        children.entry(name.into()).or_default().push(child);
        child
    }

    /// Gives a module its items and inline modules, and returns it with all of those.
    pub(super) fn fill(
        &mut self,
        module: ModuleId,
        file: FileId,
        inline: Vec<String>,
    ) -> Vec<ModuleId> {
        let mut children = BTreeSet::new();
        for (position, item) in self.files[file].1.items.iter().enumerate() {
            if item.modules == inline {
                let id = ItemId {
                    module,
                    file,
                    position,
                };
                self.modules[module].items.push(id);
                if matches!(item.kind, Kind::Macro) {
                    self.macros.entry(item.name.clone()).or_default().push(id);
                }
                if matches!(item.kind, Kind::Module { is_inline: true }) {
                    children.insert(item.name.clone());
                }
            }
        }
        let mut filled = vec![module];
        for name in children {
            let child = self.add_module(module, &name);
            filled.extend(self.fill(child, file, [&inline[..], &[name]].concat()));
        }
        self.modules[module].file = Some(file);
        self.modules[module].inline = inline;
        filled
    }
}

//! Finds and reads the files of a crate's modules.

use std::collections::BTreeMap;
use std::path::Path;

use super::index::{FileId, Index, ModuleId};
use super::item::{Kind, SourceFile};
use super::mentions;
use super::repository::Repository;

impl Index {
    /// Reads a module's file and those of its submodules. `owns_folder` is as for a `mod.rs`.
    pub(super) fn load(
        &mut self,
        module: ModuleId,
        path: &Path,
        owns_folder: bool,
        repository: &Repository,
    ) {
        let Some(file) = self.read(path, repository) else {
            return;
        };
        let mut above = std::iter::successors(Some(module), |&inner| self.modules[inner].parent);
        if above.any(|outer| self.modules[outer].file == Some(file)) {
            return;
        }
        let beside = path.parent().unwrap_or(path);
        for module in self.fill(module, file, Vec::new()) {
            let inline = self.modules[module].inline.clone();
            let mut folder = if owns_folder {
                beside.into()
            } else {
                path.with_extension("")
            };
            folder.extend(&inline);
            let base = if inline.is_empty() { beside } else { &folder };
            for submodule in self.submodules(module) {
                let name = &submodule.name;
                let mut places = vec![
                    (folder.join(format!("{name}.rs")), false),
                    (folder.join(name).join("mod.rs"), true),
                ];
                places.extend(submodule.paths.iter().map(|path| (base.join(path), true)));
                for (path, owns_folder) in places.iter().filter(|(path, _)| path.is_file()) {
                    let child = self.add_module(module, name);
                    self.modules[child].is_conditional |= submodule.is_unsure;
                    self.load(child, path, *owns_folder, repository);
                }
            }
        }
    }

    /// The modules in files of their own that a module declares, or that its macros may declare.
    fn submodules(&self, module: ModuleId) -> Vec<Submodule> {
        let mut submodules = BTreeMap::new();
        for (_, item) in self.items_of(module) {
            match item.kind {
                Kind::Module { is_inline: false } => {
                    let submodule = Submodule::named(&mut submodules, &item.name);
                    submodule.is_unsure = item.has_token("cfg_attr");
                    let paths = item.tokens.windows(3).filter(|tokens| tokens[0] == "path");
                    let paths = paths.filter_map(|tokens| mentions::string(&tokens[2]));
                    submodule.paths.extend(paths.map(String::from));
                }
                Kind::Invocation => {
                    for name in item.tokens.iter().filter(|token| mentions::is_name(token)) {
                        Submodule::named(&mut submodules, name);
                    }
                }
                _ => {}
            }
        }
        submodules.into_values().collect()
    }

    fn read(&mut self, path: &Path, repository: &Repository) -> Option<FileId> {
        let stored = repository.stored_path(path)?;
        if let Some(known) = self.files.iter().position(|(path, _)| *path == stored) {
            return Some(known);
        }
        let Ok(file) = SourceFile::read(&stored, repository) else {
            self.unparsed.insert(path.into());
            return None;
        };
        self.files.push((stored, file));
        Some(self.files.len() - 1)
    }
}

struct Submodule {
    name: String,
    /// From `#[path]` attributes.
    paths: Vec<String>,
    /// Whether a file of that name may be no part of the build.
    is_unsure: bool,
}

impl Submodule {
    fn named<'a>(all: &'a mut BTreeMap<String, Self>, name: &str) -> &'a mut Self {
        all.entry(name.into()).or_insert_with(|| Self {
            name: name.into(),
            paths: Vec::new(),
            is_unsure: true,
        })
    }
}

//! Finds what a path may mean. It knows neither types nor privacy, so it may find too much.

use std::collections::{BTreeSet, HashMap};

use super::imports::Import;
use super::index::{FileId, Index, ItemId, ModuleId};
use super::item::{Item, Kind, key_in};
use super::mentions::is_name;

#[derive(Clone, Default)]
pub(super) struct Found {
    pub modules: BTreeSet<ModuleId>,
    pub items: BTreeSet<ItemId>,
    /// The keys of the declarations that led there, and of those that would lead elsewhere if written.
    pub route: BTreeSet<(FileId, String)>,
}

pub(super) struct Resolver<'a> {
    index: &'a Index,
    /// An entry is made before it is worked out, which ends a cycle of imports.
    declared: HashMap<(ModuleId, String), Found>,
    globs: HashMap<ModuleId, Found>,
}

impl Found {
    fn extend(&mut self, other: Self) {
        self.modules.extend(other.modules);
        self.items.extend(other.items);
        self.route.extend(other.route);
    }

    fn is_empty(&self) -> bool {
        self.modules.is_empty() && self.items.is_empty()
    }
}

impl<'a> Resolver<'a> {
    pub(super) fn new(index: &'a Index) -> Self {
        Self {
            index,
            declared: HashMap::new(),
            globs: HashMap::new(),
        }
    }

    /// A path in the body of an item that has these imports of its own.
    pub(super) fn in_body(
        &mut self,
        module: ModuleId,
        imports: &[Import],
        path: &[String],
    ) -> Found {
        let mut found = self.path(module, path);
        for import in imports {
            let rest = match &import.name {
                Some(name) if *name == path[0] => &path[1..],
                Some(_) => continue,
                None => path,
            };
            found.extend(self.path(module, &[&import.path, rest].concat()));
        }
        found
    }

    /// A path as written in a module.
    pub(super) fn path(&mut self, module: ModuleId, path: &[String]) -> Found {
        let mut found = self.below(module, path);
        let dependencies = &self.index.crate_of(module).dependencies;
        if let Some(&krate) = path.first().and_then(|first| dependencies.get(first)) {
            found.extend(self.below(self.index.crates[krate].root, &path[1..]));
        }
        found
    }

    /// A path that starts among a module's own names. It ends at the first item, as in `Type::new`.
    pub(super) fn below(&mut self, module: ModuleId, path: &[String]) -> Found {
        let index = self.index;
        let mut found = Found::default();
        found.modules.insert(module);
        for (at, name) in path.iter().enumerate() {
            for module in std::mem::take(&mut found.modules) {
                match &**name {
                    "self" => found.modules.extend([module]),
                    "super" => found.modules.extend(index.modules[module].parent),
                    "crate" => found.modules.extend([index.crate_of(module).root]),
                    _ => found.extend(self.name(module, name, at + 1 == path.len())),
                }
            }
        }
        found
    }

    /// What a module declares by that name, or else takes from its glob imports.
    fn name(&mut self, start: ModuleId, name: &str, is_last: bool) -> Found {
        let mut found = Found::default();
        let (mut seen, mut unread) = (BTreeSet::new(), vec![start]);
        while let Some(module) = unread.pop() {
            if !seen.insert(module) {
                continue;
            }
            let declared = self.declared(module, name);
            // A module doesn't hide a function of the same name.
            let hides_globs = !declared.items.is_empty() || !is_last && !declared.is_empty();
            found.extend(declared);
            if !hides_globs {
                unread.extend(self.globs(module).modules);
            }
        }
        let module = &self.index.modules[start];
        if let Some(file) = module.file.filter(|_| !found.is_empty()) {
            found.route.insert((file, key_in(&module.inline, name)));
        }
        found
    }

    /// The modules and enums whose every name a module imports.
    pub(super) fn globs(&mut self, module: ModuleId) -> Found {
        if let Some(known) = self.globs.get(&module) {
            return known.clone();
        }
        self.globs.insert(module, Found::default());
        let index = self.index;
        // One glob may bring in the module that another, even an earlier one, starts from.
        for (id, item) in index.items_of(module).chain(index.items_of(module)) {
            if let Kind::Import(Import { path, name: None }) = &item.kind {
                let mut found = self.path(module, path);
                found.route.insert((id.file, item.key.clone()));
                self.globs.entry(module).or_default().extend(found);
            }
        }
        self.globs[&module].clone()
    }

    fn declared(&mut self, module: ModuleId, name: &str) -> Found {
        let entry = (module, name.to_owned());
        if let Some(known) = self.declared.get(&entry) {
            return known.clone();
        }
        let index = self.index;
        let mut found = Found::default();
        let children = index.modules[module].children.get(name);
        found.modules.extend(children.into_iter().flatten());
        self.declared.insert(entry.clone(), found.clone());
        for (id, item) in index.items_of(module).filter(|(_, item)| item.name == name) {
            match &item.kind {
                Kind::Import(import) => found.extend(self.path(module, &import.path)),
                Kind::Function
                | Kind::Type
                | Kind::Trait
                | Kind::Alias
                | Kind::Value
                | Kind::Macro => found.items.extend([id]),
                Kind::Module { .. } => {}
                _ => continue,
            }
            found.route.insert((id.file, item.key.clone()));
        }
        if found.is_empty() && found.route.is_empty() {
            found.items.extend(self.generators(module, name));
        }
        self.declared.insert(entry, found.clone());
        found
    }

    /// The macros that may have defined a name which a module doesn't declare.
    fn generators(&self, module: ModuleId, name: &str) -> Vec<ItemId> {
        let index = self.index;
        if index.crate_of(module).is_proc_macro {
            return index.modules[module].items.clone();
        }
        let may_define = |invocation: &Item| {
            // `thread_local!(static A: B = C)` says what it defines, and our `make!(a, b)` needn't.
            let mut own = defined_names(invocation).peekable();
            let is_own = match own.peek() {
                Some(_) if index.macros_of(invocation).next().is_none() => {
                    own.any(|own| own == name)
                }
                _ => invocation.has_token(name),
            };
            let mut in_macro =
                (index.macros_of(invocation)).flat_map(|id| defined_names(index.item(id)));
            is_own || invocation.name == "include!" || in_macro.any(|own| own == name)
        };
        let items = index.items_of(module);
        let invocations =
            items.filter(|(_, item)| matches!(item.kind, Kind::Invocation) && may_define(item));
        invocations.map(|(id, _)| id).collect()
    }
}

/// The words that stand where a definition's name does.
fn defined_names(item: &Item) -> impl Iterator<Item = &String> {
    const DEFINING: [&str; 11] = [
        "fn", "struct", "enum", "union", "trait", "type", "const", "static", "ref", "mut", "mod",
    ];
    item.tokens.windows(3).filter_map(|tokens| {
        let is_in_type = ["&", "*", "'"].contains(&&*tokens[0]);
        let defines = !is_in_type && DEFINING.contains(&&*tokens[1]) && is_name(&tokens[2]);
        defines.then_some(&tokens[2])
    })
}

//! All the code that some code may run, found by following the names that it mentions.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::imports::Import;
use super::index::{CrateId, FileId, Index, ItemId, ModuleId};
use super::item::{Item, Kind, key_in};
use super::mentions::Mentions;
use super::resolve::{Found, Resolver};

pub(super) struct Trace<'a> {
    index: &'a Index,
    pub resolver: Resolver<'a>,
    /// The items of the crates in the program, in order.
    linked: Vec<(ItemId, &'a Item)>,
    pub reached: BTreeSet<ItemId>,
    unread: Vec<ItemId>,
    entered: BTreeSet<ModuleId>,
    /// The crates that reached code names or imports from, and so whose traits it may use.
    in_sight: BTreeSet<CrateId>,
    /// The methods and associated items that are named.
    members: BTreeSet<String>,
    /// The members that a closure names. A closure needn't name its argument's type, which may be any.
    members_of_closure: BTreeSet<String>,
    /// The members that a closure calls on a variable, or that no reached type has.
    members_of_any_type: BTreeSet<String>,
    /// The keys to watch.
    pub keys: BTreeMap<FileId, BTreeSet<String>>,
}

impl<'a> Trace<'a> {
    pub(super) fn new(index: &'a Index, crates: &BTreeSet<CrateId>) -> Self {
        let is_linked = |id: ItemId| crates.contains(&index.modules[id.module].krate);
        Self {
            index,
            resolver: Resolver::new(index),
            linked: index.items().filter(|&(id, _)| is_linked(id)).collect(),
            reached: BTreeSet::new(),
            unread: Vec::new(),
            entered: BTreeSet::new(),
            in_sight: BTreeSet::new(),
            members: BTreeSet::new(),
            members_of_closure: BTreeSet::new(),
            members_of_any_type: BTreeSet::new(),
            keys: BTreeMap::new(),
        }
    }

    /// The items of the program that pass a test.
    pub(super) fn linked(&self, is_wanted: impl Fn(&Item) -> bool) -> Vec<ItemId> {
        let wanted = self.linked.iter().filter(|(_, item)| is_wanted(item));
        wanted.map(|&(id, _)| id).collect()
    }

    pub(super) fn is_linked(&self, id: ItemId) -> bool {
        self.linked
            .binary_search_by_key(&id, |&(linked, _)| linked)
            .is_ok()
    }

    pub(super) fn reach(&mut self, items: impl IntoIterator<Item = ItemId>) {
        for id in items {
            if self.reached.insert(id) {
                self.unread.push(id);
            }
        }
    }

    fn follow(&mut self, found: Found) {
        self.reach(found.items.iter().copied());
        self.bring_into_scope(found);
    }

    /// Watches the way to some names, but not what they name.
    fn bring_into_scope(&mut self, found: Found) {
        let modules = found.items.iter().map(|id| id.module).chain(found.modules);
        self.in_sight
            .extend(modules.map(|module| self.index.modules[module].krate));
        for (file, key) in found.route {
            self.keys.entry(file).or_default().insert(key);
        }
    }

    /// Follows everything that was reached, to the end.
    pub(super) fn complete(&mut self) {
        self.spread();
        let mut unmet = self.members_of_closure.clone();
        for &id in &self.reached {
            unmet.remove(&self.index.item(id).name);
        }
        self.members_of_any_type.extend(unmet);
        self.spread();
    }

    fn spread(&mut self) {
        loop {
            while let Some(id) = self.unread.pop() {
                self.read(id);
            }
            for at in 0..self.linked.len() {
                let (id, item) = self.linked[at];
                if !self.reached.contains(&id) && self.is_implied(id, item) {
                    self.reach([id]);
                }
            }
            if self.unread.is_empty() {
                return;
            }
        }
    }

    fn read(&mut self, id: ItemId) {
        let item = self.index.item(id);
        let keys = self.keys.entry(id.file).or_default();
        keys.insert(item.key.clone());
        if matches!(item.kind, Kind::Type) {
            // So that a trait which it implements later, such as `Drop`, is noticed.
            keys.insert(key_in(&item.modules, &format!("impl {}", item.name)));
        }
        if self.entered.insert(id.module) {
            self.enter(id.module);
        }
        for import in &item.imports {
            let found = self.resolver.path(id.module, &import.path);
            self.bring_into_scope(found);
        }
        let mentions = Mentions::of(&item.tokens);
        if matches!(item.kind, Kind::Call { .. }) {
            self.members_of_any_type
                .extend(mentions.methods_of_variables.clone());
            self.members_of_closure.extend(mentions.members.clone());
        }
        self.follow_mentions(mentions, id);
    }

    /// Follows names as if they stood in an item's body.
    pub(super) fn follow_mentions(&mut self, mentions: Mentions, user: ItemId) {
        let imports = &self.index.item(user).imports;
        let mut expanded = BTreeSet::new();
        let mut unread = vec![mentions];
        while let Some(mentions) = unread.pop() {
            let mut followed = HashSet::new();
            for path in mentions.paths.iter().filter(|&path| followed.insert(path)) {
                let found = self.resolver.in_body(user.module, imports, path);
                self.follow(found);
            }
            self.members.extend(mentions.members);
            // A macro's names mean what they do where it is used.
            for name in mentions.macros {
                for &id in self.index.macros.get(&name).into_iter().flatten() {
                    if self.is_linked(id) && expanded.insert(id) {
                        self.reach([id]);
                        unread.push(Mentions::of(&self.index.item(id).tokens));
                    }
                }
            }
        }
    }

    /// Follows the imports that act without being named: globs, and traits for their methods.
    fn enter(&mut self, module: ModuleId) {
        let globs = self.resolver.globs(module);
        self.follow(globs);
        let index = self.index;
        self.in_sight.insert(index.modules[module].krate);
        let is_named = |name: &str| {
            let mut items = index.items_of(module);
            items.any(|(_, item)| item.is_code() && item.has_token(name))
        };
        for (id, item) in index.items_of(module) {
            if let Kind::Import(Import {
                name: Some(name),
                path,
            }) = &item.kind
                && !item.is_public
                && (name == "_" || name.starts_with(char::is_uppercase) && !is_named(name))
            {
                let mut found = self.resolver.path(module, path);
                found.route.insert((id.file, item.key.clone()));
                self.bring_into_scope(found);
            }
        }
    }

    /// Whether the reached code may run an item that no path of it leads to.
    fn is_implied(&mut self, id: ItemId, item: &Item) -> bool {
        match &item.kind {
            Kind::Member { .. } if self.members_of_any_type.contains(&item.name) => true,
            Kind::Member { owner, .. } if self.members.contains(&item.name) => {
                let types = self.types(id.module, owner);
                let is_in_sight = self.in_sight.contains(&self.index.modules[id.module].krate);
                types.is_empty() && is_in_sight || !types.is_disjoint(&self.reached)
            }
            Kind::TraitImpl { owner, implemented } => {
                // An impl can run only if its type is reached. Where that type is foreign, the trait
                // must be reached, and where both are, some other item in the impl's header.
                let mut causes = self.types(id.module, owner);
                if causes.is_empty() {
                    causes = self.named(id.module, implemented);
                    causes.retain(|&id| matches!(self.index.item(id).kind, Kind::Trait));
                }
                if causes.is_empty() {
                    let header = item.tokens.split(|token| token == "{").next();
                    causes = self.named(id.module, header.unwrap_or_default());
                }
                !causes.is_disjoint(&self.reached)
            }
            Kind::Invocation => {
                let index = self.index;
                let sources = || index.macros_of(item).chain([id]);
                sources().any(|source| index.item(source).has_token("impl"))
                    && sources().any(|source| {
                        let named = self.named(id.module, &index.item(source).tokens);
                        let mut reached = named.intersection(&self.reached);
                        reached.any(|&id| {
                            matches!(index.item(id).kind, Kind::Type | Kind::Trait | Kind::Alias)
                        })
                    })
            }
            _ => false,
        }
    }

    /// The program's own structs and enums among what some tokens name, through aliases too.
    pub(super) fn types(&mut self, module: ModuleId, tokens: &[String]) -> BTreeSet<ItemId> {
        let mut named = self.named(module, tokens);
        let mut unread = Vec::from_iter(named.clone());
        while let Some(id) = unread.pop() {
            let item = self.index.item(id);
            if matches!(item.kind, Kind::Alias) {
                let meant = self.named(id.module, &item.tokens);
                unread.extend(meant.into_iter().filter(|&id| named.insert(id)));
            }
        }
        named.retain(|&id| matches!(self.index.item(id).kind, Kind::Type));
        named
    }

    fn named(&mut self, module: ModuleId, tokens: &[String]) -> BTreeSet<ItemId> {
        let paths = Mentions::of(tokens).paths;
        let found = paths.iter().map(|path| self.resolver.path(module, path));
        found.flat_map(|found| found.items).collect()
    }
}

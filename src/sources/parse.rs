//! Splits a Rust file into items.

use proc_macro2::{Delimiter, TokenTree};

use super::item::{Item, Kind, SourceFile, key_in};
use super::mentions::is_name;
use super::repository::Repository;
use super::syntax::{self, Declaration, is_word, position_outside_generics, word};
use super::{calls, imports};
use crate::results::digest::{self, is_punctuation};
use crate::text::escape;

/// These limits keep the parser within a gigabyte, whatever a file holds.
const MOST_ITEMS: usize = 100_000;
const LONGEST_MODULE_PATH: usize = 200;

impl SourceFile {
    /// The file at a stored path. The error is the cause.
    pub(super) fn read(stored: &str, repository: &Repository) -> Result<Self, String> {
        Self::parse(&repository.read(stored)?)
            .map_err(|cause| format!("`{}` {cause}", escape::excerpt(stored)))
    }

    /// Text that isn't Rust has no items. The error says which limit the text is past.
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let mut file = Self {
            text: text.trim_start_matches('\u{feff}').replace("\r\n", "\n"),
            items: Vec::new(),
            tests: Vec::new(),
        };
        let parsed = digest::lex(&file.text)
            .and_then(|stream| file.add_all(&Vec::from_iter(stream.unwrap_or_default()), &[]));
        // The lexer would otherwise keep a copy of every text that it ever saw.
        proc_macro2::extra::invalidate_current_thread_spans();
        parsed.map(|()| file)
    }

    fn add_all(&mut self, trees: &[TokenTree], modules: &[String]) -> Result<(), String> {
        if key_in(modules, "").len() > LONGEST_MODULE_PATH {
            return Err("has modules nested too deeply".into());
        }
        for declaration in syntax::declarations(trees) {
            if self.items.len() > MOST_ITEMS {
                return Err(format!("has more than {MOST_ITEMS} items"));
            } else if declaration.is_test() {
                self.tests.push(syntax::range(declaration.all));
            } else if declaration.keyword == "mod" {
                self.add_module(&declaration, modules)?;
            } else {
                self.add(&declaration, modules);
            }
        }
        Ok(())
    }

    fn add(&mut self, declaration: &Declaration, modules: &[String]) {
        let name = declaration.name();
        let bang = position_outside_generics(declaration.rest, |tree| is_punctuation(tree, '!'));
        let (kind, name) = match &*declaration.keyword {
            "use" | "crate" if bang.is_none() => return self.add_imports(declaration, modules),
            "impl" => return self.add_impl(declaration, modules),
            "fn" => {
                self.add_nested(declaration, modules);
                (Kind::Function, name)
            }
            "trait" => {
                self.add_members(declaration, std::slice::from_ref(&name), &name, modules);
                (Kind::Trait, name)
            }
            "struct" | "enum" | "union" => (Kind::Type, name),
            "const" | "static" => (Kind::Value, name),
            "type" => (Kind::Alias, name),
            "macro_rules" => (Kind::Macro, name),
            _ => {
                let called = bang.and_then(|bang| word(declaration.rest[..bang].last()?));
                (Kind::Invocation, format!("{}!", called.unwrap_or_default()))
            }
        };
        let mut item = self.item(kind, &name, declaration, modules);
        if let (Kind::Invocation, Some(bang)) = (&item.kind, bang) {
            // Rivals may be made by one macro, which is then given their names first.
            let arguments = syntax::tokens(&declaration.rest[bang..]);
            item.key
                .extend(arguments.into_iter().find(|token| is_name(token)));
        }
        self.items.push(item);
    }

    /// Makes an item, and adds the `implementation!` calls in it.
    fn item(
        &mut self,
        kind: Kind,
        name: &str,
        declaration: &Declaration,
        modules: &[String],
    ) -> Item {
        let mut calls = Vec::new();
        let code = calls::take_out(declaration.rest, &mut calls);
        let mut item = Item::spanning(declaration.all, kind, name, modules);
        item.is_public = declaration.is_public;
        item.tokens = syntax::tokens(&[declaration.attributes, &code].concat());
        item.imports = imports::within(declaration.after_keyword);
        if matches!(item.kind, Kind::Nested) {
            return item;
        }
        for call in calls {
            let column = call.all[0].span().start().column + 1;
            let name = format!("{name}({})", call.label);
            let mut added = Item::spanning(&call.all, Kind::Call { column }, &name, modules);
            // Two studies in one function may use the same name.
            let namesakes = self.items.iter().filter(|other| other.name == name).count();
            if namesakes > 0 {
                added.key += &(namesakes + 1).to_string();
            }
            added.tokens = syntax::tokens(&call.all[2..]);
            added.imports = [item.imports.clone(), imports::within(&call.function)].concat();
            added.range = syntax::range(&call.function);
            self.items.push(added);
        }
        item
    }

    fn add_imports(&mut self, declaration: &Declaration, modules: &[String]) {
        for import in imports::of_declaration(declaration.after_keyword) {
            let glob = || key_in(&import.path, "*");
            let name = import.name.clone().unwrap_or_else(glob);
            let tokens = [syntax::tokens(declaration.attributes), import.path.clone()].concat();
            self.items.push(Item {
                tokens,
                is_public: declaration.is_public,
                ..Item::spanning(declaration.all, Kind::Import(import), &name, modules)
            });
        }
    }

    fn add_module(&mut self, declaration: &Declaration, modules: &[String]) -> Result<(), String> {
        let (name, body) = (declaration.name(), declaration.body());
        let is_inline = body.is_some();
        self.items.push(Item {
            tokens: syntax::tokens(declaration.attributes),
            ..Item::spanning(declaration.all, Kind::Module { is_inline }, &name, modules)
        });
        body.map_or(Ok(()), |body| {
            self.add_all(&body, &[modules, &[name]].concat())
        })
    }

    fn add_impl(&mut self, declaration: &Declaration, modules: &[String]) {
        let Some((_, header)) = declaration.after_keyword.split_last() else {
            return;
        };
        let find = |keyword| position_outside_generics(header, |tree| is_word(tree, keyword));
        let end = find("where").unwrap_or(header.len());
        let after_for = find("for").filter(|&at| at < end).map(|at| at + 1);
        let after_generics = position_outside_generics(header, |tree| !is_punctuation(tree, '<'));
        let owner = &header[after_for.or(after_generics).unwrap_or(0).min(end)..end];
        let generics = owner.iter().position(|tree| is_punctuation(tree, '<'));
        let name = syntax::tokens(&owner[..generics.unwrap_or(owner.len())])
            .into_iter()
            .rfind(|token| is_name(token))
            .unwrap_or_default();
        let owner = syntax::tokens(owner);
        self.add_members(declaration, &owner, &name, modules);
        if let Some(after_for) = after_for {
            let implemented =
                syntax::tokens(&header[after_generics.unwrap_or(0).min(after_for)..after_for]);
            let name = format!("impl {name}");
            let item = self.item(
                Kind::TraitImpl { owner, implemented },
                &name,
                declaration,
                modules,
            );
            self.items.push(item);
        }
    }

    fn add_members(
        &mut self,
        block: &Declaration,
        owner: &[String],
        owner_name: &str,
        modules: &[String],
    ) {
        let header = &block.rest[..block.rest.len() - 1];
        let header_tokens = syntax::tokens(&[block.attributes, header].concat());
        for member in syntax::declarations(&block.body().unwrap_or_default()) {
            if member.is_test() {
                self.tests.push(syntax::range(member.all));
                continue;
            }
            // A macro may make members of any name, so it counts whenever the type does.
            let owner = owner.to_vec();
            let (kind, name) = if ["fn", "const", "type"].contains(&&*member.keyword) {
                let header = syntax::range(header);
                (Kind::Member { owner, header }, member.name())
            } else {
                (
                    Kind::TraitImpl {
                        owner,
                        implemented: Vec::new(),
                    },
                    format!("{}!", member.keyword),
                )
            };
            let mut item = self.item(kind, &name, &member, modules);
            item.key = key_in(modules, &format!("{owner_name}::{name}"));
            item.tokens.splice(0..0, header_tokens.iter().cloned());
            self.items.push(item);
        }
    }

    /// Adds the functions declared directly in a function's body, so that they can be listed.
    fn add_nested(&mut self, outer: &Declaration, modules: &[String]) {
        let body = outer.body().unwrap_or_default();
        let ends_statement = |tree: &TokenTree| {
            is_punctuation(tree, ';') || syntax::group(tree, Delimiter::Brace).is_some()
        };
        for statement in body.split_inclusive(ends_statement) {
            let inner = Declaration::first_of(statement);
            if let Some(inner) = inner.filter(|inner| inner.keyword == "fn") {
                let mut item = self.item(Kind::Nested, &inner.name(), &inner, modules);
                item.key = key_in(modules, &format!("{}::{}", outer.name(), item.name));
                item.imports.extend(imports::within(&body));
                self.items.push(item);
            }
        }
    }
}

impl Item {
    /// A private item without tokens, at the place of some trees.
    fn spanning(trees: &[TokenTree], kind: Kind, name: &str, modules: &[String]) -> Self {
        Self {
            kind,
            name: name.into(),
            key: key_in(modules, name),
            modules: modules.to_vec(),
            is_public: false,
            tokens: Vec::new(),
            imports: Vec::new(),
            range: syntax::range(trees),
            lines: trees[0].span().start().line..=trees[trees.len() - 1].span().end().line,
        }
    }
}

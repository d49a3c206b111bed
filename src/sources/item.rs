//! A Rust file as a list of items, each with a key that survives edits around it.
//!
//! Watches store keys and digests of tokens, so both are part of the results format.

use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};

use super::imports::Import;
use crate::results::digest;

pub(super) struct SourceFile {
    /// With Unix line ends.
    pub text: String,
    /// In the file's order, but for members and calls, which precede the item around them.
    pub items: Vec<Item>,
    /// Where the items are that only tests compile.
    pub tests: Vec<Range<usize>>,
}

pub(super) struct Item {
    pub kind: Kind,
    /// What code in its module calls it.
    pub name: String,
    /// Such as `solve`, `inner::Table::new` or `impl Table`. Items may share one.
    pub key: String,
    /// The inline modules around it.
    pub modules: Vec<String>,
    pub is_public: bool,
    /// Without comments, layout, visibility and the implementations that it adds to a study.
    pub tokens: Vec<String>,
    /// The `use` declarations in its body.
    pub imports: Vec<Import>,
    /// Its bytes, with its doc comment.
    pub range: Range<usize>,
    pub lines: RangeInclusive<usize>,
}

pub(super) enum Kind {
    Function,
    /// A struct, enum or union.
    Type,
    Trait,
    Alias,
    /// A constant or static.
    Value,
    /// A `macro_rules!`.
    Macro,
    /// A macro's use in place of items, which may define anything.
    Invocation,
    Module {
        is_inline: bool,
    },
    Import(Import),
    /// An item in an `impl` or trait, with the tokens of the type or trait, and the header's bytes.
    Member {
        owner: Vec<String>,
        header: Range<usize>,
    },
    /// A whole `impl Trait for Type`, with the tokens of the type and of the trait.
    TraitImpl {
        owner: Vec<String>,
        implemented: Vec<String>,
    },
    /// A function declared in another's body.
    Nested,
    /// An `implementation!(…)`, whose range is its function or closure.
    Call {
        column: usize,
    },
}

impl SourceFile {
    /// The digest of the items with these keys, wherever in the file they stand.
    pub(super) fn digest(&self, keys: &BTreeSet<String>) -> String {
        let mut items: Vec<_> = self
            .with_keys(keys)
            .map(|item| (&item.key, &item.tokens))
            .collect();
        items.sort();
        digest::of_tokens(
            items
                .into_iter()
                .map(|(key, tokens)| std::iter::once(key).chain(tokens)),
        )
    }

    pub(super) fn with_keys(&self, keys: &BTreeSet<String>) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(|item| keys.contains(&item.key))
    }
}

impl Item {
    /// Whether it does or holds something, and doesn't just say where a name is found.
    pub(super) fn is_code(&self) -> bool {
        !matches!(self.kind, Kind::Module { .. } | Kind::Import(_))
    }

    pub(super) fn has_token(&self, word: &str) -> bool {
        self.tokens.iter().any(|token| token == word)
    }

    pub(super) fn encloses(&self, other: &Self) -> bool {
        self.range != other.range
            && self.range.start <= other.range.start
            && other.range.end <= self.range.end
    }
}

/// The key of `name` within inline modules.
pub(super) fn key_in(modules: &[String], name: &str) -> String {
    modules
        .iter()
        .flat_map(|module| [module, "::"])
        .chain([name])
        .collect()
}

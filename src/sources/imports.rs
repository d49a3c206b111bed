//! `use` declarations, taken apart so that adding a name to one leaves the other names alone.

use proc_macro2::TokenTree;

use super::syntax::{is_word, word};
use crate::results::digest::is_punctuation;

#[derive(Clone)]
pub(super) struct Import {
    pub path: Vec<String>,
    /// The name that it binds; none for a glob.
    pub name: Option<String>,
}

/// The imports of the trees between `use` and `;`.
pub(super) fn of_declaration(trees: &[TokenTree]) -> Vec<Import> {
    let mut imports = Vec::new();
    collect(trees, &[], &mut imports);
    imports
}

/// The imports declared at any depth in an item's body.
pub(super) fn within(trees: &[TokenTree]) -> Vec<Import> {
    let mut imports = Vec::new();
    for (at, tree) in trees.iter().enumerate() {
        if let TokenTree::Group(group) = tree {
            imports.extend(within(&Vec::from_iter(group.stream())));
        } else if is_word(tree, "use") {
            let mut statements = trees[at + 1..].split(|tree| is_punctuation(tree, ';'));
            imports.extend(of_declaration(statements.next().unwrap_or_default()));
        }
    }
    imports
}

fn collect(trees: &[TokenTree], prefix: &[String], imports: &mut Vec<Import>) {
    let mut path = prefix.to_vec();
    let mut alias = None;
    for (at, tree) in trees.iter().enumerate() {
        match tree {
            TokenTree::Group(group) => {
                let inner = Vec::from_iter(group.stream());
                for branch in inner.split(|tree| is_punctuation(tree, ',')) {
                    collect(branch, &path, imports);
                }
                return;
            }
            _ if is_punctuation(tree, '*') => return imports.push(Import { path, name: None }),
            _ if is_word(tree, "as") => {
                alias = trees.get(at + 1).and_then(word);
                break;
            }
            _ if is_word(tree, "self") && !path.is_empty() => {}
            _ => path.extend(word(tree)),
        }
    }
    if let Some(last) = path.last().filter(|_| !trees.is_empty()) {
        let name = Some(alias.unwrap_or_else(|| last.clone()));
        imports.push(Import { path, name });
    }
}

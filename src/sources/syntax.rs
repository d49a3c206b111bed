//! Just enough of Rust's grammar to tell where an item ends, so that newer syntax does no harm.

use std::ops::Range;

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

use crate::results::digest::{self, is_punctuation};

/// One item's trees.
pub(super) struct Declaration<'a> {
    pub all: &'a [TokenTree],
    pub attributes: &'a [TokenTree],
    pub is_public: bool,
    /// All that follows the visibility.
    pub rest: &'a [TokenTree],
    /// Such as `fn`; for a macro's use, the first word of its path.
    pub keyword: String,
    pub after_keyword: &'a [TokenTree],
}

/// The items of a file, module, trait or `impl`.
pub(super) fn declarations(mut trees: &[TokenTree]) -> Vec<Declaration<'_>> {
    let mut found = Vec::new();
    while !trees.is_empty() {
        trees = match trees {
            [hash, bang, _, rest @ ..]
                if is_punctuation(hash, '#') && is_punctuation(bang, '!') =>
            {
                rest
            }
            [semicolon, rest @ ..] if is_punctuation(semicolon, ';') => rest,
            _ => {
                let Some(declaration) = Declaration::first_of(trees) else {
                    break;
                };
                let rest = &trees[declaration.all.len()..];
                found.push(declaration);
                rest
            }
        };
    }
    found
}

impl<'a> Declaration<'a> {
    pub(super) fn first_of(trees: &'a [TokenTree]) -> Option<Self> {
        let mut at = 0;
        while is_punctuation(trees.get(at)?, '#') {
            at += 2;
        }
        let attributes = &trees[..at];
        let is_public = is_word(&trees[at], "pub");
        if is_public {
            at += 1 + usize::from(group(trees.get(at + 1)?, Delimiter::Parenthesis).is_some());
        }
        let start = at;
        while is_qualifier(trees.get(at)?, trees.get(at + 1)?) {
            at += 1;
        }
        let keyword = word(&trees[at]).unwrap_or_default();
        let ends_at_braces = !["const", "static", "type", "use"].contains(&&*keyword);
        let is_end = |tree: &TokenTree| {
            is_punctuation(tree, ';') || ends_at_braces && group(tree, Delimiter::Brace).is_some()
        };
        let length = if ends_at_braces {
            position_outside_generics(&trees[at..], is_end)
        } else {
            trees[at..].iter().position(is_end)
        };
        let end = length.map_or(trees.len(), |length| at + length + 1);
        Some(Self {
            all: &trees[..end],
            attributes,
            is_public,
            rest: &trees[start..end],
            keyword,
            after_keyword: &trees[at + 1..end],
        })
    }

    /// The first word after the keyword.
    pub(super) fn name(&self) -> String {
        let mut words = self.after_keyword.iter().filter_map(word);
        words.find(|name| name != "mut").unwrap_or_default()
    }

    /// What its final braces hold.
    pub(super) fn body(&self) -> Option<Vec<TokenTree>> {
        let braces = group(self.all.last()?, Delimiter::Brace)?;
        Some(Vec::from_iter(braces.stream()))
    }

    pub(super) fn is_test(&self) -> bool {
        self.attributes.iter().any(|attribute| {
            let text = tokens(std::slice::from_ref(attribute)).concat();
            ["[test]", "[cfg(test)]"].contains(&&*text) || text.starts_with("[cfg(all(test,")
        })
    }
}

fn is_qualifier(tree: &TokenTree, next: &TokenTree) -> bool {
    match word(tree).as_deref() {
        Some("const") => ["fn", "unsafe", "async", "extern"]
            .iter()
            .any(|keyword| is_word(next, keyword)),
        Some("async" | "unsafe" | "safe" | "default" | "extern") => {
            !matches!(next, TokenTree::Punct(_))
        }
        _ => matches!(tree, TokenTree::Literal(_)),
    }
}

/// The first tree that is wanted and not between `<` and `>`.
pub(super) fn position_outside_generics(
    trees: &[TokenTree],
    is_wanted: impl Fn(&TokenTree) -> bool,
) -> Option<usize> {
    let mut depth = 0usize;
    for (at, tree) in trees.iter().enumerate() {
        if depth == 0 && is_wanted(tree) {
            return Some(at);
        }
        let is_arrow = at > 0 && is_punctuation(&trees[at - 1], '-');
        if is_punctuation(tree, '<') {
            depth += 1;
        } else if is_punctuation(tree, '>') && !is_arrow {
            depth = depth.saturating_sub(1);
        }
    }
    None
}

/// The digest's tokens, less the commas and semicolons that rustfmt adds to `where` and `return`.
pub(super) fn tokens(trees: &[TokenTree]) -> Vec<String> {
    let mut tokens: Vec<String> = Vec::new();
    // For each open bracket, whether its latest statement jumps.
    let mut jumps = vec![false];
    let flat = digest::flattened(TokenStream::from_iter(trees.iter().cloned()));
    let mut flat = flat.into_iter().peekable();
    while let Some(token) = flat.next() {
        let next = flat.peek().map_or("", String::as_str);
        let jump = jumps.last_mut().expect("brackets are balanced");
        match &*token {
            "return" | "break" | "continue" => *jump = true,
            ";" if std::mem::take(jump) && next == "}" => continue,
            "," if next == "{" || next == ";" => continue,
            "(" | "[" | "{" => jumps.push(false),
            ")" | "]" | "}" => drop(jumps.pop()),
            _ => {}
        }
        tokens.push(token);
    }
    tokens
}

/// The bytes from the first tree to the last.
pub(super) fn range(trees: &[TokenTree]) -> Range<usize> {
    match (trees.first(), trees.last()) {
        (Some(first), Some(last)) => first.span().byte_range().start..last.span().byte_range().end,
        _ => 0..0,
    }
}

pub(super) fn word(tree: &TokenTree) -> Option<String> {
    match tree {
        TokenTree::Ident(name) => Some(name.to_string().trim_start_matches("r#").into()),
        _ => None,
    }
}

pub(super) fn is_word(tree: &TokenTree, word: &str) -> bool {
    matches!(tree, TokenTree::Ident(name) if name == word)
}

pub(super) fn group(tree: &TokenTree, delimiter: Delimiter) -> Option<&Group> {
    match tree {
        TokenTree::Group(group) if group.delimiter() == delimiter => Some(group),
        _ => None,
    }
}

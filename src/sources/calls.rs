//! The `implementation!(…)` calls in a function. Each is an item of its own and no part of the
//! function, so that adding or editing one outdates no other.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

use super::syntax::{self, is_word};
use crate::results::digest::is_punctuation;

const MODES: [&str; 3] = ["in_place", "mutating", "consuming"];
const MODES_WITH_SET_UP: [&str; 2] = ["prepared", "prepared_anew"];

pub(super) struct Call {
    /// From the macro's name to its closing bracket.
    pub all: Vec<TokenTree>,
    /// Its name if it is given one, or else its function.
    pub label: String,
    pub function: Vec<TokenTree>,
}

/// The trees without those calls and any `.add(…)` around them.
pub(super) fn take_out(mut trees: &[TokenTree], calls: &mut Vec<Call>) -> Vec<TokenTree> {
    let mut kept = Vec::new();
    while let [first, rest @ ..] = trees {
        if let [bang, TokenTree::Group(arguments), after @ ..] = rest
            && is_word(first, "implementation")
            && is_punctuation(bang, '!')
        {
            calls.push(Call::new(&trees[..3], arguments));
            trees = after;
            continue;
        }
        trees = rest;
        let TokenTree::Group(group) = first else {
            kept.push(first.clone());
            continue;
        };
        let before = calls.len();
        let inner = take_out(&Vec::from_iter(group.stream()), calls);
        let follows_add =
            matches!(&kept[..], [.., dot, add] if is_punctuation(dot, '.') && is_word(add, "add"));
        if calls.len() == before {
            kept.push(first.clone());
        } else if follows_add && group.delimiter() == Delimiter::Parenthesis {
            kept.truncate(kept.len() - 2);
        } else {
            kept.push(Group::new(group.delimiter(), TokenStream::from_iter(inner)).into());
        }
    }
    kept
}

impl Call {
    fn new(all: &[TokenTree], arguments: &Group) -> Self {
        let mut arguments = Vec::from_iter(arguments.stream());
        arguments.pop_if(|last| is_punctuation(last, ','));
        let with_set_up = without_mode(&arguments, &MODES_WITH_SET_UP);
        // Its first comma then follows the set-up, which is no name.
        let is_unnamed = with_set_up.len() < arguments.len()
            && !matches!(with_set_up.first(), Some(TokenTree::Literal(_)));
        let arguments = without_mode(with_set_up, &MODES);
        let comma = syntax::position_outside_generics(arguments, |tree| is_punctuation(tree, ','));
        let (label, function) = match comma.filter(|_| !is_unnamed) {
            Some(comma) => (
                &arguments[..comma],
                without_mode(&arguments[comma + 1..], &MODES),
            ),
            None => (arguments, arguments),
        };
        Self {
            all: all.to_vec(),
            label: syntax::tokens(label).concat().replace('"', ""),
            function: function.to_vec(),
        }
    }
}

fn without_mode<'a>(trees: &'a [TokenTree], modes: &[&str]) -> &'a [TokenTree] {
    match trees {
        [mode, next, ..]
            if modes.iter().any(|word| is_word(mode, word))
                && !is_punctuation(next, ':')
                && !is_punctuation(next, ',') =>
        {
            &trees[1..]
        }
        _ => trees,
    }
}

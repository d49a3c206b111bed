//! Where a trace starts: an implementation's function, or the function that makes a study.

use std::collections::BTreeSet;

use super::index::{Index, ItemId};
use super::item::Kind;
use super::mentions::Mentions;
use super::trace::Trace;
use crate::results::digest;

/// Reaches an implementation, and returns the item to list.
///
/// `at_site` holds the items on the line of its `implementation!`, innermost first.
pub(super) fn implementation(
    trace: &mut Trace,
    index: &Index,
    at_site: &[ItemId],
    type_name: &str,
) -> Option<ItemId> {
    let is_call = |id: &ItemId| matches!(index.item(*id).kind, Kind::Call { .. });
    let call = at_site.first().copied().filter(is_call);
    let around = at_site.iter().copied().find(|id| !is_call(id));
    let is_closure = type_name.ends_with("{{closure}}");
    trace.reach(call);

    let function = match call {
        Some(_) if is_closure => None,
        _ => by_type_name(trace, index, type_name, call),
    };
    // A closure or pointer may depend on the variables around it, which the inputs' watch covers
    // only in the function that makes the study.
    if is_closure || function.is_none() {
        let makes_study = |id: &ItemId| {
            let paths = Mentions::of(&index.item(*id).tokens).paths;
            paths
                .iter()
                .any(|path| path.ends_with(&["Study".into(), "new".into()]))
        };
        trace.reach(around.filter(|id| call.is_none() || !makes_study(id)));
    }
    function.or(call)
}

/// Reaches all that a function's type names, such as `a::f<a::Fx>` or `<a::Fx as a::Hash>::of`.
fn by_type_name(
    trace: &mut Trace,
    index: &Index,
    type_name: &str,
    call: Option<ItemId>,
) -> Option<ItemId> {
    let name = function_name(type_name);
    let mut named = Vec::new();
    for path in Mentions::of(&digest::tokens(type_name)).paths {
        // A bench target may have its library's name.
        for krate in index.crates.iter().filter(|krate| krate.name == path[0]) {
            let found = trace.resolver.below(krate.root, &path[1..]);
            named.extend(found.items.into_iter().filter(|&id| trace.is_linked(id)));
        }
    }
    if let Some(call) = call {
        trace.complete();
        let is_reached = |id: &ItemId| trace.reached.contains(id) || id.module == call.module;
        named.sort_by_key(|id| (!trace.reached.contains(id), !is_reached(id)));
    }
    let has_name = |id: &ItemId| index.item(*id).name == name;
    if let Some(function) = named.iter().copied().find(has_name) {
        trace.reach(
            named
                .into_iter()
                .filter(|id| !has_name(id))
                .chain([function]),
        );
        trace.reach(namesakes(index, function));
        return Some(function);
    }

    let inner = trace.linked(|item| {
        item.name == name && matches!(item.kind, Kind::Member { .. } | Kind::Nested)
    });
    let function = named.iter().find_map(|&outer| {
        inner
            .iter()
            .copied()
            .find(|&id| match &index.item(id).kind {
                Kind::Member { owner, .. } if owner.contains(&index.item(outer).name) => {
                    let types = trace.types(id.module, owner);
                    types.is_empty() || types.contains(&outer)
                }
                Kind::Nested => id.file == outer.file && index.item(outer).encloses(index.item(id)),
                _ => false,
            })
    });
    trace.reach(named.iter().copied().chain(function));
    let is_generator = |id: &ItemId| matches!(index.item(*id).kind, Kind::Invocation);
    function.or_else(|| named.into_iter().find(is_generator))
}

/// The versions of an item between which `cfg` chooses.
fn namesakes(index: &Index, id: ItemId) -> impl Iterator<Item = ItemId> {
    let key = &index.item(id).key;
    let items = index.items_of(id.module);
    items
        .filter(move |(_, item)| item.key == *key)
        .map(|(id, _)| id)
}

/// The last name of a function's type, outside its generic arguments.
fn function_name(type_name: &str) -> String {
    let mut depth = 0usize;
    let mut outside = String::new();
    for character in type_name
        .replace("->", "")
        .replace("::{{closure}}", "")
        .chars()
    {
        match character {
            '<' => depth += 1,
            '>' => depth = depth.saturating_sub(1),
            _ if depth == 0 => outside.push(character),
            _ => {}
        }
    }
    outside.rsplit("::").next().unwrap_or_default().into()
}

/// Reaches the function that makes a study, and the callers that may shape its inputs.
pub(super) fn inputs(trace: &mut Trace, index: &Index, maker: ItemId) {
    trace.reach(trace.linked(|item| item.has_token("global_allocator")));
    let functions = trace.linked(|item| matches!(item.kind, Kind::Function | Kind::Member { .. }));
    let (mut makers, mut unread) = (BTreeSet::from([maker]), vec![maker]);
    while let Some(maker) = unread.pop() {
        let item = index.item(maker);
        let signature = [&*item.name, "(", ")"];
        let has_parameters = !item.tokens.windows(3).any(|tokens| tokens == signature);
        for &id in functions
            .iter()
            .filter(|&&id| index.item(id).has_token(&item.name))
        {
            let caller = index.item(id);
            let mentions = Mentions::of(&caller.tokens);
            let calls_it = mentions.paths.iter().any(|path| {
                let found = trace.resolver.in_body(id.module, &caller.imports, path);
                found.items.contains(&maker)
            });
            let adds_inputs = mentions.members.iter().any(|method| {
                ["input", "size", "file"]
                    .iter()
                    .any(|word| method.starts_with(word))
            });
            if calls_it && (has_parameters || adds_inputs) && makers.insert(id) {
                unread.push(id);
            }
        }
    }
    trace.reach(makers);
}

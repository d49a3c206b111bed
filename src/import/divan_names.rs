//! From the branches of divan's tree to groups, implementations and inputs.

use std::collections::HashSet;

use super::rows::Row;
use super::ungrouped;
use crate::results::size;

const PRIMITIVES: &str =
    "bool char f32 f64 i8 i16 i32 i64 i128 isize str u8 u16 u32 u64 u128 usize";

/// Each path is a bench target, modules, a function, and then any type, constant and argument.
/// A generic function's types are rivals. Other functions have none.
pub(super) fn place(rows: &mut [Row], paths: &[Vec<String>]) {
    // The table doesn't say which branch is the function: it is the first with a value under it.
    let mut functions = HashSet::new();
    let mut with_values = HashSet::new();
    for path in paths {
        for end in 2..path.len() {
            if !is_function_name(&path[end]) {
                functions.insert(&path[..end]);
                if !is_type(&path[end]) {
                    with_values.insert(&path[..end]);
                }
            }
        }
    }
    for (row, path) in rows.iter_mut().zip(paths) {
        let end = (2..path.len()).find(|&end| functions.contains(&path[..end]));
        let (function, values) = path.split_at(end.unwrap_or(path.len()));
        let (name, modules) = (
            &function[function.len() - 1],
            &function[1..function.len() - 1],
        );
        let module = ungrouped::module_path(modules.iter().map(String::as_str));
        match values {
            [kind, values @ ..] if !with_values.contains(function) => {
                let group = format!("{module}::{name}");
                row.place(group.trim_start_matches("::"), kind, &values.join("/"));
            }
            _ => {
                row.place(&module, name, &values.join("/"));
                row.unrelated = true;
            }
        }
        let threads = row.measurement.input.strip_prefix("t=").and_then(size::of);
        row.axis = threads.map(|_| "threads".into());
        row.measurement.target = Some(path[0].clone());
    }

    let has_several_targets = paths.iter().any(|path| path[0] != paths[0][0]);
    for rows in rows.chunk_by_mut(|a, b| a.measurement.target == b.measurement.target) {
        ungrouped::place(rows);
        for row in rows {
            if let Some(target) = row
                .measurement
                .target
                .take()
                .filter(|_| has_several_targets)
            {
                row.group = format!("{target}::{}", row.group)
                    .trim_end_matches("::")
                    .into();
            }
        }
    }
}

fn is_function_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_lowercase() || c == '_')
        && text.chars().all(|c| c.is_alphanumeric() || c == '_')
        && !is_type(text)
}

fn is_type(text: &str) -> bool {
    let bare = text.trim_start_matches(['&', '[', '(']);
    let first_word = bare
        .split(|c: char| !c.is_alphanumeric())
        .next()
        .unwrap_or_default();
    bare.starts_with(char::is_uppercase) && !text.contains('{')
        || PRIMITIVES
            .split(' ')
            .any(|primitive| primitive == first_word)
}

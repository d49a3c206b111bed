//! Places the benchmarks that their tool put in no group. None of them becomes another's rival.

use std::collections::HashSet;

use super::rows::{self, Row};
use crate::results::size;

/// Modules whose names would add nothing to a heading.
const TEST_MODULES: [&str; 6] = [
    "bench",
    "benches",
    "benchmark",
    "benchmarks",
    "test",
    "tests",
];

/// `a::b`, from the modules `a`, `tests` and `b`.
pub(super) fn module_path<'a>(modules: impl IntoIterator<Item = &'a str>) -> String {
    let named = modules.into_iter().filter(|m| !TEST_MODULES.contains(m));
    Vec::from_iter(named).join("::")
}

/// Places the `unrelated` rows, whose `group` so far is empty, a module's path, or Google
/// Benchmark's fixed arguments, which start with `,` or `/`.
///
/// A function with several inputs gets a group of its own. The other benchmarks are listed by module.
pub(super) fn place(rows: &mut [Row]) {
    let is_module = |group: &str| !group.is_empty() && !group.starts_with([',', '/']);
    if let [only] = rows {
        if !is_module(&only.group) {
            only.group.clear();
        }
        return;
    }
    split_off_sizes(rows);
    let (loose, grouped): (Vec<_>, Vec<_>) = rows.iter_mut().partition(|row| row.unrelated);
    let taken: HashSet<&str> = grouped.iter().map(|row| &*row.group).collect();
    let untaken = |name: String| match taken.contains(&*name) {
        true => name + " (functions)",
        false => name,
    };

    let mut singles = Vec::new();
    let mut sweeps = HashSet::new();
    for function in rows::gather(loose, |row| {
        (row.group.clone(), row.measurement.name.clone())
    }) {
        let first = &function[0];
        if (function.iter()).all(|row| row.measurement.input == first.measurement.input) {
            singles.extend(function);
            continue;
        }
        let title = untaken(match &*first.group {
            rest if !is_module(rest) => format!("{}{rest}", first.measurement.name),
            module => format!("{module}::{}", first.measurement.name),
        });
        for row in function {
            row.group.clone_from(&title);
        }
        sweeps.insert(title);
    }
    for module in rows::gather(singles, |row| row.group.clone()) {
        let title = untaken(module[0].group.clone());
        let is_section = module.len() > 1 && !sweeps.contains(&title);
        for row in module {
            let (id, name) = (row.measurement.id.clone(), row.measurement.name.clone());
            match &*row.measurement.input {
                "" if is_section || row.group.is_empty() => row.place(&title, &name, ""),
                _ => row.place("", &id, ""),
            }
            row.axis = None;
        }
    }
    rows::separate_axes(rows);
}

/// Reads the `unrelated` rows `fib 20` and `fib 30` as one function on two inputs. Numbers that only
/// count from one, as in `part 1` and `part 2`, stay in the names.
pub(super) fn split_off_sizes(rows: &mut [Row]) {
    let sized = rows.iter_mut().filter_map(|row| {
        let name = row.measurement.name.trim_end_matches('>');
        let mut separators = name.rmatch_indices([' ', '_', '-', '<']).take(2);
        let (at, _) = separators.find(|(at, _)| size::of(&name[at + 1..]).is_some())?;
        let (stem, label) = (name[..at].to_owned(), name[at + 1..].to_owned());
        let is_open = row.unrelated && row.measurement.input.is_empty() && !stem.is_empty();
        is_open.then_some((row, stem, label))
    });
    for sweep in rows::gather(sized, |(row, stem, ..)| (row.group.clone(), stem.clone())) {
        let varies = sweep.iter().any(|(.., label)| *label != sweep[0].2);
        let is_ordinal = |label: &str| label.parse().is_ok_and(|n: usize| n <= sweep.len());
        if varies && !sweep.iter().all(|(.., label)| is_ordinal(label)) {
            for (row, stem, label) in sweep {
                (row.measurement.name, row.measurement.input) = (stem, label);
                row.axis = None;
            }
        }
    }
}

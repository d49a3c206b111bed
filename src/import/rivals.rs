//! Finds the rivals among benchmarks that their tool didn't group.
//!
//! A race between unrelated benchmarks is worse than a missed one, which `--pattern` can supply.

use std::collections::{BTreeSet, HashSet};
use std::hash::Hash;

use super::rows::{self, Row};
use super::words;
use crate::results::size;

/// What the `group` of an ungrouped row holds so far.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Context {
    /// A module's path, or nothing. It counts as the start of the name.
    Module,
    /// The arguments that don't vary, spelt so as to follow a name.
    Arguments,
}

/// One function's rows, one for each input.
type Function<'a> = Vec<&'a mut Row>;

/// Functions that belong in one group.
struct Family<'a> {
    /// What their names share, which may be nothing.
    stem: String,
    functions: Vec<Function<'a>>,
    is_template: bool,
}

/// Regroups rows that are placed as criterion placed them, whose groups are evidence enough.
pub(super) fn among_criterion_ids(rows: &mut [Row]) {
    rows::keep_aliases(rows, rows.to_vec());
    let first_level = |row: &Row| Some(row.measurement.id.split_once('/')?.0.to_owned());
    let bare = rows.iter_mut().filter(|row| row.group.is_empty());
    for alike in rows::gather(bare, |row| first_level(row)) {
        if alike.len() > 1 {
            alike.into_iter().for_each(Row::place_by_id);
        }
    }
    find(rows, |row| row.group.is_empty(), Context::Module);
}

/// Groups the rows that are `ungrouped` by the evidence in their names and inputs, and marks the
/// rest of them as unrelated.
pub(super) fn find(rows: &mut [Row], ungrouped: impl Fn(&Row) -> bool, context: Context) {
    if let [only] = rows {
        if context == Context::Arguments {
            only.group.clear();
        }
        return;
    }
    let (mut loose, mut grouped): (Vec<_>, Vec<_>) =
        rows.iter_mut().partition(|row| ungrouped(row));
    review_groups(&mut grouped);
    let taken: HashSet<&str> = grouped.iter().map(|row| &*row.group).collect();
    split_off_sizes(&mut loose);

    let alike = rows::gather(loose, |row| (row.group.clone(), row.axis.clone()));
    let is_whole_file = alike.len() == 1 && taken.is_empty();
    for rows in alike {
        let within = rows[0].group.clone();
        let in_module = context == Context::Module && !within.is_empty();
        let functions = rows::gather(rows, |row| row.measurement.name.clone());
        let (families, singles) = families(functions, in_module);
        let is_only = families.len() == 1 && singles.is_empty();
        let mut is_module_free = in_module && !taken.contains(&*within);

        for family in families {
            let needs_no_title = !family.is_template
                && (in_module && (is_only || family.stem.is_empty() && is_module_free)
                    || is_only && is_whole_file && within.is_empty());
            let mut group = match context {
                _ if needs_no_title => within.clone(),
                Context::Module if in_module => format!("{within}::{}", family.title()),
                _ => match within.strip_prefix('/').filter(|_| family.stem.is_empty()) {
                    Some(arguments) => format!("{} on {arguments}", family.title()),
                    None => family.title() + &within,
                },
            };
            is_module_free &= !needs_no_title;
            if taken.contains(&*group) {
                group += " (functions)";
            }
            for row in family.functions.into_iter().flatten() {
                row.group.clone_from(&group);
            }
        }
        for row in singles.into_iter().flatten() {
            set_apart(row, is_module_free);
        }
    }
    rows::separate_axes(rows);
}

/// One function on several versions compares the versions. Functions named for different sizes
/// compare nothing.
fn review_groups(rows: &mut [&mut Row]) {
    for group in rows::gather(rows, |row| row.group.clone()) {
        let names = || group.iter().map(|row| &*row.measurement.name);
        let labels: Vec<_> = group.iter().map(|row| &*row.measurement.input).collect();
        if size::are_versions(&labels) && names().all(|name| name == group[0].measurement.name) {
            for row in group {
                row.measurement.name = std::mem::take(&mut row.measurement.input);
            }
        } else if words::differ(names(), words::is_size) {
            group.into_iter().for_each(|row| row.unrelated = true);
        }
    }
}

/// Reads `fib 20` beside `fib 30` as one function on two inputs.
fn split_off_sizes(rows: &mut [&mut Row]) {
    let sized = rows.iter_mut().filter_map(|row| {
        let name = &row.measurement.name;
        let (stem, size) = name
            .trim_end_matches('>')
            .rsplit_once([' ', '_', '-', '<'])?;
        let is_sized = !stem.is_empty() && size::of(size).is_some();
        let parts = (stem.to_owned(), size.to_owned());
        (is_sized && row.measurement.input.is_empty()).then_some((row, parts))
    });
    for sweep in rows::gather(sized, |(row, (stem, _))| (row.group.clone(), stem.clone())) {
        if sweep.iter().any(|(_, parts)| *parts != sweep[0].1) {
            for (row, parts) in sweep {
                (row.measurement.name, row.measurement.input) = parts;
                row.axis = Some("size".into());
            }
        }
    }
}

/// The families, from the strongest evidence down, and the single benchmarks that have none.
/// A function without rivals is a family of its own if it has several inputs.
fn families(mut rest: Vec<Function>, in_module: bool) -> (Vec<Family>, Vec<Function>) {
    let mut families = Vec::new();
    for (stem, mut functions) in take_alike(&mut rest, |rows| Some(template(name(rows))?.0)) {
        for row in functions.iter_mut().flatten() {
            if let Some((_, types)) = template(&row.measurement.name) {
                row.measurement.name = types;
            }
        }
        families.push(Family {
            stem,
            functions,
            is_template: true,
        });
    }
    let mut found: Vec<(String, Vec<Function>)> = take_alike(&mut rest, |rows| {
        stem(name(rows)).filter(|stem| in_module || !stem.is_empty())
    });
    found.extend(take_alike(&mut rest, |rows| without_variants(name(rows))));
    let same_sweeps = take_alike(&mut rest, |rows| {
        // A slow rival may stop early, so only the start of the sweep counts.
        let inputs: BTreeSet<_> = (rows.iter().take(2))
            .map(|row| row.measurement.input.clone())
            .collect();
        let job = words::of_kind(name(rows), |word| {
            words::is_operation(word) || words::is_size(word)
        });
        (inputs.len() > 1).then_some((inputs, job))
    });
    found.extend(
        same_sweeps
            .into_iter()
            .map(|(_, functions)| (String::new(), functions)),
    );

    let has_inputs = |rows: &Function| {
        (rows.iter()).any(|row| row.measurement.input != rows[0].measurement.input)
    };
    let (sweeps, singles): (Vec<_>, Vec<_>) = rest.into_iter().partition(has_inputs);
    found.extend(
        sweeps
            .into_iter()
            .map(|rows| (name(&rows).to_owned(), vec![rows])),
    );
    families.extend(found.into_iter().map(|(stem, functions)| Family {
        stem,
        functions,
        is_template: false,
    }));
    (families, singles)
}

/// Moves out the functions that share their key with another.
fn take_alike<'a, K: Clone + Eq + Hash>(
    functions: &mut Vec<Function<'a>>,
    key: impl Fn(&Function) -> Option<K>,
) -> Vec<(K, Vec<Function<'a>>)> {
    let keyed = std::mem::take(functions).into_iter().enumerate();
    let keyed = keyed.map(|(position, rows)| (key(&rows), position, rows));
    let (mut taken, mut left) = (Vec::new(), Vec::new());
    for alike in rows::gather(keyed, |(key, ..)| key.clone()) {
        match alike[0].0.clone().filter(|_| alike.len() > 1) {
            Some(key) => taken.push((key, alike.into_iter().map(|(.., rows)| rows).collect())),
            None => left.extend(alike),
        }
    }
    left.sort_by_key(|&(_, position, _)| position);
    functions.extend(left.into_iter().map(|(.., rows)| rows));
    taken
}

fn name<'a>(function: &'a Function) -> &'a str {
    &function[0].measurement.name
}

/// `Insert` and `std::set<int>`, from `BM_Insert<std::set<int>>`.
fn template(name: &str) -> Option<(String, String)> {
    let (before, rest) = name.split_once('<')?;
    let (types, after) = rest.rsplit_once('>')?;
    let before = &before[words::split(before).first()?.start..];
    let stem = format!("{}{after}", before.trim_end_matches("::"));
    (!types.trim().is_empty()).then(|| (stem, types.trim().into()))
}

/// `sort`, from `BM_sort_radix`. None where the last word names an input or a job, not a way to do it.
fn stem(name: &str) -> Option<String> {
    let words = words::split(name);
    let (first, last) = (words.first()?, words.last()?);
    let is_a_way = !(words::is_size(last.text)
        || words::is_operation(last.text)
        || size::of(last.text).is_some()
        || name.contains('<'));
    let stem = name[first.start..last.start].trim_end_matches(|c: char| !c.is_alphanumeric());
    is_a_way.then(|| stem.into())
}

/// `sum`, from `naive_sum`, `sum_v2` or `sum`.
fn without_variants(name: &str) -> Option<String> {
    let words = words::split(name);
    let kept = words.iter().filter(|word| !words::is_variant(word.text));
    let kept: Vec<_> = kept.map(|word| word.text).collect();
    (!words.is_empty()).then(|| kept.join(" "))
}

/// Lists a benchmark without rivals in its module, or else under its whole id.
fn set_apart(row: &mut Row, stays_in_module: bool) {
    let keeps_name = row.group.is_empty() || stays_in_module;
    if !keeps_name || !row.measurement.input.is_empty() {
        let id = row.measurement.id.clone();
        row.place("", &id, "");
    }
    row.axis = None;
    row.unrelated = true;
}

impl Family<'_> {
    fn title(&self) -> String {
        if !self.stem.is_empty() {
            return self.stem.clone();
        }
        let names = Vec::from_iter(self.functions.iter().map(name));
        words::shared(&names).map_or_else(|| super::title_for(&names), String::from)
    }
}

//! From libtest's module paths to groups, implementations and inputs.

use std::collections::{HashMap, HashSet};

use super::rivals::{self, Context};
use super::rows::{self, CASE, Row};
use super::words;
use crate::results::size;

/// Modules that say only that they hold benchmarks.
const WRAPPERS: [&str; 6] = [
    "bench",
    "benches",
    "benchmark",
    "benchmarks",
    "test",
    "tests",
];

/// `parent::module::leaf`, where the first two may be empty.
struct Name {
    parent: String,
    module: String,
    leaf: String,
}

/// Criterion's groups, and sibling modules that do one job, hold rivals. The rest need evidence.
pub(super) fn place(rows: &mut [Row]) {
    divide(rows);
    rows::keep_aliases(rows, rows.to_vec());
    let is_compared = |row: &Row| row.axis.as_deref() == Some(CASE);
    for siblings in rows::gather(rows.iter_mut().filter(|row| is_compared(row)), |row| {
        row.group.clone()
    }) {
        let modules = || siblings.iter().map(|row| &*row.measurement.name);
        if words::differ(modules(), words::is_operation) || words::differ(modules(), words::is_size)
        {
            for row in siblings {
                let name = Name::parse(&row.measurement.id);
                row.place(&name.path(), &name.leaf, "");
                row.axis = None;
            }
        }
    }
    let is_ungrouped = |row: &Row| !is_compared(row) && !row.measurement.id.contains('/');
    rivals::find(rows, is_ungrouped, Context::Module);
}

/// Sibling modules that have a benchmark's name in common are implementations, and those names are
/// inputs. Otherwise a module is a group, with `sort_100` and `sort_1000` as one on two inputs.
fn divide(rows: &mut [Row]) {
    // Criterion's `--output-format bencher` prints its `group/function/value` in the same lines.
    let (slashed, paths): (Vec<_>, Vec<_>) = rows
        .iter_mut()
        .partition(|row| row.measurement.id.contains('/'));
    slashed.into_iter().for_each(Row::place_by_id);
    let names: Vec<_> = paths
        .iter()
        .map(|row| Name::parse(&row.measurement.id))
        .collect();
    for siblings in rows::gather(paths.into_iter().zip(&names), |(_, name)| &name.parent) {
        let in_modules = siblings
            .iter()
            .map(|&(_, name)| name)
            .filter(|n| !n.module.is_empty());
        let rivals = rows::sharing(in_modules.map(|name| (&name.module, &name.leaf)));
        let (mut compared, others): (Vec<_>, Vec<_>) = siblings
            .into_iter()
            .partition(|(_, name)| rivals.contains(&name.module));
        for (row, name) in &mut compared {
            compete(row, &name.parent, &name.module, &name.leaf);
        }
        let inputs = (compared.iter())
            .filter_map(|&(_, name)| Some((name.leaf.split_once('_')?.1, &*name.leaf)))
            .collect();
        for mut module in rows::gather(others, |(_, name)| &name.module) {
            if module[0].1.module.is_empty() {
                module = without_late_rivals(module, &inputs);
            }
            place_module(module);
        }
    }
}

fn compete(row: &mut Row, group: &str, name: &str, input: &str) {
    row.place(group, name, input);
    row.axis = Some(CASE.into());
}

/// Beside `dense::ac_short` and `dense::ac_long`, `naive_short` and `naive_long` are one more
/// rival. `inputs` has each input under its name without the first word.
fn without_late_rivals<'a>(
    benchmarks: Vec<(&'a mut Row, &'a Name)>,
    inputs: &HashMap<&str, &str>,
) -> Vec<(&'a mut Row, &'a Name)> {
    let words = |name: &'a Name| name.leaf.split_once('_').unwrap_or((&name.leaf, ""));
    let mut rest = Vec::new();
    for alike in rows::gather(benchmarks, |(_, name)| words(name).0) {
        if alike.len() > 1
            && alike
                .iter()
                .all(|(_, name)| inputs.contains_key(words(name).1))
        {
            for (row, name) in alike {
                compete(row, &name.parent, words(name).0, inputs[words(name).1]);
            }
        } else {
            rest.extend(alike);
        }
    }
    rest
}

fn place_module(benchmarks: Vec<(&mut Row, &Name)>) {
    // One benchmark is no comparison, so it stays ungrouped under its full name.
    if benchmarks.len() < 2 {
        return;
    }
    let sized: Vec<_> = benchmarks
        .iter()
        .filter_map(|&(_, name)| name.sized())
        .collect();
    let swept = rows::sharing(sized.iter().map(|&(stem, size)| (size, stem)));
    let sweeps: HashSet<_> = (sized.iter().filter(|(_, size)| swept.contains(size)))
        .map(|&(stem, _)| stem)
        .collect();
    for (row, name) in benchmarks {
        let group = name.path();
        let sweep = name.sized().filter(|(stem, _)| sweeps.contains(stem));
        let (implementation, input) = sweep.unwrap_or((&name.leaf, ""));
        row.place(&group, implementation, input);
        row.axis = sweep.map(|_| "size".into());
    }
}

impl Name {
    fn parse(id: &str) -> Self {
        let mut path: Vec<_> = id.split("::").collect();
        let leaf = path.pop().unwrap_or_default().into();
        path.retain(|module| !WRAPPERS.contains(module));
        let module = path.pop().unwrap_or_default().into();
        Self {
            parent: path.join("::"),
            module,
            leaf,
        }
    }

    fn path(&self) -> String {
        match &*self.parent {
            "" => self.module.clone(),
            parent => format!("{parent}::{}", self.module),
        }
    }

    fn sized(&self) -> Option<(&str, &str)> {
        (self.leaf.rsplit_once('_'))
            .filter(|(stem, size)| !stem.is_empty() && size::of(size).is_some())
    }
}

//! From Google Benchmark's names, such as `BM_copy/size:1024/2/real_time`, to groups,
//! implementations and inputs.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::rows::{self, Row};
use super::ungrouped;
use crate::results::size;

/// Parts of a name that say how it was timed rather than what.
const SETTINGS: [&str; 7] = [
    "iterations",
    "manual_time",
    "min_time",
    "min_warmup_time",
    "process_time",
    "real_time",
    "repeats",
];

struct Name<'a> {
    /// The function, with any fixture or captured label.
    family: String,
    /// Each argument's name, which may be empty, and value.
    arguments: Vec<(&'a str, &'a str)>,
    settings: Vec<&'a str>,
}

/// The instances of one template are rivals where their arguments agree. Other families have none.
pub(super) fn place(rows: &mut [Row]) {
    let ids: Vec<_> = rows.iter().map(|row| row.measurement.id.clone()).collect();
    let mut names: Vec<_> = ids.iter().map(|id| Name::parse(id)).collect();
    promote_varied_settings(&mut names);
    divide(rows, names);
    ungrouped::split_off_sizes(rows);

    let key = |row: &&mut Row| {
        let function = template(&row.measurement.name).map(|(function, _)| function);
        (function, row.group.clone(), row.axis.clone())
    };
    for instances in rows::gather(rows.iter_mut(), key) {
        let first = instances[0].measurement.name.clone();
        let are_several = instances.iter().any(|row| row.measurement.name != first);
        for row in instances {
            if let Some((function, types)) = template(&row.measurement.name).filter(|_| are_several)
            {
                (row.group, row.measurement.name) = (function + &row.group, types);
                row.unrelated = false;
            }
        }
    }
    ungrouped::place(rows);
}

/// `Insert` and `std::set<int>`, from `BM_Insert<std::set<int>>`.
fn template(family: &str) -> Option<(String, String)> {
    let (before, rest) = family.split_once('<')?;
    let (types, after) = rest.rsplit_once('>')?;
    let function = before.strip_prefix("BM_").unwrap_or(before);
    let function = format!("{}{after}", function.trim_end_matches("::"));
    (!function.is_empty() && !types.trim().is_empty()).then(|| (function, types.trim().into()))
}

/// An argument may be called `iterations`. It is one where it alone tells two benchmarks apart.
fn promote_varied_settings(names: &mut [Name]) {
    for mut twins in rows::gather(names, |name| (name.family.clone(), name.arguments.clone())) {
        for key in SETTINGS {
            let find = |name: &Name| {
                (name.settings.iter())
                    .position(|setting| setting.split_once(':').is_some_and(|pair| pair.0 == key))
            };
            let values: Option<HashSet<_>> = twins
                .iter()
                .map(|name| Some(name.settings[find(name)?]))
                .collect();
            if values.is_some_and(|values| values.len() > 1) {
                for name in &mut twins {
                    let setting = find(name).map(|index| name.settings.remove(index));
                    name.arguments
                        .extend(setting.and_then(|setting| setting.split_once(':')));
                }
            }
        }
    }
}

/// The family is the implementation and the argument that varies most is the input. The other
/// arguments are the group.
fn divide(rows: &mut [Row], mut names: Vec<Name>) {
    keep_telling_settings(&mut names);
    for alike in rows::gather(names.iter().enumerate(), |(_, name)| name.keys()) {
        let usual = most_varied(&distinct_values(&alike));
        for family in rows::gather(alike, |(_, name)| &name.family) {
            let counts = distinct_values(&family);
            let axis = match most_varied(&counts) {
                Some(own) if counts[own] > 1 => usual.filter(|&u| counts[u] > 1).or(Some(own)),
                _ => usual,
            };
            // Arguments that change together make one input, and not a group for each row.
            let together = counts.iter().filter(|&&count| count > 1).count() > 1
                && counts.contains(&family.len());
            for (index, name) in family {
                name.place(&mut rows[index], axis, together);
            }
        }
    }
}

/// Settings join the family's name where nothing else tells two of its benchmarks apart.
fn keep_telling_settings(names: &mut [Name]) {
    let twins = rows::gather(names.iter(), |&name| (&name.family, &name.arguments));
    let families: HashSet<_> = (twins.iter())
        .filter(|twins| twins.iter().any(|twin| twin.settings != twins[0].settings))
        .map(|twins| twins[0].family.clone())
        .collect();
    for name in names.iter_mut().filter(|n| families.contains(&n.family)) {
        name.family
            .extend(name.settings.iter().flat_map(|setting| ["/", setting]));
    }
}

/// How many values each argument takes, among names with the same arguments.
fn distinct_values(names: &[(usize, &Name)]) -> Vec<usize> {
    let values = |i: usize| names.iter().map(move |(_, name)| name.arguments[i].1);
    (0..names[0].1.arguments.len())
        .map(|i| values(i).collect::<HashSet<_>>().len())
        .collect()
}

fn most_varied(counts: &[usize]) -> Option<usize> {
    (0..counts.len()).min_by_key(|&i| Reverse(counts[i]))
}

impl<'a> Name<'a> {
    fn parse(id: &'a str) -> Self {
        let mut parts = id.split('/');
        let mut name = Self {
            family: parts.next().unwrap_or_default().into(),
            arguments: Vec::new(),
            settings: Vec::new(),
        };
        for part in parts {
            let (key, value) = part.rsplit_once(':').unwrap_or(("", part));
            if SETTINGS.contains(&key) || SETTINGS.contains(&part) {
                name.settings.push(part);
            } else if size::of(value.strip_prefix('-').unwrap_or(value)).is_some() {
                name.arguments.push((key, value));
            } else {
                name.family.extend(["/", part]);
            }
        }
        name
    }

    fn keys(&self) -> Vec<&'a str> {
        self.arguments.iter().map(|&(key, _)| key).collect()
    }

    /// An argument without a name goes by its position.
    fn key(&self, index: usize) -> String {
        match self.arguments[index].0 {
            "" if index == 0 => "argument".into(),
            "" => format!("argument {}", index + 1),
            key => key.into(),
        }
    }

    /// `, align = 8`, or where an argument has no name, `/n/8` as in the id.
    fn suffix(&self, fixed: &[usize]) -> String {
        if fixed.iter().all(|&i| !self.arguments[i].0.is_empty()) {
            let pair = |&i: &usize| format!(", {} = {}", self.key(i), self.arguments[i].1);
            return fixed.iter().map(pair).collect();
        }
        let spell = |(i, &(key, value)): (usize, &(&str, &str))| match (fixed.contains(&i), key) {
            (true, "") => format!("/{value}"),
            (true, key) => format!("/{key}:{value}"),
            (false, "") => "/n".into(),
            (false, key) => format!("/{key}"),
        };
        self.arguments.iter().enumerate().map(spell).collect()
    }

    fn place(&self, row: &mut Row, axis: Option<usize>, together: bool) {
        let all = 0..self.arguments.len();
        let (varied, fixed): (Vec<_>, Vec<_>) = all.partition(|&i| together || Some(i) == axis);
        let (keys, values): (Vec<_>, Vec<_>) = (varied.into_iter())
            .map(|i| (self.key(i), self.arguments[i].1))
            .unzip();
        row.place(&self.suffix(&fixed), &self.family, &values.join("/"));
        row.axis = axis.map(|_| keys.join("/"));
        row.unrelated = true;
    }
}

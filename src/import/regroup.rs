//! Moves benchmarks out of the groups that their tool gave them, as the author has said.

use std::collections::{HashMap, HashSet};

use super::pattern::Pattern;
use super::rows::{self, Row};
use crate::error::{Error, Result};
use crate::results::model::{Group, Measurement, Suite};
use crate::text::{escape::excerpt, suggest};

const MOST_IDS_SHOWN: usize = 5;

/// Places each benchmark by the first pattern that fits its id. The others stay as they are.
/// Each pattern must fit some id among the suites.
pub(crate) fn by_patterns(patterns: &[Pattern], suites: &mut [Suite]) -> Result<()> {
    let ids = || suites.iter().flat_map(Suite::measurements).map(|m| &*m.id);
    if let Some(unused) =
        (patterns.iter()).find(|pattern| ids().all(|id| pattern.divide(id).is_none()))
    {
        let step = ids().count().div_ceil(MOST_IDS_SHOWN).max(1);
        let shown: Vec<_> = ids()
            .step_by(step)
            .map(|id| format!("`{}`", excerpt(id)))
            .collect();
        return Err(Error::input(format!(
            "the pattern `{}` fits no benchmark's id; the ids include {}",
            excerpt(&unused.text),
            shown.join(", ")
        )));
    }
    for suite in suites.iter_mut().filter(|_| !patterns.is_empty()) {
        let mut rows = rows::of(&suite.groups, 0);
        place_by_patterns(patterns, &mut rows);
        replace_groups(suite, rows);
        suite.patterns = patterns.iter().map(|p| p.text.clone()).collect();
    }
    Ok(())
}

fn place_by_patterns(patterns: &[Pattern], rows: &mut [Row]) {
    let divide =
        |row: &Row| (patterns.iter()).find_map(|pattern| pattern.divide(&row.measurement.id));
    let places: Vec<_> = rows.iter().map(divide).collect();
    let unmatched: HashSet<String> = (rows.iter().zip(&places))
        .filter(|(row, place)| place.is_none() && (row.unrelated || row.group.is_empty()))
        .map(|(row, _)| row.group.clone())
        .collect();
    for (row, place) in rows.iter_mut().zip(places) {
        let Some(mut place) = place else { continue };
        // A benchmark that no pattern fits mustn't be drawn into the comparison.
        if unmatched.contains(&place.group) {
            place.group = format!("{} compared", place.group).trim_start().into();
        }
        row.axis.take_if(|_| place.input != row.measurement.input);
        row.place(&place.group, &place.name, &place.input);
        row.unrelated = false;
    }
}

/// Gives each id the group, name and input that it has in `stored`, so that chapters still find it.
/// Returns whether that changed anything.
pub(crate) fn as_stored(suite: &mut Suite, stored: &Suite) -> bool {
    let homes: HashMap<&str, (&Group, &Measurement)> = (stored.groups.iter())
        .flat_map(|group| group.measurements.iter().map(move |m| (&*m.id, (group, m))))
        .collect();
    // A group of one implementation doesn't record whether others would be its rivals.
    let is_unrelated: HashMap<&str, bool> = (stored.groups.iter())
        .filter(|group| group.implementations.len() > 1)
        .map(|group| (&*group.name, group.unrelated))
        .collect();
    let fresh = rows::of(&suite.groups, 0);
    let mut rows = fresh.clone();
    for row in &mut rows {
        if let Some((group, old)) = homes.get(&*row.measurement.id) {
            if old.input != row.measurement.input {
                row.axis.clone_from(&group.axis);
            }
            row.place(&group.name, &old.name, &old.input);
        } else if row.unrelated && is_unrelated.get(&*row.group) == Some(&false) {
            // A new benchmark isn't a rival of those whose group happens to have this name.
            row.group = format!("{} others", row.group).trim_start().into();
        }
        row.unrelated = *is_unrelated.get(&*row.group).unwrap_or(&row.unrelated);
    }
    let is_changed = rows != fresh;
    if is_changed {
        replace_groups(suite, rows);
    }
    is_changed
}

/// Marks the groups with these titles as holding no rivals.
pub(crate) fn without_rivals(titles: &[String], suites: &mut [Suite]) -> Result<()> {
    for title in titles {
        let mut is_found = false;
        for Suite { name, groups, .. } in suites.iter_mut() {
            let is_meant =
                |group: &&mut Group| group.name == *title || group.name.is_empty() && name == title;
            for group in groups.iter_mut().filter(is_meant) {
                (group.unrelated, is_found) = (true, true);
            }
        }
        if !is_found {
            let known = (suites.iter()).flat_map(|s| s.groups.iter().map(|g| s.title_of(g)));
            return Err(Error::input(format!(
                "--no-rivals names no group `{}`; {}",
                excerpt(title),
                suggest::nearest(title, known)
            )));
        }
    }
    Ok(())
}

/// A group, implementation or input that keeps its name keeps what is known about it.
fn replace_groups(suite: &mut Suite, rows: Vec<Row>) {
    let before = std::mem::replace(&mut suite.groups, rows::assemble(rows));
    let metrics = Vec::from_iter(before.iter().flat_map(|group| &group.metrics));
    let before: HashMap<_, _> = before.iter().map(|group| (&group.name, group)).collect();
    for group in &mut suite.groups {
        group.adopt_metrics(metrics.iter().copied());
        let Some(old) = before.get(&group.name) else {
            continue;
        };
        group.parameter.clone_from(&old.parameter);
        group.work_unit = old.work_unit.clone().filter(|_| group.axis == old.axis);
        let known: HashMap<_, _> = old.implementations.iter().map(|i| (&i.name, i)).collect();
        for implementation in &mut group.implementations {
            if let Some(known) = known.get(&implementation.name) {
                implementation.clone_from(known);
            }
        }
        let known: HashMap<_, _> = old.inputs.iter().map(|i| (&i.label, i)).collect();
        for input in &mut group.inputs {
            if let Some(known) = known.get(&input.label) {
                input.clone_from(known);
            }
        }
    }
}

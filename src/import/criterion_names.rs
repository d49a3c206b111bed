//! From criterion's ids to groups, implementations and inputs. A group's functions are rivals.

use super::rows::{self, Row};
use super::ungrouped;
use crate::results::size;

/// Places an id whose levels aren't labelled. The second of two levels is a function, unless it
/// looks like a value as `Debug` prints it.
pub(super) fn place_by_levels(row: &mut Row, levels: &[&str]) {
    let is_value = |text: &str| size::of(text).is_some() || text.contains(['{', '(', '[', '"']);
    match levels {
        [] | [_] => {}
        [group, value] if is_value(value) => row.place(group, group, value),
        [group, function, value @ ..] => row.place(group, function, &value.join("/")),
    }
}

/// Places an id that is known only as a whole.
pub(super) fn place_by_id(row: &mut Row) {
    let id = row.measurement.id.clone();
    place_by_levels(row, &Vec::from_iter(id.splitn(3, '/')));
}

/// Places the bare `bench_function`s, and turns a group whose functions are all sizes into a sweep.
pub(super) fn place_the_rest(rows: &mut [Row]) {
    for group in rows::gather(rows.iter_mut(), |row| row.group.clone()) {
        let is_size = |row: &&mut Row| {
            row.measurement.input.is_empty() && size::of(&row.measurement.name).is_some()
        };
        let is_sweep = group.iter().all(is_size);
        for row in group {
            let (group, name) = (row.group.clone(), row.measurement.name.clone());
            if group.is_empty() {
                row.unrelated = true;
            } else if is_sweep {
                row.place(&group, &group, &name);
            }
        }
    }
    ungrouped::place(rows);
}

//! `{{#growth}}`: how steeply time rises from each size to the next.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use maud::{Markup, html};

use super::html::{figure, marks};
use super::notes::listed;
use super::table::axis;
use super::table::grid::{self, Cell};
use crate::notebook::Resolved;
use crate::notebook::scope::View;
use crate::results::describe::short_input;
use crate::results::model::Measurement;
use crate::results::stats::growth;

/// A grid with more cells than this for each slope becomes a list.
const MOST_CELLS_A_SLOPE: usize = 4;

/// By step, which is two indices into the inputs, and then by place among the chosen implementations.
type Slopes = BTreeMap<(usize, usize), BTreeMap<usize, f64>>;

pub(super) fn slopes(view: &View) -> Resolved<Markup> {
    let measurements = view.measurements();
    let slopes = between_neighbours(view, &measurements);
    let sloped: BTreeSet<usize> = slopes.values().flat_map(BTreeMap::keys).copied().collect();
    if sloped.is_empty() {
        return Err("growth needs times at two or more inputs that are sizes".into());
    }
    let name = |n: usize| Cell::name(view.chosen[n], view.name(n));
    let step = |&(from, to): &(usize, usize)| {
        let [from, to] = [from, to].map(|index| short_input(&view.group.inputs[index].label));
        Cell::text(&format!("{from} → {to}"))
    };
    let cell = |slope: Option<&f64>| {
        Cell::text(&slope.map_or(String::new(), |slope| format!("{slope:.2}")))
    };

    let mut rows = vec![vec![Cell::text(&axis(view))]];
    let count: usize = slopes.values().map(BTreeMap::len).sum();
    if slopes.len() * sloped.len() <= MOST_CELLS_A_SLOPE * count {
        rows[0].extend(sloped.iter().map(|&n| name(n)));
        for (span, row) in &slopes {
            let cells = sloped.iter().map(|n| cell(row.get(n)));
            rows.push([step(span)].into_iter().chain(cells).collect());
        }
    } else {
        rows[0].extend(["Implementation", "Slope"].map(Cell::text));
        for (span, row) in &slopes {
            rows.extend(
                row.iter()
                    .map(|(&n, slope)| vec![step(span), name(n), cell(Some(slope))]),
            );
        }
    }

    let mut caption = format!(
        "Local slopes of time against work. At 1 the time per {} is constant; at 2 it grows with the work.",
        view.work_unit()
    );
    let flat = (0..view.chosen.len()).filter(|n| !sloped.contains(n));
    let flat = Vec::from_iter(flat.map(|n| view.name(n)));
    if !flat.is_empty() {
        caption += &format!(
            " Left out, having no times at two sizes: {}.",
            listed(&flat)
        );
    }
    let caption = html! { (caption) (marks(view, measurements)) };
    Ok(figure("bb-table bb-wide", grid::tables(&rows), caption))
}

/// Each implementation's slopes between the sizes at which it was timed.
fn between_neighbours(view: &View, measurements: &[&Measurement]) -> Slopes {
    let inputs = &view.group.inputs;
    let input_places: HashMap<&str, usize> =
        inputs.iter().map(|input| &*input.label).zip(0..).collect();
    let name_places: HashMap<&str, usize> =
        (0..view.chosen.len()).map(|n| (view.name(n), n)).collect();
    let (mut slopes, mut latest) = (Slopes::new(), HashMap::new());
    for case in measurements {
        let (n, to) = (name_places[&*case.name], input_places[&*case.input]);
        let Some(point) = View::work(&inputs[to]).zip(case.work().and(case.time())) else {
            continue;
        };
        if let Some((from, before)) = latest.insert(n, (to, point))
            && let Some(slope) = growth::slope(before, point)
        {
            slopes.entry((from, to)).or_default().insert(n, slope);
        }
    }
    slopes
}

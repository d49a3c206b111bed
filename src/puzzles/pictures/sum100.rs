//! Pictures of the sum100 puzzle.

use maud::Markup;

use super::drawing::{WIDTH, count_axis, panel, picture, text, tile};
use crate::chart::{Chart, Marker, ScatterChart};
use crate::error::Result;
use crate::puzzles::sum100;
use crate::text::units;

const DIGITS: &str = "123456789";
const TARGET: i128 = 100;

/// From one digit to the next.
const PITCH: i32 = 33;

/// A row a solution, with a tile a term that spans its digits' columns.
pub(super) fn solutions() -> Result<Markup> {
    let mut solutions = sum100::solutions(DIGITS, TARGET, true)?;
    solutions.sort_by_key(|solution| (solution.starts_with('-'), solution.clone()));
    let (mut shapes, mut y) = (Vec::new(), 14);
    for solution in &solutions {
        if solution.starts_with('-') {
            shapes.push(text("bb-aside", (1, y + 4), "and with a leading minus"));
            shapes.extend(row(solution, "bb-tile bb-ringed bb-colour1", y + 28));
            y += 56;
        } else {
            shapes.extend(row(solution, "bb-tile bb-colour0", y));
            y += 28;
        }
    }
    let (count, list) = (solutions.len(), solutions.join(", ").replace('-', "−"));
    let description = format!("The {count} ways to make {TARGET}: {list}.");
    Ok(picture(&description, &[panel(y - 14, &shapes)]))
}

fn row(solution: &str, tile_classes: &str, y: i32) -> Vec<Markup> {
    let x = |column: i32| 26 + column * PITCH;
    let write = |x, symbol: &str| text("bb-centred bb-number", (x, y), symbol);
    let (mut shapes, mut column) = (Vec::new(), 0);
    for piece in solution.split_inclusive(['+', '-']) {
        let term = piece.trim_end_matches(['+', '-']);
        let digits = term.len() as i32;
        if digits > 0 {
            let span = (digits - 1) * PITCH;
            shapes.push(tile(
                tile_classes,
                (x(column) + span / 2, y),
                (span + 18, 22),
            ));
            shapes.push(write(x(column) + span / 2, term));
        }
        column += digits;
        if term != piece {
            let sign = if piece.ends_with('+') { "+" } else { "−" };
            shapes.push(write(x(column) - PITCH / 2 - 1, sign));
        }
    }
    shapes.push(text(
        "bb-ended bb-aside",
        (WIDTH - 2, y),
        &format!("= {TARGET}"),
    ));
    shapes
}

pub(super) fn sums() -> Result<Markup> {
    const SHOWN: std::ops::RangeInclusive<i128> = 0..=300;
    let reachable = sum100::reachable(DIGITS, true)?;
    let ways = |sum| reachable.get(&sum).copied().unwrap_or(0);
    let commonest = SHOWN.max_by_key(|&sum| ways(sum));
    let first_missing = SHOWN.into_iter().find(|&sum| ways(sum) == 0);
    let marker = |sum| Marker {
        x: sum as f64,
        label: ways_text(sum as f64, ways(sum) as f64),
    };
    let marked = [commonest, Some(TARGET), first_missing];
    let markers: Vec<_> = marked.into_iter().flatten().map(marker).collect();
    let labels: Vec<_> = markers.iter().map(|marker| &*marker.label).collect();
    let chart = ScatterChart {
        description: format!(
            "The ways to make each sum from {} to {}, with a leading sign allowed. Marked are the \
             commonest sum, the target and the first sum out of reach. {}.",
            SHOWN.start(),
            SHOWN.end(),
            labels.join("; "),
        ),
        x: count_axis("sum"),
        y: count_axis("ways to make it"),
        points: SHOWN.map(|sum| (sum as f64, ways(sum) as f64)).collect(),
        tip: ways_text,
        columns: true,
        markers,
    };
    Ok(Chart::Scatter(chart).inline())
}

fn ways_text(sum: f64, ways: f64) -> String {
    match ways as usize {
        0 => format!("{sum}: no way"),
        ways => format!("{sum}: {}", units::plural(ways, "way")),
    }
}

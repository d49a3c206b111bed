//! Pictures of the recitation puzzle.

use maud::Markup;

use super::drawing::{count_axis, group, panel, path, picture, text, tile};
use crate::chart::{Chart, Marker, ScatterChart};
use crate::error::Result;
use crate::puzzles::recitation::recitation;
use crate::text::units;

fn spoken(start: &[u32], turns: u64) -> Result<Vec<u32>> {
    (1..=turns).map(|turn| recitation(start, turn)).collect()
}

/// A row a turn. An arc leads from a repeated number back to its previous saying.
pub(super) fn turns() -> Result<Markup> {
    const START: [u32; 3] = [0, 3, 6];
    let (turn_x, number_x, reason_x) = (16, 92, 116);
    let y = |turn: usize| 10 + 27 * turn as i32;
    let spoken = spoken(&START, 13)?;
    let said = |turn: usize| spoken[turn - 1];
    let previous = |turn| (1..turn).rfind(|&earlier| said(earlier) == said(turn));

    // The last turn gets no arc, since no row follows to show its length.
    let arcs: Vec<_> = (START.len()..spoken.len())
        .filter_map(|turn| Some((previous(turn)?, turn)))
        .collect();
    let colour = |turn| {
        let first_arc = arcs.iter().position(|&(_, end)| said(end) == said(turn));
        first_arc.map_or("bb-faint".into(), |arc| format!("bb-colour{arc}"))
    };

    let mut shapes = vec![
        text("bb-centred bb-aside", (turn_x, y(0)), "turn"),
        text("bb-centred bb-aside", (number_x, y(0)), "says"),
        text("bb-aside", (reason_x, y(0)), "because"),
    ];
    let mut description = String::from("The first turns of the game.");
    for turn in 1..=spoken.len() {
        let (number, last) = (said(turn).to_string(), turn - 1);
        let reason = match previous(last) {
            _ if turn <= START.len() => "it is a starting number".into(),
            Some(before) => {
                let (repeated, gap) = (said(last), last - before);
                format!("{repeated} came on turns {before} and {last}, {gap} apart")
            }
            None => format!("{} was new", said(last)),
        };
        let centre = (number_x, y(turn));
        shapes.push(text(
            "bb-centred bb-aside",
            (turn_x, y(turn)),
            &turn.to_string(),
        ));
        shapes.push(group(&colour(turn), &tile("bb-tile", centre, (26, 22))));
        shapes.push(text("bb-centred bb-number", centre, &number));
        shapes.push(text("", (reason_x, y(turn)), &reason));
        description += &format!(" Turn {turn} says {number}, because {reason}.");
    }
    for &(before, turn) in &arcs {
        let (from, rise) = (y(turn) - 4, y(turn) - y(before) - 8);
        let bulge = 14 + rise * 2 / 5;
        let curve = format!(
            "M{} {from}c-{bulge} 0-{bulge}-{rise} 0-{rise}",
            number_x - 15
        );
        shapes.push(group(
            &colour(turn),
            &path("bb-arc", &(curve + "m-5-3l5 3l-5 4")),
        ));
    }
    Ok(picture(
        &description,
        &[panel(y(spoken.len()) + 14, &shapes)],
    ))
}

pub(super) fn sequence() -> Result<Markup> {
    const START: [u32; 7] = [5, 2, 8, 16, 18, 0, 1];
    const TURNS: u32 = 2020;
    let spoken = spoken(&START, TURNS.into())?;
    let (turns, answer) = (units::grouped(TURNS), spoken[spoken.len() - 1]);
    let zeros = spoken.iter().filter(|&&number| number == 0).count();
    let largest = units::grouped(spoken.iter().copied().max().unwrap_or(0));
    let points = (1..).zip(spoken);
    let chart = ScatterChart {
        description: format!(
            "The number said on each of the first {turns} turns. Most are small and {zeros} are \
             zero; the largest is {largest} and the last is {answer}."
        ),
        x: count_axis("turn"),
        y: count_axis("number said"),
        points: (points.map(|(turn, number)| (f64::from(turn), f64::from(number)))).collect(),
        tip: saying,
        columns: false,
        markers: vec![Marker {
            x: TURNS.into(),
            label: saying(TURNS.into(), answer.into()),
        }],
    };
    Ok(Chart::Scatter(chart).inline())
}

fn saying(turn: f64, number: f64) -> String {
    let [turn, number] = [turn, number].map(|whole| units::grouped(whole as u64));
    format!("turn {turn} says {number}")
}

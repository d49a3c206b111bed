//! A suite's overall ranking.

use super::table::{Align, Table};
use crate::results::model::Suite;
use crate::results::overall::{Extreme, Scoreboard};
use crate::text::units;

/// A title, a table, and a line for each rival without a place; none unless the ranking is news.
pub(super) fn ranking(suite: &Suite) -> Option<(String, Table, Vec<String>)> {
    let board = Some(Scoreboard::of(suite)).filter(Scoreboard::is_news)?;
    let ranking = board.ranking();
    let against = format!("against {}", ranking.first()?.rival.name);
    let columns = [
        ("place", Align::Right),
        ("implementation", Align::Left),
        (&*against, Align::Left),
        ("best case", Align::Left),
        ("worst case", Align::Left),
    ];
    let (placed, others): (Vec<_>, Vec<_>) = ranking.iter().partition(|row| row.place.is_some());
    let notes =
        (others.iter()).map(|row| format!("{} is {}.", row.rival.name, row.describe(&board)));
    let rows = placed.iter().map(|row| {
        let behind = row.behind.as_ref();
        let [best, worst] = behind.map_or_else(Default::default, |behind| {
            [&behind.lowest, &behind.highest].map(Extreme::text)
        });
        [
            row.place
                .map_or_else(String::new, |place| place.to_string()),
            row.rival.name.into(),
            row.describe(&board),
            best,
            worst,
        ]
    });
    let title = format!(
        "{} overall: the geometric mean of ratios on {}",
        suite.name,
        units::plural(board.input_count(), "input")
    );
    Some((title, Table::new(columns, rows), notes.collect()))
}

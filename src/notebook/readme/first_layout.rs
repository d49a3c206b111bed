//! A headline as the first release laid it out. `check` passes it while its figures are true, so an
//! upgrade fails no notebook; `accept` writes it anew.

use crate::notebook::book_results::BookResults;
use crate::results::comparison::Comparison;
use crate::results::model::Suite;
use crate::text::{escape, units};

const HEADINGS: &str = "| suite | input | first | time | best | time | speed-up (95% interval) |";

/// Whether `block` has that layout, with a true row for each suite, and `chart` shows the same times.
pub(super) fn is_true(results: &BookResults, suites: &str, block: &str, chart: &str) -> bool {
    let mut lines = block
        .lines()
        .map(str::trim)
        .filter(|line| line.starts_with('|'));
    if lines.next() != Some(HEADINGS) {
        return false;
    }
    let (rows, suites) = (
        Vec::from_iter(lines.skip(1)),
        Vec::from_iter(suites.split(',')),
    );
    let is_true = |(row, suite): (&&str, &&str)| {
        let name = suite.trim().split('/').next().unwrap_or_default();
        let stored = results.stored_suites(name).first();
        stored.is_some_and(|stored| is_true_row(&stored.suite, row, chart))
    };
    rows.len() == suites.len() && rows.iter().zip(&suites).all(is_true)
}

fn is_true_row(suite: &Suite, row: &str, chart: &str) -> bool {
    let cells = Vec::from_iter(row.split('|').map(str::trim));
    let [
        "",
        title,
        input,
        first,
        first_time,
        best,
        best_time,
        speedup,
        "",
    ] = cells[..]
    else {
        return false;
    };
    let mut groups = suite
        .groups
        .iter()
        .filter(|group| escape::markdown(suite.title_of(group)) == title);
    groups.any(|group| {
        let find = |name: &str, time: &str| {
            let is_on_input = |label: &String| {
                [label.clone(), group.input_text(label)]
                    .iter()
                    .any(|text| escape::markdown(text) == input)
            };
            let mut named = group
                .measurements
                .iter()
                .filter(|case| escape::markdown(&case.name) == name);
            named.find(|case| {
                is_on_input(&case.input) && case.time_text() == time && chart.contains(time)
            })
        };
        let pair = find(first, first_time).zip(find(best, best_time));
        let comparison = pair.and_then(|(first, best)| Comparison::of(first, best));
        comparison.is_some_and(|comparison| described(comparison) == speedup)
    })
}

/// That layout rounds an interval to the nearest figure, and not outward.
fn described(comparison: Comparison) -> String {
    let ratio = comparison.ratio;
    let range = ratio.interval.map_or("no interval".into(), |interval| {
        format!(
            "{}–{}",
            units::significant(interval.low),
            units::significant(interval.high)
        )
    });
    let tie = if ratio.is_tie() {
        "no measurable difference: "
    } else {
        ""
    };
    format!("{tie}{} ({range})", units::ratio(ratio.value))
}

//! How each program's single runs were spread, and where their time went.

use crate::measure::runners::program::Times;
use crate::report::table::{Align, Table};
use crate::results::stats;
use crate::text::units;

/// A row for each id, which has at least two runs.
pub(super) fn table(runs: &[(String, Vec<Times>)]) -> Table {
    let columns = [
        ("benchmark", Align::Left),
        ("runs", Align::Right),
        ("mean", Align::Right),
        ("std. dev.", Align::Right),
        ("min", Align::Right),
        ("max", Align::Right),
        ("user", Align::Right),
        ("system", Align::Right),
    ];
    let row = |(id, runs): &(String, Vec<Times>)| {
        let times = Vec::from_iter(runs.iter().map(|run| run.time));
        let mean = stats::mean(&times);
        let squares: f64 = times.iter().map(|time| (time - mean).powi(2)).sum();
        let [user, system] = [0, 1].map(|part| {
            let parts = runs.iter().map(|run| Some(run.user_and_system?[part]));
            let parts: Option<Vec<f64>> = parts.collect();
            parts.map_or_else(String::new, |parts| units::time(stats::mean(&parts)))
        });
        [
            id.clone(),
            times.len().to_string(),
            units::time(mean),
            units::time((squares / (times.len() - 1) as f64).sqrt()),
            units::time(times.iter().copied().fold(f64::INFINITY, f64::min)),
            units::time(times.iter().copied().fold(0.0, f64::max)),
            user,
            system,
        ]
    };
    Table::new(columns, runs.iter().map(row))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_has_the_spread_of_the_runs_and_their_mean_processor_times() {
        let run = |time: f64| Times {
            time,
            user_and_system: Some([time / 2.0, 1e3]),
        };
        let text = table(&[("a".into(), Vec::from([2e6, 4e6, 6e6].map(run)))]).markdown();
        let row = "| a | 3 | 4.00 ms | 2.00 ms | 2.00 ms | 6.00 ms | 2.00 ms | 1.00 µs |";
        assert_eq!(text.lines().last(), Some(row));
    }
}

//! `benchbook list`.

use clap::{Args, ValueEnum};
use serde::Serialize;

use crate::error::Result;
use crate::puzzles;
use crate::report::output;
use crate::report::table::{Align, Table};

/// List the implementations, and the largest input that each takes
#[derive(Args)]
pub(super) struct List {
    /// Only this puzzle's
    puzzle: Option<String>,
    #[arg(long, value_enum, default_value = "table")]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Table,
    Json,
}

#[derive(Serialize)]
struct Row {
    puzzle: &'static str,
    name: String,
    summary: &'static str,
    limit: u64,
    unit: &'static str,
}

impl List {
    pub(super) fn run(self) -> Result<()> {
        let entries = match &self.puzzle {
            Some(name) => vec![puzzles::find(name)?],
            None => puzzles::all(),
        };
        let rows = entries.iter().flat_map(|puzzle| {
            let (name, unit) = (puzzle.about.name, puzzle.about.unit);
            puzzle.implementations.iter().map(move |info| Row {
                puzzle: name,
                name: info.name(),
                summary: info.summary,
                limit: info.limit,
                unit,
            })
        });
        output::print(&match self.format {
            Format::Json => {
                serde_json::to_string_pretty(&rows.collect::<Vec<_>>()).expect("rows are flat")
                    + "\n"
            }
            Format::Table => {
                let columns = [
                    ("puzzle", Align::Left),
                    ("name", Align::Left),
                    ("limit", Align::Right),
                    ("summary", Align::Left),
                ];
                let limit =
                    |row: &Row| format!("{} {}", crate::text::units::grouped(row.limit), row.unit);
                Table::new(
                    columns,
                    rows.map(|row| {
                        [
                            row.puzzle.into(),
                            row.name.clone(),
                            limit(&row),
                            row.summary.into(),
                        ]
                    }),
                )
                .aligned()
            }
        })
    }
}

//! `benchbook show`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use crate::error::Result;
use crate::import::open::open;
use crate::report::{rows, suite};
use crate::text::{escape, output, say};

/// Show the comparison in a results file or folder, or in another tool's output
#[derive(Args)]
pub(super) struct Show {
    /// benchbook results, a criterion folder, hyperfine or Google Benchmark JSON, or libtest's text
    path: PathBuf,
    #[arg(long, value_enum, default_value = "table")]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Table,
    Markdown,
    Csv,
    Json,
}

impl Show {
    pub(super) fn run(self) -> Result<()> {
        let suites = open(&self.path)?;
        for suite in &suites {
            for warning in suite.runs.iter().flat_map(|run| run.warnings()) {
                say!(
                    "warning: {}",
                    escape::terminal(&format!("{}: {warning}", suite.name))
                );
            }
        }
        output::print(&match self.format {
            Format::Table => suite::aligned(&suites),
            Format::Markdown => suite::markdown(&suites),
            Format::Csv => rows::csv(&suites),
            Format::Json => rows::json(&suites),
        })
    }
}

//! What `compare` and `versus` share: their options, and how they end.

use clap::Args;

use super::show::Format;
use crate::error::Result;
use crate::report::changes::{Changes, Gate};
use crate::report::output;
use crate::text::{escape, say};

#[derive(Args)]
pub(super) struct GateOptions {
    /// Exit 1 if a benchmark's whole interval is more than this much slower, or if one can't be judged
    #[arg(long, value_name = "PERCENT", value_parser = percent, allow_hyphen_values = true)]
    pub fail_slower: Option<f64>,
    /// Markdown is fit for a pull-request comment
    #[arg(long, value_enum, default_value = "table")]
    pub format: Format,
}

fn percent(typed: &str) -> std::result::Result<f64, &'static str> {
    let number = typed.strip_suffix('%').unwrap_or(typed).parse::<f64>().ok();
    number
        .filter(|number| number.is_finite() && *number >= 0.0)
        .ok_or("it must be a number from 0 up, such as 10")
}

/// Prints the report, and fails where the gate does.
pub(super) fn report(changes: &Changes, gate: Gate, format: Format) -> Result<()> {
    let ruling = gate.judge(changes);
    output::print(&match format {
        Format::Table => changes.aligned(),
        Format::Markdown => changes.markdown(&ruling),
        Format::Csv => changes.csv(),
        Format::Json => changes.json(),
    })?;
    for warning in changes.warnings.iter().chain(&ruling.warnings) {
        say!("warning: {}", escape::terminal(warning));
    }
    ruling.into_result()
}

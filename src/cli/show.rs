//! `benchbook show`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::pattern::PatternArgs;
use crate::error::{Error, Result};
use crate::import::open::open;
use crate::import::several::Files;
use crate::report::output;
use crate::report::{rows, suite};
use crate::results::model::Suite;
use crate::text::{escape, say, suggest};

/// Show the comparison in a results file or folder, or in another tool's output
#[derive(Args)]
pub(super) struct Show {
    /// benchbook results, a criterion folder, or the saved output of cargo-criterion, divan,
    /// hyperfine, Google Benchmark or libtest. Several become rivals, named after their files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Give the ratios against this implementation, not the fastest
    #[arg(long, value_name = "NAME")]
    against: Option<String>,
    #[command(flatten)]
    patterns: PatternArgs,
    #[arg(long, value_enum, default_value = "table")]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Format {
    Table,
    Markdown,
    Csv,
    Json,
}

impl Show {
    pub(super) fn run(self) -> Result<()> {
        let suites = self.suites()?;
        let baseline = self.against.as_deref();
        baseline
            .map(|name| check_baseline(name, &suites))
            .transpose()?;
        for suite in &suites {
            for warning in suite.runs.iter().flat_map(|run| run.warnings()) {
                say!(
                    "warning: {}",
                    escape::terminal(&format!("{}: {warning}", suite.name))
                );
            }
        }
        output::print(&match self.format {
            Format::Table => suite::aligned_against(&suites, baseline),
            Format::Markdown => suite::markdown(&suites, baseline),
            Format::Csv => rows::csv(&suites, baseline),
            Format::Json => rows::json(&suites, baseline),
        })?;
        if baseline.is_none() {
            self.patterns.suggest(&suites);
        }
        Ok(())
    }

    /// One path may be a folder of unconnected suites.
    fn suites(&self) -> Result<Vec<Suite>> {
        if let [only] = &self.paths[..] {
            let mut suites = open(only)?;
            self.patterns.apply(&mut suites)?;
            return Ok(suites);
        }
        let files = Files::open(&self.paths)?;
        let name = files.name();
        Ok(vec![self.patterns.join(files, name)?])
    }
}

fn check_baseline(name: &str, suites: &[Suite]) -> Result<()> {
    let groups = suites.iter().flat_map(|suite| &suite.groups);
    let names: BTreeSet<&str> = (groups.flat_map(|group| &group.implementations))
        .map(|implementation| &*implementation.name)
        .collect();
    if names.contains(name) {
        return Ok(());
    }
    Err(Error::input(format!(
        "no implementation `{}` to compare against; {}",
        escape::excerpt(name),
        suggest::nearest(name, names)
    )))
}

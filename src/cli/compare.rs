//! `benchbook compare`.

use std::path::PathBuf;

use clap::Args;

use crate::error::{Error, Result};
use crate::import::open::open;
use crate::report::changes::{self, Changes};
use crate::text::{escape, output, say, units};

/// Compare two of anything that `show` reads, matching benchmarks by id
#[derive(Args)]
pub(super) struct Compare {
    /// The earlier results
    old: PathBuf,
    /// The later results
    new: PathBuf,
    /// Exit 1 if a benchmark's whole interval is more than this much slower
    #[arg(long, value_name = "PERCENT", value_parser = percent, allow_hyphen_values = true)]
    fail_slower: Option<f64>,
}

fn percent(typed: &str) -> std::result::Result<f64, &'static str> {
    let number = typed.strip_suffix('%').unwrap_or(typed).parse::<f64>().ok();
    number
        .filter(|number| number.is_finite() && *number >= 0.0)
        .ok_or("it must be a number from 0 up, such as 10")
}

impl Compare {
    pub(super) fn run(self) -> Result<()> {
        let (old, new) = (open(&self.old)?, open(&self.new)?);
        for difference in changes::machine_differences(&old, &new) {
            say!(
                "warning: the machines differ: {}",
                escape::terminal(&difference)
            );
        }
        let changes = Changes::between(&old, &new);
        output::print(&changes.aligned())?;
        if changes.matched.is_empty() {
            say!("warning: the two have no benchmark id in common");
        }
        let Some(percent) = self.fail_slower else {
            return Ok(());
        };

        let (mut slower, mut unjudged) = (Vec::new(), 0);
        for change in changes
            .matched
            .iter()
            .filter(|change| change.old.timing().is_some())
        {
            match change
                .comparison
                .and_then(|each| Some((each, each.ratio.interval?)))
            {
                Some((comparison, interval)) if interval.low > 1.0 + percent / 100.0 => {
                    let id = escape::terminal(&change.new.id);
                    slower.push(format!(
                        "{id} is clearly more than {percent}% slower: {}",
                        comparison.figures()
                    ));
                }
                Some(_) => {}
                None => unjudged += 1,
            }
        }
        if unjudged > 0 {
            say!(
                "warning: the gate can't judge {} without a new time or an interval",
                units::plural(unjudged, "benchmark")
            );
        }
        if slower.is_empty() {
            Ok(())
        } else {
            Err(Error::check(slower.join("\n")))
        }
    }
}

//! Whether a set of changes may pass.

use super::{Change, Changes, Verdict};
use crate::error::{Error, Result};
use crate::results::comparison::Basis;
use crate::text::{escape, units};

const NOTHING_IN_COMMON: &str = "the two have no benchmark id in common";

#[derive(Clone, Copy, Debug)]
pub(crate) struct Gate {
    /// Fail where a whole interval is more than this many percent slower.
    pub percent: Option<f64>,
    /// Fail where a benchmark can't be judged, or none is on both sides.
    pub needs_verdicts: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Ruling {
    /// The outcome in a few words.
    pub headline: String,
    pub warnings: Vec<String>,
    failures: Vec<String>,
}

impl Gate {
    pub(crate) fn judge(self, changes: &Changes) -> Ruling {
        let mut ruling = Ruling::default();
        let mut causes = Vec::new();
        if let Some(percent) = self.percent {
            let slower = changes.rows.iter().filter_map(|row| too_slow(row, percent));
            ruling.failures.extend(slower);
            if !ruling.failures.is_empty() {
                let count = units::plural(ruling.failures.len(), "benchmark");
                causes.push(format!("{count} more than {percent}% slower"));
            }
        }

        let mut doubts = unjudged(changes);
        let doubt = if changes.rows.iter().any(Change::is_on_both_sides) {
            let count = changes.count("unjudged");
            (count > 0).then(|| format!("{} unjudged", units::plural(count, "benchmark")))
        } else {
            doubts.push(NOTHING_IN_COMMON.into());
            Some("nothing in common".into())
        };
        if self.needs_verdicts {
            if let Some(last) = doubts.last_mut().filter(|last| *last == NOTHING_IN_COMMON) {
                *last += "; give a benchmark the same name on both sides, and check the filter";
            }
            ruling.failures.extend(doubts);
        } else {
            ruling.warnings = doubts;
        }

        let passed = match (self.percent, changes.count("slower")) {
            (Some(percent), _) => {
                format!("Passed: no benchmark measured more than {percent}% slower")
            }
            (None, 0) => "No benchmark measured slower".into(),
            (None, count) => format!("{} slower", units::plural(count, "benchmark")),
        };
        let outcome = if ruling.failures.is_empty() {
            causes.push(passed);
            ""
        } else {
            "Failed: "
        };
        causes.extend(doubt);
        ruling.headline = format!("{outcome}{}", causes.join("; "));
        ruling
    }
}

impl Ruling {
    pub(crate) fn into_result(self) -> Result<()> {
        if self.failures.is_empty() {
            Ok(())
        } else {
            Err(Error::check(self.failures.join("\n")))
        }
    }
}

fn too_slow(row: &Change, percent: f64) -> Option<String> {
    let comparison = row.comparison?;
    let (id, figures) = (escape::terminal(&row.id), comparison.figures());
    (comparison.ratio.interval?.low > 1.0 + percent / 100.0).then(|| match comparison.basis {
        Basis::Paired => format!("{id} is clearly more than {percent}% slower: {figures}"),
        _ => format!("{id} measured more than {percent}% slower: {figures}, in unpaired runs"),
    })
}

/// One line for each cause, with the benchmarks that it concerns.
fn unjudged(changes: &Changes) -> Vec<String> {
    const NAMED: usize = 5;
    let mut ids_by_cause = std::collections::BTreeMap::<&str, Vec<&str>>::new();
    for row in &changes.rows {
        if let Verdict::Unjudged(cause) = &row.verdict {
            ids_by_cause.entry(cause).or_default().push(&row.id);
        }
    }
    let lines = ids_by_cause.into_iter().map(|(cause, ids)| {
        let count = units::plural(ids.len(), "benchmark");
        let named = ids[..ids.len().min(NAMED)].join(", ");
        let more = if ids.len() > NAMED { ", …" } else { "" };
        escape::terminal(&format!("can't judge {count} ({named}{more}): {cause}"))
    });
    lines.collect()
}

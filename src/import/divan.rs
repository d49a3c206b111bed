//! The tables that divan prints, amid any other output.

use super::fault::{self, Parsed};
use super::rows::{self, Row};
use super::{divan_names, log};
use crate::results::model::{Allocations, Outcome, Run, Suite, Throughput};
use crate::results::stats::Interval;
use crate::text::{escape::excerpt, units};

const HEADINGS: [&str; 5] = ["slowest", "median", "mean", "samples", "iters"];
/// Each level of the tree is indented by this many characters.
const INDENT: usize = 3;
/// Figures are cut after four digits, so the true one may be this much larger.
const TRUNCATION: f64 = 1.001;

/// One bench target's table, as far as it has been read.
struct Tree {
    /// The target, and the branches down to the last line.
    path: Vec<String>,
    /// For each branch in `path`, whether more follow it.
    has_more: Vec<bool>,
    /// Whether the last branch was a benchmark, and not their heading.
    at_leaf: bool,
    /// The kind of allocation that the lines under a benchmark have reached, such as `grow:`.
    tally: Option<String>,
}

/// None where the text holds no table.
pub(super) fn read(text: &str) -> Parsed<Option<Suite>> {
    let (mut rows, mut paths) = (Vec::new(), Vec::new());
    let mut table: Option<Tree> = None;
    let lines = text.lines().zip(1usize..);
    let lines = lines.flat_map(|(line, number)| line.split('\r').map(move |piece| (piece, number)));
    for (line, number) in lines.filter(|(line, _)| line.contains('│')) {
        let at_line = |cause| format!("it is cut or damaged at line {number}: {cause}");
        let line = log::plain(line);
        let line = log::without_timestamp(&line);
        let mut cells: Vec<&str> = line
            .rsplitn(HEADINGS.len() + 1, '│')
            .map(str::trim_end)
            .collect();
        cells.reverse();
        let first = cells.remove(0);
        let cells: Vec<&str> = cells.into_iter().map(str::trim).collect();

        let is_timed = matches!(cells[..], [_, median, _, _, _] if nanoseconds(median).is_ok());
        let heading = first.strip_suffix("fastest").filter(|_| cells == HEADINGS);
        match (heading, &mut table, first.split_once("─ ")) {
            (Some(target), earlier, _) => {
                let earlier = earlier.replace(Tree::new(target.trim()));
                earlier
                    .map_or(Ok(()), |table| table.check_whole())
                    .map_err(at_line)?;
            }
            (_, Some(table), Some((indent, branch))) if table.check_whole().is_err() => {
                if let Some(outcome) = table.branch(indent, branch, &cells).map_err(at_line)? {
                    rows.push(Row::new(&table.path.join("::"), outcome));
                    paths.push(table.path.clone());
                    fault::check_count(rows.len())?;
                }
            }
            (.., Some(_)) if is_timed => {
                return Err(at_line(
                    "this row of divan's has no heading above it".into(),
                ));
            }
            (_, Some(_), None) if is_timed => {
                return Err(at_line(
                    "other output breaks this row of divan's; keep benchmarks from printing".into(),
                ));
            }
            (_, Some(table), None) if table.at_leaf => {
                if let (Some(row), [_, median, ..]) = (rows.last_mut(), &cells[..]) {
                    table.note(row, first.trim_start_matches([' ', '│']), median);
                }
            }
            _ => {}
        }
    }
    let Some(table) = table else { return Ok(None) };
    table
        .check_whole()
        .map_err(|cause| format!("it is cut short: {cause}"))?;
    divan_names::place(&mut rows, &paths);
    let run = Run {
        tool: "divan".into(),
        method: "the median of one run's samples".into(),
        ..Run::default()
    };
    rows::suite(run, rows).map(Some)
}

impl Tree {
    fn new(target: &str) -> Self {
        Self {
            path: vec![target.into()],
            has_more: Vec::new(),
            at_leaf: false,
            tally: None,
        }
    }

    fn check_whole(&self) -> Parsed<()> {
        if self.at_leaf && !self.has_more.contains(&true) {
            return Ok(());
        }
        Err(format!(
            "divan's table stops at `{}`",
            excerpt(&self.path.join("::"))
        ))
    }

    /// Enters a branch, and gives its outcome if it is a benchmark.
    fn branch(&mut self, indent: &str, text: &str, cells: &[&str]) -> Parsed<Option<Outcome>> {
        let depth = indent.chars().count() / INDENT;
        let &[slowest, median, mean, samples, _] = cells else {
            return Err("the line is incomplete".into());
        };
        if depth > self.has_more.len() {
            return Err("the line has no branch above it".into());
        }
        let (name, outcome) = if let Some(name) = text.strip_suffix("(ignored)") {
            (name, Some(Outcome::Skipped("ignored".into())))
        } else if median.is_empty() {
            (text, None)
        } else {
            let split = text.rmatch_indices(' ').nth(1).map_or(0, |(at, _)| at);
            let (name, fastest) = text.split_at(split);
            let [fastest, slowest, median, mean] =
                [fastest, slowest, median, mean].map(nanoseconds);
            let (median, samples) = (median?, samples.parse().unwrap_or(0.0));
            let interval = interval([fastest?, median, mean?, slowest?], samples);
            (name, Some(rows::timed(median, interval)))
        };
        self.has_more.truncate(depth);
        self.has_more.push(indent.ends_with('├'));
        self.path.truncate(depth + 1);
        self.path.push(name.trim().into());
        (self.at_leaf, self.tally) = (outcome.is_some(), None);
        Ok(outcome)
    }

    /// Takes a rate, or a count or size of allocations, from a line under a benchmark.
    fn note(&mut self, row: &mut Row, first: &str, figure: &str) {
        let measurement = &mut row.measurement;
        if first.ends_with(':') {
            self.tally = Some(first.into());
        } else if let Some(tally) = &self.tally {
            if tally == "alloc:" || tally == "grow:" {
                let allocations = measurement
                    .allocations
                    .get_or_insert(Allocations::default());
                match amount(figure, "B") {
                    Some(bytes) => {
                        allocations.bytes = allocations.bytes.saturating_add(bytes.round() as u64)
                    }
                    None => {
                        allocations.count = allocations
                            .count
                            .saturating_add(figure.parse().map_or(0, |n: f64| n.round() as u64))
                    }
                }
            }
        } else if let (None, Some(time)) = (measurement.throughput, measurement.time()) {
            let per_call = |unit| {
                Some(units::round(amount(figure, unit)? * time / 1e9, 4))
                    .filter(|n| n.is_normal() && *n > 0.0)
            };
            measurement.throughput = (per_call("B/s").map(Throughput::Bytes)).or_else(|| {
                per_call("item/s")
                    .or(per_call("char/s"))
                    .map(Throughput::Elements)
            });
        }
    }
}

fn nanoseconds(text: &str) -> Parsed<f64> {
    let time = text.trim().split_once(' ').and_then(|(number, unit)| {
        let scale = match unit {
            "ps" => 1e-3,
            "ns" => 1.0,
            "µs" => 1e3,
            "ms" => 1e6,
            "s" => 1e9,
            "m" => 60e9,
            "h" => 3_600e9,
            "d" => 86_400e9,
            _ => return None,
        };
        Some(number.parse::<f64>().ok()? * scale)
    });
    time.ok_or_else(|| format!("`{}` is not a time such as `1.5 µs`", excerpt(text.trim())))
}

/// Reads `1.5 KB` or `1.5 KiB` where `unit` is `B`.
fn amount(text: &str, unit: &str) -> Option<f64> {
    let (number, prefix) = text.strip_suffix(unit)?.split_once(' ')?;
    let (prefix, step) = prefix
        .strip_suffix('i')
        .map_or((prefix, 1000f64), |prefix| (prefix, 1024.0));
    let power = ["", "K", "M", "G", "T", "P"]
        .iter()
        .position(|&known| known == prefix)?;
    Some(number.parse::<f64>().ok()? * step.powi(power as i32))
}

/// Bounds on the order statistics that make the median's 95% interval, from all that is printed.
///
/// The lower is at least the fastest sample. The upper can't be so large that it and the samples
/// above it would add up to more than the mean allows, so one slow sample doesn't widen it.
fn interval([fastest, median, mean, slowest]: [f64; 4], samples: f64) -> Option<Interval> {
    if samples < 6.0 {
        return None;
    }
    let lower_half = (samples / 2.0).floor();
    let rank = (samples / 2.0 + 0.98 * samples.sqrt()).ceil() + 1.0;
    let mut high = slowest * TRUNCATION;
    if rank < samples {
        let others = lower_half * fastest + (rank - 1.0 - lower_half) * median + slowest;
        high = high.min((samples * mean * TRUNCATION - others) / (samples - rank));
    }
    Some(Interval {
        low: fastest,
        high: high.max(median * TRUNCATION),
    })
}

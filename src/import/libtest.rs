//! The `test name ... bench: 1,234 ns/iter (+/- 56)` lines of `cargo bench`, amid any other output.

use std::collections::HashMap;

use super::fault::{self, Parsed};
use super::log::{self, plain};
use super::rows::{self, Row};
use super::{criterion_names, ungrouped};
use crate::results::model::{Outcome, Run, Suite, Throughput};
use crate::results::stats::Interval;
use crate::text::escape;

/// None where the text holds nothing of libtest's.
pub(super) fn read(text: &str) -> Parsed<Option<Suite>> {
    let mut reader = Reader::default();
    if let Some(unit) = text.lines().find_map(other_unit) {
        return Err(fault::not_a_time(unit));
    }
    for (line, number) in text.split_inclusive('\n').zip(1usize..) {
        let at_line = |cause| format!("it is cut or damaged at line {number}: {cause}");
        // A progress bar ends with a carriage return alone.
        for piece in line.trim_end().split('\r') {
            reader.line(clean(&plain(piece))).map_err(at_line)?;
        }
        fault::check_count(reader.rows.len() + reader.binary.rows.len())?;
        if !line.ends_with('\n') && reader.recognised && is_partial(clean(&plain(line))) {
            return Err(at_line("the line is incomplete".into()));
        }
    }
    (reader.close(None)).map_err(|cause| format!("it is cut short: {cause}"))?;
    if !reader.recognised {
        return Ok(None);
    }
    let mut rows = reader.rows;
    // Criterion prints the same lines, unannounced, with names that no function could have.
    let is_criterion = !reader.has_announced
        && (text.contains("Criterion.rs")
            || rows
                .iter()
                .any(|row| row.measurement.id.contains(['/', ' '])));
    let (tool, method) = if is_criterion {
        (
            "criterion",
            "the median of one run's samples, give or take their standard deviation",
        )
    } else {
        (
            "libtest",
            "libtest's median, give or take the range of its samples",
        )
    };
    let run = Run {
        tool: tool.into(),
        method: method.into(),
        ..Run::default()
    };
    for row in &mut rows {
        place(row);
    }
    ungrouped::place(&mut rows);
    rows::suite(run, rows).map(Some)
}

/// libtest records no groups. Criterion prints its `group/function/value` in the same lines.
fn place(row: &mut Row) {
    let id = row.measurement.id.clone();
    if id.contains('/') {
        criterion_names::place_by_id(row);
    } else {
        let (modules, name) = id.rsplit_once("::").unwrap_or(("", &id));
        row.place(&ungrouped::module_path(modules.split("::")), name, "");
        row.unrelated = true;
    }
}

#[derive(Default)]
struct Reader {
    recognised: bool,
    /// Whether some binary announced its benchmarks, as only libtest does.
    has_announced: bool,
    rows: Vec<Row>,
    binary: Binary,
    /// The bench target that cargo named last.
    target: Option<String>,
}

/// The output of one bench binary so far.
#[derive(Default)]
struct Binary {
    announced: usize,
    finished: usize,
    measured: usize,
    passed: bool,
    /// The name, with its padding, of a test whose own output has come before its result.
    running: Option<String>,
    /// With the padded name's length.
    rows: Vec<(Row, usize)>,
    /// Each failed test's output, once the list of failures has begun.
    failures: Option<Vec<(String, String)>>,
}

impl Reader {
    fn line(&mut self, line: &str) -> Parsed<()> {
        if let Some(summary) = line.strip_prefix("test result: ") {
            let count = |part: &str| part.trim().strip_suffix(" measured")?.parse().ok();
            return self.close(summary.split(';').find_map(count));
        }
        if let Some(target) = bench_target(line) {
            self.close(None)?;
            self.target = Some(target.into());
        } else if let Some(count) = announcement(line) {
            self.close(None)?;
            self.recognised = true;
            self.binary.announced = count;
        } else if let Some(failures) = &mut self.binary.failures {
            let heading = line
                .strip_prefix("---- ")
                .and_then(|l| l.strip_suffix(" stdout ----"));
            match (heading, failures.last_mut()) {
                (Some(name), _) => failures.push((name.into(), String::new())),
                (None, Some((_, output))) => output.extend([line, "\n"]),
                (None, None) => {}
            }
        } else if line == "failures:" && self.binary.announced > 0 {
            self.binary.failures = Some(Vec::new());
        } else if let Some((name, result)) = test_line(line) {
            self.recognised = true;
            self.binary.check_none_running()?;
            self.binary.running = Some(name.into());
            self.binary.result(result)?;
        } else {
            self.binary.result(line)?;
        }
        Ok(())
    }

    /// Checks the count in the summary or, without one, the count announced.
    fn close(&mut self, measured: Option<usize>) -> Parsed<()> {
        let binary = std::mem::take(&mut self.binary);
        binary.check_none_running()?;
        let (found, expected) = match measured {
            Some(measured) => (binary.measured, measured),
            None => (binary.finished, binary.announced),
        };
        if found < expected {
            return Err(format!("{found} of {expected} results are there"));
        }
        self.has_announced |= binary.announced > 0 && binary.measured > 0;
        for mut row in binary.benchmarks() {
            row.measurement.target.clone_from(&self.target);
            self.rows.push(row);
        }
        Ok(())
    }
}

impl Binary {
    fn check_none_running(&self) -> Parsed<()> {
        self.running.as_ref().map_or(Ok(()), |name| {
            Err(format!("`{}` has no result", escape::excerpt(name.trim())))
        })
    }

    /// Ends the running test if `text` is a result.
    fn result(&mut self, text: &str) -> Parsed<()> {
        let Some(padded) = &self.running else {
            return Ok(());
        };
        let row = |outcome| Some(Row::new(padded.trim(), outcome));
        let row = match text.split_once(", ").unwrap_or((text, "")) {
            _ if text.ends_with("FAILED") => row(Outcome::Failed("it panicked".into())),
            _ if text.contains("took zero time") => row(Outcome::Failed(
                "a sample took no time, which criterion refuses".into(),
            )),
            ("ignored", "") => row(Outcome::Skipped("ignored".into())),
            ("ignored", reason) => row(Outcome::Skipped(reason.trim().into())),
            ("ok", "") => {
                self.passed = true;
                None
            }
            _ => {
                let figures = text.rsplit_once("bench:").map(|(_, figures)| figures);
                let Some(figures) = figures.filter(|figures| figures.contains("/iter")) else {
                    return Ok(());
                };
                self.measured += 1;
                Some(timed(padded.trim(), figures).ok_or_else(|| {
                    let figures = escape::excerpt(figures.trim());
                    format!("`{figures}` is not a time such as `1,234 ns/iter (+/- 56)`")
                })?)
            }
        };
        self.rows.extend(row.map(|row| (row, padded.len())));
        self.running = None;
        self.finished += 1;
        Ok(())
    }

    /// `cargo bench` lists every unit test as ignored. Only benchmarks' names are padded, to the
    /// length of the longest, which tells an ignored benchmark from those.
    fn benchmarks(mut self) -> impl Iterator<Item = Row> {
        let is_ignored = |row: &Row| matches!(row.measurement.outcome, Outcome::Skipped(_));
        let is_padded = |(row, width): &(Row, usize)| *width > row.measurement.id.len();
        let column = self.rows.iter().find(|row| is_padded(row)).map(|row| row.1);
        let longest_ran = (self.rows.iter()).any(|row| !is_padded(row) && !is_ignored(&row.0));
        self.rows.retain(|row| {
            !is_ignored(&row.0) || is_padded(row) || (Some(row.1) == column && !longest_ran)
        });
        // Tests pass only under `cargo test`, whose failures are no benchmarks.
        if self.passed && self.measured == 0 {
            self.rows.clear();
        }
        let outputs: HashMap<_, _> = self.failures.into_iter().flatten().collect();
        self.rows.into_iter().map(move |(mut row, _)| {
            if let Outcome::Failed(reason) = &mut row.measurement.outcome
                && let Some(message) = outputs
                    .get(&row.measurement.id)
                    .and_then(|o| panic_message(o))
            {
                *reason = escape::excerpt(message);
            }
            row
        })
    }
}

fn clean(line: &str) -> &str {
    log::without_timestamp(line.trim()).trim_start()
}

/// Reads `json` from cargo's `Running benches/json.rs (target/release/deps/json-0123456789abcdef)`.
fn bench_target(line: &str) -> Option<&str> {
    let program = line.strip_prefix("Running ")?.trim_end_matches(')');
    let file = program.rsplit(['/', '\\']).next()?;
    let (target, hash) = file.trim_end_matches(".exe").rsplit_once('-')?;
    (hash.len() == 16 && hash.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some(target)
}

fn announcement(line: &str) -> Option<usize> {
    let (count, noun) = line.strip_prefix("running ")?.split_once(' ')?;
    count
        .parse()
        .ok()
        .filter(|_| matches!(noun, "test" | "tests"))
}

/// A test's padded name and what follows it.
fn test_line(line: &str) -> Option<(&str, &str)> {
    // Under `--quiet` a failure has a line of its own, and ignored tests leave an `i` each.
    if let Some(name) = line.strip_suffix(" --- FAILED") {
        return Some((name, "FAILED"));
    }
    let rest = line.trim_start_matches('i').strip_prefix("test ")?;
    (rest.split_once(" ... ")).or_else(|| Some((rest.strip_suffix(" ...")?, "")))
}

/// Whether a last line, with no newline after it, is only the start of one of libtest's.
fn is_partial(line: &str) -> bool {
    let begins =
        |word: &str| !line.is_empty() && (word.starts_with(line) || line.starts_with(word));
    if begins("test ") {
        test_line(line).is_none() && !line.contains(" measured")
    } else {
        begins("running ") && announcement(line).is_none()
    }
}

/// The unit of a line such as `test a ... bench: 12 cycles/iter (+/- 1)`, unless it is nanoseconds.
fn other_unit(line: &str) -> Option<&str> {
    let (figure, _) = line.split_once(" ... bench:")?.1.split_once("/iter (")?;
    let unit = figure.rsplit([' ', '\u{a0}']).next()?;
    (unit != "ns" && !unit.is_empty() && unit.chars().all(char::is_alphabetic)).then_some(unit)
}

/// Reads `1,234.50 ns/iter (+/- 56.25) = 88 MB/s`.
fn timed(id: &str, figures: &str) -> Option<Row> {
    let (median, rest) = figures.split_once("ns/iter")?;
    let (range, rest) = rest.trim().strip_prefix("(+/-")?.split_once(')')?;
    let megabytes_a_second = match rest.trim() {
        "" => 0.0,
        rate => number(rate.strip_prefix('=')?.strip_suffix("MB/s")?)?,
    };
    // Whole nanoseconds are cut, and fractions are rounded.
    let (below, above) = match median.trim().split_once('.') {
        Some((_, decimals)) => [0.5 / 10f64.powf(decimals.len() as f64); 2].into(),
        None => (0.0, 1.0),
    };
    let (median, spread) = (number(median)?, number(range)?);
    let interval = Interval {
        low: median - (spread + below),
        high: median + (spread + above),
    };
    let mut row = Row::new(id, rows::timed(median, Some(interval)));
    let bytes = megabytes_a_second * median / 1e3;
    row.measurement.throughput = bytes.is_normal().then_some(Throughput::Bytes(bytes));
    Some(row)
}

/// Commas stand only between thousands, so `1,5` is refused and not read as fifteen.
fn number(text: &str) -> Option<f64> {
    let (whole, fraction) = text.trim().split_once('.').unwrap_or((text, "0"));
    let whole = crate::text::count::parse(whole).ok()?;
    let digits = fraction.bytes().all(|byte| byte.is_ascii_digit());
    format!("{whole}.{fraction}")
        .parse()
        .ok()
        .filter(|_| digits)
}

/// The message without its source path, which comes before or after it, depending on the compiler.
fn panic_message(output: &str) -> Option<&str> {
    let (_, rest) = output.split_once("panicked at ")?;
    let mut lines = rest.lines();
    let message = match lines.next()?.strip_prefix('\'') {
        Some(quoted) => quoted
            .rsplit_once("', ")
            .map_or(quoted, |(message, _)| message),
        None => lines.next()?,
    };
    (!message.is_empty()).then_some(message)
}

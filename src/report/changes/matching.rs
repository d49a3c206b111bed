//! Finds each benchmark in two sets of stored results: by file, bench target and id, never by position.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::{Change, Changes, Threshold, Time, Verdict};
use crate::results::comparison::Comparison;
use crate::results::model::{Machine, Measurement, Outcome, Run, Suite};
use crate::results::ranking;

const AMBIGUOUS: &str = "several benchmarks have this id; rename them, \
    or save `cargo bench 2>&1`, which names each one's bench target";

const TOO_WIDE: &str = "measure both sides for longer, or use `benchbook versus`";
const ONE_RUN: &str = "both sides hold the same run of it; run it again on the new code";

/// A suite, with the name of the file that held it.
pub(crate) struct Source {
    pub file: String,
    pub suite: Suite,
}

#[derive(Clone, Copy)]
struct Entry<'a> {
    is_new: bool,
    /// None where files don't tell benchmarks apart.
    file: Option<&'a str>,
    /// Without the number that a repeat was given for its position.
    id: &'a str,
    measurement: &'a Measurement,
    run: &'a Run,
}

/// The changes from `old` to `new` of the benchmarks whose id contains `filter`.
pub(crate) fn between(old: &[Source], new: &[Source], filter: &str, percent: f64) -> Changes {
    let mut warnings = machine_differences(old, new);
    let old_files: HashSet<&String> = old.iter().map(|source| &source.file).collect();
    let by_file = new.iter().any(|source| old_files.contains(&source.file));
    if !by_file && old.len().max(new.len()) > 1 {
        warnings.insert("no file has the same name on both sides, so ids alone are matched".into());
    }

    let all = entries(new, true, by_file).chain(entries(old, false, by_file));
    let mut named = Vec::new();
    for namesakes in gather(all, |entry| entry.id) {
        let by_target = (namesakes.iter()).all(|entry| entry.measurement.target.is_some());
        let benchmarks = gather(namesakes, |entry| entry.place(by_target));
        let is_shared = benchmarks.len() > 1;
        for benchmark in benchmarks {
            let id = match benchmark[0].place(by_target) {
                place if is_shared => format!("{} ({place})", benchmark[0].id),
                _ => benchmark[0].id.into(),
            };
            named.push((id, benchmark));
        }
    }

    let judge = Judge::new(named.iter().map(|(_, benchmark)| &benchmark[..]), percent);
    let mut rows = Vec::new();
    for (id, benchmark) in named.into_iter().filter(|(id, _)| id.contains(filter)) {
        warnings.extend(tool_difference(&benchmark));
        rows.extend(judge.change(id, &benchmark));
    }
    Changes {
        method: ranking::footnote(rows.iter().filter_map(|row| row.comparison)),
        rows,
        warnings: warnings.into_iter().collect(),
    }
}

fn entries(sources: &[Source], is_new: bool, by_file: bool) -> impl Iterator<Item = Entry<'_>> {
    sources.iter().flat_map(move |Source { file, suite }| {
        let ids: HashSet<&str> = suite.measurements().map(|listed| &*listed.id).collect();
        suite.measurements().map(move |measurement| Entry {
            is_new,
            file: by_file.then_some(file),
            id: (unnumbered(&measurement.id).filter(|first| ids.contains(first)))
                .unwrap_or(&measurement.id),
            measurement,
            run: &suite.runs[measurement.run],
        })
    })
}

/// `parse` for `parse (2)`.
fn unnumbered(id: &str) -> Option<&str> {
    let (first, number) = id.strip_suffix(')')?.rsplit_once(" (")?;
    number.parse::<u32>().ok().map(|_| first)
}

/// Collects entries with equal keys, in order of first appearance.
fn gather<'a, K: Eq + std::hash::Hash>(
    entries: impl IntoIterator<Item = Entry<'a>>,
    key: impl Fn(&Entry<'a>) -> K,
) -> Vec<Vec<Entry<'a>>> {
    let mut places = HashMap::new();
    let mut lists: Vec<Vec<Entry>> = Vec::new();
    for entry in entries {
        let place = *places.entry(key(&entry)).or_insert(lists.len());
        lists.resize_with(lists.len().max(place + 1), Vec::new);
        lists[place].push(entry);
    }
    lists
}

struct Judge {
    threshold: Threshold,
    /// The pairs of a new and an old run that disagree on some time, and so are two runs.
    distinct_runs: HashSet<[*const Run; 2]>,
}

impl Judge {
    fn new<'a>(benchmarks: impl Iterator<Item = &'a [Entry<'a>]>, percent: f64) -> Self {
        let distinct = |benchmark: &[Entry]| match benchmark {
            [new, old] if new.measurement.timing() != old.measurement.timing() => {
                Some([new.run, old.run].map(std::ptr::from_ref))
            }
            _ => None,
        };
        Self {
            threshold: Threshold {
                percent,
                margin_percent: 0.0,
            },
            distinct_runs: benchmarks.filter_map(distinct).collect(),
        }
    }

    /// The row for one benchmark's entries. None where neither side ran it.
    fn change(&self, id: String, entries: &[Entry]) -> Option<Change> {
        let (new, old): (Vec<&Entry>, Vec<&Entry>) = entries.iter().partition(|entry| entry.is_new);
        let time = |side: &[&Entry]| match side {
            [only] => only.time(),
            _ => Time::Unknown,
        };
        let (verdict, comparison) = match (&old[..], &new[..]) {
            ([], _) => (Verdict::Added, None),
            (_, []) => (Verdict::Removed, None),
            _ if entries.iter().all(|entry| entry.time() == Time::Skipped) => return None,
            ([old], [new]) if self.is_one_run(old, new) => {
                (Verdict::Unjudged(ONE_RUN.into()), None)
            }
            ([old], [new]) => self.compare(old, new),
            _ => (Verdict::Unjudged(AMBIGUOUS.into()), None),
        };
        Some(Change {
            id,
            old: time(&old),
            new: time(&new),
            comparison,
            verdict,
            timed: entries[0].measurement.timed,
        })
    }

    /// Rounded times can be equal by chance, so the rest of the two runs must agree too. But a
    /// criterion folder keeps each benchmark's last run, whenever that was.
    fn is_one_run(&self, old: &Entry, new: &Entry) -> bool {
        let (timing, runs) = (new.measurement.timing(), [new.run, old.run]);
        let runs_agree = (&new.run.tool, &new.run.date) == (&old.run.tool, &old.run.date)
            && !self.distinct_runs.contains(&runs.map(std::ptr::from_ref));
        timing.is_some()
            && timing == old.measurement.timing()
            && (runs_agree || new.run.tool.starts_with("criterion"))
    }

    fn compare(&self, old: &Entry, new: &Entry) -> (Verdict, Option<Comparison>) {
        let comparison = Comparison::across_suites(new.measurement, old.measurement);
        let verdict = match comparison.map(|comparison| comparison.ratio) {
            Some(ratio) if ratio.interval.is_some() => {
                (self.threshold.verdict(ratio)).unwrap_or_else(|| self.threshold.too_wide(TOO_WIDE))
            }
            _ => Verdict::Unjudged(why_unjudged(old, new)),
        };
        (verdict, comparison)
    }
}

fn why_unjudged(old: &Entry, new: &Entry) -> String {
    for (entry, side) in [(new, "new"), (old, "old")] {
        if let Some(reason) = entry.measurement.outcome.reason() {
            return format!("the {side} side has no time: {reason}");
        }
    }
    if old.time() == Time::Nanoseconds(0.0) || new.time() == Time::Nanoseconds(0.0) {
        return "a time of zero has no ratio; time more work in one call".into();
    }
    if old.measurement.like_empty_call || new.measurement.like_empty_call {
        return "it takes no longer than an empty call; time more work in one call".into();
    }
    let has_interval = (new.measurement.timing()).is_some_and(|timing| timing.interval().is_some());
    let tool = &if has_interval { old } else { new }.run.tool;
    let advice = match tool.split(' ').next().unwrap_or_default() {
        "Google" => "run it with `--benchmark_repetitions=10`",
        "hyperfine" => "run it with `--runs 10`",
        "criterion" => "run it without `--quick`, or use `benchbook versus`",
        "libtest" => "its `+/-` reaches zero, so run it again on a quieter machine",
        _ => "measure it several times",
    };
    format!("there is no interval; {advice}")
}

impl Entry<'_> {
    /// Its file and bench target, as far as they count.
    fn place(&self, by_target: bool) -> String {
        let target = self.measurement.target.as_deref().filter(|_| by_target);
        let parts: Vec<&str> = self.file.into_iter().chain(target).collect();
        parts.join(", ")
    }

    fn time(&self) -> Time {
        match &self.measurement.outcome {
            Outcome::Timed(timing) => Time::Nanoseconds(timing.time()),
            Outcome::Failed(_) => Time::Failed,
            Outcome::Skipped(_) | Outcome::LeftOut(_) => Time::Skipped,
        }
    }
}

/// A tool may change what it times from one version to the next.
fn tool_difference(entries: &[Entry]) -> Option<String> {
    let tool = |is_new| {
        Some(
            &entries
                .iter()
                .find(|entry| entry.is_new == is_new)?
                .run
                .tool,
        )
    };
    let (old, new) = (tool(false)?, tool(true)?);
    (old != new).then(|| format!("the tools or their versions differ: `{old}` against `{new}`"))
}

/// How the machines behind two sets of results differ, as far as both are recorded.
fn machine_differences(old: &[Source], new: &[Source]) -> BTreeSet<String> {
    fn machines(sources: &[Source]) -> impl Iterator<Item = &Machine> {
        let runs = sources.iter().flat_map(|source| source.suite.timing_runs());
        runs.filter_map(|run| run.machine.as_ref())
    }
    machines(old)
        .flat_map(|old| machines(new).flat_map(|new| old.differences(new)))
        .map(|difference| format!("the machines differ: {difference}"))
        .collect()
}

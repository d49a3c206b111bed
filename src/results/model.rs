//! Results in memory, whichever tool measured them. Ratios are derived, never stored.
//!
//! The records that derive `Serialize` are written to results files as they are, so their field
//! names are part of the format.

use std::collections::BTreeMap;
use std::ops::Not;

use serde::{Deserialize, Serialize};

use super::build::Build;
use super::counts::Counts;
use super::in_history::InHistory;
use super::metric::{Metric, Reading};
use super::watch::Watch;
use crate::results::stats::Interval;

/// Goes up when the engine's times change their meaning. Times of two versions are never merged.
pub(crate) const METHOD_VERSION: u32 = 2;

/// The suite that measures the method itself.
pub(crate) const CALIBRATION: &str = "calibration";

/// What one results file holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Suite {
    pub name: String,
    pub runs: Vec<Run>,
    /// A puzzle's comparison is named after the suite. Other tools' output may hold many.
    pub groups: Vec<Group>,
    /// How the author said that ids divide, kept for the next import.
    pub patterns: Vec<String>,
}

/// One comparison: named implementations across inputs.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Group {
    /// Empty where the measuring tool has no groups; the suite's name then stands in.
    pub name: String,
    /// What the inputs count or vary, such as "turns".
    pub axis: Option<String>,
    /// One unit of work, such as "turn"; see [`Input::work`].
    pub work_unit: Option<String>,
    /// The implementations aren't rivals, so they are compared only where a directive names two.
    pub unrelated: bool,
    /// The second parameter's value, where the inputs have one. Each value is a group of its own.
    pub parameter: Option<Parameter>,
    /// What the measurements' readings mean, in the order to show them.
    pub metrics: Vec<Metric>,
    pub implementations: Vec<Implementation>,
    /// In the order to show them.
    pub inputs: Vec<Input>,
    /// At most one for each implementation and input, both of which are listed above.
    pub measurements: Vec<Measurement>,
}

/// What a group's inputs have in common besides their kind, such as a hit rate of 50.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Parameter {
    /// The groups of one kind differ only in the value. It is empty where it would be the suite's name.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub kind: String,
    pub name: String,
    pub value: String,
}

impl Parameter {
    /// `random/hit %=50`, or `hit %=50` without a kind.
    pub(crate) fn group_name(&self) -> String {
        let slash = if self.kind.is_empty() { "" } else { "/" };
        format!("{}{slash}{}={}", self.kind, self.name, self.value)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Implementation {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
    /// From the notebook's root, with forward slashes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// The function in `source` that is its listing; the whole file where there is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub item: Option<String>,
    /// The other files whose code it runs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub helpers: Vec<String>,
    /// The types for which a generic function was compiled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub types: Option<String>,
    /// The function that runs before its calls, off the clock.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub set_up: Option<SetUp>,
    /// Where it is another implementation compiled otherwise, the [`Build::rival`] that it is from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub build: Option<String>,
}

/// Where a set-up's code is, as for an [`Implementation`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SetUp {
    pub source: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub item: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub types: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Input {
    /// As the measuring tool wrote it; empty for a benchmark without a parameter.
    pub label: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub work: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<String>,
    /// Every call got this one input, which the processor may have learned.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub replayed: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Measurement {
    /// The measuring tool's own full id.
    pub id: String,
    /// The bench target that printed it, where one file holds the output of several.
    pub target: Option<String>,
    /// An [`Implementation::name`].
    pub name: String,
    /// An [`Input::label`].
    pub input: String,
    /// An index into [`Suite::runs`].
    pub run: usize,
    pub outcome: Outcome,
    /// How benchbook's engine timed it.
    pub timed: Option<Way>,
    /// It takes no longer than a call that does nothing, so it has no ratio to anything.
    pub like_empty_call: bool,
    /// The share by which code layout alone may move its time, where its rounds had one link order.
    pub layout_margin: Option<f64>,
    pub peak_bytes: Option<u64>,
    pub throughput: Option<Throughput>,
    pub allocations: Option<Allocations>,
    /// By [`Metric::name`].
    pub metrics: BTreeMap<String, Reading>,
    pub counts: Option<Counts>,
    pub in_history: Option<InHistory>,
    /// A second name that files of version 1 may hold. A directive that uses it is told the first.
    pub alias: Option<Place>,
}

/// The names by which a directive finds a measurement.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Place {
    pub group: String,
    pub name: String,
    pub input: String,
}

/// What one call asked of the global allocator. Growing a block counts as one more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Allocations {
    pub count: u64,
    pub bytes: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Outcome {
    Timed(Timing),
    Failed(String),
    Skipped(String),
    /// Skipped only this time, by a filter or a quick run: an earlier measurement may stand in.
    LeftOut(String),
}

/// Nanoseconds a call, finite and not negative.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Timing {
    /// Each round's time, in the order run; never empty. With `single_call`, a round timed one call.
    Rounds {
        times: Vec<f64>,
        single_call: bool,
        centre: Centre,
    },
    /// One run of another tool, with the median's within-run 95% interval where it took samples.
    OneRun {
        median: f64,
        interval: Option<Interval>,
    },
}

/// Which figure stands for a measurement's rounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Centre {
    #[default]
    Median,
    /// Of rounds that are medians, in files of version 1.
    GeometricMean,
    /// Of rounds that are each a total time over its calls.
    Mean,
}

/// How a benchmark shared the machine with its rivals, and so which clock timed it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Way {
    /// In short turns on one core.
    InTurns,
    /// On that core, but undisturbed, since turns would cost it its caches.
    Apart,
    /// Undisturbed, on all cores, by the wall clock.
    Whole,
}

/// How much one call processes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Throughput {
    Bytes(f64),
    Elements(f64),
}

/// One sitting of measurements. Only rounds of the same run are paired.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Run {
    pub tool: String,
    /// When it began, in ISO 8601.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    pub method: String,
    /// What the operating system gave the method: its clocks, pinning and pausing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timed_with: Option<String>,
    /// The version of benchbook's method. Other tools' runs and files of version 1 have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub method_version: Option<u32>,
    #[serde(default)]
    pub quick: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub machine: Option<Machine>,
    /// The digest of each implementation's code, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub digests: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub watches: Vec<Watch>,
    /// One for each package whose benchmarks it ran.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub builds: Vec<Build>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub control: Option<Control>,
}

/// One benchmark entered twice, whose ratio to itself is the run's noise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Control {
    pub id: String,
    pub first: Vec<f64>,
    pub second: Vec<f64>,
}

/// Never a host name, user name or home path.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Machine {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cpu: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cores: Option<u32>,
    /// Data caches from the smallest up.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub caches: Vec<Cache>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub os: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rustc: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flags: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub huge_pages: Option<String>,
    /// The vector instructions that the puzzles chose at run time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instructions: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cache {
    pub level: u8,
    pub bytes: u64,
}

impl Suite {
    pub(crate) fn measurements(&self) -> impl Iterator<Item = &Measurement> {
        self.groups.iter().flat_map(|group| &group.measurements)
    }

    /// A group's name, or the suite's where it has none.
    pub(crate) fn title_of<'a>(&'a self, group: &'a Group) -> &'a str {
        if group.name.is_empty() {
            &self.name
        } else {
            &group.name
        }
    }
}

impl Group {
    /// Whether some implementations are compared on the same input.
    pub(crate) fn has_rivals(&self) -> bool {
        !self.unrelated && self.measurements.len() > self.inputs.len()
    }

    /// Whether this is the empty call that a study times beside its implementations.
    pub(crate) fn is_floor(&self) -> bool {
        self.name == "floor"
            && matches!(&self.implementations[..], [only] if only.name == "empty-call")
    }

    pub(crate) fn has(&self, implementation: &str) -> bool {
        (self.implementations.iter()).any(|known| known.name == implementation)
    }
}

impl Outcome {
    /// `ok`, `failed` or `skipped`.
    pub(crate) fn status(&self) -> &'static str {
        match self {
            Self::Timed(_) => "ok",
            Self::Failed(_) => "failed",
            Self::Skipped(_) | Self::LeftOut(_) => "skipped",
        }
    }

    /// Why there is no time.
    pub(crate) fn reason(&self) -> Option<&str> {
        match self {
            Self::Timed(_) => None,
            Self::Failed(reason) | Self::Skipped(reason) | Self::LeftOut(reason) => Some(reason),
        }
    }
}

impl Timing {
    pub(crate) fn interval(&self) -> Option<Interval> {
        match self {
            Self::Rounds {
                times,
                centre: Centre::Mean,
                ..
            } => crate::results::stats::interval_of_mean(times),
            Self::Rounds { times, .. } => crate::results::stats::rounds_interval(times),
            Self::OneRun { interval, .. } => *interval,
        }
    }

    /// The time that is shown.
    pub(crate) fn time(&self) -> f64 {
        match self {
            Self::Rounds { times, centre, .. } => match centre {
                Centre::Median => crate::results::stats::median(times),
                Centre::GeometricMean => crate::results::stats::geometric_mean(times),
                Centre::Mean => crate::results::stats::mean(times),
            },
            Self::OneRun { median, .. } => *median,
        }
    }
}

impl Measurement {
    /// In a suite's first run, with nothing but its outcome.
    pub(crate) fn new(id: String, name: String, input: String, outcome: Outcome) -> Self {
        Self {
            id,
            target: None,
            name,
            input,
            run: 0,
            outcome,
            timed: None,
            like_empty_call: false,
            layout_margin: None,
            peak_bytes: None,
            throughput: None,
            allocations: None,
            metrics: BTreeMap::new(),
            counts: None,
            in_history: None,
            alias: None,
        }
    }

    pub(crate) fn timing(&self) -> Option<&Timing> {
        match &self.outcome {
            Outcome::Timed(timing) => Some(timing),
            _ => None,
        }
    }

    pub(crate) fn time(&self) -> Option<f64> {
        self.timing().map(Timing::time)
    }
}

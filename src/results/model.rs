//! Results in memory, whichever tool measured them. Ratios are derived, never stored.

use std::collections::BTreeMap;

use crate::stats::Interval;

/// What one results file holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Suite {
    pub name: String,
    pub runs: Vec<Run>,
    /// A puzzle's comparison is named after the suite. Other tools' output may hold many.
    pub groups: Vec<Group>,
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
    pub implementations: Vec<Implementation>,
    /// In the order to show them.
    pub inputs: Vec<Input>,
    /// At most one for each implementation and input, both of which are listed above.
    pub measurements: Vec<Measurement>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Implementation {
    pub name: String,
    pub summary: Option<String>,
    /// From the notebook's root, with forward slashes.
    pub source: Option<String>,
    /// The other files whose code it runs.
    pub helpers: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Input {
    /// As the measuring tool wrote it; empty for a benchmark without a parameter.
    pub label: String,
    pub work: Option<f64>,
    pub answer: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Measurement {
    /// The measuring tool's own full id.
    pub id: String,
    /// An [`Implementation::name`].
    pub name: String,
    /// An [`Input::label`].
    pub input: String,
    /// An index into [`Suite::runs`].
    pub run: usize,
    pub outcome: Outcome,
    pub peak_bytes: Option<u64>,
    pub throughput: Option<Throughput>,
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
    /// Each round's median, in the order run; never empty. With `single_call`, a round timed one call.
    Rounds {
        medians: Vec<f64>,
        single_call: bool,
    },
    /// One run of another tool, with the median's within-run 95% interval where it took samples.
    OneRun {
        median: f64,
        interval: Option<Interval>,
    },
}

/// How much one call processes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Throughput {
    Bytes(f64),
    Elements(f64),
}

/// One sitting of measurements. Only rounds of the same run are paired.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Run {
    pub tool: String,
    /// When it began, in ISO 8601.
    pub date: Option<String>,
    pub commit: Option<String>,
    pub method: String,
    pub quick: bool,
    pub machine: Option<Machine>,
    /// The digest of each implementation's code, by name.
    pub digests: BTreeMap<String, String>,
    pub control: Option<Control>,
}

/// One benchmark entered twice, whose ratio to itself is the run's noise.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Control {
    pub id: String,
    pub first: Vec<f64>,
    pub second: Vec<f64>,
}

/// Never a host name, user name or home path.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Machine {
    pub cpu: Option<String>,
    pub cores: Option<u32>,
    /// Data caches from the smallest up.
    pub caches: Vec<Cache>,
    pub os: Option<String>,
    pub rustc: Option<String>,
    pub profile: Option<String>,
    pub flags: Option<String>,
    pub huge_pages: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cache {
    pub level: u8,
    pub bytes: u64,
}

impl Timing {
    pub(crate) fn median(&self) -> f64 {
        match self {
            Self::Rounds { medians, .. } => crate::stats::median(medians),
            Self::OneRun { median, .. } => *median,
        }
    }
}

impl Measurement {
    pub(crate) fn timing(&self) -> Option<&Timing> {
        match &self.outcome {
            Outcome::Timed(timing) => Some(timing),
            _ => None,
        }
    }

    pub(crate) fn median(&self) -> Option<f64> {
        self.timing().map(Timing::median)
    }
}

//! How each benchmark changed from an old side to a new one: the report of `compare` and `versus`.

mod gate;
mod matching;
mod render;
mod threshold;

use crate::results::comparison::Comparison;
use crate::results::model::Way;
use crate::results::stats;
use crate::text::units;

pub(crate) use gate::{Gate, Ruling};
pub(crate) use matching::{Source, between};
pub(crate) use threshold::Threshold;

#[derive(Debug, Default)]
pub(crate) struct Changes {
    pub rows: Vec<Change>,
    /// What the intervals rest on, as sentences.
    pub method: String,
    /// Reasons to trust the comparison less.
    pub warnings: Vec<String>,
}

#[derive(Debug)]
pub(crate) struct Change {
    pub id: String,
    pub old: Time,
    pub new: Time,
    /// The new time over the old.
    pub comparison: Option<Comparison>,
    pub verdict: Verdict,
    /// None where another tool timed it.
    pub timed: Option<Way>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Time {
    Nanoseconds(f64),
    Failed,
    Skipped,
    Unknown,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Verdict {
    Slower,
    Faster,
    Same,
    /// With the cause and, where there is one, the way out.
    Unjudged(String),
    Added,
    Removed,
}

impl Verdict {
    fn name(&self) -> &'static str {
        match self {
            Self::Slower => "slower",
            Self::Faster => "faster",
            Self::Same => "same",
            Self::Unjudged(_) => "unjudged",
            Self::Added => "added",
            Self::Removed => "removed",
        }
    }
}

impl Time {
    fn nanoseconds(self) -> Option<f64> {
        match self {
            Self::Nanoseconds(time) => Some(time),
            _ => None,
        }
    }
}

impl Change {
    /// The row of something that gave no times, which fails the gate.
    pub(crate) fn unmeasured(id: String, cause: String) -> Self {
        Self {
            id,
            old: Time::Unknown,
            new: Time::Unknown,
            comparison: None,
            verdict: Verdict::Unjudged(cause),
            timed: None,
        }
    }

    fn is_on_both_sides(&self) -> bool {
        !matches!(self.verdict, Verdict::Added | Verdict::Removed)
    }
}

impl Changes {
    fn count(&self, verdict: &str) -> usize {
        let rows = self.rows.iter();
        rows.filter(|row| row.verdict.name() == verdict).count()
    }

    /// The geometric mean of the ratios, and how many rows have each verdict.
    fn summary(&self) -> String {
        let ratios: Vec<f64> = (self.rows.iter())
            .filter_map(|row| Some(row.comparison?.ratio.value))
            .collect();
        let counts: Vec<String> = ["slower", "faster", "same", "unjudged", "added", "removed"]
            .into_iter()
            .map(|verdict| (self.count(verdict), verdict))
            .filter(|&(count, _)| count > 0)
            .map(|(count, verdict)| format!("{} {verdict}", units::grouped(count as u64)))
            .collect();
        let mean = match ratios.len() {
            0 => "No benchmark has a ratio.".into(),
            count => format!(
                "Geometric mean of new over old: {} across {}.",
                units::ratio(stats::geometric_mean(&ratios)),
                units::plural(count, "benchmark")
            ),
        };
        if counts.is_empty() {
            mean
        } else {
            format!("{mean} {}.", counts.join(", "))
        }
    }
}

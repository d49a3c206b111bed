//! Claims and their evidence in words.

use std::fmt;

use super::model::{Event, Evidence, Finding, Judged, Judgement, Relation, Sentence, Verdict};
use crate::error::Diagnostic;
use crate::results::describe::peak_text;
use crate::text::{escape, units};

impl Judged {
    /// The finding that counts: on the local results where there is one.
    pub(crate) fn shown(&self) -> Option<&Finding> {
        self.local.as_ref().or(self.reference.as_ref())
    }

    /// Reports a claim that is refuted or inconclusive.
    pub(crate) fn complaint(&self) -> Option<Diagnostic> {
        let judgement = self.shown()?.as_ref().ok()?;
        (judgement.verdict != Verdict::Holds).then(|| {
            let (verdict, measured) = (judgement.verdict.word(), judgement.measured());
            self.diagnostic(&format!("{verdict}: {}; measured: {measured}", self.words))
        })
    }

    /// Reports a claim that the results can't judge.
    pub(crate) fn unmeasured(&self) -> Option<Diagnostic> {
        let why = self.shown()?.as_ref().err()?;
        Some(self.diagnostic(&format!("not measured: {}; {why}", self.words)))
    }

    fn diagnostic(&self, message: &str) -> Diagnostic {
        Diagnostic {
            file: self.file.clone(),
            line: Some(self.line),
            message: escape::terminal(message),
        }
    }
}

impl fmt::Display for Sentence {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}", self.subject, self.relation.words())?;
        if let Some(rival) = &self.rival {
            write!(out, " {rival}")?;
        }
        write!(out, "{}{}", self.inputs, self.ending())
    }
}

impl Sentence {
    pub(crate) fn ending(&self) -> &'static str {
        if self.on_every_machine {
            " on every machine"
        } else {
            ""
        }
    }
}

impl Relation {
    pub(crate) fn words(&self) -> String {
        let by = |factor: Option<f64>| {
            factor.map_or(String::new(), |factor| {
                format!("at least {}× ", number(factor))
            })
        };
        match *self {
            Self::Metric {
                ref name,
                comparative,
                has_article,
                ..
            } => {
                let article = if has_article { "a " } else { "" };
                format!("has {article}{comparative} {name} than")
            }
            Self::Faster(factor) => format!("is {}faster than", by(factor)),
            Self::Slower(factor) => format!("is {}slower than", by(factor)),
            Self::Fastest => "is the fastest".into(),
            Self::WithinPercent(percent) => format!("is within {}% of", number(percent)),
            Self::LessMemory => "uses less memory than".into(),
            Self::FewerAllocations => "allocates less often than".into(),
            Self::Fewer(event) => match event {
                Event::Instruction => "runs fewer instructions than",
                Event::CacheMiss => "misses the cache less often than",
                Event::FirstLevelMiss => "misses the first-level cache less often than",
                Event::LastLevelMiss => "misses the last-level cache less often than",
                Event::WrongBranch => "mispredicts fewer branches than",
            }
            .into(),
        }
    }
}

impl Verdict {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Holds => "holds",
            Self::Refuted => "refuted",
            Self::Inconclusive => "inconclusive",
        }
    }
}

impl Judgement {
    /// What was measured, as in `speed-up 40.0× (38.4–41.7)`.
    pub(crate) fn measured(&self) -> String {
        let figures = match self.evidence {
            Evidence::SpeedUp(None) | Evidence::TimeRatio(None) => {
                "no ratio, as a time is zero or no longer than an empty call".into()
            }
            Evidence::SpeedUp(Some(comparison)) | Evidence::TimeRatio(Some(comparison))
                if comparison.ratio.is_tie() =>
            {
                comparison.describe()
            }
            Evidence::SpeedUp(Some(comparison)) => format!("speed-up {}", comparison.figures()),
            Evidence::TimeRatio(Some(comparison)) => format!("time ratio {}", comparison.figures()),
            Evidence::Readings {
                ref metric,
                means,
                difference,
            } => format!(
                "{} {}, a difference of {}",
                metric.name,
                means.map(|mean| metric.text(mean)).join(" against "),
                metric.with_interval(difference)
            ),
            Evidence::PeakBytes(peaks) => peaks.map(peak_text).join(" against "),
            Evidence::Allocations(made) => {
                format!(
                    "allocations: {}",
                    made.map(units::grouped).join(" against ")
                )
            }
            Evidence::Counts(event, counted) => {
                let noun = match event {
                    Event::Instruction => "instructions",
                    Event::FirstLevelMiss => "first-level misses",
                    Event::CacheMiss | Event::LastLevelMiss => "last-level misses",
                    Event::WrongBranch => "wrong branches",
                };
                let counted = counted.map(|count| units::count(count as f64));
                format!("simulated {noun}: {}", counted.join(" against "))
            }
        };
        figures + &self.worst_case
    }
}

fn number(value: f64) -> String {
    if value.fract() == 0.0 && value < 1e15 {
        units::grouped(value as u64)
    } else {
        value.to_string()
    }
}

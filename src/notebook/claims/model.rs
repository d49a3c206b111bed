//! Claims, their verdicts and the evidence for them.

use std::collections::BTreeSet;

use crate::results::comparison::{Basis, Comparison};
use crate::results::metric::Metric;
use crate::results::stats::Mean;

/// The words that compare two readings, and whether each says that the first is the lower.
pub(crate) const COMPARATIVES: [(&str, bool); 6] = [
    ("smaller", true),
    ("lower", true),
    ("less", true),
    ("larger", false),
    ("higher", false),
    ("more", false),
];

/// A claim's sentence, with the names apart so that a page can set them as code.
#[derive(Clone, Debug)]
pub(crate) struct Sentence {
    pub subject: String,
    pub relation: Relation,
    /// None where the claim is against all the others.
    pub rival: Option<String>,
    /// Such as ` at 30M turns`, or empty.
    pub inputs: String,
    pub on_every_machine: bool,
}

/// How a claim's subject is said to stand to its rival.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Relation {
    /// By at least a factor, where one is given.
    Faster(Option<f64>),
    Slower(Option<f64>),
    /// Faster than every other implementation.
    Fastest,
    WithinPercent(f64),
    LessMemory,
    FewerAllocations,
    Fewer(Event),
    /// In the author's words, as in `has a smaller size than`.
    Metric {
        name: String,
        comparative: &'static str,
        has_article: bool,
        is_lower: bool,
    },
}

/// What the simulated processor counts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Event {
    Instruction,
    /// In the last level where the two differ there, else in the first.
    CacheMiss,
    FirstLevelMiss,
    LastLevelMiss,
    WrongBranch,
}

/// From the worst to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verdict {
    /// The whole interval contradicts the claim.
    Refuted,
    Inconclusive,
    /// The whole interval clears it.
    Holds,
}

/// What was measured of a subject and its rival. Pairs are in that order.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Evidence {
    /// The rival's time over the subject's; none where one is zero.
    SpeedUp(Option<Comparison>),
    /// The subject's time over the rival's.
    TimeRatio(Option<Comparison>),
    PeakBytes([u64; 2]),
    Allocations([u64; 2]),
    Counts(Event, [u64; 2]),
    Readings {
        metric: Metric,
        means: [f64; 2],
        /// The subject's less the rival's.
        difference: Mean,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Judgement {
    pub verdict: Verdict,
    /// Of the comparison that is worst for the claim, where it makes several.
    pub evidence: Evidence,
    /// Which comparison that is, as in ` over merge at 10 items`; empty where there is only one.
    pub worst_case: String,
    /// How the claim's ratios of times were found.
    pub bases: BTreeSet<Basis>,
}

/// A judgement, or why these results allow none.
pub(crate) type Finding = Result<Judgement, String>;

/// One claim in the book, judged on the local and the reference results. For a claim on every
/// machine, each finding is the worst of those results' and the other machines'.
pub(crate) struct Judged {
    pub file: String,
    pub line: usize,
    pub words: Sentence,
    /// None without local results, or where the claim is on counts that they lack.
    pub local: Option<Finding>,
    pub reference: Option<Finding>,
    /// Whether the code has changed since those results measured it.
    pub is_stale_locally: bool,
    pub is_stale_in_reference: bool,
}

impl Relation {
    /// Whether the relation is judged on simulated counts.
    pub(crate) fn is_counted(&self) -> bool {
        matches!(self, Self::Fewer(_))
    }

    pub(crate) fn is_about_time(&self) -> bool {
        matches!(
            self,
            Self::Faster(_) | Self::Slower(_) | Self::Fastest | Self::WithinPercent(_)
        )
    }
}

impl Evidence {
    /// The ratio of times, where the evidence is one.
    pub(crate) fn comparison(&self) -> Option<Comparison> {
        match *self {
            Self::SpeedUp(comparison) | Self::TimeRatio(comparison) => comparison,
            _ => None,
        }
    }
}

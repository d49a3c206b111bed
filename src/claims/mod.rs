//! Judges what the prose says against what was measured. It knows no markup and no directive.

mod judge;
mod tally;
mod words;

use std::collections::BTreeSet;

pub(crate) use judge::{Contest, judge};
pub(crate) use tally::Tally;
pub(crate) use words::Words;

use crate::diagnostic::Diagnostic;
use crate::results::comparison::{Basis, Comparison};
use crate::text::escape;

/// How a claim's subject is said to stand to its rival.
#[derive(Clone, Copy, Debug, PartialEq)]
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
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Evidence {
    /// The rival's time over the subject's; none where one is zero.
    SpeedUp(Option<Comparison>),
    /// The subject's time over the rival's.
    TimeRatio(Option<Comparison>),
    PeakBytes([u64; 2]),
    Allocations([u64; 2]),
    Counts(Event, [u64; 2]),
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

/// One claim in the book, judged on the local and the reference results.
pub(crate) struct Judged {
    pub file: String,
    pub line: usize,
    pub words: Words,
    /// None without local results, or where the claim is on counts that they lack.
    pub local: Option<Finding>,
    pub reference: Option<Finding>,
}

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

impl Relation {
    /// Whether it is judged on simulated counts.
    pub(crate) fn is_counted(self) -> bool {
        matches!(self, Self::Fewer(_))
    }
}

impl Evidence {
    /// The ratio of times, where the evidence is one.
    pub(crate) fn comparison(self) -> Option<Comparison> {
        match self {
            Self::SpeedUp(comparison) | Self::TimeRatio(comparison) => comparison,
            _ => None,
        }
    }
}

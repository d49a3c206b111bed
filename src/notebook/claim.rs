//! Judges what the prose says against what was measured.

use super::Resolved;
use super::directive::{Claim, Relation};
use super::scope::View;
use crate::results::comparison::Comparison;
use crate::results::describe::MEMORY_RESOLUTION;
use crate::results::model::Measurement;
use crate::stats::Interval;
use crate::text::units;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// The whole interval clears the claim.
    Holds,
    /// The whole interval contradicts it.
    Refuted,
    Inconclusive,
}

#[derive(Clone, Debug)]
pub(crate) struct Judgement {
    pub verdict: Verdict,
    /// What was measured, in words.
    pub evidence: String,
}

/// One claim in the book, judged on the local and the reference results.
pub(crate) struct Judged {
    /// `file:line`.
    pub place: String,
    pub words: Words,
    /// The error says why these results can't judge it.
    pub local: Option<Resolved<Judgement>>,
    pub reference: Option<Resolved<Judgement>>,
}

/// A claim's sentence, with the names apart so that a page can set them as code.
#[derive(Clone)]
pub(crate) struct Words {
    pub subject: String,
    pub relation: String,
    pub rival: String,
    pub at: String,
}

impl std::fmt::Display for Words {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            out,
            "{} {} {}{}",
            self.subject, self.relation, self.rival, self.at
        )
    }
}

impl Judged {
    /// On the local results where the suite has any.
    pub(crate) fn shown(&self) -> Option<&Resolved<Judgement>> {
        self.local.as_ref().or(self.reference.as_ref())
    }

    /// A line for the terminal, unless the claim holds.
    pub(crate) fn complaint(&self, Judgement { verdict, evidence }: &Judgement) -> Option<String> {
        let line = || {
            format!(
                "{}: {}: {}; measured: {evidence}",
                self.place,
                verdict.word(),
                self.words
            )
        };
        (*verdict != Verdict::Holds).then(|| crate::text::escape::terminal(&line()))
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

    fn of(
        interval: Option<Interval>,
        holds: impl Fn(Interval) -> bool,
        refuted: impl Fn(Interval) -> bool,
    ) -> Self {
        match interval {
            Some(interval) if holds(interval) => Self::Holds,
            Some(interval) if refuted(interval) => Self::Refuted,
            _ => Self::Inconclusive,
        }
    }
}

/// The claim's words, its two measurements and what they say.
pub(super) fn judge<'a>(
    claim: &Claim,
    view: &View<'a>,
) -> Resolved<(Words, [&'a Measurement; 2], Judgement)> {
    if view.chosen[0] == view.chosen[1] {
        return Err("this claim compares an implementation with itself".into());
    }
    let input = view.only_input()?;
    let (subject, rival) = (view.timed(0, input)?, view.timed(1, input)?);
    let number = |value: f64| {
        if value.fract() == 0.0 && value < 1e15 {
            units::grouped(value as u64)
        } else {
            value.to_string()
        }
    };
    let (relation, judgement) = match claim.relation {
        Relation::Faster => (
            "is faster than".into(),
            by_time(
                rival,
                subject,
                "speed-up",
                |it| it.low > 1.0,
                |it| it.high <= 1.0,
            ),
        ),
        Relation::TimesFaster(factor) => (
            format!("is at least {}× faster than", number(factor)),
            by_time(
                rival,
                subject,
                "speed-up",
                |it| it.low >= factor,
                |it| it.high < factor,
            ),
        ),
        Relation::WithinPercent(percent) => {
            let band = Interval {
                low: 1.0 - percent / 100.0,
                high: 1.0 + percent / 100.0,
            };
            let inside = |it: Interval| band.covers(it.low) && band.covers(it.high);
            let outside = |it: Interval| it.high < band.low || it.low > band.high;
            (
                format!("is within {}% of", number(percent)),
                by_time(subject, rival, "time ratio", inside, outside),
            )
        }
        Relation::LessMemory => ("uses less memory than".into(), by_memory(subject, rival)?),
    };
    let words = Words {
        subject: subject.name.clone(),
        relation,
        rival: rival.name.clone(),
        at: view.at(&input.label),
    };
    Ok((words, [subject, rival], judgement))
}

fn by_time(
    above: &Measurement,
    below: &Measurement,
    noun: &str,
    holds: impl Fn(Interval) -> bool,
    refuted: impl Fn(Interval) -> bool,
) -> Judgement {
    let comparison = Comparison::of(above, below);
    let evidence = match comparison {
        Some(each) if each.ratio.is_tie() => each.describe(),
        Some(each) => format!("{noun} {}", each.figures()),
        None => "a time of zero has no ratio".into(),
    };
    Judgement {
        verdict: Verdict::of(
            comparison.and_then(|each| each.ratio.interval),
            holds,
            refuted,
        ),
        evidence,
    }
}

/// Memory is measured once, so the kernel's resolution stands in for an interval.
fn by_memory(subject: &Measurement, rival: &Measurement) -> Resolved<Judgement> {
    let evidence = format!("{} against {}", memory(subject)?, memory(rival)?);
    let saving = rival
        .peak_bytes
        .zip(subject.peak_bytes)
        .map(|(rival, subject)| rival as f64 - subject as f64);
    let slack = MEMORY_RESOLUTION as f64;
    let interval = saving.map(|saving| Interval {
        low: saving - slack,
        high: saving + slack,
    });
    Ok(Judgement {
        verdict: Verdict::of(interval, |it| it.low > 0.0, |it| it.high < 0.0),
        evidence,
    })
}

pub(super) fn memory(measurement: &Measurement) -> Resolved<String> {
    let name = || crate::text::escape::excerpt(&measurement.name);
    measurement
        .memory_text()
        .ok_or_else(|| format!("these results don't record the memory of `{}`", name()))
}

/// How some claims fared.
#[derive(Default)]
pub(crate) struct Tally {
    held: usize,
    refuted: usize,
    inconclusive: usize,
    unmeasured: usize,
}

impl Tally {
    pub(crate) fn of<'a>(judgements: impl IntoIterator<Item = &'a Resolved<Judgement>>) -> Self {
        let mut tally = Self::default();
        for judgement in judgements {
            *match judgement.as_ref().map(|each| each.verdict) {
                Ok(Verdict::Holds) => &mut tally.held,
                Ok(Verdict::Refuted) => &mut tally.refuted,
                Ok(Verdict::Inconclusive) => &mut tally.inconclusive,
                Err(_) => &mut tally.unmeasured,
            } += 1;
        }
        tally
    }

    pub(crate) fn total(&self) -> usize {
        self.held + self.refuted + self.inconclusive + self.unmeasured
    }

    /// `30 of 33 claims hold on this machine (1 refuted, 2 inconclusive)`.
    pub(crate) fn sentence(&self, place: &str) -> String {
        let others = [
            (self.refuted, "refuted"),
            (self.inconclusive, "inconclusive"),
            (self.unmeasured, "not measured"),
        ];
        let others: Vec<String> = others
            .iter()
            .filter(|each| each.0 > 0)
            .map(|(count, word)| format!("{count} {word}"))
            .collect();
        let others = if others.is_empty() {
            String::new()
        } else {
            format!(" ({})", others.join(", "))
        };
        let verb = if self.total() == 1 { "holds" } else { "hold" };
        format!(
            "{} of {} {verb} {place}{others}",
            self.held,
            units::plural(self.total(), "claim")
        )
    }
}

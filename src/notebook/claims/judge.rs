//! The verdict on a relation.

use super::model::{Event, Evidence, Finding, Judgement, Relation, Verdict};
use crate::results::comparison::Comparison;
use crate::results::counts::Counts;
use crate::results::describe::MEMORY_RESOLUTION;
use crate::results::metric::Metric;
use crate::results::model::{Group, Measurement};
use crate::results::overall::{Entrant, Scoreboard};
use crate::results::stats::Interval;

/// Counting again may move a count by this share.
const COUNTS_REPEAT_WITHIN: f64 = 0.02;
/// Fewer last-level misses than this are what any call meets on cold code and data.
const STRAY_MISSES: u64 = 100;

/// A claim's subject and one rival, on one input.
#[derive(Clone, Copy)]
pub(crate) struct Pair<'a> {
    pub subject: &'a Measurement,
    pub rival: &'a Measurement,
}

struct PairVerdict {
    verdict: Verdict,
    evidence: Evidence,
    /// Orders the pairs of one claim: the lowest is the worst for it.
    lead: f64,
}

/// Judges a relation that must hold in every one of a group's `pairs`.
pub(crate) fn judge(relation: &Relation, group: &Group, pairs: &[Pair]) -> Finding {
    let mut verdicts = Vec::new();
    for &pair in pairs {
        verdicts.push((judge_pair(relation, group, pair)?, pair));
    }
    let (worst, pair) = verdicts
        .iter()
        .min_by(|(a, _), (b, _)| a.order(b))
        .ok_or("nothing else was timed on this input, so there is no rival")?;

    let mut worst_case = String::new();
    if *relation == Relation::Fastest {
        worst_case += &format!(" over {}", pair.rival.name);
    }
    let input = &pair.subject.input;
    if pairs.iter().any(|other| other.subject.input != *input) {
        worst_case += &format!(" at {}", group.input_text(input));
    }
    if pairs.len() > 1 {
        worst_case += &format!(", the worst of {} comparisons", pairs.len());
    }
    let comparisons = verdicts
        .iter()
        .filter_map(|(judged, _)| judged.evidence.comparison());
    Ok(Judgement {
        verdict: worst.verdict,
        evidence: worst.evidence.clone(),
        worst_case,
        bases: comparisons.map(|comparison| comparison.basis).collect(),
    })
}

/// Judges a relation of times on the geometric means of `subject` against each of the `rivals`.
///
/// Whoever lacks an input may have lost just there. So the subject wins no verdict unless it has
/// them all, and a rival that lacks some wins none either.
pub(crate) fn judge_overall<'a>(
    relation: &Relation,
    board: &Scoreboard<'a>,
    subject: &Entrant<'a>,
    rivals: &[&Entrant<'a>],
) -> Result<(Judgement, Vec<Pair<'a>>), String> {
    let (mut verdicts, mut pairs) = (Vec::new(), Vec::new());
    for rival in rivals {
        let (Some(speedup), Some(time_ratio)) =
            (board.compare(rival, subject), board.compare(subject, rival))
        else {
            continue;
        };
        let margins = speedup
            .pairs
            .iter()
            .flatten()
            .filter_map(|case| case.layout_margin);
        let ratios = [Some(speedup.comparison), Some(time_ratio.comparison)];
        let mut judged = judge_times(relation, ratios, margins.fold(0.0, f64::max));
        let winners = match (relation, judged.verdict) {
            (Relation::WithinPercent(_), _) => vec![subject, rival],
            (Relation::Slower(_), Verdict::Holds) => vec![*rival],
            (Relation::Slower(_), _) | (_, Verdict::Holds) => vec![subject],
            _ => vec![*rival],
        };
        if !winners.iter().all(|winner| board.is_complete(winner)) {
            judged.verdict = Verdict::Inconclusive;
        }
        let mut words = String::new();
        if *relation == Relation::Fastest {
            words += &format!(" over {}", rival.name);
        }
        words += &match judged.evidence {
            Evidence::SpeedUp(_) => format!(
                "; best case {}; worst {}",
                speedup.highest.text(),
                speedup.lowest.text()
            ),
            _ => format!(
                "; lowest {}; highest {}",
                time_ratio.lowest.text(),
                time_ratio.highest.text()
            ),
        };
        for side in [subject, rival] {
            words.extend(
                board
                    .lack(side)
                    .map(|lack| format!("; {} {lack}", side.name)),
            );
        }
        verdicts.push((judged, words));
        pairs.extend((time_ratio.pairs.iter()).map(|&[subject, rival]| Pair { subject, rival }));
    }
    let (worst, worst_case) = (verdicts.iter().min_by(|(a, _), (b, _)| a.order(b)))
        .ok_or("no rival was timed on the same inputs")?;
    let comparisons = (verdicts.iter()).filter_map(|(judged, _)| judged.evidence.comparison());
    let judgement = Judgement {
        verdict: worst.verdict,
        evidence: worst.evidence.clone(),
        worst_case: worst_case.clone(),
        bases: comparisons.map(|comparison| comparison.basis).collect(),
    };
    Ok((judgement, pairs))
}

impl PairVerdict {
    /// The worst for the claim comes first.
    fn order(&self, other: &Self) -> std::cmp::Ordering {
        (self.verdict.cmp(&other.verdict)).then(self.lead.total_cmp(&other.lead))
    }
}

fn judge_pair(
    relation: &Relation,
    group: &Group,
    pair @ Pair { subject, rival }: Pair,
) -> Result<PairVerdict, String> {
    Ok(match *relation {
        Relation::Faster(_)
        | Relation::Slower(_)
        | Relation::Fastest
        | Relation::WithinPercent(_) => {
            let ratios = [
                Comparison::of(rival, subject),
                Comparison::of(subject, rival),
            ];
            let margin = subject.layout_margin.or(rival.layout_margin);
            judge_times(relation, ratios, margin.unwrap_or(0.0))
        }
        Relation::Metric {
            ref name, is_lower, ..
        } => differs(group.metric(name)?, pair, is_lower)?,
        Relation::LessMemory => less_memory([subject.recorded_peak()?, rival.recorded_peak()?]),
        Relation::FewerAllocations => {
            let made = [
                subject.recorded_allocations()?.count,
                rival.recorded_allocations()?.count,
            ];
            fewer(Evidence::Allocations(made), made, 0.0)
        }
        Relation::Fewer(event) => fewer_events(
            event,
            [subject.recorded_counts()?, rival.recorded_counts()?],
        ),
    })
}

/// Judges a relation of times on the rival's time over the subject's, or on its inverse.
fn judge_times(
    relation: &Relation,
    [speedup, time_ratio]: [Option<Comparison>; 2],
    margin: f64,
) -> PairVerdict {
    let (speedup, time_ratio) = (Evidence::SpeedUp(speedup), Evidence::TimeRatio(time_ratio));
    match *relation {
        Relation::Faster(factor) => exceeds(speedup, factor, margin),
        Relation::Slower(factor) => exceeds(time_ratio, factor, margin),
        Relation::WithinPercent(percent) => within(time_ratio, percent / 100.0),
        _ => exceeds(speedup, None, margin),
    }
}

/// Judges whether the subject's reading is the lower, or else the higher.
fn differs(metric: &Metric, pair: Pair, is_lower: bool) -> Result<PairVerdict, String> {
    let readings = [
        metric.reading_of(pair.subject)?,
        metric.reading_of(pair.rival)?,
    ];
    let difference = readings[0].less(readings[1]);
    let means = readings.map(|reading| reading.mean().value);
    let lead = difference.value * if is_lower { -1.0 } else { 1.0 };
    Ok(PairVerdict {
        verdict: verdict(lead > difference.margin, lead <= -difference.margin),
        evidence: Evidence::Readings {
            metric: metric.clone(),
            means,
            difference,
        },
        lead: lead / (means[0].abs() + means[1].abs()).max(f64::MIN_POSITIVE),
    })
}

/// Judges whether a ratio of times reaches `factor`, or without one is above 1. A ratio within
/// `margin` of 1 may be code layout, and decides nothing.
fn exceeds(evidence: Evidence, factor: Option<f64>, margin: f64) -> PairVerdict {
    let ratio = evidence.comparison().map(|comparison| comparison.ratio);
    let clears = |bound: f64| factor.map_or(bound > 1.0, |factor| bound >= factor);
    let interval = ratio.and_then(|ratio| ratio.interval);
    PairVerdict {
        verdict: verdict(
            interval.is_some_and(|Interval { low, .. }| clears(low) && low >= 1.0 + margin),
            interval.is_some_and(|Interval { high, .. }| !clears(high * (1.0 + margin))),
        ),
        evidence,
        lead: ratio.map_or(0.0, |ratio| ratio.value),
    }
}

fn within(evidence: Evidence, share: f64) -> PairVerdict {
    let ratio = evidence.comparison().map(|comparison| comparison.ratio);
    let band = Interval {
        low: 1.0 - share,
        high: 1.0 + share,
    };
    let interval = ratio.and_then(|ratio| ratio.interval);
    PairVerdict {
        verdict: verdict(
            interval.is_some_and(|Interval { low, high }| band.covers(low) && band.covers(high)),
            interval.is_some_and(|Interval { low, high }| high < band.low || low > band.high),
        ),
        evidence,
        lead: ratio.map_or(f64::MIN, |ratio| -(ratio.value - 1.0).abs()),
    }
}

/// Memory is measured once, so the kernel's resolution stands in for an interval.
fn less_memory(peaks: [u64; 2]) -> PairVerdict {
    let saving = peaks[1] as f64 - peaks[0] as f64;
    let resolution = MEMORY_RESOLUTION as f64;
    PairVerdict {
        verdict: verdict(saving > resolution, saving < -resolution),
        evidence: Evidence::PeakBytes(peaks),
        lead: saving,
    }
}

fn fewer_events(event: Event, counts: [&Counts; 2]) -> PairVerdict {
    let counted = counts.map(|counts| match event {
        Event::Instruction => counts.instructions,
        Event::FirstLevelMiss => counts.first_level_misses,
        Event::CacheMiss | Event::LastLevelMiss => counts.last_level_misses,
        Event::WrongBranch => counts.wrong_branches,
    });
    let judged = fewer(
        Evidence::Counts(event, counted),
        counted,
        COUNTS_REPEAT_WITHIN,
    );
    let is_level =
        judged.verdict == Verdict::Inconclusive || counted[0].abs_diff(counted[1]) < STRAY_MISSES;
    match event {
        Event::CacheMiss if is_level => fewer_events(Event::FirstLevelMiss, counts),
        _ => judged,
    }
}

/// Judges two counts, either of which may be off by the share `error`.
fn fewer(evidence: Evidence, counts: [u64; 2], error: f64) -> PairVerdict {
    let [subject, rival] = counts.map(|count| count as f64);
    PairVerdict {
        verdict: verdict(
            subject * (1.0 + error) < rival * (1.0 - error),
            subject * (1.0 - error) >= rival * (1.0 + error),
        ),
        evidence,
        lead: (rival + 1.0) / (subject + 1.0),
    }
}

fn verdict(holds: bool, is_refuted: bool) -> Verdict {
    match (holds, is_refuted) {
        (true, _) => Verdict::Holds,
        (_, true) => Verdict::Refuted,
        _ => Verdict::Inconclusive,
    }
}

//! The tables, charts and listings that one group's results can fill.

use super::sentences::{allocations, at, code, times, verdict};
use crate::notebook::directive::quote;
use crate::results::describe::MEMORY_RESOLUTION;
use crate::results::model::{Group, Measurement, Outcome};
use crate::results::ranking::{self, Ranked};

const MOST_TO_PICK_FROM: usize = 16;
/// Inputs that aren't sizes get a chart each, up to this many.
const MOST_CHARTS: usize = 4;

struct Section<'a> {
    group: &'a Group,
    ranking: &'a [Ranked<'a>],
    /// The last of the inputs on which the most were timed.
    main: &'a [Ranked<'a>],
    /// The words that select the main input.
    at: String,
    /// The last input of a sweep that has two times, where slow rivals may have stopped. Else `main`.
    largest: &'a [Ranked<'a>],
}

pub(super) fn section(group: &Group, shows_code: bool) -> String {
    let ranking = ranking::rank(group, |m| !matches!(m.outcome, Outcome::LeftOut(_)));
    let Some(main) = by_input(&ranking).max_by_key(|rivals| timed(rivals).count()) else {
        return "\nNothing here was measured.\n".into();
    };
    let is_sweep = group.is_sweep();
    let compared = by_input(&ranking).filter(|rivals| is_sweep && timed(rivals).count() > 1);
    let section = Section {
        group,
        ranking: &ranking,
        main,
        at: at(group, &main[0].measurement.input).unwrap_or_default(),
        largest: compared.last().unwrap_or(main),
    };

    let mut blocks = [
        section.verdicts(),
        section.charts(),
        vec!["{{#table}}".into()],
    ]
    .concat();
    let listings = Vec::from_iter(section.listings().filter(|_| shows_code));
    let mut has_parts = false;
    for (title, part) in [("The code", listings), ("Memory", section.memory())] {
        if !part.is_empty() {
            has_parts = true;
            blocks.push(format!("### {title}"));
            blocks.extend(part);
        }
    }
    if let Some(comparer) = section.comparer() {
        blocks.extend(has_parts.then(|| "### Any two, side by side".into()));
        blocks.push(comparer);
    }
    blocks.iter().map(|block| format!("\n{block}\n")).collect()
}

impl Section<'_> {
    /// On the main input, and at both ends, where the order is most likely to be another.
    fn verdicts(&self) -> Vec<String> {
        let first = by_input(self.ranking)
            .find(|rivals| timed(rivals).count() > 1 && rivals[0].measurement.input != "0");
        if self.group.unrelated {
            return Vec::from_iter(times(self.group, timed(self.main)));
        }
        let mut telling = Vec::from_iter(first.into_iter().chain([self.main, self.largest]));
        telling.dedup_by(|a, b| std::ptr::eq(*a, *b));
        (telling.into_iter())
            .filter_map(|rivals| verdict(self.group, rivals))
            .collect()
    }

    fn charts(&self) -> Vec<String> {
        let charted = if self.is_crowded() {
            self.main
        } else {
            self.ranking
        };
        let mut blocks = Vec::new();
        if timed(charted).count() < 2 {
            return blocks;
        }
        if self.is_crowded() {
            let input = code(&self.group.input_text(&self.main[0].measurement.input));
            blocks.push(format!(
                "Only {input} is charted; the table has every input."
            ));
        }
        blocks.push(self.chart(""));
        let rated = timed(charted).filter(|m| m.throughput_text().is_some());
        let units: Vec<_> = rated
            .filter_map(|m| m.throughput.as_ref().map(std::mem::discriminant))
            .collect();
        if units.len() > 1 && units.iter().all(|unit| *unit == units[0]) {
            blocks.push(self.chart(" throughput"));
        }
        blocks
    }

    fn chart(&self, kind: &str) -> String {
        let at = if self.is_crowded() { &self.at } else { "" };
        format!("{{{{#chart{kind}{at}}}}}")
    }

    fn is_crowded(&self) -> bool {
        !self.group.is_sweep()
            && self.group.inputs.len() > MOST_CHARTS
            && self.group.measurements.len() > self.group.inputs.len()
    }

    fn listings(&self) -> Option<String> {
        let has_sources = (self.group.implementations.iter()).all(|rival| rival.source.is_some());
        let names = self.names().filter(|_| has_sources)?;
        Some(format!("{{{{#code {names}{}}}}}", self.at))
    }

    fn memory(&self) -> Vec<String> {
        let rivals = pair(self.largest).filter(|_| !self.group.unrelated);
        let sentence = rivals.and_then(|(a, b)| allocations(self.group, a, b));
        let mut blocks = Vec::from_iter(sentence);
        let peaks: Vec<u64> = timed(self.largest).filter_map(|m| m.peak_bytes).collect();
        if peaks.len() > 1 && peaks.iter().any(|&peak| peak >= MEMORY_RESOLUTION) {
            blocks.push(self.chart(" memory"));
        }
        // Only a table of one input has columns for memory.
        let is_recorded = !peaks.is_empty() || timed(self.largest).any(|m| m.allocations.is_some());
        let at = at(self.group, &self.largest[0].measurement.input).unwrap_or_default();
        if is_recorded && !at.is_empty() {
            blocks.push(format!("{{{{#table{at}}}}}"));
        }
        blocks
    }

    fn comparer(&self) -> Option<String> {
        let is_small =
            self.group.implementations.len() <= MOST_TO_PICK_FROM && self.group.inputs.len() <= 100;
        let names = self
            .names()
            .filter(|_| is_small && self.ranking.len() > 2 && !self.group.unrelated)?;
        Some(format!("{{{{#compare {names}}}}}"))
    }

    fn names(&self) -> Option<String> {
        let (a, b) = pair(self.main)?;
        Some(format!("{}, {}", quote(&a.name)?, quote(&b.name)?))
    }
}

/// The first implementation, which is a study's baseline, and the fastest of the others.
fn pair<'a>(rivals: &'a [Ranked]) -> Option<(&'a Measurement, &'a Measurement)> {
    let time = |m: &Measurement| m.time().unwrap_or_default();
    let mut timed = timed(rivals).filter(|m| m.work().is_some());
    timed
        .next()
        .zip(timed.min_by(|a, b| time(a).total_cmp(&time(b))))
}

fn by_input<'a>(ranking: &'a [Ranked<'a>]) -> impl Iterator<Item = &'a [Ranked<'a>]> {
    ranking.chunk_by(|a, b| a.measurement.input == b.measurement.input)
}

fn timed<'a>(rows: &'a [Ranked]) -> impl Iterator<Item = &'a Measurement> {
    (rows.iter().map(|row| row.measurement)).filter(|m| m.timing().is_some())
}

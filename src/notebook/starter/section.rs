//! The tables, charts and listings that one group's results can fill.

use std::collections::HashSet;

use super::metrics;
use super::sentences::{allocations, at, at_input, code, setting, times, verdict};
use crate::notebook::directive::quote;
use crate::results::describe::MEMORY_RESOLUTION;
use crate::results::model::{Group, Implementation, Measurement, Outcome};
use crate::results::ranking::{self, Ranked};
use crate::text::escape;

const MOST_TO_PICK_FROM: usize = 16;
/// Inputs that aren't sizes get a chart each, up to this many.
const MOST_CHARTS: usize = 4;
const MOST_LISTINGS: usize = 4;

/// What an implementation's listing is made of: its file and function, and its set-up's.
pub(super) type Code<'a> = [Option<&'a str>; 4];

struct Section<'a> {
    /// The groups that differ only in a parameter's value, or else the one group.
    siblings: &'a [&'a Group],
    /// The middle one of them, which stands for all.
    group: &'a Group,
    /// The words that select it.
    setting: String,
    ranking: &'a [Ranked<'a>],
    /// The last of the inputs on which the most were timed.
    main: &'a [Ranked<'a>],
    /// The words that select the main input.
    at: String,
    /// The last input of a sweep that has two times, where slow rivals may have stopped. Else `main`.
    largest: &'a [Ranked<'a>],
}

/// `listed` holds the code that the chapter has shown so far.
pub(super) fn section<'a>(siblings: &[&'a Group], listed: &mut HashSet<Code<'a>>) -> String {
    let mut measured = siblings.to_vec();
    measured.retain(|group| !measured_in(group).is_empty());
    let group = measured
        .get(measured.len() / 2)
        .copied()
        .unwrap_or(siblings[0]);
    let ranking = measured_in(group);
    let Some(main) = by_input(&ranking).max_by_key(|rivals| timed(rivals).count()) else {
        return "\nNothing here was measured.\n".into();
    };
    let is_sweep = group.is_sweep();
    let compared = by_input(&ranking).filter(|rivals| is_sweep && timed(rivals).count() > 1);
    let section = Section {
        siblings: &measured,
        group,
        setting: setting(group).unwrap_or_default(),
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
    let mut parts = Vec::from_iter(section.parameter());
    let rivals = Vec::from_iter(timed(section.largest).filter(|_| !group.unrelated));
    parts.extend(group.metrics.iter().filter_map(|metric| {
        let blocks = metrics::blocks(group, metric, &rivals, &section.setting)?;
        Some((metric.name.clone(), blocks))
    }));
    let code = Vec::from_iter(section.listings(group, listed));
    parts.extend([
        ("the code".into(), code),
        ("memory".into(), section.memory()),
    ]);
    parts.retain(|(_, part)| !part.is_empty());
    let has_parts = !parts.is_empty();
    for (title, part) in parts {
        let (first, rest) = title.split_at(title.chars().next().map_or(0, char::len_utf8));
        blocks.push(format!(
            "### {}",
            escape::markdown(&(first.to_uppercase() + rest))
        ));
        blocks.extend(part);
    }
    // With sources, the comparer would list them once more.
    let has_sources = group.implementations.iter().any(|it| it.source.is_some());
    if let Some(comparer) = section.comparer().filter(|_| !has_sources) {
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

    /// A chart against the parameter, and a verdict for each value at which another one leads.
    fn parameter(&self) -> Option<(String, Vec<String>)> {
        let name = &(self.group.parameter.as_ref())
            .filter(|_| self.siblings.len() > 1)?
            .name;
        let label = &timed(self.largest).next()?.input;
        let at = at_input(self.group, label)?;
        let mut blocks = vec![format!("{{{{#chart against {}{at}}}}}", quote(name)?)];
        let leader = |rivals: &[Ranked]| {
            Some(
                rivals
                    .iter()
                    .find(|it| it.leads())?
                    .measurement
                    .name
                    .clone(),
            )
        };
        let mut leaders = HashSet::from([leader(self.largest)]);
        for group in self.siblings {
            let mut rivals = measured_in(group);
            rivals.retain(|ranked| ranked.measurement.input == *label);
            let is_clear = rivals
                .iter()
                .any(|it| it.standing == ranking::Standing::Fastest);
            if is_clear && leaders.insert(leader(&rivals)) {
                blocks.extend(verdict(group, &rivals));
            }
        }
        Some((format!("against {name}"), blocks))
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
        let at = if self.is_crowded() {
            &self.at
        } else {
            &self.setting
        };
        format!("{{{{#chart{kind}{at}}}}}")
    }

    fn is_crowded(&self) -> bool {
        !self.group.is_sweep()
            && self.group.inputs.len() > MOST_CHARTS
            && self.group.measurements.len() > self.group.inputs.len()
    }

    /// Code that the chapter lacks so far. `group` is the section's own, which outlives it.
    fn listings<'g>(&self, group: &'g Group, listed: &mut HashSet<Code<'g>>) -> Option<String> {
        let all = &group.implementations;
        let new: HashSet<Code> = all
            .iter()
            .filter_map(code_of)
            .filter(|it| !listed.contains(it))
            .collect();
        if all.len() > 2
            && new.len() == all.len()
            && let Some(comparer) = self.comparer()
        {
            listed.extend(new);
            return Some(comparer);
        }
        let first = pair(self.main).into_iter().flat_map(|(a, b)| [a, b]);
        let names = first.chain(timed(self.main)).filter_map(|case| {
            let name = quote(&case.name).filter(|_| !case.name.contains(['/', '.']))?;
            let code = code_of(all.iter().find(|it| it.name == case.name)?)?;
            listed.insert(code).then_some(name)
        });
        let names = Vec::from_iter(names.take(MOST_LISTINGS));
        let pairs = names
            .chunks(2)
            .map(|pair| format!("{{{{#code {}{}}}}}", pair.join(", "), self.at));
        Some(Vec::from_iter(pairs).join("\n\n")).filter(|blocks| !blocks.is_empty())
    }

    /// Nothing unless the rivals differ in their allocations or their peaks.
    fn memory(&self) -> Vec<String> {
        let count = |m: &Measurement| m.allocations.map(|made| made.count);
        let rivals =
            pair(self.largest).filter(|&(a, b)| !self.group.unrelated && count(a) != count(b));
        let sentence = rivals.and_then(|(a, b)| allocations(self.group, a, b));
        let mut blocks = Vec::from_iter(sentence);
        let peaks = || timed(self.largest).filter_map(|m| m.peak_bytes);
        if (peaks().max().zip(peaks().min()))
            .is_some_and(|(most, least)| most - least > MEMORY_RESOLUTION)
        {
            blocks.push(self.chart(" memory"));
        }
        // Only a table of one input has columns for memory.
        let counts: HashSet<u64> = timed(self.largest).filter_map(count).collect();
        let at = at(self.group, &self.largest[0].measurement.input).unwrap_or_default();
        if (!blocks.is_empty() || counts.len() > 1) && self.group.inputs.len() > 1 && !at.is_empty()
        {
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
        Some(format!("{{{{#compare {names}{}}}}}", self.setting))
    }

    fn names(&self) -> Option<String> {
        let (a, b) = pair(self.main)?;
        Some(format!("{}, {}", quote(&a.name)?, quote(&b.name)?))
    }
}

/// None without a source. Rival builds, and the instances of a generic function, have the same code.
fn code_of(implementation: &Implementation) -> Option<Code<'_>> {
    let set_up = implementation.set_up.as_ref();
    Some([
        Some(implementation.source.as_deref()?),
        implementation.item.as_deref(),
        set_up.map(|set_up| &*set_up.source),
        set_up.and_then(|set_up| set_up.item.as_deref()),
    ])
}

fn measured_in(group: &Group) -> Vec<Ranked<'_>> {
    ranking::rank(group, |m| !matches!(m.outcome, Outcome::LeftOut(_)))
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

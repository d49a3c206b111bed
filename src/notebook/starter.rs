//! A first chapter on someone's own results, whose claims are true of them.

use super::directive::quote;
use crate::import::title_for;
use crate::results::comparison::Comparison;
use crate::results::describe::MEMORY_RESOLUTION;
use crate::results::model::{Group, Measurement, Outcome, Suite};
use crate::results::ranking::{self, Ranked};
use crate::text::{escape, units};

/// Further groups appear only in a closing table.
const MOST_SECTIONS: usize = 30;
const MOST_TO_PICK_FROM: usize = 16;
/// Inputs that aren't sizes get a chart each, up to this many.
const MOST_CHARTS: usize = 4;
/// A starter claim asks for this share of what was measured, to hold on the next run too.
const ROOM: f64 = 0.8;

/// Markdown with directives; no figure is typed into it.
pub(crate) fn chapter(suite: &Suite) -> String {
    let name = quote(&suite.name).unwrap_or_default();
    let path = |group: &Group| quote(&format!("{}/{}", suite.name, group.name));
    let (floor, mut groups): (Vec<&Group>, Vec<&Group>) =
        suite.groups.iter().partition(|group| is_floor(group));
    groups.sort_by_key(|group| group.unrelated);

    let mut body = String::new();
    let mut unlisted = 0;
    for (index, group) in groups.iter().enumerate() {
        let scope = match path(group).filter(|_| index < MOST_SECTIONS) {
            _ if suite.groups.len() == 1 => String::new(),
            Some(path) => format!("\n{{{{#suite {path}}}}}\n"),
            None => {
                unlisted += 1;
                continue;
            }
        };
        let title = escape::markdown(&heading(suite, group, groups.len()));
        body += &format!("\n## {title}\n{scope}{}", section(group, index == 0));
    }
    if unlisted > 0 {
        let left_out = units::plural(unlisted, "group");
        body += &format!(
            "\n## Every group\n\nThese tables include the {left_out} without a section above.\n\n{{{{#table in {name}}}}}\n"
        );
    }
    let claims = if body.contains("{{#claim ") {
        ", and every claim is tested against them: {{#claims}}."
    } else if groups.iter().any(|group| has_rivals(group)) {
        ". They show no difference clearly enough for a claim, which needs several samples on each side."
    } else {
        "."
    };
    // Whatever the author appends may then name any group's benchmarks.
    let whole_suite = match suite.groups.len() {
        1 => String::new(),
        _ => format!("{{{{#suite {name}}}}}\n\n"),
    };
    let floor = floor.first().and_then(|group| {
        let (call, path) = (quote(&group.measurements[0].name)?, path(group)?);
        Some(format!(
            "A call that does nothing takes {{{{#time {call} in {path}}}}}.\n\n"
        ))
    });
    format!(
        "{{{{#suite {name}}}}}\n# {}\n\nEvery figure here comes from the stored results{claims}\n{body}\n## How it was measured\n\n{whole_suite}{}{{{{#machine}}}}\n",
        escape::markdown(&suite.name),
        floor.unwrap_or_default(),
    )
}

/// The empty call that a study times beside its implementations.
fn is_floor(group: &Group) -> bool {
    matches!(&group.measurements[..], [only] if group.name == "floor" && only.name == "empty-call" && only.timing().is_some())
}

fn has_rivals(group: &Group) -> bool {
    !group.unrelated && group.measurements.len() > group.inputs.len()
}

/// A group's name, unless that says nothing on its own.
fn heading(suite: &Suite, group: &Group, sections: usize) -> String {
    let names: Vec<&str> = group
        .implementations
        .iter()
        .map(|rival| &*rival.name)
        .collect();
    match &*group.name {
        name if sections == 1 && (name.is_empty() || name == suite.name) => "Results".into(),
        "" if group.unrelated => "Other benchmarks".into(),
        "" => title_for(&names),
        name if name.starts_with("by ") => format!("{}, {name}", title_for(&names)),
        name => name.into(),
    }
}

/// A name set as code, in a form that is pleasant to edit where it is harmless.
fn code(name: &str) -> String {
    let is_harmless = name
        .chars()
        .all(|c| c.is_alphanumeric() || "-_./: ".contains(c));
    if is_harmless {
        format!("`{name}`")
    } else {
        format!("<code>{}</code>", escape::markdown(name))
    }
}

fn section(group: &Group, shows_code: bool) -> String {
    let ranking = ranking::rank(group, |m| !matches!(m.outcome, Outcome::LeftOut(_)));
    let inputs: Vec<&[Ranked]> = ranking
        .chunk_by(|a, b| a.measurement.input == b.measurement.input)
        .collect();
    // The last of the fullest inputs, and the first, where the order is most likely to be another.
    let Some(&main) = inputs.iter().max_by_key(|rivals| timed(rivals).count()) else {
        return "\nNothing here was measured.\n".into();
    };
    if group.unrelated {
        return "\nEach of these does a job of its own, so they aren't ranked.\n\n{{#table}}\n"
            .into();
    }
    let first = (inputs.iter().copied())
        .find(|rivals| timed(rivals).count() > 1 && rivals[0].measurement.input != "0")
        .filter(|&first| !std::ptr::eq(first, main));
    let at = at(group, &main[0].measurement.input).unwrap_or_default();

    let mut blocks: Vec<String> = ([main].into_iter().chain(first))
        .filter_map(|rivals| verdict(group, rivals))
        .collect();
    let is_crowded = !group.is_sweep() && inputs.len() > MOST_CHARTS && has_rivals(group);
    let chart = |kind: &str| format!("{{{{#chart{kind}{}}}}}", if is_crowded { &at } else { "" });
    if timed(&ranking).count() > 1 {
        if is_crowded {
            let input = code(&group.input_text(&main[0].measurement.input));
            blocks.push(format!(
                "The charts show {input} alone; the table has every input."
            ));
        }
        blocks.push(chart(if is_crowded { " bars" } else { "" }));
        let rates =
            |rows| timed(rows).filter_map(|m| m.throughput.as_ref().map(std::mem::discriminant));
        let rates: Vec<_> = rates(if is_crowded { main } else { &ranking }).collect();
        if rates.len() > 1 && rates.iter().all(|unit| *unit == rates[0]) {
            blocks.push(chart(" throughput"));
        }
    }
    blocks.push("{{#table}}".into());

    let pair = pair(main);
    if let Some((a, b)) = pair.filter(|_| {
        shows_code
            && group
                .implementations
                .iter()
                .all(|rival| rival.source.is_some())
    }) {
        blocks.push("### The code".into());
        blocks.extend(names(a, b).map(|names| format!("{{{{#code {names}{at}}}}}")));
    }
    let mut memory = Vec::from_iter(pair.and_then(|(a, b)| allocations(group, a, b)));
    let peaks: Vec<u64> = timed(main).filter_map(|m| m.peak_bytes).collect();
    if peaks.len() > 1 && peaks.iter().any(|&peak| peak >= MEMORY_RESOLUTION) {
        memory.push(chart(" memory"));
    }
    // Only a table of one input has columns for memory.
    if inputs.len() > 1
        && timed(main).any(|m| {
            m.peak_bytes
                .or(m.allocations.map(|made| made.count))
                .is_some()
        })
    {
        memory.push(format!("{{{{#table{at}}}}}"));
    }
    if !memory.is_empty() {
        blocks.push("### Memory".into());
        blocks.append(&mut memory);
    }
    let is_small = group.implementations.len() <= MOST_TO_PICK_FROM && inputs.len() <= 100;
    if let Some(names) = pair
        .filter(|_| is_small && ranking.len() > 2)
        .and_then(|(a, b)| names(a, b))
    {
        if blocks.iter().any(|block| block.starts_with("###")) {
            blocks.push("### Any two, side by side".into());
        }
        blocks.push(format!("{{{{#compare {names}}}}}"));
    }
    blocks.iter().map(|block| format!("\n{block}\n")).collect()
}

fn timed<'a>(rows: &'a [Ranked]) -> impl DoubleEndedIterator<Item = &'a Measurement> + Clone {
    (rows.iter().map(|row| row.measurement)).filter(|m| m.timing().is_some())
}

/// ` at INPUT`, or nothing where there is no other. None if the label can't be written in a directive.
fn at(group: &Group, label: &str) -> Option<String> {
    match group.inputs.len() {
        1 => Some(String::new()),
        _ => Some(format!(" at {}", quote(label)?)),
    }
}

/// The first implementation, which is a study's baseline, and the fastest of the others.
fn pair<'a>(rivals: &'a [Ranked]) -> Option<(&'a Measurement, &'a Measurement)> {
    let mut timed = timed(rivals);
    let baseline = timed.next()?;
    let time = |m: &Measurement| m.median().unwrap_or_default();
    Some((baseline, timed.min_by(|a, b| time(a).total_cmp(&time(b)))?))
}

fn names(a: &Measurement, b: &Measurement) -> Option<String> {
    Some(format!("{}, {}", quote(&a.name)?, quote(&b.name)?))
}

/// `On the input X, `, or nothing for a benchmark without one.
fn opening(group: &Group, label: &str) -> String {
    match label {
        "" => String::new(),
        _ if group.work_unit.is_some() => {
            format!("At {}, ", escape::markdown(&group.input_text(label)))
        }
        _ => format!("On the input {}, ", code(&group.input_text(label))),
    }
}

fn allocations(group: &Group, a: &Measurement, b: &Measurement) -> Option<String> {
    let at = at(group, &a.input)?;
    let count = |m: &Measurement| {
        m.allocations?;
        Some(format!(
            "{{{{#allocations {}{at}}}}} for {}",
            quote(&m.name)?,
            code(&m.name)
        ))
    };
    let opening = match opening(group, &a.input) {
        none if none.is_empty() => "The".into(),
        opening => opening + "the",
    };
    Some(format!(
        "{opening} allocations in one call are {} and {}.",
        count(a)?,
        count(b)?
    ))
}

/// One input's lowest time, and a list of how the nearest rival, the first and the slowest stand to it.
fn verdict(group: &Group, rivals: &[Ranked]) -> Option<String> {
    let best = rivals.iter().find(|rival| rival.leads())?.measurement;
    let (name, at) = (quote(&best.name)?, at(group, &best.input)?);
    let mut text = format!(
        "{}{} takes {{{{#time {name}{at}}}}}.\n",
        opening(group, &best.input),
        code(&best.name)
    );

    let mut behind: Vec<(&Measurement, Comparison)> = (rivals.iter())
        .filter_map(|rival| Some((rival.measurement, rival.comparison()?)))
        .collect();
    behind.sort_by(|a, b| a.1.ratio.value.total_cmp(&b.1.ratio.value));
    let last = behind.len().saturating_sub(1);
    for (index, (rival, comparison)) in behind.into_iter().enumerate() {
        let is_telling = index == 0 || index == last || rival.name == group.implementations[0].name;
        let Some(other) = quote(&rival.name).filter(|_| is_telling) else {
            continue;
        };
        let speedup = format!("{{{{#speedup {name} over {other}{at}}}}}");
        text += &match relation(comparison) {
            Some(relation) if comparison.ratio.is_tie() => {
                format!("\n- {{{{#claim {name} is {relation} {other}{at}}}}}.")
            }
            Some(relation) => format!(
                "\n- {{{{#claim {name} is {relation} {other}{at}}}}}: the speed-up is {speedup}."
            ),
            None if comparison.ratio.is_tie() => {
                format!("\n- Against {} there is {speedup}.", code(&rival.name))
            }
            None => format!("\n- Its speed-up over {} is {speedup}.", code(&rival.name)),
        };
    }
    Some(text.trim_end().into())
}

/// The strongest claim that holds with room to spare; `comparison` is the rival's time over the best's.
fn relation(comparison: Comparison) -> Option<String> {
    let interval = comparison.ratio.interval?;
    let factor = interval.low * ROOM;
    if factor >= 1.2 {
        let step = 10f64.powf(factor.log10().floor() - 1.0);
        Some(format!(
            "at least {}x faster than",
            units::round((factor / step).floor() * step, 2)
        ))
    } else if interval.low > 1.02 {
        Some("faster than".into())
    } else {
        let spread = (1.0 / interval.low - 1.0).max(1.0 - 1.0 / interval.high);
        [10, 25]
            .into_iter()
            .find(|&percent| spread <= ROOM * f64::from(percent) / 100.0)
            .map(|percent| format!("within {percent}% of"))
    }
}

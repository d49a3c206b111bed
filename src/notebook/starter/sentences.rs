//! Sentences about one input, with directives for their figures and claims.

use crate::notebook::directive::quote;
use crate::results::comparison::Comparison;
use crate::results::model::{Group, Measurement};
use crate::results::overall::Scoreboard;
use crate::results::ranking::Ranked;
use crate::text::{escape, units};

/// A starter claim asks for this share of what was measured, to hold on the next run too.
const ROOM: f64 = 0.8;
const MOST_TIMES: usize = 3;

/// A name set as code, in a form that is pleasant to edit where it is harmless.
pub(super) fn code(name: &str) -> String {
    let is_harmless = name
        .chars()
        .all(|c| c.is_alphanumeric() || "-_./: ".contains(c));
    if is_harmless {
        format!("`{name}`")
    } else {
        format!("<code>{}</code>", escape::markdown(name))
    }
}

/// ` at INPUT`, unless there is no other, and then the group's [`setting`]. None if a directive can't
/// spell them.
pub(super) fn at(group: &Group, label: &str) -> Option<String> {
    Some(at_input(group, label)? + &setting(group)?)
}

pub(super) fn at_input(group: &Group, label: &str) -> Option<String> {
    match group.inputs.len() {
        1 => Some(String::new()),
        _ => Some(format!(" at {}", quote(label)?)),
    }
}

/// ` where NAME is VALUE`, or nothing for a group without a parameter.
pub(super) fn setting(group: &Group) -> Option<String> {
    group.parameter.as_ref().map_or(Some(String::new()), |own| {
        Some(format!(
            " where {} is {}",
            quote(&own.name)?,
            quote(&own.value)?
        ))
    })
}

/// `On the input X, `, with the parameter's value; nothing for a benchmark with neither.
pub(super) fn opening(group: &Group, label: &str) -> String {
    let opening = on_input(group, label);
    let Some(own) = &group.parameter else {
        return opening;
    };
    let setting = escape::markdown(&format!("{} is {}", own.name, own.value));
    match opening.strip_suffix(", ") {
        Some(opening) => format!("{opening} where {setting}, "),
        None => format!("Where {setting}, "),
    }
}

fn on_input(group: &Group, label: &str) -> String {
    let input = group.input_text(label);
    let is_vague =
        |axis: &str| axis.starts_with("argument") || ["benchmark", "case", "size"].contains(&axis);
    match group.axis.as_deref() {
        _ if label.is_empty() => String::new(),
        Some(_) if group.work_unit.is_some() => format!("At {}, ", escape::markdown(&input)),
        Some(axis) if !is_vague(axis) && !label.contains('=') => {
            format!("With {} set to {}, ", escape::markdown(axis), code(&input))
        }
        _ => format!("On the input {}, ", code(&input)),
    }
}

pub(super) fn allocations(group: &Group, a: &Measurement, b: &Measurement) -> Option<String> {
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

/// The times of the first few benchmarks on one input, with nothing on how they compare.
pub(super) fn times<'a>(
    group: &Group,
    timed: impl Iterator<Item = &'a Measurement>,
) -> Option<String> {
    let timed = Vec::from_iter(timed.take(MOST_TIMES));
    let label = &timed.first()?.input;
    let at = at(group, label)?;
    let time = |m: &&Measurement| {
        Some(format!(
            "{} takes {{{{#time {}{at}}}}}",
            code(&m.name),
            quote(&m.name)?
        ))
    };
    let times: Vec<String> = timed.iter().map(time).collect::<Option<_>>()?;
    let times = units::in_words(&Vec::from_iter(times.iter().map(String::as_str)));
    Some(format!("{}{times}.", opening(group, label)))
}

/// One input's lowest time, and a list of how the nearest rival, the first and the slowest stand to it.
pub(super) fn verdict(group: &Group, rivals: &[Ranked]) -> Option<String> {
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
        let margin = best.layout_margin.or(rival.layout_margin).unwrap_or(0.0);
        text += &match relation(comparison, margin) {
            Some(relation) if relation.starts_with("within") => {
                format!("\n- {{{{#claim {name} is {relation} {other}{at}}}}}.")
            }
            Some(relation) => format!(
                "\n- {{{{#claim {name} is {relation} {other}{at}}}}}: the speed-up is {speedup}."
            ),
            None => format!("\n- Its speed-up over {} is {speedup}.", code(&rival.name)),
        };
    }
    Some(text.trim_end().into())
}

/// A claim on the first in an overall ranking if its lead is clear, and its speed-up over the second.
pub(super) fn overall(board: &Scoreboard) -> Option<String> {
    let mut placed = board.ranking();
    placed.retain(|row| row.place.is_some());
    let [first, second] = [placed.first()?.rival.name, placed.get(1)?.rival.name];
    let margin = board
        .measurements()
        .filter_map(|case| case.layout_margin)
        .fold(0.0, f64::max);
    let mut leads = placed.iter().filter_map(|row| row.behind.as_ref());
    let is_clear =
        board.left_out.is_none() && leads.all(|lead| is_decided(lead.comparison, margin));
    let (name, rival) = (quote(first)?, quote(second)?);
    let lead = match is_clear {
        true => format!("{{{{#claim {name} is the fastest overall}}}}."),
        false => format!(
            "{} comes first, but not clearly enough for a claim.",
            code(first)
        ),
    };
    Some(format!(
        "{lead} Its speed-up over {} is {{{{#speedup {name} over {rival} overall}}}}.",
        code(second)
    ))
}

fn is_decided(comparison: Comparison, margin: f64) -> bool {
    (comparison.ratio.interval).is_some_and(|interval| interval.low > 1.02 + margin)
}

/// The strongest claim that holds with room to spare; `comparison` is the rival's time over the best's.
/// A lead within `margin` of 1 may come from code layout, and gets no claim.
fn relation(comparison: Comparison, margin: f64) -> Option<String> {
    let interval = comparison.ratio.interval?;
    let factor = interval.low * ROOM;
    let is_decided = is_decided(comparison, margin);
    if factor >= 1.2 && is_decided {
        let step = 10f64.powf(factor.log10().floor() - 1.0);
        Some(format!(
            "at least {}x faster than",
            units::round((factor / step).floor() * step, 2)
        ))
    } else if is_decided {
        Some("faster than".into())
    } else {
        let spread = (1.0 / interval.low - 1.0).max(1.0 - 1.0 / interval.high);
        [10, 25]
            .into_iter()
            .find(|&percent| spread <= ROOM * f64::from(percent) / 100.0)
            .map(|percent| format!("within {percent}% of"))
    }
}

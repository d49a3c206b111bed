//! A first chapter on someone's own results, whose claims are true of them.

use super::directive::quote;
use crate::results::comparison::Comparison;
use crate::results::model::{Group, Measurement, Outcome, Suite};
use crate::results::ranking::{self, Ranked};
use crate::text::{escape, units};

/// Further groups appear only in a closing table.
const MOST_SECTIONS: usize = 30;
const MOST_TO_PICK_FROM: usize = 16;
/// A starter claim asks for this share of what was measured, to hold on the next run too.
const ROOM: f64 = 0.8;

/// Markdown with directives; no figure is typed into it.
pub(crate) fn chapter(suite: &Suite) -> String {
    let name = quote(&suite.name).unwrap_or_default();
    let mut body = String::new();
    let mut has_unlisted = false;
    for (index, group) in suite.groups.iter().enumerate() {
        match quote(&format!("{}/{}", suite.name, group.name)).filter(|_| index < MOST_SECTIONS) {
            _ if suite.groups.len() == 1 => body += &format!("\n## Results\n{}", section(group)),
            Some(path) => {
                let title = if group.name.is_empty() {
                    "Ungrouped".into()
                } else {
                    escape::markdown(&group.name)
                };
                body += &format!("\n## {title}\n\n{{{{#suite {path}}}}}\n{}", section(group));
            }
            None => has_unlisted = true,
        }
    }
    if has_unlisted {
        body += &format!("\n## Every group\n\n{{{{#table in {name}}}}}\n");
    }
    let claims = if body.contains("{{#claim ") {
        ", and every claim is tested against them: {{#claims}}."
    } else {
        ". They show no difference clearly enough for a claim, which needs two benchmarks on one input with several samples each."
    };
    format!(
        "{{{{#suite {name}}}}}\n# {}\n\nEvery figure here comes from the stored results{claims}\n{body}\n## How it was measured\n\n{{{{#machine}}}}\n",
        escape::markdown(&suite.name)
    )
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

fn section(group: &Group) -> String {
    let ranking = ranking::rank(group, |_| true);
    let inputs: Vec<&[Ranked]> = ranking
        .chunk_by(|a, b| a.measurement.input == b.measurement.input)
        .collect();
    let timed = |rivals: &&&[Ranked]| {
        rivals
            .iter()
            .filter(|each| each.measurement.timing().is_some())
            .count()
    };
    // The last of the fullest inputs, and the first, where the order is most likely to be another.
    let mut telling: Vec<&[Ranked]> = inputs
        .iter()
        .max_by_key(timed)
        .into_iter()
        .copied()
        .collect();
    telling.extend(
        inputs
            .iter()
            .find(|rivals| timed(rivals) > 1 && rivals[0].measurement.input != "0")
            .filter(|first| !std::ptr::eq(**first, telling[0])),
    );

    let mut blocks: Vec<String> = telling
        .iter()
        .filter_map(|rivals| verdict(rivals, inputs.len() > 1))
        .collect();
    let has_times = ranking
        .iter()
        .any(|each| each.measurement.timing().is_some());
    if has_times {
        // Many inputs that aren't sizes would each get a chart; the table shows them all.
        let label = telling
            .first()
            .and_then(|rivals| quote(&rivals[0].measurement.input));
        blocks.push(
            match label
                .filter(|_| !group.is_sweep() && inputs.len() > 4 && ranking.len() > inputs.len())
            {
                Some(label) => format!("{{{{#chart bars at {label}}}}}"),
                None => "{{#chart}}".into(),
            },
        );
    }
    if ranking
        .iter()
        .any(|each| !matches!(each.measurement.outcome, Outcome::LeftOut(_)))
    {
        blocks.push("{{#table}}".into());
    }
    let pair = telling.first().and_then(|rivals| {
        let mut names = rivals
            .iter()
            .filter(|each| each.measurement.timing().is_some())
            .filter_map(|each| quote(&each.measurement.name));
        names.next().zip(names.next_back())
    });
    let is_small = group.implementations.len() <= MOST_TO_PICK_FROM && inputs.len() <= 100;
    if let Some((a, b)) = pair.filter(|_| is_small && ranking.len() > 2) {
        blocks.push(format!("{{{{#compare {a}, {b}}}}}"));
    }
    blocks.iter().map(|block| format!("\n{block}\n")).collect()
}

/// One input's lowest time, and a list of how the nearest and the slowest rival stand to it.
fn verdict(rivals: &[Ranked], needs_input: bool) -> Option<String> {
    let best = rivals.iter().find(|each| each.leads())?.measurement;
    let (at, place) = match needs_input {
        true => (
            format!(" at {}", quote(&best.input)?),
            format!("On the input {}, ", code(&best.input)),
        ),
        false => Default::default(),
    };
    let name = quote(&best.name)?;
    let mut text = format!(
        "{place}{} takes {{{{#time {name}{at}}}}}.\n",
        code(&best.name)
    );

    let mut behind: Vec<(&Measurement, Comparison)> = (rivals.iter())
        .filter_map(|each| Some((each.measurement, each.comparison()?)))
        .collect();
    behind.sort_by(|a, b| a.1.ratio.value.total_cmp(&b.1.ratio.value));
    if behind.len() > 2 {
        behind.drain(1..behind.len() - 1);
    }
    for (rival, comparison) in behind {
        let Some(other) = quote(&rival.name) else {
            continue;
        };
        let speedup = format!("{{{{#speedup {name} over {other}{at}}}}}");
        text += &match relation(comparison) {
            Some(relation) => format!(
                "\n- {{{{#claim {name} is {relation} {other}{at}}}}}: the speed-up is {speedup}."
            ),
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

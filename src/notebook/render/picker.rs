//! `{{#compare}}`: every pair's verdict is worked out here, and the page only chooses which to show.

use std::collections::HashMap;
use std::path::Path;

use serde::Serialize;

use super::html::{capitalised, figure};
use super::source;
use crate::notebook::Resolved;
use crate::notebook::scope::View;
use crate::results::comparison::{Basis, Comparison};
use crate::results::describe::short_input;
use crate::results::model::Measurement;
use crate::text::{escape::html, units};

/// Each is a sentence in the page.
const MOST_PAIRS: usize = 20_000;

/// Indexed by input, then by implementation. A pair's sentence stands once, under the later of the two.
#[derive(Serialize)]
struct Choices {
    costs: Vec<Vec<String>>,
    verdicts: Vec<Vec<Vec<String>>>,
}

/// `named` says whether the directive chose the default pair.
pub(super) fn picker(asked: &View, named: bool, root: &Path) -> Resolved<String> {
    let group = asked.group;
    let count = group.implementations.len();
    if count < 2 {
        return Err("there are fewer than two implementations to compare".into());
    }
    if count
        .saturating_mul(count)
        .saturating_mul(group.inputs.len())
        / 2
        > MOST_PAIRS
    {
        return Err(format!(
            "there are more than {} pairs to offer; use {{{{#table}}}}",
            units::grouped(MOST_PAIRS as u64)
        ));
    }
    let pair = if named {
        [asked.chosen[0], asked.chosen[1]]
    } else {
        [0, count - 1]
    };
    let default = View {
        chosen: pair.into(),
        ..*asked
    };
    let label = asked
        .input
        .or_else(|| default.largest_common_input())
        .map(|input| &input.label);
    let at = group
        .inputs
        .iter()
        .position(|input| Some(&input.label) == label);
    let at = at.ok_or("these two have no input on which both were timed; name two that have")?;

    let view = &View {
        chosen: (0..count).collect(),
        ..*asked
    };
    let cells: HashMap<(&str, &str), &Measurement> = group
        .measurements
        .iter()
        .map(|each| ((&*each.name, &*each.input), each))
        .collect();
    let cell = |n: usize, at: usize| {
        cells
            .get(&(view.name(n), &*group.inputs[at].label))
            .copied()
    };
    let verdict =
        |a: usize, b: usize, at: usize| sentence(view, [(a, cell(a, at)), (b, cell(b, at))]);
    let inputs = 0..group.inputs.len();
    let choices = Choices {
        costs: inputs
            .clone()
            .map(|at| {
                (0..count)
                    .map(|n| source::cost(view, cell(n, at)))
                    .collect()
            })
            .collect(),
        verdicts: inputs
            .map(|at| {
                (0..count)
                    .map(|b| (0..=b).map(|a| verdict(a, b, at)).collect())
                    .collect()
            })
            .collect(),
    };

    let names: Vec<(&str, String)> = (0..count)
        .map(|n| (view.name(n), view.name(n).into()))
        .collect();
    let sizes: Vec<(&str, String)> = group
        .inputs
        .iter()
        .map(|input| (&*input.label, short_input(&input.label)))
        .collect();
    let axis = capitalised(group.axis.as_deref().unwrap_or("input"));
    let controls = select("a", "Compare", &names, pair[0])
        + &select("b", "with", &names, pair[1])
        + &select("at", &axis, &sizes, at);
    let mut order = pair.to_vec();
    order.dedup();
    order.extend((0..count).filter(|n| !pair.contains(n)));
    let mut panels = String::new();
    for n in order {
        let attributes = format!(
            " data-index=\"{n}\"{}",
            if pair.contains(&n) { "" } else { " hidden" }
        );
        let listing = source::measured(view, n, root)?.unwrap_or_default();
        panels += &source::panel(
            &attributes,
            &source::heading(view, n, cell(n, at)),
            &listing,
        );
    }
    let body = format!(
        "<div class=\"bb-picker\" data-choices=\"{}\"><div class=\"bb-controls\" hidden>{controls}</div>\
         <p class=\"bb-outcome\" aria-live=\"polite\">{}</p><div class=\"bb-sources\">{panels}</div></div>",
        html(&serde_json::to_string(&choices).expect("choices are lists of strings")),
        html(&verdict(pair[0].min(pair[1]), pair[0].max(pair[1]), at)),
    );
    Ok(figure("bb-wide", &body, ""))
}

fn select(name: &str, label: &str, options: &[(&str, String)], selected: usize) -> String {
    let hidden = if options.len() < 2 { " hidden" } else { "" };
    let option = |(index, (value, text)): (usize, &(&str, String))| {
        let selected = if index == selected { " selected" } else { "" };
        format!(
            "<option value=\"{}\"{selected}>{}</option>",
            html(value),
            html(text)
        )
    };
    let options: String = options.iter().enumerate().map(option).collect();
    format!(
        "<label{hidden}>{} <select name=\"{name}\">{options}</select></label>",
        html(label)
    )
}

fn sentence(view: &View, pair: [(usize, Option<&Measurement>); 2]) -> String {
    if pair[0].0 == pair[1].0 {
        return "Choose two different implementations.".into();
    }
    let mut timed = Vec::new();
    for (n, measurement) in pair {
        match measurement {
            Some(each) if each.timing().is_some() => timed.push(each),
            _ => {
                let reason = measurement
                    .and_then(|each| each.outcome.reason())
                    .unwrap_or("not measured");
                return format!("{} has no time here: {reason}.", view.name(n));
            }
        }
    }
    let (fast, slow) = if Comparison::of(timed[0], timed[1])
        .map_or(timed[0].median() <= timed[1].median(), |each| {
            each.ratio.value <= 1.0
        }) {
        (timed[0], timed[1])
    } else {
        (timed[1], timed[0])
    };
    let Some(comparison) = Comparison::of(slow, fast) else {
        return format!(
            "{} took no measurable time, so there is no ratio.",
            fast.name
        );
    };
    let time = if comparison.ratio.is_tie() {
        format!(
            "No measurable difference between {} and {}: {}",
            fast.name,
            slow.name,
            comparison.figures()
        )
    } else {
        format!(
            "{} is {} faster than {}",
            fast.name,
            comparison.figures(),
            slow.name
        )
    };
    let memory = fast
        .memory_text()
        .zip(slow.memory_text())
        .map(|(a, b)| format!(" Memory: {a} against {b}."));
    let basis = match comparison.basis {
        Basis::Paired => "",
        Basis::SeparateRuns => ", from separate runs",
        Basis::WithinRun => ", within one run",
    };
    format!("{time}{basis}.{}", memory.unwrap_or_default())
}

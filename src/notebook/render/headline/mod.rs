//! Each suite from its first implementation to its best, for the front page and the README.

mod legs;

pub(in crate::notebook) use legs::{Leg, legs};

use super::bars::{self, MOST_BARS};
use super::html::{code, figure, headings, marks, table, time_detail};
use super::{inline, listed};
use crate::chart::{Bar, Chart, Unit};
use crate::notebook::Resolved;
use crate::notebook::book_results::BookResults;
use crate::notebook::directive::{self, Directive, HeadlineEntry};
use crate::notebook::scope::Scope;
use crate::report::table::{Align, Table};
use crate::results::model::{Measurement, Timing};
use crate::text::escape::html;

const CAPTION: &str =
    "Each row goes from a baseline to the fastest other implementation on that input.";
const LEAD_IN: &str = " A first step has a smaller input, the largest that its baseline takes.";
const STEPS: &str = "Every step on the way, timed on the input of its row.";

/// `{{#headline}}`.
pub(in crate::notebook) fn block(legs: &[Leg]) -> String {
    let cell = |case: &Measurement, tie: &str| {
        let (name, time) = (code(&case.name), case.time_text());
        format!(
            "<td class=\"bb-words\">{name}<small>{time}{}</small></td>",
            html(tie)
        )
    };
    let row = |leg: &Leg| {
        let speedup = match leg.speedup() {
            Some(speedup) => inline::ratio(speedup) + slower(leg),
            None => no_ratio(leg).into(),
        };
        format!(
            "<th scope=\"row\">{}<small>{}</small></th>{}{}<td class=\"bb-words\">{speedup}{}</td>",
            html(&leg.title),
            html(&input(leg)),
            cell(leg.from, ""),
            leg.to.map_or("<td></td>".into(), |to| cell(to, &tie(leg))),
            marks(&leg.view, [leg.from].into_iter().chain(leg.to))
        )
    };
    let rows = table(
        &headings(["Task", "From", "To", "Speed-up"]),
        legs.iter().map(row),
    );
    figure("bb-table bb-headline", &rows, &caption(legs))
        + &figure("", &chart(legs).inline(), STEPS)
}

/// The README's headline, as Markdown and as SVG. `words` are those of `{{#headline}}`.
pub(in crate::notebook) fn for_readme(
    results: &BookResults,
    words: &str,
) -> Resolved<(String, String)> {
    let legs_of = |entries: &[HeadlineEntry]| {
        let mut all = Vec::new();
        for entry in entries {
            let scopes = Scope::all(results, Some(&entry.suite))?;
            all.extend(scopes[0].attempt(|scope| legs(entry, scope))?);
        }
        Ok::<_, String>(all)
    };
    let legs = match directive::parse_words("headline", words) {
        Ok(Directive::Headline(entries)) => legs_of(&entries)?,
        // A plain list of names needs no backticks here, even around spaces.
        parsed => {
            let entries = words.split(',').map(|suite| HeadlineEntry {
                suite: suite.trim().into(),
                ..HeadlineEntry::default()
            });
            legs_of(&Vec::from_iter(entries)).map_err(|cause| parsed.err().unwrap_or(cause))?
        }
    };
    Ok((markdown(&legs), chart(&legs).standalone()))
}

fn markdown(legs: &[Leg]) -> String {
    let columns = [
        ("task", Align::Left),
        ("input", Align::Left),
        ("from", Align::Left),
        ("time", Align::Right),
        ("to", Align::Left),
        ("time", Align::Right),
        ("speed-up (95% interval)", Align::Left),
    ];
    let cells = legs.iter().map(|leg| {
        [
            leg.title.clone(),
            input(leg),
            leg.from.name.clone(),
            leg.from.time_text(),
            leg.to
                .map(|to| to.name.clone() + &tie(leg))
                .unwrap_or_default(),
            leg.to.map(Measurement::time_text).unwrap_or_default(),
            (leg.speedup()).map_or(no_ratio(leg).into(), |speedup| {
                speedup.describe() + slower(leg)
            }),
        ]
    });
    let mut machines = Vec::new();
    for leg in legs {
        let machine = leg.view.stored.suite.runs[leg.from.run].machine.as_ref();
        let summary = machine.and_then(|machine| machine.summary());
        machines.extend(summary.filter(|summary| !machines.contains(summary)));
    }
    let machines = match machines.join("; ") {
        none if none.is_empty() => none,
        machines => format!(" Measured on: {}.", html(&machines)),
    };
    format!(
        "{}\n{}{machines}\n",
        Table::new(columns, cells).markdown(),
        caption(legs)
    )
}

/// Every implementation's time on each leg's input, or only the ends where those are too many.
fn chart(legs: &[Leg]) -> Chart {
    let is_crowded = legs.iter().map(|leg| leg.field.len()).sum::<usize>() > MOST_BARS / 2;
    let mut bars = Vec::new();
    for leg in legs.iter().filter(|leg| !is_lead_in(leg)) {
        let ends = Vec::from_iter([leg.from].into_iter().chain(leg.to));
        let steps = if is_crowded || leg.to.is_none() {
            &ends
        } else {
            &leg.field
        };
        for case in steps {
            let mut implementations = leg.view.group.implementations.iter();
            bars.push(Bar {
                name: format!("{}: {}", leg.view.title(), case.name),
                style: implementations
                    .position(|known| known.name == case.name)
                    .unwrap_or(0),
                value: case.time(),
                interval: case.timing().and_then(Timing::interval),
                label: case.time_text(),
                tip: format!(
                    "{}{}: {}",
                    case.name,
                    leg.view.at(&case.input),
                    time_detail(case)
                ),
            });
        }
    }
    bars.truncate(MOST_BARS);
    bars::described(STEPS, "Time", Unit::Nanoseconds, bars)
}

fn caption(legs: &[Leg]) -> String {
    let mut caption = CAPTION.to_owned();
    if legs.iter().any(is_lead_in) {
        caption += LEAD_IN;
    }
    let left_out = Vec::from_iter(legs.iter().flat_map(|leg| &leg.left_out).copied());
    if !left_out.is_empty() {
        caption += &format!(
            " Left out, having no rivals to compare: {}.",
            html(&listed(&left_out))
        );
    }
    caption
}

fn is_lead_in(leg: &Leg) -> bool {
    leg.to.is_some() && leg.field.is_empty()
}

fn input(leg: &Leg) -> String {
    leg.view.group.input_text(&leg.from.input)
}

/// `, tied with merge`, or nothing.
fn tie(leg: &Leg) -> String {
    match &Vec::from_iter(leg.tied.iter().map(|case| &*case.name))[..] {
        [] => String::new(),
        names => format!(", tied with {}", listed(names)),
    }
}

fn slower(leg: &Leg) -> &'static str {
    match leg.speedup().map(|speedup| speedup.ratio) {
        Some(ratio) if ratio.value < 1.0 && !ratio.is_tie() => ": the baseline is the fastest",
        _ => "",
    }
}

fn no_ratio(leg: &Leg) -> &'static str {
    leg.to.map_or("no rival", |_| "too short to compare")
}

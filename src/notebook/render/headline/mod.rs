//! Each suite from its first implementation to its best, for the front page and the README.

mod rows;

pub(in crate::notebook) use rows::{HeadlineRow, rows};

use maud::{Markup, html};

use super::bars::{self, MOST_BARS};
use super::html::{figure, headings, marks, table, time_detail};
use super::inline;
use super::notes::listed;
use crate::chart::{Bar, Chart, Unit};
use crate::notebook::Resolved;
use crate::notebook::book_results::BookResults;
use crate::notebook::directive::{self, Directive};
use crate::notebook::scope::Scope;
use crate::report::table::{Align, Table};
use crate::results::model::{Measurement, Timing};
use crate::text::escape;

const CAPTION: &str =
    "Each row goes from a baseline to the fastest other implementation on that input.";
const FIRST_STEP: &str = " A first step has a smaller input, the largest that its baseline takes.";
const STEPS: &str = "Every step on the way, timed on the input of its row.";

/// `{{#headline}}`.
pub(in crate::notebook) fn block(rows: &[HeadlineRow]) -> Markup {
    let cell = |case: &Measurement, tie: &str| {
        html! { td.bb-words { code { (case.name) } small { (case.time_text()) (tie) } } }
    };
    let cells = |row: &HeadlineRow| {
        html! {
            th scope="row" { (row.title) small { (input(row)) } }
            (cell(row.from, ""))
            @if let Some(to) = row.to { (cell(to, &tie(row))) } @else { td {} }
            td.bb-words {
                @if let Some(speedup) = row.speedup() { (inline::ratio(speedup)) (slower(row)) }
                @else { (no_ratio(row)) }
                (marks(&row.view, [row.from].into_iter().chain(row.to)))
            }
        }
    };
    let table = table(
        headings(["Task", "From", "To", "Speed-up"]),
        rows.iter().map(cells),
    );
    html! {
        (figure("bb-table bb-headline", table, caption(rows)))
        (figure("", chart(rows).inline(), STEPS))
    }
}

/// The README's headline, as Markdown and as SVG. `words` are those of `{{#headline}}`.
pub(in crate::notebook) fn for_readme(
    results: &BookResults,
    words: &str,
) -> Resolved<(String, String)> {
    let parsed = directive::parse_words("headline", words).map_err(|cause| {
        format!("{cause}. Put a name that has spaces in backticks, as in `mine/by size`")
    })?;
    let Directive::Headline(entries) = parsed else {
        unreachable!("a headline's words are read as a headline");
    };
    let mut all = Vec::new();
    for entry in &entries {
        all.extend(rows(entry, &Scope::all(results, Some(&entry.suite))?[0])?);
    }
    Ok((markdown(&all), chart(&all).standalone()))
}

fn markdown(rows: &[HeadlineRow]) -> String {
    let columns = [
        ("task", Align::Left),
        ("input", Align::Left),
        ("from", Align::Left),
        ("time", Align::Right),
        ("to", Align::Left),
        ("time", Align::Right),
        ("speed-up (95% interval)", Align::Left),
    ];
    let cells = rows.iter().map(|row| {
        [
            row.title.clone(),
            input(row),
            row.from.name.clone(),
            row.from.time_text(),
            row.to
                .map(|to| to.name.clone() + &tie(row))
                .unwrap_or_default(),
            row.to.map(Measurement::time_text).unwrap_or_default(),
            (row.speedup()).map_or(no_ratio(row).into(), |speedup| {
                speedup.describe() + slower(row)
            }),
        ]
    });
    let mut machines = Vec::new();
    for row in rows {
        let machine = row.view.stored.suite.runs[row.from.run].machine.as_ref();
        let summary = machine.and_then(|machine| machine.summary());
        machines.extend(summary.filter(|summary| !machines.contains(summary)));
    }
    let machines = match machines.join("; ") {
        none if none.is_empty() => none,
        machines => format!(" Measured on: {}.", escape::html(&machines)),
    };
    format!(
        "{}\n{}{machines}\n",
        Table::new(columns, cells).markdown(),
        escape::html(&caption(rows))
    )
}

/// Every implementation's time on each row's input, or only the ends where those are too many.
fn chart(rows: &[HeadlineRow]) -> Chart {
    let is_crowded = rows.iter().map(|row| row.on_input.len()).sum::<usize>() > MOST_BARS / 2;
    let mut bars = Vec::new();
    for row in rows.iter().filter(|row| !is_first_step(row)) {
        let ends = Vec::from_iter([row.from].into_iter().chain(row.to));
        let steps = if is_crowded || row.to.is_none() {
            &ends
        } else {
            &row.on_input
        };
        for case in steps {
            let mut implementations = row.view.group.implementations.iter();
            bars.push(Bar {
                name: format!("{}: {}", row.view.title(), case.name),
                style: implementations
                    .position(|known| known.name == case.name)
                    .unwrap_or(0),
                value: case.time(),
                interval: case.timing().and_then(Timing::interval),
                label: case.time_text(),
                tip: format!(
                    "{}{}: {}",
                    case.name,
                    row.view.at(&case.input),
                    time_detail(case)
                ),
            });
        }
    }
    bars.truncate(MOST_BARS);
    bars::described(STEPS, "Time", Unit::Nanoseconds, bars)
}

fn caption(rows: &[HeadlineRow]) -> String {
    let mut caption = CAPTION.to_owned();
    if rows.iter().any(is_first_step) {
        caption += FIRST_STEP;
    }
    let left_out = Vec::from_iter(rows.iter().flat_map(|row| &row.left_out).copied());
    if !left_out.is_empty() {
        caption += &format!(
            " Left out, having no rivals to compare: {}.",
            listed(&left_out)
        );
    }
    caption
}

fn is_first_step(row: &HeadlineRow) -> bool {
    row.to.is_some() && row.on_input.is_empty()
}

fn input(row: &HeadlineRow) -> String {
    row.view.group.input_text(&row.from.input)
}

/// `, tied with merge`, or nothing.
fn tie(row: &HeadlineRow) -> String {
    match &Vec::from_iter(row.tied.iter().map(|case| &*case.name))[..] {
        [] => String::new(),
        names => format!(", tied with {}", listed(names)),
    }
}

fn slower(row: &HeadlineRow) -> &'static str {
    match row.speedup().map(|speedup| speedup.ratio) {
        Some(ratio) if ratio.value < 1.0 && !ratio.is_tie() => ": the baseline is the fastest",
        _ => "",
    }
}

fn no_ratio(row: &HeadlineRow) -> &'static str {
    row.to.and(row.from.why_no_ratio()).unwrap_or("no rival")
}

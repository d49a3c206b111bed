//! Each suite from its first implementation to its best, for the front page and the README.

mod panels;
mod rows;

pub(in crate::notebook) use rows::{HeadlineRow, rows};

use maud::{Markup, html};

use super::html::{figure, headings, marks, table};
use super::inline;
use super::notes::listed;
use crate::chart::Chart;
use crate::notebook::Resolved;
use crate::notebook::book_results::BookResults;
use crate::notebook::directive::{self, Directive};
use crate::notebook::scope::Scope;
use crate::report::table::{Align, Table};
use crate::results::model::Measurement;
use crate::text::escape;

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
                (marks(&row.view, row.ends().into_iter().chain(row.tied.iter().copied())))
            }
        }
    };
    let table = table(
        headings(["Task", "From", "To", "Speed-up"]),
        rows.iter().map(cells),
    );
    html! {
        (figure("bb-table bb-headline", table, caption(rows)))
        @for panel in panels::panels(rows) { (panel.html()) }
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
    let panels = panels::panels(&all);
    let charts = Vec::from_iter(
        panels
            .iter()
            .map(|panel| (Some(&*panel.heading), &panel.chart)),
    );
    Ok((markdown(&all), Chart::stacked(&charts)))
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

fn caption(rows: &[HeadlineRow]) -> String {
    let with_rival = rows.iter().filter(|row| row.to.is_some()).count();
    let way = "goes from a baseline to the fastest other implementation on that input.";
    let mut caption = match with_rival {
        0 => "Each row gives the time of a benchmark that has no rival.".into(),
        all if all == rows.len() => format!("Each row {way}"),
        _ => format!("Each row that has a rival {way}"),
    };
    let mut unranked = Vec::new();
    for row in rows.iter().filter(|row| row.to.is_some()) {
        let others = row
            .on_input()
            .into_iter()
            .filter(|case| case.name != row.from.name);
        let idle = others.filter(|case| case.timing().is_some() && case.work().is_none());
        unranked.extend(idle.map(|case| &*case.name));
    }
    let left_out = Vec::from_iter(rows.iter().flat_map(|row| &row.left_out).copied());
    for (names, words) in [
        (unranked, "Not ranked, being no slower than an empty call"),
        (left_out, "Left out, having no rivals to compare"),
    ] {
        if !names.is_empty() {
            caption += &format!(" {words}: {}.", listed(&names));
        }
    }
    caption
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

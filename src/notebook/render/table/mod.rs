//! `{{#table}}`: times, as a list or as a grid of implementations against inputs.

pub(super) mod grid;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use maud::{Markup, html};

use self::grid::Cell;
use super::html::{
    allocations_text, capitalised, figure, headings, joined, labelled, mark, marks, stale_mark,
    table, time_detail,
};
use crate::notebook::Resolved;
use crate::notebook::scope::View;
use crate::results::comparison::Comparison;
use crate::results::describe::short_input;
use crate::results::model::{Measurement, Outcome};
use crate::results::ranking::{self, Ranked, Standing};
use crate::text::units;

/// With more implementations and more inputs than this, a table is a list.
const MOST_COLUMNS: usize = 24;
/// More inputs than this go down the side, however many implementations there are.
const MOST_INPUTS_ACROSS: usize = 12;
const MOST_REASONS: usize = 12;

pub(super) fn times(view: &View) -> Resolved<Markup> {
    let ranking = view.ranking();
    let measurements = || ranking.iter().map(|ranked| ranked.measurement);
    if measurements().all(|measurement| matches!(measurement.outcome, Outcome::LeftOut(_))) {
        return Err("these results have nothing to put in this table".into());
    }
    let mut labels: Vec<&str> = measurements()
        .map(|measurement| &*measurement.input)
        .collect();
    labels.dedup();
    let (inputs, names) = (labels.len(), view.chosen.len());
    let is_grid =
        (2..=MOST_COLUMNS).contains(&inputs.min(names)) && inputs * names <= 3 * ranking.len();

    let title = view.title();
    let (body, caption) = match labels[..] {
        [only] => {
            let caption = format!("{title}: the time of one call{}.", view.at(only));
            (list(view, &ranking, false), caption)
        }
        _ if is_grid => (grid(view, &ranking, &labels), grid_caption(view, &ranking)),
        _ => (
            list(view, &ranking, true),
            format!("{title}: the time of one call."),
        ),
    };
    let notes = [
        Some(caption),
        Some(ranking::footnote(ranking::comparisons(&ranking))).filter(|note| !note.is_empty()),
        view.group.replay_note(measurements()),
    ];
    let caption =
        html! { (joined(notes.into_iter().flatten(), " ")) (marks(view, measurements())) };
    Ok(figure("bb-table bb-wide", body, caption))
}

fn grid_caption(view: &View, ranking: &[Ranked]) -> String {
    let ratios = match ranking::comparisons(ranking).next() {
        Some(_) => ", and its ratio to the fastest on that input",
        None => "",
    };
    let mut caption = format!("{}: the time of one call{ratios}.", view.title());
    if ranking
        .iter()
        .any(|ranked| ranked.standing == Standing::Tied)
    {
        caption += " ≈ marks times with no measurable difference between them.";
    }
    let mut reasons: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for measurement in ranking.iter().map(|ranked| ranked.measurement) {
        if let Some(reason) = measurement.outcome.reason().or(measurement.why_no_ratio()) {
            let is_own = !matches!(measurement.outcome, Outcome::LeftOut(_));
            reasons
                .entry(reason)
                .or_default()
                .extend(is_own.then_some(&*measurement.name));
        }
    }
    caption.extend(
        reasons
            .into_iter()
            .take(MOST_REASONS)
            .map(|(reason, names)| match Vec::from_iter(names).join(", ") {
                names if names.is_empty() => format!(" Some are {reason}."),
                names => format!(" {names}: {reason}."),
            }),
    );
    caption
}

/// A row a measurement, with a column for whatever any of them has.
fn list(view: &View, ranking: &[Ranked], with_input: bool) -> Markup {
    type Column = (
        &'static str,
        Option<&'static str>,
        fn(&Ranked) -> Option<String>,
    );
    let is_ranked = ranking.iter().any(|ranked| ranked.comparison().is_some());
    let standing = if is_ranked {
        "Against the fastest"
    } else {
        "Note"
    };
    let columns: [Column; 4] = [
        ("Throughput", None, |ranked| {
            ranked.measurement.throughput_text()
        }),
        ("Memory", None, |ranked| ranked.measurement.memory_text()),
        ("Allocations", None, |ranked| {
            Some(units::grouped(ranked.measurement.allocations?.count))
        }),
        (standing, Some("bb-words"), |ranked| {
            Some(ranked.describe()).filter(|text| !text.is_empty())
        }),
    ];
    let columns: Vec<&Column> = (columns.iter())
        .filter(|(.., text)| ranking.iter().any(|ranked| text(ranked).is_some()))
        .collect();
    let mut metrics = Vec::from_iter(&view.group.metrics);
    metrics.retain(|metric| {
        ranking
            .iter()
            .any(|ranked| metric.figure_of(ranked.measurement).is_some())
    });
    let styles = styles(view);
    let rows = ranking.iter().map(|ranked| {
        let measurement = ranked.measurement;
        html! {
            th scope="row" {
                (labelled(styles[&*measurement.name], &measurement.name)) (own_marks(view, measurement))
            }
            @if with_input { (Cell::text(&short_input(&measurement.input)).html(None)) }
            (time_cell(ranked).html(None))
            @for metric in &metrics {
                @let reading = measurement.metrics.get(&metric.name);
                td title=[reading.map(|it| metric.detail(it))] { (metric.figure_of(measurement).unwrap_or_default()) }
            }
            @for (_, class, text) in &columns { td class=[class] { (text(ranked).unwrap_or_default()) } }
        }
    });
    let subject = if view.group.unrelated {
        "Benchmark"
    } else {
        "Implementation"
    };
    let head = html! {
        (headings([subject]))
        @if with_input { (headings([axis(view)])) }
        (headings(["Time"]))
        (headings(metrics.iter().map(|metric| capitalised(&metric.name))))
        @for (title, class, _) in &columns { th class=[class] scope="col" { (title) } }
    };
    table(head, rows)
}

/// Implementations against inputs, with the longer list down the side.
fn grid(view: &View, ranking: &[Ranked], labels: &[&str]) -> Markup {
    let cells: HashMap<(&str, &str), &Ranked> = (ranking.iter())
        .map(|ranked| {
            (
                (&*ranked.measurement.name, &*ranked.measurement.input),
                ranked,
            )
        })
        .collect();
    let mut rows = vec![vec![Cell::text(&axis(view))]];
    rows[0].extend(labels.iter().map(|label| Cell::text(&short_input(label))));
    for (n, &style) in view.chosen.iter().enumerate() {
        let mut row = vec![Cell::name(style, view.name(n))];
        let ranked = labels
            .iter()
            .map(|label| cells.get(&(view.name(n), *label)));
        row.extend(
            ranked.map(|ranked| ranked.map_or_else(Cell::default, |it| grid_cell(view, it))),
        );
        rows.push(row);
    }
    if labels.len() > view.chosen.len().min(MOST_INPUTS_ACROSS) && view.chosen.len() <= MOST_COLUMNS
    {
        let column = |n: usize| rows.iter().map(|row| row[n].clone()).collect();
        rows = (0..=labels.len()).map(column).collect();
    }
    grid::tables(&rows)
}

fn grid_cell(view: &View, ranked: &Ranked) -> Cell {
    let measurement = ranked.measurement;
    let mut cell = time_cell(ranked);
    match ranked.standing {
        Standing::Unranked if measurement.why_no_ratio().is_some() => cell.note("not ranked"),
        Standing::Unranked | Standing::Alone => {}
        Standing::Fastest => cell.note("fastest"),
        Standing::Tied => cell.note("≈ 1.00×"),
        Standing::Behind(comparison) => {
            let tie = if comparison.ratio.is_tie() {
                "≈ "
            } else {
                ""
            };
            let (ratio, range) = brief(comparison);
            let ratio = format!("{tie}{ratio}");
            match comparison.ratio.interval {
                Some(_) => cell.ratio(&ratio, &format!("({range})")),
                None => cell.note(&ratio),
            }
        }
    }
    let allocations = allocations_text(measurement, "alloc");
    let others = [measurement.throughput_text(), allocations];
    for text in others.iter().flatten() {
        cell.note(text);
    }
    for metric in &view.group.metrics {
        if let Some(figure) = metric.figure_of(measurement) {
            cell.note(&format!("{} {figure}", metric.name));
        }
    }
    cell.mark(own_marks(view, measurement));
    cell
}

/// A ratio and its range. Written out, those in the millions would make a column twice as wide.
fn brief(comparison: Comparison) -> (String, String) {
    let ratio = comparison.ratio;
    if ratio.value < 1e4 {
        return (comparison.ratio_text(), comparison.range());
    }
    let range = ratio.interval.map(|interval| {
        let (low, high) = (
            units::round_down(interval.low, 3),
            units::round_up(interval.high, 3),
        );
        format!("{}–{}", units::count(low), units::count(high))
    });
    (
        format!("{}×", units::count(ratio.value)),
        range.unwrap_or_default(),
    )
}

/// A time with its emphasis and its explanation.
fn time_cell(ranked: &Ranked) -> Cell {
    let measurement = ranked.measurement;
    let mut lines = vec![time_detail(measurement)];
    if measurement.timing().is_some() {
        lines.extend(Some(ranked.describe()).filter(|text| !text.is_empty()));
        lines.extend(
            measurement
                .memory_text()
                .map(|text| format!("memory: {text}")),
        );
    }
    let mut cell = Cell::text(&measurement.time_text());
    (cell.class, cell.title) = (emphasis(ranked), Some(lines.join("\n")));
    cell
}

/// What sets one measurement apart from the rest of its table.
fn own_marks(view: &View, measurement: &Measurement) -> Markup {
    let runs = &view.stored.suite.runs;
    let run = &runs[measurement.run];
    let (word, why) = match run.day() {
        _ if measurement.timing().is_none() => return Markup::default(),
        Some(day) => (
            "earlier run",
            format!("The latest run left this out; it dates from {day}."),
        ),
        None => (
            "undated run",
            "This is not from the latest run, and its own has no date.".into(),
        ),
    };
    html! {
        (stale_mark(view.provenance(&[measurement])))
        @if runs.iter().any(|other| other.date > run.date) { (mark(word, &why)) }
    }
}

fn emphasis(ranked: &Ranked) -> &'static str {
    match ranked.standing {
        Standing::Fastest => "bb-best",
        _ if ranked.measurement.timing().is_none() => "bb-missing",
        _ => "",
    }
}

pub(super) fn axis(view: &View) -> String {
    capitalised(view.group.axis.as_deref().unwrap_or("input"))
}

/// Each implementation's place in its group, which picks its colour.
pub(super) fn styles<'a>(view: &View<'a>) -> HashMap<&'a str, usize> {
    view.chosen
        .iter()
        .map(|&index| (&*view.group.implementations[index].name, index))
        .collect()
}

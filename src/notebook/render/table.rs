//! Tables of times and of growth.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::html::{capitalised, figure, headings, labelled, marks, table, time_detail};
use crate::notebook::Resolved;
use crate::notebook::scope::View;
use crate::results::describe::short_input;
use crate::results::model::{Input, Measurement, Outcome};
use crate::results::ranking::{self, Ranked, Standing};
use crate::stats::growth;
use crate::text::{escape::html, units};

/// A grid with more columns than this is turned on its side, or becomes a list.
const MOST_COLUMNS: usize = 12;

pub(super) fn times(view: &View) -> Resolved<String> {
    let ranking = view.ranking();
    if ranking
        .iter()
        .all(|each| matches!(each.measurement.outcome, Outcome::LeftOut(_)))
    {
        return Err("these results have nothing to put in this table".into());
    }
    let mut labels: Vec<&str> = ranking
        .iter()
        .map(|each| &*each.measurement.input)
        .collect();
    labels.dedup();
    let (inputs, names) = (labels.len(), view.chosen.len());
    let is_grid = inputs.min(names) > 1
        && inputs.min(names) <= MOST_COLUMNS
        && inputs * names <= 3 * ranking.len();

    let (body, mut caption) = match labels[..] {
        [only] => (
            list(view, &ranking, false),
            format!("{}{}.", view.title(), view.at(only)),
        ),
        _ if is_grid => (grid(view, &ranking, &labels), grid_caption(view, &ranking)),
        _ => (list(view, &ranking, true), format!("{}.", view.title())),
    };
    caption = format!(
        "{caption} {}",
        ranking::footnote(ranking::comparisons(&ranking))
    );
    let marks = marks(view, ranking.iter().map(|each| each.measurement));
    Ok(figure(
        if is_grid {
            "bb-table bb-wide"
        } else {
            "bb-table"
        },
        &body,
        &(html(caption.trim_end()) + &marks),
    ))
}

fn grid_caption(view: &View, ranking: &[Ranked]) -> String {
    let mut caption = format!(
        "{}: each time, and its ratio to the fastest on that input with the interval.",
        view.title()
    );
    if ranking.iter().any(|each| each.standing == Standing::Tied) {
        caption += " ≈ marks times with no measurable difference between them.";
    }
    let mut reasons: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for measurement in ranking.iter().map(|each| each.measurement) {
        if let Some(reason) = measurement.outcome.reason() {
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
            .take(MOST_COLUMNS)
            .map(|(reason, names)| match Vec::from_iter(names).join(", ") {
                names if names.is_empty() => format!(" Some are {reason}."),
                names => format!(" {names}: {reason}."),
            }),
    );
    caption
}

/// A row a measurement.
fn list(view: &View, ranking: &[Ranked], with_input: bool) -> String {
    type Cell = fn(&Ranked) -> Option<String>;
    let columns: [(&str, Cell); 4] = [
        ("Time", |each| Some(each.measurement.time_text())),
        ("Throughput", |each| each.measurement.throughput_text()),
        ("Memory", |each| each.measurement.memory_text()),
        ("Against the fastest", |each| {
            Some(each.describe()).filter(|text| !text.is_empty())
        }),
    ];
    let columns: Vec<_> = columns
        .iter()
        .filter(|(_, cell)| ranking.iter().any(|each| cell(each).is_some()))
        .collect();
    let styles = styles(view);
    let rows = ranking.iter().map(|each| {
        let measurement = each.measurement;
        let name = labelled(styles[&*measurement.name], &measurement.name);
        let mut row = format!(
            "<th scope=\"row\">{name}{}</th>",
            own_marks(view, measurement)
        );
        if with_input {
            row += &format!("<td>{}</td>", html(&short_input(&measurement.input)));
        }
        for (title, cell) in &columns {
            let attributes = match *title {
                "Time" => format!(
                    " class=\"{}\" title=\"{}\"",
                    emphasis(each),
                    html(&time_detail(measurement))
                ),
                "Against the fastest" => " class=\"bb-words\"".into(),
                _ => String::new(),
            };
            row += &format!(
                "<td{attributes}>{}</td>",
                html(&cell(each).unwrap_or_default())
            );
        }
        row
    });
    let axis = axis(view);
    let titles = ["Implementation"]
        .into_iter()
        .chain(with_input.then_some(&*axis))
        .chain(columns.iter().map(|column| column.0));
    table(&headings(titles), rows)
}

/// Implementations against inputs, with the longer list down the side.
fn grid(view: &View, ranking: &[Ranked], labels: &[&str]) -> String {
    let cells: HashMap<(&str, &str), &Ranked> = ranking
        .iter()
        .map(|each| ((&*each.measurement.name, &*each.measurement.input), each))
        .collect();
    let cell = |n: usize, label: &str| {
        cells
            .get(&(view.name(n), label))
            .map_or("<td></td>".into(), |each| grid_cell(view, each))
    };
    let names = 0..view.chosen.len();
    let name = |n: usize, scope: &str| {
        format!(
            "<th scope=\"{scope}\">{}</th>",
            labelled(view.chosen[n], view.name(n))
        )
    };

    if labels.len() <= MOST_COLUMNS && labels.len() <= names.len() {
        let head = headings(
            [axis(view)]
                .into_iter()
                .chain(labels.iter().map(|label| short_input(label))),
        );
        table(
            &head,
            names.map(|n| {
                name(n, "row")
                    + &labels
                        .iter()
                        .map(|label| cell(n, label))
                        .collect::<String>()
            }),
        )
    } else {
        let head =
            headings([axis(view)]) + &names.clone().map(|n| name(n, "col")).collect::<String>();
        let row = |label: &&str| {
            let cells: String = names.clone().map(|n| cell(n, label)).collect();
            format!(
                "<th scope=\"row\">{}</th>{cells}",
                html(&short_input(label))
            )
        };
        table(&head, labels.iter().map(row))
    }
}

fn grid_cell(view: &View, ranked: &Ranked) -> String {
    let measurement = ranked.measurement;
    let mut notes = match ranked.standing {
        Standing::Unranked | Standing::Alone => vec![],
        Standing::Fastest => vec!["fastest".into()],
        Standing::Tied => vec!["≈ 1.00×".into()],
        Standing::Behind(each) => {
            let tie = if each.ratio.is_tie() { "≈ " } else { "" };
            // Written out, ratios in the millions would push the last columns off the page.
            let brief = |ratio: f64| {
                if ratio < 1e4 {
                    units::significant(ratio)
                } else {
                    units::count(ratio)
                }
            };
            let range = each
                .ratio
                .interval
                .map(|it| format!("({}–{})", brief(it.low), brief(it.high)));
            [format!("{tie}{}×", brief(each.ratio.value))]
                .into_iter()
                .chain(range)
                .collect()
        }
    };
    notes.extend(measurement.throughput_text());
    let notes: String = notes
        .iter()
        .map(|note| format!("<small>{}</small>", html(note)))
        .collect();
    let tooltip = match measurement.timing() {
        Some(_) => format!("{}\n{}", time_detail(measurement), ranked.describe()),
        None => time_detail(measurement),
    };
    let (class, time, marks) = (
        emphasis(ranked),
        measurement.time_text(),
        own_marks(view, measurement),
    );
    format!(
        "<td class=\"{class}\" title=\"{}\">{time}{notes}{marks}</td>",
        html(tooltip.trim_end())
    )
}

/// What sets one measurement apart from the rest of its table.
fn own_marks(view: &View, measurement: &Measurement) -> String {
    let stale = marks(
        &View {
            is_fallback: false,
            chosen: Vec::new(),
            ..*view
        },
        [measurement],
    );
    let runs = &view.stored.suite.runs;
    let date = &runs[measurement.run].date;
    if measurement.timing().is_none() || runs.iter().all(|run| run.date <= *date) {
        return stale;
    }
    let which = if date.is_some() { "earlier" } else { "undated" };
    format!("{stale} <span class=\"bb-mark\">{which} run</span>")
}

fn emphasis(ranked: &Ranked) -> &'static str {
    match ranked.standing {
        Standing::Fastest => "bb-best",
        _ if ranked.measurement.timing().is_none() => "bb-missing",
        _ => "",
    }
}

pub(super) fn growth(view: &View) -> Resolved<String> {
    let ranking = view.ranking();
    let times: HashMap<(&str, &str), f64> = (ranking.iter().map(|each| each.measurement))
        .filter_map(|each| Some(((&*each.name, &*each.input), each.median()?)))
        .collect();
    let slope = |n: usize, step: &[Input]| {
        let point = |input: &Input| {
            View::work(input).zip(times.get(&(view.name(n), &*input.label)).copied())
        };
        growth::slope(point(&step[0])?, point(&step[1])?)
    };
    let names = 0..view.chosen.len();
    let steps: Vec<&[Input]> = view
        .group
        .inputs
        .windows(2)
        .filter(|step| names.clone().any(|n| slope(n, step).is_some()))
        .collect();
    if steps.is_empty() {
        return Err("growth needs times at two or more inputs that are sizes".into());
    }
    let head = headings([axis(view)])
        + &names
            .clone()
            .map(|n| {
                format!(
                    "<th scope=\"col\">{}</th>",
                    labelled(view.chosen[n], view.name(n))
                )
            })
            .collect::<String>();
    let rows = steps.iter().map(|step| {
        let cells = names.clone().map(|n| {
            slope(n, step).map_or("<td></td>".into(), |slope| format!("<td>{slope:.2}</td>"))
        });
        let span = format!(
            "{} → {}",
            short_input(&step[0].label),
            short_input(&step[1].label)
        );
        format!(
            "<th scope=\"row\">{}</th>{}",
            html(&span),
            cells.collect::<String>()
        )
    });
    let caption = format!(
        "Local slopes of time against work. At 1 the time per {} is constant; at 2 it grows with the work.",
        view.work_unit()
    );
    let marks = marks(view, ranking.iter().map(|each| each.measurement));
    Ok(figure(
        "bb-table",
        &table(&head, rows),
        &(html(&caption) + &marks),
    ))
}

fn axis(view: &View) -> String {
    capitalised(view.group.axis.as_deref().unwrap_or("input"))
}

/// Each implementation's place in its group, which picks its colour.
pub(super) fn styles<'a>(view: &View<'a>) -> HashMap<&'a str, usize> {
    view.chosen
        .iter()
        .map(|&index| (&*view.group.implementations[index].name, index))
        .collect()
}

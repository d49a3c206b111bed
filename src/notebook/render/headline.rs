//! Each suite's first implementation against its best, for the front page and the README.

use super::html::{code, figure, headings, marks, table, time_detail};
use super::{bars, inline};
use crate::chart::{Bar, Chart, Unit};
use crate::notebook::Resolved;
use crate::notebook::directive::Selection;
use crate::notebook::scope::{Scope, View};
use crate::report::table::{Align, Table};
use crate::results::comparison::Comparison;
use crate::results::model::{Measurement, Outcome, Timing};
use crate::text::escape::html;

const CAPTION: &str = "The best implementation is the fastest on the largest input. Both are timed on the largest input that the first one takes.";

pub(in crate::notebook) struct Row<'a> {
    view: View<'a>,
    first: &'a Measurement,
    best: &'a Measurement,
    speedup: Comparison,
}

impl<'a> Row<'a> {
    pub(in crate::notebook) fn of(scope: &Scope<'a>) -> Resolved<Self> {
        let all = scope.view(&Selection::default())?;
        let ranking = all.ranking();
        let measurements = || ranking.iter().map(|each| each.measurement);
        if measurements().any(|each| matches!(each.outcome, Outcome::LeftOut(_))) {
            return Err(format!(
                "a headline needs a full run of `{}`",
                scope.stored.suite.name
            ));
        }
        let best = ranking
            .iter()
            .rfind(|each| each.leads())
            .map(|each| each.measurement);
        let best = all
            .group
            .implementations
            .iter()
            .position(|each| best.is_some_and(|best| best.name == each.name));
        let view = View {
            chosen: vec![0, best.ok_or("these results have no times")?],
            ..all
        };
        let (first, best) = view
            .pairs()
            .pop()
            .ok_or("the first and the best implementation share no input")?;
        let speedup = Comparison::of(first, best).ok_or("a time of zero has no ratio")?;
        Ok(Self {
            view,
            first,
            best,
            speedup,
        })
    }

    fn input(&self) -> String {
        self.view.group.input_text(&self.first.input)
    }
}

pub(in crate::notebook) fn block(rows: &[Row]) -> String {
    let cell = |each: &Measurement| {
        format!(
            "<td class=\"bb-words\">{}<small>{}</small></td>",
            code(&each.name),
            each.time_text()
        )
    };
    let row = |row: &Row| {
        let (title, input) = (html(row.view.title()), html(&row.input()));
        let speedup = inline::ratio(row.speedup) + &marks(&row.view, [row.first, row.best]);
        format!(
            "<th scope=\"row\">{title}<small>{input}</small></th>{}{}<td class=\"bb-words\">{speedup}</td>",
            cell(row.first),
            cell(row.best)
        )
    };
    figure(
        "bb-table bb-headline",
        &table(
            &headings(["Suite", "First", "Best", "Speed-up"]),
            rows.iter().map(row),
        ),
        CAPTION,
    )
}

pub(in crate::notebook) fn markdown(rows: &[Row]) -> String {
    let titles = [
        "suite",
        "input",
        "first",
        "time",
        "best",
        "time",
        "speed-up (95% interval)",
    ];
    let columns = titles.map(|title| {
        (
            title,
            if title == "time" {
                Align::Right
            } else {
                Align::Left
            },
        )
    });
    let cells = rows.iter().map(|row| {
        let (first, best) = (row.first, row.best);
        [
            row.view.title().into(),
            row.input(),
            first.name.clone(),
            first.time_text(),
            best.name.clone(),
            best.time_text(),
            row.speedup.describe(),
        ]
    });
    let machine = rows.first().and_then(|row| {
        row.view.stored.suite.runs[row.first.run]
            .machine
            .as_ref()?
            .summary()
    });
    let machine = machine
        .map(|machine| format!(" Measured on: {}.", html(&machine)))
        .unwrap_or_default();
    format!(
        "{}\n{CAPTION}{machine}\n",
        Table::new(columns, cells).markdown()
    )
}

pub(in crate::notebook) fn chart(rows: &[Row]) -> Chart {
    let bars = rows.iter().flat_map(|row| {
        [row.first, row.best]
            .into_iter()
            .zip(&row.view.chosen)
            .map(|(each, &style)| Bar {
                name: format!("{}: {}", row.view.title(), each.name),
                style,
                value: each.median(),
                interval: each.timing().and_then(Timing::interval),
                label: each.time_text() + &row.view.at(&each.input),
                tip: time_detail(each),
            })
    });
    bars::described(
        "Each suite's first and best implementation.",
        "Time",
        Unit::Nanoseconds,
        bars.collect(),
    )
}

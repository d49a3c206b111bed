//! A quantity against a second parameter: a chart for each input.

use std::collections::{HashMap, HashSet};

use super::bars::{self, MOST_BARS};
use super::drawing::{Caption, Drawing, MOST_CHARTS};
use super::html::capitalised;
use super::lines::{self, MOST_SERIES};
use super::notes::listed;
use super::quantity::Quantity;
use crate::chart::{Bar, Point, Series, Unit};
use crate::notebook::Resolved;
use crate::notebook::directive::Plot;
use crate::notebook::scope::View;
use crate::results::model::Measurement;
use crate::results::size;

/// One value of the parameter, and what was measured at it.
struct Column<'v> {
    value: &'v str,
    view: &'v View<'v>,
    quantity: Quantity<'v>,
    by_input: HashMap<&'v str, Vec<&'v Measurement>>,
}

/// The `siblings` differ only in the value of the parameter `name`.
pub(super) fn charts(
    plot: &Plot,
    name: &str,
    siblings: &[View],
    title: &str,
) -> Resolved<Vec<Drawing>> {
    let (mut columns, mut labels, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    for view in siblings {
        let mut by_input: HashMap<&str, Vec<&Measurement>> = HashMap::new();
        for case in view.measurements() {
            by_input.entry(&case.input).or_default().push(case);
            labels.extend(seen.insert(&*case.input).then_some(&*case.input));
        }
        columns.push(Column {
            value: (view.group.parameter.as_ref()).map_or("", |own| &own.value),
            quantity: Quantity::new(plot, view)?,
            view,
            by_input,
        });
    }
    let drawings = (labels.iter()).filter_map(|label| chart(name, &columns, label, title));
    let drawings = Vec::from_iter(drawings.take(MOST_CHARTS + 1));
    match drawings.is_empty() {
        true => Err(columns[0].quantity.nothing_to_draw()),
        false => Ok(drawings),
    }
}

type LabelledBars<'a> = Vec<(&'a str, Bar)>;

/// Lines where the values are numbers, and else bars.
fn chart(name: &str, columns: &[Column], label: &str, title: &str) -> Option<Drawing> {
    let Column { view, quantity, .. } = &columns[0];
    let mut rivals: Vec<(&str, usize, LabelledBars)> = Vec::new();
    let (mut numbers, mut drawn) = (HashMap::new(), Vec::new());
    for column in columns {
        let styles = super::table::styles(column.view);
        for &case in column.by_input.get(label).into_iter().flatten() {
            let number = *numbers.entry(&*case.name).or_insert_with(|| {
                rivals.push((&case.name, styles[&*case.name], Vec::new()));
                rivals.len() - 1
            });
            let text = format!("{}, {}", case.name, column.value);
            let mut bar = bars::bar(&column.quantity, case, text, rivals[number].1);
            bar.tip = format!("{name} {}, {}", column.value, bar.tip);
            rivals[number].2.push((column.value, bar));
            drawn.push(case);
        }
    }
    let has_value = |bars: &[(&str, Bar)]| bars.iter().any(|(_, bar)| bar.value.is_some());
    let (mut rivals, empty): (Vec<_>, Vec<_>) =
        rivals.into_iter().partition(|(.., bars)| has_value(bars));
    rivals.first()?;

    let mut all = rivals.iter().flat_map(|(.., bars)| bars);
    let mut caption = Caption::new(
        title,
        &format!("{} against {name}{}", quantity.name(), view.at(label)),
        &quantity.guide(all.any(|(_, bar)| bar.interval.is_some())),
    );
    if !empty.is_empty() {
        let names = listed(&Vec::from_iter(empty.iter().map(|(name, ..)| *name)));
        (caption.notes).push(format!(
            "Not drawn, having no {}: {names}.",
            quantity.name()
        ));
    }
    let values = Vec::from_iter(columns.iter().map(|column| column.value));
    let is_numeric = values.len() > 1
        && values.iter().all(|value| number(value).is_some())
        && !size::are_versions(&values);
    let as_lines = is_numeric && *quantity.plot != Plot::Bars;
    let most = match as_lines {
        true => MOST_SERIES,
        false => (MOST_BARS / columns.len()).max(1),
    };
    if rivals.len() > most {
        rivals.truncate(most);
        (caption.notes).push(format!("Only the first {most} implementations are drawn."));
    }
    let chart = if as_lines {
        let series = (rivals.into_iter()).map(|(name, style, bars)| series(name, style, bars));
        lines::described(
            &caption.text,
            quantity,
            (name, Unit::Count),
            series.collect(),
            Vec::new(),
        )
    } else {
        // Rivals stand together, value by value.
        let mut bars = Vec::from_iter(rivals.into_iter().flat_map(|(.., bars)| bars));
        bars.sort_by_cached_key(|(value, _)| values.iter().position(|known| known == value));
        let (axis, bars) = (capitalised(&quantity.axis_label()), bars.into_iter());
        bars::described(
            &caption.text,
            &axis,
            quantity.unit(),
            bars.map(|(_, bar)| bar).collect(),
        )
    };
    Some(caption.under(chart, view, &drawn))
}

fn series(name: &str, style: usize, bars: Vec<(&str, Bar)>) -> Series {
    let mut points = Vec::from_iter(bars.into_iter().filter_map(|(value, bar)| {
        Some(Point {
            x: number(value)?,
            y: bar.value?,
            interval: bar.interval,
            tip: bar.tip,
        })
    }));
    points.sort_by(|a, b| a.x.total_cmp(&b.x));
    Series {
        name: name.into(),
        style,
        points,
    }
}

/// Unlike a size, a parameter may be negative, as a compression level is.
fn number(value: &str) -> Option<f64> {
    match value.strip_prefix('-') {
        Some(size) => size::of(size).map(|size| -size),
        None => size::of(value),
    }
}

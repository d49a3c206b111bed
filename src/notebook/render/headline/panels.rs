//! A chart for each row of a headline, with an axis of its own.

use super::rows::HeadlineRow;
use crate::chart::{Bar, Unit};
use crate::notebook::render::bars::{self, MOST_BARS};
use crate::notebook::render::drawing::{Caption, Drawing, MOST_CHARTS};
use crate::notebook::render::html::time_detail;
use crate::notebook::render::notes::listed;
use crate::notebook::scope::View;
use crate::results::model::{Measurement, Outcome, Timing};

/// Every implementation on each row's input, or only the row's two where those are too many.
pub(super) fn panels(rows: &[HeadlineRow]) -> Vec<Drawing> {
    let drawn = &rows[..rows.len().min(MOST_CHARTS)];
    let is_crowded = drawn.iter().map(|row| row.on_input().len()).sum::<usize>() > MOST_BARS / 2;
    let mut panels = Vec::from_iter(drawn.iter().map(|row| match row.to {
        Some(_) if !is_crowded => panel(row, row.on_input()),
        _ => panel(row, row.ends()),
    }));
    if let Some(last) = panels.last_mut().filter(|_| drawn.len() < rows.len()) {
        (last.notes).push(format!("Only the first {MOST_CHARTS} rows are drawn."));
    }
    panels
}

fn panel(row: &HeadlineRow, cases: Vec<&Measurement>) -> Drawing {
    let view = &row.view;
    let (mut bars, mut shown, mut elsewhere) = (Vec::new(), cases.clone(), Vec::new());
    for case in cases {
        let mut bar = bar(view, case);
        // A bar for a smaller input would be compared with the others at a glance, so it is only words.
        if let Some(other) = last_timed(view, case) {
            let instead = format!("{}{}", other.time_text(), view.at(&other.input));
            bar.label = format!("not timed here; {instead}");
            bar.tip += &format!(". It takes {instead}.");
            shown.push(other);
            elsewhere.push(&*case.name);
        }
        bars.push(bar);
    }
    let guide = match bars.iter().any(|bar| bar.interval.is_some()) {
        true => ", with 95% intervals; less is faster.",
        false => "; less is faster.",
    };
    let at = view.at(&row.from.input);
    let mut caption = Caption::new(&row.title, &format!("time{at}"), guide);
    if !elsewhere.is_empty() {
        let names = listed(&elsewhere);
        (caption.notes).push(format!("No bar, having no time{at}: {names}."));
    }
    let chart = bars::described(&caption.text, &format!("Time{at}"), Unit::Nanoseconds, bars);
    caption.under(chart, view, &shown)
}

fn bar(view: &View, case: &Measurement) -> Bar {
    let mut implementations = view.group.implementations.iter();
    Bar {
        name: case.name.clone(),
        style: (implementations.position(|known| known.name == case.name)).unwrap_or(0),
        value: case.time(),
        interval: case.timing().and_then(Timing::interval),
        label: case.time_text(),
        tip: format!(
            "{}{}: {}",
            case.name,
            view.at(&case.input),
            time_detail(case)
        ),
    }
}

/// For a skipped benchmark, its implementation's time on the largest input that it takes.
fn last_timed<'a>(view: &View<'a>, case: &Measurement) -> Option<&'a Measurement> {
    if !matches!(case.outcome, Outcome::Skipped(_)) {
        return None;
    }
    let mut all = view.measurements().into_iter();
    all.rfind(|other| other.name == case.name && other.timing().is_some())
}

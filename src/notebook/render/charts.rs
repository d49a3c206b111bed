//! The charts that one `{{#chart}}` asks for, ready for a page or a file.

use super::html::{capitalised, figure, marks};
use super::quantity::Quantity;
use super::{bars, each_group, lines, paragraphs};
use crate::chart::Chart;
use crate::notebook::Resolved;
use crate::notebook::directive::{Plot, Selection};
use crate::notebook::scope::{Scope, View};
use crate::results::model::Measurement;
use crate::text::escape::html;

/// One directive's worth of figures. More would bury the page and slow the build.
pub(super) const MOST_CHARTS: usize = 24;

pub(in crate::notebook) struct Gallery {
    pub drawings: Vec<Drawing>,
    /// Sentences on the charts that are left out.
    pub notes: Vec<String>,
}

pub(in crate::notebook) struct Drawing {
    pub chart: Chart,
    /// What it shows, as in `sort: time against items`.
    pub heading: String,
    /// Sentences on what it leaves out.
    pub notes: Vec<String>,
    pub is_stale: bool,
    /// The heading, and how to read the chart.
    caption: String,
    marks: String,
}

/// The words under a chart.
pub(super) struct Caption {
    heading: String,
    pub text: String,
    pub notes: Vec<String>,
}

pub(in crate::notebook) fn draw(
    plot: &Plot,
    title: Option<&str>,
    selection: &Selection,
    scope: &Scope,
) -> Resolved<Gallery> {
    let mut views = views(plot, selection, scope)?;
    let is_alone = views.len() == 1;
    let is_cut = views.len() > MOST_CHARTS;
    views.truncate(MOST_CHARTS);
    let (drawings, mut notes) = each_group(&views, |view| {
        let title = match title {
            Some(title) if is_alone => title.into(),
            Some(title) => format!("{title}, {}", view.title()),
            None => view.title().to_owned(),
        };
        let quantity = Quantity::new(plot, view);
        if *plot != Plot::Bars && view.input.is_none() && view.group.is_sweep() {
            lines::chart(&quantity, view, &title).map(|drawing| vec![drawing])
        } else {
            bars::charts(&quantity, view, &title)
        }
    })?;
    let mut drawings = Vec::from_iter(drawings.into_iter().flatten());
    if is_cut || drawings.len() > MOST_CHARTS {
        drawings.truncate(MOST_CHARTS);
        notes.push(format!(
            "Only the first {MOST_CHARTS} charts are drawn; name a group or an input for the others."
        ));
    }
    Ok(Gallery { drawings, notes })
}

/// The groups to draw. A baseline is chosen first in each.
fn views<'a>(plot: &Plot, selection: &Selection, scope: &Scope<'a>) -> Resolved<Vec<View<'a>>> {
    let Plot::Speedup { baseline } = plot else {
        return scope.views(selection);
    };
    let mut with_baseline = selection.clone();
    with_baseline.names.retain(|name| name != baseline);
    with_baseline.names.insert(0, baseline.clone());
    let mut views = scope.views(&with_baseline)?;
    for view in views.iter_mut().filter(|_| selection.names.is_empty()) {
        let (baseline, count) = (view.chosen[0], view.group.implementations.len());
        (view.chosen).extend((0..count).filter(|&index| index != baseline));
    }
    Ok(views)
}

impl Caption {
    /// `guide` ends the sentence that `title` and `subject` begin.
    pub(super) fn new(title: &str, subject: &str, guide: &str) -> Self {
        let heading = match title {
            "" => capitalised(subject),
            _ => format!("{title}: {subject}"),
        };
        Self {
            text: format!("{heading}{guide}"),
            heading,
            notes: Vec::new(),
        }
    }

    /// Puts it under a chart of these measurements.
    pub(super) fn under(self, chart: Chart, view: &View, drawn: &[&Measurement]) -> Drawing {
        Drawing {
            chart,
            heading: self.heading,
            notes: self.notes,
            is_stale: drawn.iter().any(|case| view.stored.is_stale(case)),
            caption: self.text,
            marks: marks(view, drawn.iter().copied()),
        }
    }
}

impl Gallery {
    pub(super) fn html(&self) -> String {
        let figures = self.drawings.iter().map(|drawing| {
            let sentences = [&drawing.caption].into_iter().chain(&drawing.notes);
            let caption = Vec::from_iter(sentences.map(|sentence| html(sentence))).join(" ");
            figure("", &drawing.chart.inline(), &(caption + &drawing.marks))
        });
        figures.collect::<String>() + &paragraphs(&self.notes)
    }
}

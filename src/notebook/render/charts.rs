//! The charts that one `{{#chart}}` asks for, ready for a page or a file.

use maud::{Markup, html};

use super::drawing::{Drawing, MOST_CHARTS};
use super::notes::{each_group, paragraphs};
use super::quantity::Quantity;
use super::{bars, history, lines};
use crate::notebook::Resolved;
use crate::notebook::directive::{Plot, Selection};
use crate::notebook::scope::{Scope, View};

pub(in crate::notebook) struct Charts {
    pub drawings: Vec<Drawing>,
    /// Sentences on the charts that are left out.
    pub notes: Vec<String>,
}

pub(in crate::notebook) fn draw(
    plot: &Plot,
    title: Option<&str>,
    selection: &Selection,
    scope: &Scope,
) -> Resolved<Charts> {
    if *plot == Plot::History {
        return Ok(Charts {
            drawings: vec![history::chart(&scope.view(selection)?, title)?],
            notes: Vec::new(),
        });
    }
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
    Ok(Charts { drawings, notes })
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

impl Charts {
    pub(super) fn html(&self) -> Markup {
        html! { @for drawing in &self.drawings { (drawing.html()) } (paragraphs(&self.notes)) }
    }
}

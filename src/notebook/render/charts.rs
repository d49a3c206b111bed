//! The charts that one `{{#chart}}` asks for, ready for a page or a file.

use maud::{Markup, html};

use super::drawing::{Drawing, MOST_CHARTS};
use super::notes::{each_group, paragraphs};
use super::quantity::Quantity;
use super::{bars, history, lines, parameter, trade_offs};
use crate::notebook::Resolved;
use crate::notebook::directive::{CHART_KINDS, Plot, Selection};
use crate::notebook::scope::{self, Scope, View};
use crate::text::{escape::excerpt, suggest};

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
    let (mut drawings, mut notes, is_cut) = match plot {
        Plot::History => {
            let chart = history::chart(&scope.view(selection)?, title)?;
            (vec![chart], Vec::new(), false)
        }
        Plot::Metric(word) if !has_metric(scope, word) => {
            return draw(&Plot::Time, title, &of_only(word, selection, scope)?, scope);
        }
        Plot::Against(plot, name) => {
            let views = views(plot, selection, scope)?;
            let is_size = |view: &View| view.group.is_sweep() && view.group.size_name() == name;
            if views.iter().all(is_size) {
                return draw(plot, title, selection, scope);
            }
            let (kinds, mut drawings) = (scope::siblings(&views, name)?, Vec::new());
            for siblings in kinds.iter().take(MOST_CHARTS + 1) {
                let title = titled(title, siblings[0].kind_title(), kinds.len());
                drawings.extend(parameter::charts(plot, name, siblings, &title)?);
            }
            (drawings, Vec::new(), false)
        }
        _ => {
            let views = views(plot, selection, scope)?;
            let (drawings, notes) = each_group(&views[..views.len().min(MOST_CHARTS)], |view| {
                of_group(plot, view, &titled(title, view.title(), views.len()))
            })?;
            let drawings = Vec::from_iter(drawings.into_iter().flatten());
            (drawings, notes, views.len() > MOST_CHARTS)
        }
    };
    if is_cut || drawings.len() > MOST_CHARTS {
        drawings.truncate(MOST_CHARTS);
        notes.push(format!(
            "Only the first {MOST_CHARTS} charts are drawn; name a group or an input for the others."
        ));
    }
    Ok(Charts { drawings, notes })
}

fn of_group(plot: &Plot, view: &View, title: &str) -> Resolved<Vec<Drawing>> {
    if let Plot::TradeOffs(plot) = plot {
        return trade_offs::charts(&Quantity::new(plot, view)?, view, title);
    }
    let quantity = Quantity::new(plot, view)?;
    if *plot != Plot::Bars && view.input.is_none() && view.group.is_sweep() {
        lines::chart(&quantity, view, title).map(|drawing| vec![drawing])
    } else {
        bars::charts(&quantity, view, title)
    }
}

/// The author's title stands in for a group's own, unless it must tell `count` groups apart.
fn titled(title: Option<&str>, own: &str, count: usize) -> String {
    match title {
        Some(title) if count == 1 => title.into(),
        Some(title) => format!("{title}, {own}"),
        None => own.into(),
    }
}

fn has_metric(scope: &Scope, name: &str) -> bool {
    (scope.stored.suite.groups.iter()).any(|group| group.metric(name).is_ok())
}

/// A chart's first word that is no kind of chart and no metric can only be an implementation.
fn of_only(word: &str, selection: &Selection, scope: &Scope) -> Resolved<Selection> {
    let only = |input| Selection {
        names: vec![word.into()],
        input,
        ..selection.clone()
    };
    let groups = &scope.stored.suite.groups;
    let is_known = groups.iter().any(|group| group.has(word)) || scope.views(&only(None)).is_ok();
    if is_known && selection.names.is_empty() {
        return Ok(only(selection.input.clone()));
    }
    let metrics = groups.iter().flat_map(|group| &group.metrics);
    let names = groups.iter().flat_map(|group| &group.implementations);
    let mut known = Vec::from(CHART_KINDS);
    for name in metrics
        .map(|it| &*it.name)
        .chain(names.map(|it| &*it.name))
        .take(1000)
    {
        if !known.contains(&name) && name != word {
            known.push(name);
        }
    }
    Err(format!(
        "no kind of chart, metric or implementation `{}` in suite `{}`; {}",
        excerpt(word),
        excerpt(&scope.stored.suite.name),
        suggest::nearest(word, known)
    ))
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

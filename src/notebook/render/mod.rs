//! Directives as HTML. Every piece is one line, so that Markdown passes it through untouched, and
//! every name in it is escaped.

mod bars;
pub(super) mod headline;
mod html;
mod inline;
mod lines;
mod machine;
mod picker;
mod quantity;
pub(super) mod source;
mod table;
pub(super) mod verdicts;

use std::path::Path;

pub(super) use machine::provenance;

use super::Resolved;
use super::directive::{Kind, Plot, Query};
use super::scope::{Scope, View};

/// One directive's worth of figures. More would bury the page and slow the build.
const MOST_CHARTS: usize = 24;

pub(super) enum Html {
    Inline(String),
    Block(String),
}

pub(super) fn query(query: &Query, scope: &Scope, root: &Path) -> Resolved<Html> {
    let view = || scope.view(&query.selection);
    let views = || scope.views(&query.selection);
    Ok(match &query.kind {
        Kind::Time => Html::Inline(inline::time(&view()?)?),
        Kind::PerUnit => Html::Inline(inline::per_unit(&view()?)?),
        Kind::Memory => Html::Inline(inline::memory(&view()?)?),
        Kind::Speedup => Html::Inline(inline::speedup(&view()?)?),
        Kind::Answer => Html::Inline(inline::answer(&view()?)?),
        Kind::Crossover => Html::Inline(inline::crossover(&view()?)?),
        Kind::Differences => Html::Inline(inline::differences(&view()?)?),
        Kind::Table => Html::Block(
            each_view(&views()?, |view| {
                table::times(view).map(|table| vec![table])
            })?
            .concat(),
        ),
        Kind::Growth => Html::Block(table::growth(&view()?)?),
        Kind::Chart(plot) => Html::Block(charts(plot, query, scope)?),
        Kind::Code => Html::Block(source::side_by_side(&query.selection, Some(scope), root)?),
        Kind::Compare => Html::Block(picker::picker(
            &view()?,
            !query.selection.names.is_empty(),
            root,
        )?),
        Kind::Machine => Html::Block(machine::table(scope)),
    })
}

fn charts(plot: &Plot, query: &Query, scope: &Scope) -> Resolved<String> {
    let mut selection = query.selection.clone();
    let all = selection.names.is_empty();
    if let Plot::Speedup { baseline } = plot {
        selection.names.retain(|name| name != baseline);
        selection.names.insert(0, baseline.clone());
    }
    let mut views = scope.views(&selection)?;
    if all && matches!(plot, Plot::Speedup { .. }) {
        for view in &mut views {
            let baseline = view.chosen[0];
            view.chosen
                .extend((0..view.group.implementations.len()).filter(|&index| index != baseline));
        }
    }
    let is_cut = views.len() > MOST_CHARTS;
    views.truncate(MOST_CHARTS);
    let mut figures = each_view(&views, |view| match plot {
        Plot::Bars => bars::charts(plot, view),
        _ if view.input.is_none() && view.group.is_sweep() => {
            lines::chart(plot, view).map(|chart| vec![chart])
        }
        _ => bars::charts(plot, view),
    })?;
    if is_cut || figures.len() > MOST_CHARTS {
        figures.truncate(MOST_CHARTS);
        figures.push(format!("<p class=\"bb-note\">Only the first {MOST_CHARTS} charts are drawn; name a group or an input for the others.</p>"));
    }
    Ok(figures.concat())
}

/// What can be drawn of several groups; an error only if that is nothing.
fn each_view(
    views: &[View],
    render: impl Fn(&View) -> Resolved<Vec<String>>,
) -> Resolved<Vec<String>> {
    let (drawn, failed): (Vec<_>, Vec<_>) = views.iter().map(render).partition(Result::is_ok);
    match failed.into_iter().next() {
        Some(failure) if drawn.is_empty() => failure,
        _ => Ok(drawn.into_iter().flatten().flatten().collect()),
    }
}

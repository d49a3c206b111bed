//! Directives as HTML.

mod bars;
pub(super) mod charts;
pub(super) mod citations;
pub(super) mod claim_list;
mod comparer;
mod counts;
mod drawing;
mod growth;
pub(super) mod headline;
mod history;
pub(super) mod html;
mod inline;
mod lines;
pub(super) mod machine;
pub(super) mod machines;
mod notes;
mod overall;
mod parameter;
mod quantity;
pub(super) mod source;
mod table;
mod trade_offs;
pub(super) mod verdicts;
mod versions;

use std::path::Path;
use std::slice;

use maud::{Markup, html};

use super::Resolved;
use super::directive::{Kind, Query};
use super::scope::Scope;

pub(super) enum Html {
    Inline(Markup),
    Block(Markup),
}

pub(super) fn query(query: &Query, scope: &Scope, root: &Path) -> Resolved<Html> {
    let selection = &query.selection;
    let view = || scope.view(selection);
    Ok(match &query.kind {
        Kind::Time => Html::Inline(inline::time(&view()?)?),
        Kind::PerUnit => Html::Inline(inline::per_unit(&view()?)?),
        Kind::Memory => Html::Inline(inline::memory(&view()?)?),
        Kind::Throughput => Html::Inline(inline::throughput(&view()?)?),
        Kind::Allocations => Html::Inline(inline::allocations(&view()?)?),
        Kind::Instructions { per_unit } => Html::Inline(counts::instructions(&view()?, *per_unit)?),
        Kind::Speedup => Html::Inline(inline::speedup(&view()?)?),
        Kind::OverallSpeedup => Html::Inline(overall::speedup(selection, scope)?),
        Kind::Metric(name) => Html::Inline(inline::metric(&view()?, name)?),
        Kind::Answer => Html::Inline(inline::answer(&view()?)?),
        Kind::Crossover => Html::Inline(inline::crossover(&view()?)?),
        Kind::Differences => Html::Inline(inline::differences(&view()?)?),
        Kind::Table => {
            let (tables, notes) = notes::each_group(&scope.views(selection)?, table::times)?;
            Html::Block(html! { @for table in tables { (table) } (notes::paragraphs(&notes)) })
        }
        Kind::Ranking => Html::Block(overall::ranking(selection, scope)?),
        Kind::Versions => Html::Block(versions::list(scope)?),
        Kind::Growth => Html::Block(growth::slopes(&view()?)?),
        Kind::Steps => Html::Block(history::steps(&view()?)?),
        Kind::Counts => Html::Block(counts::per_unit(&view()?, !selection.names.is_empty())?),
        Kind::Asm => Html::Block(counts::hot_instructions(&view()?)?),
        Kind::Chart { plot, title } => {
            Html::Block(charts::draw(plot, title.as_deref(), selection, scope)?.html())
        }
        Kind::Code => Html::Block(source::side_by_side(selection, Some(scope), root)?),
        Kind::Compare => Html::Block(comparer::comparer(
            &view()?,
            !selection.names.is_empty(),
            root,
        )?),
        Kind::Machine => Html::Block(machine::tables(slice::from_ref(scope))),
    })
}

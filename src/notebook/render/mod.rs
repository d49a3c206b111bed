//! Directives as HTML. Every piece is one line, so that Markdown passes it through untouched, and
//! every name in it is escaped.

mod bars;
pub(super) mod charts;
pub(super) mod claim_list;
mod comparer;
mod counts;
mod growth;
pub(super) mod headline;
mod html;
mod inline;
mod lines;
pub(super) mod machine;
pub(super) mod provenance;
mod quantity;
pub(super) mod source;
mod table;
pub(super) mod verdicts;

use std::path::Path;
use std::slice;

use super::Resolved;
use super::directive::{Kind, Query};
use super::scope::{Scope, View};
use crate::text::escape;

/// The most names that a note lists.
const MOST_NAMED: usize = 6;

pub(super) enum Html {
    Inline(String),
    Block(String),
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
        Kind::Answer => Html::Inline(inline::answer(&view()?)?),
        Kind::Crossover => Html::Inline(inline::crossover(&view()?)?),
        Kind::Differences => Html::Inline(inline::differences(&view()?)?),
        Kind::Table => {
            let (tables, notes) = each_group(&scope.views(selection)?, table::times)?;
            Html::Block(tables.concat() + &paragraphs(&notes))
        }
        Kind::Growth => Html::Block(growth::slopes(&view()?)?),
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

/// Renders the groups that can be, with a note on the others. It is an error only if none can.
fn each_group<'a, T>(
    views: &[View<'a>],
    render: impl Fn(&View<'a>) -> Resolved<T>,
) -> Resolved<(Vec<T>, Vec<String>)> {
    let (mut rendered, mut left_out, mut first_cause) = (Vec::new(), Vec::new(), None);
    for view in views {
        match render(view) {
            Ok(output) => rendered.push(output),
            Err(cause) => {
                left_out.push(view.title());
                first_cause.get_or_insert(cause);
            }
        }
    }
    match first_cause {
        Some(cause) if rendered.is_empty() => Err(cause),
        cause => {
            let note = cause.map(|cause| format!("Left out, as {cause}: {}.", listed(&left_out)));
            Ok((rendered, Vec::from_iter(note)))
        }
    }
}

/// `a, b, c and 12 more`.
fn listed(names: &[&str]) -> String {
    match names.split_at_checked(MOST_NAMED) {
        Some((named, others)) if !others.is_empty() => {
            format!("{} and {} more", named.join(", "), others.len())
        }
        _ => names.join(", "),
    }
}

/// Sets plain notes under a block.
fn paragraphs(notes: &[String]) -> String {
    let paragraph = |note: &String| format!("<p class=\"bb-note\">{}</p>", escape::html(note));
    notes.iter().map(paragraph).collect()
}

//! What the simulated processor counted: a figure, a table, and the instructions behind them.

use maud::{Markup, html};

use super::html::{bare_number, figure, headings, labelled, mark, stale_mark, table};
use super::notes::listed;
use super::source;
use crate::notebook::Resolved;
use crate::notebook::scope::{Provenance, View};
use crate::results::counts::{CACHES, Counts, HotInstruction};
use crate::results::model::{Input, Measurement};
use crate::text::escape::excerpt;
use crate::text::units;

/// A rarer event than this, for a unit of work, is shown as less than it.
const RAREST: f64 = 0.001;

/// `{{#instructions}}`.
pub(super) fn instructions(view: &View, per_unit: bool) -> Resolved<Markup> {
    let input = view.only_input()?;
    let measurement = view.counted(0, input)?;
    let count = measurement.recorded_counts()?.instructions;
    let text = if per_unit {
        let work = View::work(input).ok_or("this input isn't a size, so it has no unit of work")?;
        rate(count, Some(work))
    } else {
        units::count(count as f64)
    };
    let provenance = view.provenance_of_counts(&[measurement]);
    let detail = format!(
        "{} instructions in one call. {}",
        units::grouped(count),
        how_counted(provenance)
    );
    Ok(bare_number(&text, &detail, stale_mark(provenance)))
}

/// `{{#counts}}`. Unless they are `named`, implementations without counts are left out.
pub(super) fn per_unit(view: &View, named: bool) -> Resolved<Markup> {
    let input = if named {
        counted_input(view)?
    } else {
        let counted = view.measurements();
        let counted = Vec::from_iter(counted.iter().filter(|case| case.counts.is_some()));
        let fullest = counted
            .chunk_by(|a, b| a.input == b.input)
            .max_by_key(|rivals| rivals.len());
        let mut inputs = view.group.inputs.iter();
        let input = fullest.and_then(|rivals| inputs.find(|input| input.label == rivals[0].input));
        input.map_or_else(|| counted_input(view), Ok)?
    };
    let (mut rows, mut shown, mut left_out) = (Vec::new(), Vec::new(), Vec::new());
    for n in 0..view.chosen.len() {
        match view.counted(n, input) {
            Ok(measurement) => {
                let name = labelled(view.chosen[n], view.name(n));
                let cells = cells(measurement.recorded_counts()?, View::work(input));
                rows.push(html! { th scope="row" { (name) } (cells) });
                shown.push(measurement);
            }
            Err(cause) if named || (rows.is_empty() && n + 1 == view.chosen.len()) => {
                return Err(cause);
            }
            Err(_) => left_out.push(view.name(n)),
        }
    }
    let mut caption = format!("Counts per {}{}.", unit(view, input), view.at(&input.label));
    if !left_out.is_empty() {
        caption += &format!(" Not counted: {}.", listed(&left_out));
    }
    let titles = [
        "Implementation",
        "Instructions",
        "First-level misses",
        "Last-level misses",
        "Wrong branches",
    ];
    let caption = html! { (caption) (caveats(view, &shown)) };
    Ok(figure("bb-table", table(headings(titles), rows), caption))
}

/// `{{#asm}}`.
pub(super) fn hot_instructions(view: &View) -> Resolved<Markup> {
    let input = counted_input(view)?;
    let (mut panels, mut shown) = (Vec::new(), Vec::new());
    for n in 0..view.chosen.len() {
        let measurement = view.counted(n, input)?;
        let counts = measurement.recorded_counts()?;
        if counts.hot.is_empty() {
            let name = excerpt(view.name(n));
            return Err(format!(
                "these results record no machine instructions for `{name}`"
            ));
        }
        let cost = format!(
            "{} instructions per {}; these are {:.0}% of them",
            rate(counts.instructions, View::work(input)),
            unit(view, input),
            100.0 * counts.hot.iter().map(|hot| hot.share).sum::<f64>()
        );
        let name = labelled(view.chosen[n], view.name(n));
        let heading = html! { (name) " " span.bb-cost { (cost) } };
        panels.push(source::panel(None, false, heading, assembly(&counts.hot)));
        shown.push(measurement);
    }
    let caption = format!(
        "Assembly: the machine instructions that run most often{}, each with its share of the count and its source line.",
        view.at(&input.label)
    );
    Ok(figure(
        if shown.len() > 1 { "bb-wide" } else { "" },
        html! { div.bb-sources { @for panel in panels { (panel) } } },
        html! { (caption) (caveats(view, &shown)) },
    ))
}

/// Says that these counts are simulated, and whether they are stale.
pub(super) fn caveats(view: &View, counted: &[&Measurement]) -> Markup {
    let provenance = view.provenance_of_counts(counted);
    html! { (mark("simulated", &how_counted(provenance))) (stale_mark(provenance)) }
}

fn how_counted(provenance: Provenance) -> String {
    let whose = if provenance.is_fallback {
        " These are from the reference results."
    } else {
        ""
    };
    format!(
        "Counted by valgrind on a simulated processor, with {CACHES} and a simple branch predictor. \
         It sees no prefetching, and no work done during a wait.{whose}"
    )
}

/// The input that was named, or else the largest on which all were counted.
fn counted_input<'a>(view: &View<'a>) -> Resolved<&'a Input> {
    let largest = || view.largest_input_where_all(|case| case.counts.is_some());
    view.input.or_else(largest).ok_or_else(|| {
        "these have no input on which all were counted; `cargo bench -- --counts` adds counts"
            .into()
    })
}

fn cells(counts: &Counts, work: Option<f64>) -> Markup {
    let events = [
        counts.instructions,
        counts.first_level_misses,
        counts.last_level_misses,
        counts.wrong_branches,
    ];
    html! {
        @for count in events {
            td title={ (units::grouped(count)) " in one call" } { (rate(count, work)) }
        }
    }
}

/// A count for each unit of `work`, or whole where that isn't known.
fn rate(count: u64, work: Option<f64>) -> String {
    match work.map(|work| count as f64 / work) {
        None => units::grouped(count),
        Some(rate) if count > 0 && rate < RAREST => format!("< {RAREST}"),
        Some(rate) => units::significant(rate),
    }
}

fn unit<'a>(view: &View<'a>, input: &Input) -> &'a str {
    View::work(input).map_or("call", |_| view.work_unit())
}

/// A row for each instruction. A source line is given where it changes.
fn assembly(hot: &[HotInstruction]) -> Markup {
    html! {
        table.bb-asm { tbody {
            @for (index, instruction) in hot.iter().enumerate() {
                @let previous = hot[..index].last();
                @if instruction.after_gap && previous.is_some() { tr.bb-gap { td {} td { "…" } td {} } }
                @let is_new = previous.is_none_or(|previous| previous.line != instruction.line);
                tr {
                    td { (format!("{:.1}%", 100.0 * instruction.share)) }
                    td { code { (instruction.text) } }
                    td { @if is_new { (instruction.line.as_deref().unwrap_or_default()) } }
                }
            }
        } }
    }
}

//! `{{#ranking}}` and `{{#speedup A over B overall}}`.

use maud::{Markup, html};

use super::html::{explained, figure, headings, labelled, marks, table};
use crate::notebook::Resolved;
use crate::notebook::directive::Selection;
use crate::notebook::scope::Scope;
use crate::results::overall::Extreme;
use crate::results::ranking::footnote;
use crate::text::units;

pub(super) fn ranking(selection: &Selection, scope: &Scope) -> Resolved<Markup> {
    let (view, board) = scope.scoreboard(selection)?;
    let ranking = board.ranking();
    let leader = ranking.first().map(|row| row.rival.name).ok_or(
        "no implementation has a time on every input, so none can be ranked; name some that do the same job, or one group with `in SUITE/GROUP`",
    )?;
    if ranking.len() < 2 {
        return Err("a ranking needs two implementations".into());
    }
    let case = |extreme: &Extreme| {
        html! {
            td title=(extreme.comparison.describe()) {
                (extreme.comparison.ratio_text()) small.bb-words { (extreme.input) }
            }
        }
    };
    let rows = ranking.iter().map(|row| {
        html! {
            th scope="row" { (labelled(row.rival.index, row.rival.name)) }
            @match (row.place, &row.behind) {
                (Some(_), Some(behind)) => {
                    td {
                        @if behind.comparison.ratio.is_tie() { "≈ " }
                        (behind.comparison.ratio_text()) small { "(" (behind.comparison.range()) ")" }
                    }
                    (case(&behind.lowest)) (case(&behind.highest))
                }
                (Some(_), None) => { td.bb-best { "1.00×" } td {} td {} }
                (None, _) => { td.bb-words.bb-missing colspan="3" { (row.describe(&board)) } }
            }
        }
    });
    let head = headings(["Implementation", "Overall", "Best case", "Worst case"]);

    let placed = ranking.iter().filter(|row| row.place.is_some());
    let ratios = Vec::from_iter(placed.filter_map(|row| Some(row.behind.as_ref()?.comparison)));
    let caption = html! {
        (scope.subject(selection)) ": each one's time over that of " code { (leader) }
        ", as the geometric mean on " (units::plural(board.input_count(), "input"))
        (view.narrowing(selection)) "; less is faster. "
        @if ratios.iter().any(|each| each.ratio.is_tie()) { "≈ marks no measurable difference. " }
        @if board.left_out.is_some() { "The run left some benchmarks out. " }
        (footnote(ratios)) (marks(&view, board.measurements()))
    };
    Ok(figure("bb-table", table(head, rows), caption))
}

/// `2.10× (2.05–2.15; best case 3.40×, worst 1.20×)`.
pub(super) fn speedup(selection: &Selection, scope: &Scope) -> Resolved<Markup> {
    let (view, board) = scope.scoreboard(selection)?;
    let [subject, baseline] = [0, 1].map(|n| view.entrant(&board, n));
    let (subject, baseline) = (subject?, baseline?);
    let overall = (board.compare(baseline, subject))
        .ok_or("these two have no input on which both were timed")?;
    let comparison = overall.comparison;
    let mut explanation = format!(
        "the geometric mean of the ratios on {}",
        units::plural(overall.pairs.len(), "input")
    );
    if comparison.ratio.interval.is_some() {
        explanation += &format!("; {}", comparison.basis.explanation());
    }
    let case = |extreme: &Extreme| explained("", &extreme.comparison.ratio_text(), &extreme.text());
    Ok(html! {
        (explained("bb-value", &comparison.ratio_text(), &explanation)) " ("
        span.bb-interval { (comparison.range()) }
        @if comparison.ratio.is_tie() { ", no measurable difference" }
        "; best case " (case(&overall.highest)) ", worst " (case(&overall.lowest))
        @for rival in [subject, baseline] {
            @if let Some(lack) = board.lack(rival) { "; " code { (rival.name) } " " (lack) }
        }
        @if board.left_out.is_some() { "; the run left some benchmarks out" }
        ")" (marks(&view, overall.pairs.iter().flatten().copied()))
    })
}

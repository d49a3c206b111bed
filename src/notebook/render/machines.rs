//! `{{#machines}}` and `{{#chart machines}}`: every machine that the book has results from.

use maud::{Markup, html};

use super::bars;
use super::html::{figure, joined, mark, table};
use super::verdicts::same_run_mark;
use crate::chart::{Bar, Chart, Unit};
use crate::notebook::Resolved;
use crate::notebook::book_results::{BookResults, StoredSuite};
use crate::notebook::candidates::{Candidates, Needs};
use crate::notebook::directive::Selection;
use crate::notebook::other_machines::{Unjudged, pinned};
use crate::notebook::same_run::{self, Stored};
use crate::notebook::scope::Scope;
use crate::results::comparison::Comparison;
use crate::results::describe::no_ratio;
use crate::results::store::ResultsKind;

const GUIDE: &str = ", with 95% intervals. Each divides two times of one machine.";

/// A row for each machine, and another where its suites differ in hardware, system or compiler.
pub(in crate::notebook) fn list(results: &BookResults, suite: Option<&str>) -> Resolved<Markup> {
    let only = suite
        .map(|suite| Scope::all(results, Some(suite)))
        .transpose()?;
    let own = (results.shown()).flat_map(|shown| results.stored_suites(&shown.suite.name));
    let mut all = Vec::from_iter(own.map(|stored| (stored.whose(), stored)));
    for (name, suites) in &results.machines {
        all.extend(suites.iter().map(|stored| (&**name, stored)));
    }
    // The reference, the other machines and then the reader's, so that a copy follows what is committed.
    all.sort_by_key(|(_, stored)| stored.kind);
    if let Some(scopes) = only {
        all.retain(|(_, stored)| stored.suite.name == scopes[0].stored.suite.name);
    }
    let mut rows: Vec<(_, Vec<Markup>)> = Vec::new();
    for (place, &(name, stored)) in all.iter().enumerate() {
        let holds_it = |(_, other): &&(&str, &StoredSuite)| {
            other.suite.name == stored.suite.name
                && same_run::is_copied_in(&stored.suite, &other.suite)
        };
        let original = all[..place].iter().find(holds_it);
        let run = stored.suite.timing_runs().max_by_key(|run| &run.date);
        let machine = run.and_then(|run| run.machine.clone()).unwrap_or_default();
        let key = (name, [machine.summary(), machine.os, machine.rustc]);
        let measured = html! {
            code { (stored.suite.name) }
            @if let Some(day) = run.and_then(|run| run.day()) { " (" (day) ")" }
            @if !stored.stale_names().is_empty() { (mark("stale", Unjudged::Stale.explanation())) }
            @if let Some((other, _)) = original { (same_run_mark(other)) }
        };
        match rows.iter_mut().find(|(known, _)| *known == key) {
            Some((_, suites)) => suites.push(measured),
            None => rows.push((key, vec![measured])),
        }
    }
    let rows = rows
        .into_iter()
        .map(|((name, [processor, software @ ..]), suites)| {
            html! {
                th scope="row" { (name) }
                td.bb-words {
                    (processor.as_deref().unwrap_or("not recorded"))
                    small { (joined(software.into_iter().flatten(), "; ")) }
                    small { (joined(suites, ", ")) }
                }
            }
        });
    let head = html! { th scope="col" { "Machine" } th.bb-words scope="col" { "Hardware, system and suites" } };
    Ok(figure("bb-table", table(head, rows), ""))
}

pub(in crate::notebook) fn chart<'a>(
    results: &'a BookResults,
    own: Vec<Scope<'a>>,
    selection: &Selection,
    title: Option<&str>,
) -> Resolved<Markup> {
    let (chart, heading) = draw(results, own, selection, title)?;
    Ok(figure("", chart.inline(), format!("{heading}{GUIDE}")))
}

/// A bar for each machine, and what they show. `own` are the local and the reference results.
pub(in crate::notebook) fn draw<'a>(
    results: &'a BookResults,
    own: Vec<Scope<'a>>,
    selection: &Selection,
    title: Option<&str>,
) -> Resolved<(Chart, String)> {
    // A slip in a name is an error, so the book's own results must have the ratio.
    let find = |scope: &Scope<'a>| speedup(scope, selection).and_then(|_| scope.view(selection));
    let (view, _) = Candidates::new(own.clone(), Needs::Nothing, find).take(None)?;
    let at = view.at(&view.only_input()?.label);
    let selection = pinned(selection, &view);
    let own = own
        .into_iter()
        .map(|scope| (scope.stored.whose(), Ok(scope)));
    let mut machines = Vec::from_iter(own.chain(Scope::of(&view).on_machines(results)));
    machines.sort_by_key(|(_, scope)| {
        scope
            .as_ref()
            .is_ok_and(|scope| scope.stored.kind == ResultsKind::Local)
    });
    let mut drawn: Vec<(&str, [Stored; 2])> = Vec::new();
    let bars = machines.into_iter().map(|(name, scope)| {
        let found = scope.and_then(|scope| speedup(&scope, &selection));
        let found = found.unwrap_or_else(|why| Err(Unjudged::Unmeasured(why)));
        let found = found.map_err(|why| (why.word().to_owned(), why.explanation().to_owned()));
        let found = found.and_then(|(comparison, pair)| {
            let is_same =
                |other: &[Stored; 2]| (0..2).all(|n| same_run::has_same_time(pair[n], other[n]));
            if let Some((other, _)) = drawn.iter().find(|(_, other)| is_same(other)) {
                let words = format!("the same run as {other}");
                return Err((words.clone(), words));
            }
            drawn.push((name, pair));
            Ok(comparison)
        });
        let (label, detail) = match &found {
            Ok(comparison) => (
                comparison.ratio_text(),
                format!(
                    "{}; {}",
                    comparison.describe(),
                    comparison.basis.explanation()
                ),
            ),
            Err(words) => words.clone(),
        };
        let ratio = found.ok().map(|comparison| comparison.ratio);
        Bar {
            name: name.into(),
            style: view.chosen[0],
            value: ratio.map(|ratio| ratio.value),
            interval: ratio.and_then(|ratio| ratio.interval),
            label,
            tip: format!("{name}: {detail}"),
        }
    });
    let heading = format!(
        "{}: speed-up of {} over {}{at} on each machine",
        title.unwrap_or(view.title()),
        view.name(0),
        view.name(1),
    );
    let caption = format!("{heading}{GUIDE}");
    let chart = bars::described(&caption, "Speed-up", Unit::Ratio, bars.collect());
    Ok((chart, heading))
}

/// The outer error says that these results lack the ratio, and the inner that it is stale.
fn speedup<'a>(
    scope: &Scope<'a>,
    selection: &Selection,
) -> Resolved<Result<(Comparison, [Stored<'a>; 2]), Unjudged>> {
    let view = scope.view(selection)?;
    let input = view.only_input()?;
    let pair = [view.timed(0, input)?, view.timed(1, input)?];
    let comparison = Comparison::of(pair[1], pair[0]).ok_or_else(|| no_ratio(pair))?;
    Ok(match view.provenance(&pair).is_stale {
        true => Err(Unjudged::Stale),
        false => Ok((comparison, pair.map(|case| (&view.stored.suite, case)))),
    })
}

//! `{{#machine}}`: the machine, method and noise of each run.

use maud::{Markup, html};

use super::html::{figure, table, unsearched};
use crate::notebook::scope::Scope;
use crate::results::model::Run;

/// A table for each run behind the suite, in the local and in the reference results.
pub(in crate::notebook) fn tables(scopes: &[Scope]) -> Markup {
    let mut tables = Vec::new();
    for scope in scopes {
        let whose = scope.stored.whose();
        let head = html! { @if scopes.len() > 1 { th scope="col" colspan="2" { (whose) } } };
        let suite = &scope.stored.suite;
        let (timing, counting): (Vec<&Run>, Vec<&Run>) = (suite.runs.iter())
            .partition(|&run| suite.timing_runs().any(|timed| std::ptr::eq(timed, run)));
        let mut counted: Vec<_> = counting.into_iter().map(counts_origin).collect();
        for run in timing {
            let rows = (facts(run).into_iter().chain(counted.drain(..))).map(|(label, fact)| {
                html! { th scope="row" { (unsearched(label)) } td.bb-words { (unsearched(&fact)) } }
            });
            tables.push(figure("bb-table", table(head.clone(), rows), ""));
        }
    }
    html! { @for table in tables { (table) } }
}

/// The machine and method of a run that only counted explain no figure, so it gets one row.
fn counts_origin(run: &Run) -> (&'static str, String) {
    let compiler = run
        .machine
        .as_ref()
        .and_then(|machine| machine.rustc.as_deref());
    let parts = [
        Some("from an earlier run"),
        run.day(),
        run.commit.as_deref(),
        compiler,
    ];
    (
        "Counts",
        Vec::from_iter(parts.into_iter().flatten()).join(", "),
    )
}

fn facts(run: &Run) -> Vec<(&'static str, String)> {
    let mut facts = match &run.machine {
        Some(machine) => machine.facts(),
        None => vec![("Machine", "not recorded".into())],
    };
    facts.push(("Tool", run.tool.clone()));
    facts.extend(run.day().map(|day| ("Date", day.to_owned())));
    facts.extend(run.commit.clone().map(|commit| ("Commit", commit)));
    facts.push(("Method", run.method.clone()));
    facts.extend(run.timed_with.clone().map(|means| ("Timed with", means)));
    // A noisy control is among the warnings.
    if let Some(control) = run.control.as_ref().filter(|control| !control.is_noisy())
        && let Some(noise) = control.noise()
    {
        facts.push((
            "Noise",
            format!("{} against itself: {}", control.id, noise.figures()),
        ));
    }
    facts.extend(
        run.warnings()
            .into_iter()
            .map(|warning| ("Warning", warning)),
    );
    facts
}

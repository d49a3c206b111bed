//! `{{#versions}}`: the crates that were measured, and how they were compiled.

use maud::{Markup, html};

use super::html::{figure, joined, marks, table};
use crate::notebook::Resolved;
use crate::notebook::directive::Selection;
use crate::notebook::scope::Scope;
use crate::results::build::Build;
use crate::results::model::Run;

pub(super) fn list(scope: &Scope) -> Resolved<Markup> {
    let suite = &scope.stored.suite;
    // Runs that were merged may differ, so a row may hold several facts.
    let mut rows: Vec<(String, Vec<String>)> = Vec::new();
    for (label, fact) in suite.timing_runs().flat_map(facts) {
        match rows.iter_mut().find(|(known, _)| *known == label) {
            Some((_, facts)) if facts.contains(&fact) => {}
            Some((_, facts)) => facts.push(fact),
            None => rows.push((label, vec![fact])),
        }
    }
    if rows.is_empty() {
        return Err("these results record no versions; a study's `cargo bench` does, and so does `benchbook record SUITE -- cargo bench`".into());
    }
    let rows = rows.iter().map(|(label, facts)| {
        html! { th scope="row" { (label) } td.bb-words { (joined(facts, "; ")) } }
    });
    let view = scope.views(&Selection::default())?.swap_remove(0);
    let caption = html! { (suite.name) ": what was measured, and how it was compiled." (marks(&view, suite.measurements())) };
    Ok(figure("bb-table", table(html! {}, rows), caption))
}

fn facts(run: &Run) -> Vec<(String, String)> {
    let (usual, rivals): (Vec<&Build>, Vec<&Build>) =
        run.builds.iter().partition(|build| build.rival.is_none());
    let mut facts = Vec::new();
    for build in &usual {
        let is_used = |name: &str| {
            (build.used_crates.iter()).any(|used| used.replace('-', "_") == name.replace('-', "_"))
        };
        let (used, linked): (Vec<_>, Vec<_>) =
            (build.dependencies.iter()).partition(|(name, _)| is_used(name));
        facts.extend((used.iter()).map(|&(name, version)| (name.clone(), version.clone())));
        if !linked.is_empty() {
            facts.push(("Also linked".into(), with_versions(linked)));
        }
    }
    if let Some(machine) = &run.machine {
        let labelled = [
            ("Compiler", &machine.rustc),
            ("Profile", &machine.profile),
            ("Flags", &machine.flags),
        ];
        facts.extend(
            (labelled.iter()).filter_map(|&(label, fact)| Some((label.into(), fact.clone()?))),
        );
    }
    for build in rivals {
        let Some(rival) = &build.rival else { continue };
        let is_usual =
            |name, version| (usual.iter()).any(|it| it.dependencies.get(name) == Some(version));
        let own = (build.dependencies.iter()).filter(|&(name, version)| !is_usual(name, version));
        let links = match with_versions(own) {
            none if none.is_empty() => none,
            crates => format!(", and links {crates}"),
        };
        facts.push((
            format!("Build “{}”", rival.name),
            format!("adds {}{links}", rival.adds),
        ));
    }
    facts
}

fn with_versions<'a>(crates: impl IntoIterator<Item = (&'a String, &'a String)>) -> String {
    let crates = crates.into_iter();
    Vec::from_iter(crates.map(|(name, version)| format!("{name} {version}"))).join(", ")
}

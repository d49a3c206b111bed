//! Source code in panels, side by side.

mod listing;

use std::collections::BTreeMap;
use std::path::Path;

pub(super) use listing::Listing;

use maud::{Markup, html};

use super::html::{
    allocations_text, code, explained, figure, labelled, marks, time_detail, unsearched,
};
use crate::notebook::directive::Selection;
use crate::notebook::scope::{Scope, View};
use crate::notebook::{Resolved, excerpt};
use crate::results::model::{Measurement, Suite};
use crate::sources::{Repository, SourceText};
use crate::text::escape;

/// No implementation that has a source file is named like a path.
pub(in crate::notebook) fn is_path(name: &str) -> bool {
    name.contains(['/', '.'])
}

/// `{{#code}}`. Files need no suite, so `scope` may be none where the selection has only those.
pub(in crate::notebook) fn side_by_side(
    selection: &Selection,
    scope: Option<&Scope>,
    root: &Path,
) -> Resolved<Markup> {
    let mut implementations = selection.clone();
    implementations.names.retain(|name| !is_path(name));
    let view = scope
        .map(|scope| scope.view(&implementations))
        .transpose()?;

    let repository = Repository::around(root);
    let (mut headings, mut listings) = (Vec::new(), Vec::new());
    let mut n = 0;
    for name in &selection.names {
        let Some(view) = view.as_ref().filter(|_| !is_path(name)) else {
            let source = excerpt::of(root, name).map_err(|cause| {
                format!("{cause} (paths start at the folder that holds results/)")
            })?;
            headings.push(code(name));
            listings.push(Listing::new(&source));
            continue;
        };
        let input = (view.input.or_else(|| view.largest_common_input()))
            .ok_or("these have no input on which all were timed")?;
        listings.push(measured(view, n, &repository)?.ok_or_else(|| {
            format!(
                "these results record no source for `{}`; name a file instead, as PATH or PATH:ANCHOR",
                escape::excerpt(name)
            )
        })?);
        headings.push(heading(view, n, cost(view, Some(view.timed(n, input)?))));
        n += 1;
    }

    let differences = match &listings[..] {
        [first, second] => first.differences(second),
        _ => None,
    };
    let mut folded = Markup::default();
    if let Some(view) = &view {
        let chosen = view
            .chosen
            .iter()
            .map(|&index| &view.group.implementations[index]);
        let whole_files = chosen.filter(|chosen| chosen.item.is_none());
        let mut shown = selection.names.clone();
        shown.extend(whole_files.filter_map(|chosen| chosen.source.clone()));
        folded = helpers(view, &shown, &repository)?;
    }
    let body = html! {
        div.bb-sources {
            @for (index, (heading, listing)) in headings.into_iter().zip(&listings).enumerate() {
                @let changed = differences.as_ref().map_or(&[][..], |lines| &lines[index]);
                (panel(None, false, heading, listing.html(changed)))
            }
        }
        @if differences.is_some() { (differences_key(false)) }
        (folded)
    };
    let class = if listings.len() > 1 { "bb-wide" } else { "" };
    Ok(figure(class, body, ""))
}

/// The `n`th chosen implementation's code and its set-up's, where the results say where they are.
pub(super) fn measured(
    view: &View,
    n: usize,
    repository: &Repository,
) -> Resolved<Option<Listing>> {
    let implementation = &view.group.implementations[view.chosen[n]];
    let Some(source) = repository.listing(implementation)? else {
        return Ok(None);
    };
    let mut listing = Listing::naming_its_file(&source);
    let set_up_types = (implementation.set_up.as_ref()).and_then(|set_up| set_up.types.as_deref());
    let mut set_up_facts = Markup::default();
    match repository.set_up_listing(implementation)? {
        Some(source) => {
            let mut set_up = Listing::naming_its_file(&source);
            set_up.facts = types("Compiled for", set_up_types);
            listing.set_up = Some(Box::new(set_up));
        }
        None => {
            if let Some(set_up) = &implementation.set_up {
                set_up_facts = html! {
                    @if let Some(item) = &set_up.item {
                        p.bb-fact { (code(item)) " is the set-up, which is off the clock." }
                    }
                    (types("The set-up is compiled for", set_up_types))
                };
            }
        }
    }
    listing.facts = html! {
        (types("Compiled for", implementation.types.as_deref()))
        @if let Some(name) = &implementation.build { (rival_build(&view.stored.suite, name)) }
        (set_up_facts)
    };
    Ok(Some(listing))
}

/// A generic function's type arguments, which may wrap after each `::`.
fn types(opening: &str, types: Option<&str>) -> Markup {
    html! {
        @if let Some(types) = types {
            p.bb-fact { (opening) " " code { @for part in types.split_inclusive("::") { (part) wbr; } } "." }
        }
    }
}

fn rival_build(suite: &Suite, name: &str) -> Markup {
    let builds = suite.runs.iter().rev().flat_map(|run| &run.builds);
    let rival = (builds.filter_map(|build| build.rival.as_ref())).find(|rival| rival.name == name);
    html! {
        p.bb-fact {
            "From the build " (code(name))
            @if let Some(rival) = rival.filter(|rival| !rival.adds.is_empty()) { ", which adds " (code(&rival.adds)) }
            "."
        }
    }
}

/// The other code that the chosen implementations run, each piece once and folded, but for the
/// files `shown`. The code waits in scripts until it is opened, since search would find it in every section.
pub(super) fn helpers(view: &View, shown: &[String], repository: &Repository) -> Resolved<Markup> {
    let mut users: BTreeMap<SourceText, Vec<usize>> = BTreeMap::new();
    for &index in &view.chosen {
        let implementation = &view.group.implementations[index];
        for helper in repository.helper_listings(&view.stored.suite, implementation)? {
            if !shown.contains(&helper.path) {
                users.entry(helper).or_default().push(index);
            }
        }
    }
    let mut folds = Vec::new();
    for (helper, its_users) in &users {
        let path = &helper.path;
        let mut title = path.rsplit('/').next().unwrap_or(path).to_owned();
        // Implementations may reach different parts of one file.
        if users.keys().filter(|other| other.path == *path).count() > 1 {
            let names = its_users
                .iter()
                .map(|&index| &*view.group.implementations[index].name);
            title += &format!(" for {}", Vec::from_iter(names).join(", "));
        }
        folds.push(html! {
            details.bb-helper data-users=(format!("{its_users:?}")) {
                summary { (unsearched(&title)) }
                script type="text/html" { (Listing::new(helper).html(&[])) }
            }
        });
    }
    Ok(html! { @if !folds.is_empty() { div.bb-helpers hidden { @for fold in folds { (fold) } } } })
}

/// The `n`th chosen implementation's name and cost.
pub(super) fn heading(view: &View, n: usize, cost: Markup) -> Markup {
    html! { (labelled(view.chosen[n], view.name(n))) " " span.bb-cost { (cost) } }
}

/// `1.14 s, 114 MB at 30M turns`, with the measurement's marks.
pub(super) fn cost(view: &View, measurement: Option<&Measurement>) -> Markup {
    let Some(measurement) = measurement else {
        return html! { "not measured" };
    };
    let others = [
        measurement.throughput_text(),
        measurement.memory_text(),
        allocations_text(measurement, "allocation"),
    ];
    html! {
        (explained("bb-value", &measurement.time_text(), &time_detail(measurement)))
        @for text in others.iter().flatten() { ", " (text) }
        (view.at(&measurement.input)) (view.setting())
        (marks(view, [measurement]))
    }
}

/// What stands under a pair whose differences are marked.
pub(super) fn differences_key(is_hidden: bool) -> Markup {
    let key = unsearched("Shaded lines are those that the other listing lacks.");
    html! { p.bb-key hidden[is_hidden] { (key) } }
}

/// One of the boxes in a `bb-sources`. The comparer finds its panels by their `index`.
pub(super) fn panel(
    index: Option<usize>,
    is_hidden: bool,
    heading: Markup,
    content: Markup,
) -> Markup {
    html! {
        section.bb-source data-index=[index] hidden[is_hidden] {
            div.bb-source-head { (heading) }
            (content)
        }
    }
}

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
use crate::results::model::Measurement;
use crate::sources::Repository;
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
            let text = excerpt::of(root, name).map_err(|cause| {
                format!("{cause} (paths start at the folder that holds results/)")
            })?;
            headings.push(code(name));
            listings.push(Listing::new(name, &text));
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
        headings.push(heading(view, n, Some(view.timed(n, input)?)));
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

/// The `n`th chosen implementation's code, where the results say where it is.
pub(super) fn measured(
    view: &View,
    n: usize,
    repository: &Repository,
) -> Resolved<Option<Listing>> {
    let source = repository.listing(&view.group.implementations[view.chosen[n]])?;
    Ok(source.map(|source| Listing::new(&source.path, &source.text)))
}

/// The other code that the chosen implementations run, each piece once and folded, but for the
/// files `shown`. The code waits in scripts until it is opened, since search would find it in every section.
pub(super) fn helpers(view: &View, shown: &[String], repository: &Repository) -> Resolved<Markup> {
    let mut users: BTreeMap<(String, String), Vec<usize>> = BTreeMap::new();
    for &index in &view.chosen {
        let implementation = &view.group.implementations[index];
        for helper in repository.helper_listings(&view.stored.suite, implementation)? {
            if !shown.contains(&helper.path) {
                users
                    .entry((helper.path, helper.text))
                    .or_default()
                    .push(index);
            }
        }
    }
    let mut folds = Vec::new();
    for ((path, text), its_users) in &users {
        let mut title = path.rsplit('/').next().unwrap_or(path).to_owned();
        // Implementations may reach different parts of one file.
        if users.keys().filter(|(other, _)| other == path).count() > 1 {
            let names = its_users
                .iter()
                .map(|&index| &*view.group.implementations[index].name);
            title += &format!(" for {}", Vec::from_iter(names).join(", "));
        }
        folds.push(html! {
            details.bb-helper data-users=(format!("{its_users:?}")) {
                summary { (unsearched(&title)) }
                script type="text/html" { (Listing::new(path, text).html(&[])) }
            }
        });
    }
    Ok(html! { @if !folds.is_empty() { div.bb-helpers hidden { @for fold in folds { (fold) } } } })
}

/// The `n`th chosen implementation's name and cost.
pub(super) fn heading(view: &View, n: usize, measurement: Option<&Measurement>) -> Markup {
    html! { (labelled(view.chosen[n], view.name(n))) " " span.bb-cost { (cost(view, measurement)) } }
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
        (view.at(&measurement.input))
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

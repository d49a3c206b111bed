//! Source code in panels, side by side.

mod listing;
mod reflow;

use std::collections::BTreeMap;
use std::path::Path;

pub(super) use listing::Listing;
pub(in crate::notebook) use listing::stylesheet;

use super::html::{
    allocations_text, code, explained, figure, labelled, marks, time_detail, unsearched,
};
use crate::notebook::directive::Selection;
use crate::notebook::scope::{Scope, View};
use crate::notebook::{Resolved, excerpt};
use crate::results::model::Measurement;
use crate::sources::Repository;
use crate::text::escape::{self, html};

/// No implementation that has a source file is named like a path.
pub(in crate::notebook) fn is_path(name: &str) -> bool {
    name.contains(['/', '.'])
}

/// `{{#code}}`. Files need no suite, so `scope` may be none where the selection has only those.
pub(in crate::notebook) fn side_by_side(
    selection: &Selection,
    scope: Option<&Scope>,
    root: &Path,
) -> Resolved<String> {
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
    let mut body = String::from("<div class=\"bb-sources\">");
    for (index, (heading, listing)) in headings.iter().zip(&listings).enumerate() {
        let changed = differences.as_ref().map_or(&[][..], |lines| &lines[index]);
        body += &panel("", heading, &listing.html(changed));
    }
    body += "</div>";
    if differences.is_some() {
        body += &differences_key("");
    }
    if let Some(view) = &view {
        let chosen = view
            .chosen
            .iter()
            .map(|&index| &view.group.implementations[index]);
        let whole_files = chosen.filter(|chosen| chosen.item.is_none());
        let mut shown = selection.names.clone();
        shown.extend(whole_files.filter_map(|chosen| chosen.source.clone()));
        body += &helpers(view, &shown, &repository)?;
    }
    let class = if listings.len() > 1 { "bb-wide" } else { "" };
    Ok(figure(class, &body, ""))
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
/// files `shown`. It waits in scripts until it is opened, since search would find it in every section.
pub(super) fn helpers(view: &View, shown: &[String], repository: &Repository) -> Resolved<String> {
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
    let mut folds = String::new();
    for ((path, text), its_users) in &users {
        let mut title = path.rsplit('/').next().unwrap_or(path).to_owned();
        // Implementations may reach different parts of one file.
        if users.keys().filter(|(other, _)| other == path).count() > 1 {
            let names = its_users
                .iter()
                .map(|&index| &*view.group.implementations[index].name);
            title += &format!(" for {}", Vec::from_iter(names).join(", "));
        }
        folds += &format!(
            "<details class=\"bb-helper\" data-users=\"{its_users:?}\"><summary>{}</summary><script type=\"text/html\">{}</script></details>",
            unsearched(&title),
            Listing::new(path, text).html(&[]),
        );
    }
    if folds.is_empty() {
        return Ok(folds);
    }
    Ok(format!("<div class=\"bb-helpers\" hidden>{folds}</div>"))
}

/// The `n`th chosen implementation's name and cost.
pub(super) fn heading(view: &View, n: usize, measurement: Option<&Measurement>) -> String {
    format!(
        "{} <span class=\"bb-cost\">{}</span>",
        labelled(view.chosen[n], view.name(n)),
        cost(view, measurement)
    )
}

/// `1.14 s, 114 MB at 30M turns` as HTML, with the measurement's marks.
pub(super) fn cost(view: &View, measurement: Option<&Measurement>) -> String {
    let Some(measurement) = measurement else {
        return "not measured".into();
    };
    let others = [
        measurement.throughput_text(),
        measurement.memory_text(),
        allocations_text(measurement, "allocation"),
    ];
    let others: String = (others.iter().flatten())
        .flat_map(|text| [", ", text])
        .collect();
    format!(
        "{}{}{}",
        explained(
            "bb-value",
            &measurement.time_text(),
            &time_detail(measurement)
        ),
        html(&(others + &view.at(&measurement.input))),
        marks(view, [measurement])
    )
}

/// What stands under a pair whose differences are marked.
pub(super) fn differences_key(attributes: &str) -> String {
    let key = unsearched("Shaded lines are those that the other listing lacks.");
    format!("<p class=\"bb-key\"{attributes}>{key}</p>")
}

/// One of the boxes in a `bb-sources`. All three arguments are HTML.
pub(super) fn panel(attributes: &str, heading: &str, content: &str) -> String {
    format!(
        "<section class=\"bb-source\"{attributes}><div class=\"bb-source-head\">{heading}</div>{content}</section>"
    )
}

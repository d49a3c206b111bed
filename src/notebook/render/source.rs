//! Source code in panels, side by side.

use std::path::Path;

use super::html::{code, figure, labelled, marks};
use crate::notebook::directive::Selection;
use crate::notebook::scope::{Scope, View};
use crate::notebook::{Resolved, excerpt};
use crate::results::model::Measurement;
use crate::text::escape::{self, html};

/// No implementation that has a source file is named like a path.
pub(in crate::notebook) fn is_path(name: &str) -> bool {
    name.contains(['/', '.'])
}

/// Files need no suite, so `scope` may be none where the selection has only those.
pub(in crate::notebook) fn side_by_side(
    selection: &Selection,
    scope: Option<&Scope>,
    root: &Path,
) -> Resolved<String> {
    let names = selection
        .names
        .iter()
        .filter(|name| !is_path(name))
        .cloned()
        .collect();
    let view = scope
        .map(|scope| {
            scope.view(&Selection {
                names,
                input: selection.input.clone(),
            })
        })
        .transpose()?;
    let mut next = 0..;
    let mut panels = String::new();
    for name in &selection.names {
        let Some((view, n)) = view
            .as_ref()
            .filter(|_| !is_path(name))
            .and_then(|view| Some((view, next.next()?)))
        else {
            let text = excerpt::of(root, name).map_err(|cause| {
                format!("{cause} (paths start at the folder that holds results/)")
            })?;
            panels += &panel("", &code(name), &listing(name, &text));
            continue;
        };
        let input = view
            .input
            .or_else(|| view.largest_common_input())
            .ok_or("these have no input on which all were timed")?;
        let listing = measured(view, n, root)?.ok_or_else(|| {
            format!("these results record no source for `{}`; name a file instead, as PATH or PATH:ANCHOR", escape::excerpt(name))
        })?;
        let measurement = view.timed(n, input)?;
        panels += &panel("", &heading(view, n, Some(measurement)), &listing);
    }
    let class = if selection.names.len() > 1 {
        "bb-wide"
    } else {
        ""
    };
    Ok(figure(
        class,
        &format!("<div class=\"bb-sources\">{panels}</div>"),
        "",
    ))
}

/// The `n`th chosen implementation's file, where the results name one.
pub(super) fn measured(view: &View, n: usize, root: &Path) -> Resolved<Option<String>> {
    let source = view.group.implementations[view.chosen[n]].source.as_deref();
    source
        .map(|path| Ok(listing(path, &excerpt::of(root, path)?)))
        .transpose()
}

pub(super) fn heading(view: &View, n: usize, measurement: Option<&Measurement>) -> String {
    let (cost, marks) = (html(&cost(view, measurement)), marks(view, measurement));
    format!(
        "{} <span class=\"bb-cost\">{cost}</span>{marks}",
        labelled(view.chosen[n], view.name(n))
    )
}

/// `1.14 s, 114 MB at 30M turns`.
pub(super) fn cost(view: &View, measurement: Option<&Measurement>) -> String {
    let Some(measurement) = measurement else {
        return "not measured".into();
    };
    let memory = measurement
        .memory_text()
        .map(|text| format!(", {text}"))
        .unwrap_or_default();
    format!(
        "{}{memory}{}",
        measurement.time_text(),
        view.at(&measurement.input)
    )
}

pub(super) fn panel(attributes: &str, heading: &str, listing: &str) -> String {
    format!(
        "<section class=\"bb-source\"{attributes}><div class=\"bb-source-head\">{heading}</div>{listing}</section>"
    )
}

/// mdBook's own highlighter colours it. `noplayground` keeps it from offering to run on the network.
fn listing(path: &str, text: &str) -> String {
    let file = path.split(':').next().unwrap_or(path);
    let language = match Path::new(file)
        .extension()
        .and_then(|extension| extension.to_str())
    {
        Some("rs") => "rust",
        Some(other) if other.chars().all(|c| c.is_ascii_alphanumeric()) => other,
        _ => "text",
    };
    format!(
        "<pre><code class=\"language-{language} noplayground\">{}</code></pre>",
        html(text)
    )
}

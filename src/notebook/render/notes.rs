//! Notes on what a block leaves out.

use maud::{Markup, html};

use crate::notebook::Resolved;
use crate::notebook::scope::View;

/// The most names that a note lists.
const MOST_NAMED: usize = 6;

/// Renders the groups that can be, with a note on the others. Fails only if none can.
pub(super) fn each_group<'a, T>(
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
pub(super) fn listed(names: &[&str]) -> String {
    match names.split_at_checked(MOST_NAMED) {
        Some((named, others)) if !others.is_empty() => {
            format!("{} and {} more", named.join(", "), others.len())
        }
        _ => names.join(", "),
    }
}

/// Sets notes under a block.
pub(super) fn paragraphs(notes: &[String]) -> Markup {
    html! { @for note in notes { p.bb-note { (note) } } }
}

//! The small pieces that all directives share.

use maud::{Markup, Render, html};
use unicode_width::UnicodeWidthStr;

use crate::chart;
use crate::notebook::scope::{Provenance, View};
use crate::results::model::{Centre, Measurement, Outcome, Timing};
use crate::text::units;

/// In a table, a name with more letters than this may wrap anywhere.
pub(super) const LONGEST_UNBROKEN: usize = 20;

pub(super) fn code(name: &str) -> Markup {
    html! { code { (name) } }
}

/// An implementation's name after its symbol in the charts.
pub(super) fn labelled(index: usize, name: &str) -> Markup {
    let is_long = name.width() > LONGEST_UNBROKEN;
    html! { span.bb-label.bb-long[is_long] { (chart::swatch(index)) code { (name) } } }
}

/// An empty `caption` is left out.
pub(super) fn figure(class: &str, body: Markup, caption: impl Render) -> Markup {
    let caption = caption.render();
    html! { figure.bb-figure.(class) { (body) @if !caption.0.is_empty() { figcaption { (caption) } } } }
}

/// `headings` and each of `rows` are cells. A table too wide for the page scrolls by itself.
pub(super) fn table(headings: Markup, rows: impl IntoIterator<Item = Markup>) -> Markup {
    html! {
        div.bb-scroll tabindex="0" {
            table {
                @if !headings.0.is_empty() { thead { tr { (headings) } } }
                tbody { @for row in rows { tr { (row) } } }
            }
        }
    }
}

pub(super) fn headings(titles: impl IntoIterator<Item = impl Render>) -> Markup {
    html! { @for title in titles { th scope="col" { (title) } } }
}

/// The items with `separator` between them.
pub(super) fn joined(items: impl IntoIterator<Item = impl Render>, separator: &str) -> Markup {
    html! { @for (index, item) in items.into_iter().enumerate() { @if index > 0 { (separator) } (item) } }
}

/// Warnings about a figure made from these measurements.
pub(super) fn marks<'a>(
    view: &View,
    measurements: impl IntoIterator<Item = &'a Measurement>,
) -> Markup {
    marks_for(view.provenance(&Vec::from_iter(measurements)))
}

pub(in crate::notebook) fn marks_for(provenance: Provenance) -> Markup {
    html! {
        (stale_mark(provenance))
        @if provenance.is_of_separate_runs {
            (mark("separate runs", "These were measured in different runs, so their rounds are not paired."))
        }
        @if provenance.is_fallback {
            (mark("reference", "From the reference results: the local ones lack this, or a figure that goes with it."))
        }
    }
}

/// Nothing unless the code has changed. The mark may stand on any page, so it says what to run.
pub(super) fn stale_mark(provenance: Provenance) -> Markup {
    if !provenance.is_stale {
        return Markup::default();
    }
    let command = provenance.stored.command(provenance.is_counted);
    let why = "The code has changed since this was measured. To measure it again, run";
    mark("stale", &format!("{why}: {command}"))
}

/// A warning in a word or two, with a space before it.
pub(super) fn mark(word: &str, explanation: &str) -> Markup {
    html! { " " (explained("bb-mark", word, explanation)) }
}

/// A short `label` that shows its `explanation` on hover, touch and focus.
pub(super) fn explained(classes: &str, label: &str, explanation: &str) -> Markup {
    html! { span.(classes).bb-tip tabindex="0" title=(explanation) { (label) } }
}

/// A number whose unit the author writes after it. Its marks go first, so as not to part the two.
pub(super) fn bare_number(text: &str, explanation: &str, marks: Markup) -> Markup {
    html! { @if !marks.0.is_empty() { (marks) " " } (explained("bb-value", text, explanation)) }
}

/// Text that the reader sees and mdBook's search doesn't, since that skips attributes.
pub(super) fn unsearched(text: &str) -> Markup {
    html! { span data-unsearched=(text) {} }
}

/// A time with everything known about it, for a tooltip.
pub(super) fn time_detail(measurement: &Measurement) -> String {
    let timing = match &measurement.outcome {
        Outcome::Timed(timing) => timing,
        other => return format!("{}: {}", other.status(), other.reason().unwrap_or_default()),
    };
    let interval = timing
        .interval()
        .map(|interval| format!(" ({})", units::time_interval(interval.low, interval.high)));
    let method = match timing {
        Timing::Rounds {
            times,
            single_call,
            centre,
        } => {
            let centre = match centre {
                Centre::Median => "median",
                Centre::GeometricMean => "geometric mean",
                Centre::Mean => "mean",
            };
            let calls = if *single_call { ", one call each" } else { "" };
            let rounds = units::plural(times.len(), "round");
            let way = measurement.timed.map(|way| format!(", {}", way.text()));
            format!("{centre} of {rounds}{calls}{}", way.unwrap_or_default())
        }
        Timing::OneRun { .. } => "from one run".into(),
    };
    format!(
        "{}{}, {method}",
        measurement.time_text(),
        interval.unwrap_or_default()
    )
}

/// `3 allocations`, or however `noun` shortens that.
pub(super) fn allocations_text(measurement: &Measurement, noun: &str) -> Option<String> {
    Some(match measurement.allocations?.count {
        1 => format!("1 {noun}"),
        count => format!("{} {noun}s", units::grouped(count)),
    })
}

/// `text` with its first letter in upper case.
pub(super) fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(characters)
        .collect()
}

//! The small pieces that all directives share.

use unicode_width::UnicodeWidthStr;

use crate::chart;
use crate::notebook::scope::View;
use crate::results::model::{Centre, Measurement, Outcome, Timing};
use crate::text::{escape::html, units};

/// In a table, a name with more letters than this may wrap anywhere.
pub(super) const LONGEST_UNBROKEN: usize = 20;

pub(super) fn code(name: &str) -> String {
    format!("<code>{}</code>", html(name))
}

/// An implementation's name after its symbol in the charts.
pub(super) fn labelled(index: usize, name: &str) -> String {
    let long = if name.width() > LONGEST_UNBROKEN {
        " bb-long"
    } else {
        ""
    };
    format!(
        "<span class=\"bb-label{long}\">{}{}</span>",
        chart::swatch(index),
        code(name)
    )
}

/// `caption` is HTML.
pub(super) fn figure(class: &str, body: &str, caption: &str) -> String {
    let caption = if caption.is_empty() {
        String::new()
    } else {
        format!("<figcaption>{caption}</figcaption>")
    };
    format!("<figure class=\"bb-figure {class}\">{body}{caption}</figure>")
}

/// Headings and rows are HTML cells. A table too wide for the page scrolls by itself.
pub(super) fn table(headings: &str, rows: impl IntoIterator<Item = String>) -> String {
    let rows: String = rows
        .into_iter()
        .map(|row| format!("<tr>{row}</tr>"))
        .collect();
    let head = if headings.is_empty() {
        String::new()
    } else {
        format!("<thead><tr>{headings}</tr></thead>")
    };
    format!(
        "<div class=\"bb-scroll\" tabindex=\"0\"><table>{head}<tbody>{rows}</tbody></table></div>"
    )
}

/// Column headings from plain text.
pub(super) fn headings<T: AsRef<str>>(titles: impl IntoIterator<Item = T>) -> String {
    titles
        .into_iter()
        .map(|title| format!("<th scope=\"col\">{}</th>", html(title.as_ref())))
        .collect()
}

/// Warnings about a figure made from these measurements.
pub(super) fn marks<'a>(
    view: &View,
    measurements: impl IntoIterator<Item = &'a Measurement>,
) -> String {
    let timed: Vec<&Measurement> = measurements
        .into_iter()
        .filter(|measurement| measurement.timing().is_some())
        .collect();
    let mut marks = stale_mark(view, &timed);
    if timed
        .iter()
        .any(|measurement| measurement.run != timed[0].run)
    {
        marks += &mark(
            "separate runs",
            "These were measured in different runs, so their rounds are not paired.",
        );
    }
    if view.is_fallback {
        marks += &mark(
            "reference",
            "From the reference results: the local ones lack this, or a figure that goes with it.",
        );
    }
    marks
}

/// Nothing unless the code behind one of these has changed.
pub(super) fn stale_mark(view: &View, timed: &[&Measurement]) -> String {
    if !timed
        .iter()
        .any(|measurement| view.stored.is_stale(measurement))
    {
        return String::new();
    }
    mark(
        "stale",
        "The source has changed since this was measured. The note at the top of the page says what to run.",
    )
}

/// A warning in a word or two, with a space before it. Both arguments are plain text.
pub(super) fn mark(word: &str, explanation: &str) -> String {
    format!(" {}", explained("bb-mark", &html(word), explanation))
}

/// A short `label`, which is HTML, that shows its plain `explanation` on hover, touch and focus.
pub(super) fn explained(classes: &str, label: &str, explanation: &str) -> String {
    format!(
        "<span class=\"{classes} bb-tip\" tabindex=\"0\" title=\"{}\">{label}</span>",
        html(explanation)
    )
}

/// Plain text that the reader sees and mdBook's search doesn't, since that skips attributes.
pub(super) fn unsearched(text: &str) -> String {
    format!("<span data-unsearched=\"{}\"></span>", html(text))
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

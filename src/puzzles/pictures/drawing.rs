//! What the pictures are made of.

use crate::chart::{Axis, Unit};
use crate::text::escape;

/// Of every panel: the column on a phone.
pub(super) const WIDTH: i32 = 350;

/// Panels stand side by side where there is room, and else one under the other.
pub(super) fn picture(description: &str, panels: &[String]) -> String {
    let (description, panels) = (escape::html(description), panels.concat());
    format!(r#"<div class="bb-picture" role="img" aria-label="{description}">{panels}</div>"#)
}

pub(super) fn panel(height: i32, shapes: &str) -> String {
    format!(r#"<svg class="bb-svg" viewBox="0 0 {WIDTH} {height}">{shapes}</svg>"#)
}

pub(super) fn group(classes: &str, shapes: &str) -> String {
    format!(r#"<g class="{classes}">{shapes}</g>"#)
}

/// `y` is the middle of the line. It starts at `x`, unless a class centres it.
pub(super) fn text(classes: &str, (x, y): (i32, i32), text: &str) -> String {
    let (baseline, text) = (y + 5, escape::html(text));
    format!(r#"<text class="{classes}" x="{x}" y="{baseline}">{text}</text>"#)
}

/// A rounded rectangle around a centre.
pub(super) fn tile(classes: &str, (x, y): (i32, i32), (width, height): (i32, i32)) -> String {
    let (x, y) = (x - width / 2, y - height / 2);
    format!(r#"<rect class="{classes}" x="{x}" y="{y}" width="{width}" height="{height}" rx="4"/>"#)
}

pub(super) fn path(classes: &str, outline: &str) -> String {
    format!(r#"<path class="{classes}" d="{outline}"/>"#)
}

pub(super) fn count_axis(label: &str) -> Axis {
    Axis {
        label: label.into(),
        unit: Unit::Count,
        logarithmic: false,
    }
}

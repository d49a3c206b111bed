//! What the pictures are made of.

use maud::{Markup, html};

use crate::chart::{Axis, Unit};

/// The width of every panel: the column on a phone.
pub(super) const WIDTH: i32 = 350;

/// Panels stand side by side where there is room, and else one under the other.
pub(super) fn picture(description: &str, panels: &[Markup]) -> Markup {
    // The keyboard stops only at a picture with tips to walk through.
    let has_tips = panels.iter().any(|panel| panel.0.contains(" data-tip="));
    html! { div.bb-picture tabindex=[has_tips.then_some(0)] role="img" aria-label=(description) { @for panel in panels { (panel) } } }
}

pub(super) fn panel(height: i32, shapes: &[Markup]) -> Markup {
    html! { svg.bb-svg viewBox={ "0 0 " (WIDTH) " " (height) } { @for shape in shapes { (shape) } } }
}

pub(super) fn group(classes: &str, shape: &Markup) -> Markup {
    html! { g class=(classes) { (shape) } }
}

/// `y` is the middle of the line, which starts at `x` unless a class centres it.
pub(super) fn text(classes: &str, (x, y): (i32, i32), words: &str) -> Markup {
    html! { text class=(classes) x=(x) y=(y + 5) { (words) } }
}

/// A rounded rectangle around a centre.
pub(super) fn tile(classes: &str, (x, y): (i32, i32), (width, height): (i32, i32)) -> Markup {
    let (x, y) = (x - width / 2, y - height / 2);
    html! { rect class=(classes) x=(x) y=(y) width=(width) height=(height) rx="4" {} }
}

pub(super) fn path(classes: &str, outline: &str) -> Markup {
    html! { path class=(classes) d=(outline) {} }
}

pub(super) fn count_axis(label: &str) -> Axis {
    Axis {
        label: label.into(),
        unit: Unit::Count,
        logarithmic: false,
    }
}

//! The styles and scripts that a page with directives carries, so that anyone's book gets them with
//! no set-up.

use crate::chart;

const STYLESHEETS: [&str; 5] = [
    include_str!("../../book/theme/legible.css"),
    include_str!("../../book/theme/benchbook.css"),
    include_str!("../../book/theme/tables.css"),
    include_str!("../../book/theme/listings.css"),
    chart::STYLESHEET,
];
const SCRIPTS: [&str; 3] = [
    include_str!("../../book/theme/legible.js"),
    include_str!("../../book/theme/tips.js"),
    include_str!("../../book/theme/figures.js"),
];
const COMPARER_SCRIPT: &str = include_str!("../../book/theme/comparer.js");

pub(super) fn html(has_comparer: bool) -> String {
    let styles = STYLESHEETS.concat();
    let scripts = SCRIPTS.concat() + if has_comparer { COMPARER_SCRIPT } else { "" };
    format!("\n\n<style>\n{styles}</style>\n\n<script>\n{scripts}</script>\n")
}

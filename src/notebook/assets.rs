//! The styles and script that a page with directives carries.

use crate::chart;

// In every page that needs them, so that someone else's book gets them with no set-up.
const STYLESHEET: &str = include_str!("../../book/theme/benchbook.css");
const TIPS_SCRIPT: &str = include_str!("../../book/theme/tips.js");
const PICKER_SCRIPT: &str = include_str!("../../book/theme/picker.js");

pub(super) fn html(has_picker: bool) -> String {
    let mut html = format!("\n\n<style>\n{STYLESHEET}{}</style>\n", chart::STYLESHEET);
    html += &format!("\n<script>\n{TIPS_SCRIPT}</script>\n");
    if has_picker {
        html += &format!("\n<script>\n{PICKER_SCRIPT}</script>\n");
    }
    html
}

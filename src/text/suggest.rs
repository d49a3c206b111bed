//! The way out of a misspelt name.

use super::escape;

const MOST_LISTED: usize = 12;

/// "did you mean `x`?" where a valid name is close to `typed`, else the valid names.
pub(crate) fn nearest<'a>(typed: &str, valid: impl IntoIterator<Item = &'a str>) -> String {
    // Comparing is quadratic in the lengths, and the start of a name is enough to rank by.
    let start = |name: &str| name.chars().take(100).collect::<String>().to_lowercase();
    let typed = start(typed);
    let valid: Vec<&str> = valid.into_iter().collect();
    let scores: Vec<f64> = valid
        .iter()
        .map(|name| strsim::jaro_winkler(&typed, &start(name)))
        .collect();

    let best = scores.iter().copied().fold(0.0, f64::max);
    if best < 0.8 {
        return choices(&valid);
    }
    let close = valid
        .iter()
        .zip(scores)
        .filter(|(_, score)| *score >= best - 0.02);
    let close: Vec<&str> = close.map(|(name, _)| *name).take(3).collect();
    format!("did you mean {}?", quoted(&close, " or "))
}

/// "choose from `x`, `y`".
pub(crate) fn choices(valid: &[&str]) -> String {
    match valid.len() {
        0 => "there are none".into(),
        1..=MOST_LISTED => format!("choose from {}", quoted(valid, ", ")),
        n => format!(
            "choose from {} and {} more",
            quoted(&valid[..MOST_LISTED], ", "),
            n - MOST_LISTED
        ),
    }
}

fn quoted(names: &[&str], separator: &str) -> String {
    let quoted: Vec<String> = names
        .iter()
        .map(|name| format!("`{}`", escape::excerpt(name)))
        .collect();
    quoted.join(separator)
}

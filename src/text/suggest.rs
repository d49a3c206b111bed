//! The way out of a misspelt name.

use super::escape;

const MOST_LISTED: usize = 12;

/// "did you mean `x`?" where a valid name is close to `typed`, else the valid names.
pub(crate) fn nearest<'a>(typed: &str, valid: impl IntoIterator<Item = &'a str>) -> String {
    // Comparing is quadratic in the lengths, and the start of a name is enough to rank by.
    let start = |name: &str| name.chars().take(100).collect::<String>().to_lowercase();
    let typed = start(typed);
    let mut scored: Vec<(f64, &str)> = valid
        .into_iter()
        .map(|name| (strsim::jaro_winkler(&typed, &start(name)), name))
        .collect();
    let listed = |names: &[(f64, &str)], separator: &str| {
        let quoted: Vec<String> = names
            .iter()
            .map(|(_, name)| format!("`{}`", escape::excerpt(name)))
            .collect();
        quoted.join(separator)
    };

    let best = scored.iter().map(|(score, _)| *score).fold(0.0, f64::max);
    if best >= 0.8 {
        scored.retain(|(score, _)| *score >= best - 0.02);
        scored.truncate(3);
        return format!("did you mean {}?", listed(&scored, " or "));
    }
    match scored.len() {
        0 => "there are none".into(),
        1..=MOST_LISTED => format!("choose from {}", listed(&scored, ", ")),
        n => format!(
            "choose from {} and {} more",
            listed(&scored[..MOST_LISTED], ", "),
            n - MOST_LISTED
        ),
    }
}

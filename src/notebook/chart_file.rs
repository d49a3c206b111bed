//! One chart as an SVG file.

use super::Resolved;
use super::book_results::BookResults;
use super::candidates::{Candidates, Needs};
use super::directive::{self, Directive, Kind, Query};
use super::render::charts;
use super::scope::Scope;
use crate::results::store::ResultsKind;

pub(crate) struct ChartFile {
    pub svg: String,
    /// Whose results the chart shows.
    pub kind: ResultsKind,
    /// What the chart leaves out, and why it may mislead.
    pub notes: Vec<String>,
}

/// Draws what `{{#chart WORDS in SUITE}}` would, given the words as a shell has split them.
pub(crate) fn draw(results: &BookResults, suite: &str, words: &[String]) -> Resolved<ChartFile> {
    // An argument with spaces is a title, a name, or many words that were quoted together.
    let directive = directive::parse_words("chart", &joined(words, false))
        .or_else(|_| directive::parse_words("chart", &joined(words, true)))?;
    let Directive::About(
        Query {
            kind: Kind::Chart { plot, title },
            selection,
        },
        place,
    ) = directive
    else {
        return Err("a chart of machines can only stand in a chapter".into());
    };
    let place = match place {
        Some(place) if place == suite || place.starts_with(&format!("{suite}/")) => place,
        Some(group) => format!("{suite}/{group}"),
        None => suite.into(),
    };
    let candidates = Candidates::new(
        Scope::all(results, Some(&place))?,
        Needs::EveryTime(&selection),
        |scope| charts::draw(&plot, title.as_deref(), &selection, scope),
    );
    let (mut drawn, scope) = candidates.take(None)?;
    let [drawing] = &mut drawn.drawings[..] else {
        let subjects = drawn.drawings.iter().map(|drawing| &*drawing.heading);
        return Err(format!(
            "these words give several charts ({}), and a file holds one; name a group as SUITE/GROUP, or an input with `at INPUT`",
            crate::text::escape::excerpt(&Vec::from_iter(subjects).join("; "))
        ));
    };
    drawn.notes.append(&mut drawing.notes);
    if drawing.is_stale {
        (drawn.notes).push("The source has changed since this was measured.".into());
    }
    Ok(ChartFile {
        svg: drawing.chart.standalone_under(Some(&drawing.heading)),
        kind: scope.stored.kind,
        notes: drawn.notes,
    })
}

/// The arguments as a directive spells them: a title in backticks, and if asked all with spaces.
fn joined(words: &[String], quote_phrases: bool) -> String {
    let spelt = words.iter().enumerate().map(|(index, word)| {
        let is_title = index > 0 && words[index - 1] == "titled";
        let is_name = !word.starts_with('`') && (is_title || quote_phrases && word.contains(' '));
        (directive::quote(word).filter(|_| is_name)).unwrap_or_else(|| word.clone())
    });
    Vec::from_iter(spelt).join(" ")
}

//! One chart as an SVG file.

use super::Resolved;
use super::book_results::BookResults;
use super::candidates::{Candidates, Needs};
use super::directive::{self, Directive, Kind, Query};
use super::render::{charts, machines};
use super::scope::Scope;
use crate::results::store::ResultsKind;

pub(crate) struct ChartFile {
    pub svg: String,
    /// Whose results the chart shows.
    pub whose: &'static str,
    /// What the chart leaves out, and why it may mislead.
    pub notes: Vec<String>,
}

/// Draws what `{{#chart WORDS in SUITE}}` would, given the words as a shell has split them.
pub(crate) fn draw(results: &BookResults, suite: &str, words: &[String]) -> Resolved<ChartFile> {
    // An argument with spaces is a title, a name, or many words that were quoted together.
    let directive = directive::parse_words("chart", &joined(words, false))
        .or_else(|_| directive::parse_words("chart", &joined(words, true)))?;
    let scopes = |place: Option<String>| {
        let place = match place {
            Some(place) if place == suite || place.starts_with(&format!("{suite}/")) => place,
            Some(group) => format!("{suite}/{group}"),
            None => suite.into(),
        };
        Scope::all(results, Some(&place))
    };
    let (plot, title, selection, place) = match directive {
        Directive::About(
            Query {
                kind: Kind::Chart { plot, title },
                selection,
            },
            place,
        ) => (plot, title, selection, place),
        Directive::MachinesChart {
            selection,
            suite,
            title,
        } => {
            let (chart, heading) =
                machines::draw(results, scopes(suite)?, &selection, title.as_deref())?;
            return Ok(ChartFile {
                svg: chart.standalone_under(Some(&heading)),
                whose: "every machine's results",
                notes: Vec::new(),
            });
        }
        _ => return Err("that chart can only stand in a chapter".into()),
    };
    let candidates = Candidates::new(scopes(place)?, Needs::EveryTime(&selection), |scope| {
        charts::draw(&plot, title.as_deref(), &selection, scope)
    });
    let (mut drawn, scope) = candidates.take(None)?;
    let [drawing] = &mut drawn.drawings[..] else {
        let subjects = drawn.drawings.iter().map(|drawing| &*drawing.heading);
        return Err(format!(
            "these words give several charts ({}), and a file holds one; name a group as SUITE/GROUP, or an input with `at INPUT`",
            crate::text::escape::excerpt(&Vec::from_iter(subjects).join("; "))
        ));
    };
    drawn.notes.append(&mut drawing.notes);
    (drawn.notes).extend(drawing.warnings.iter().map(|&warning| warning.into()));
    Ok(ChartFile {
        svg: drawing.chart.standalone_under(Some(&drawing.heading)),
        whose: match scope.stored.kind {
            ResultsKind::Local => "your local results",
            ResultsKind::Reference => "the reference results",
        },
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

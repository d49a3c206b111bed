//! Claims on the page.

use super::html::{code, figure, headings, marks, table};
use crate::notebook::Resolved;
use crate::notebook::claim::{Judged, Judgement, Tally, Verdict, Words};
use crate::notebook::scope::View;
use crate::results::model::Measurement;
use crate::text::escape::html;

/// The claim's own words and its verdict; what was measured shows unless it holds.
pub(in crate::notebook) fn claim(
    words: &Words,
    judgement: &Judgement,
    view: &View,
    measured: [&Measurement; 2],
) -> String {
    let evidence = match judgement.verdict {
        Verdict::Holds => String::new(),
        _ => format!(
            " <span class=\"bb-interval\">(measured: {})</span>",
            html(&judgement.evidence)
        ),
    };
    format!(
        "<span class=\"bb-claim\">{} {}{evidence}</span>{}",
        sentence(words),
        badge(judgement),
        marks(view, measured)
    )
}

/// `{{#claims}}`.
pub(in crate::notebook) fn count(claims: &[Judged]) -> String {
    let reference = Tally::of(claims.iter().filter_map(|claim| claim.reference.as_ref()));
    let local = Tally::of(claims.iter().filter_map(|claim| claim.local.as_ref()));
    let (on_reference, on_local) = (
        reference.sentence("on the reference results"),
        local.sentence("on your local results"),
    );
    match (reference.total(), local.total()) {
        (_, 0) => on_reference,
        (0, _) => on_local,
        _ => format!("{on_reference}, and {on_local}"),
    }
}

/// A chapter's claims on the reader's machine beside the reference; none without both.
pub(in crate::notebook) fn side_by_side(claims: &[Judged]) -> Option<String> {
    let cell = |judgement: &Resolved<Judgement>| match judgement {
        Ok(each) => format!(
            "<td class=\"bb-words\">{}<small>{}</small></td>",
            badge(each),
            html(&each.evidence)
        ),
        Err(why) => format!(
            "<td class=\"bb-words bb-missing\" title=\"{}\">not measured</td>",
            html(why)
        ),
    };
    let row = |claim: &Judged| {
        let (local, reference) = (cell(claim.local.as_ref()?), cell(claim.reference.as_ref()?));
        Some(format!(
            "<td class=\"bb-words\">{}</td>{local}{reference}",
            sentence(&claim.words)
        ))
    };
    let rows: Vec<String> = claims.iter().filter_map(row).collect();
    (!rows.is_empty()).then(|| {
        figure(
            "bb-table bb-verdicts",
            &table(
                &headings(["Claim", "Your machine", "Reference machine"]),
                rows,
            ),
            "",
        )
    })
}

fn sentence(words: &Words) -> String {
    format!(
        "{} {} {}{}",
        code(&words.subject),
        words.relation,
        code(&words.rival),
        html(&words.at)
    )
}

fn badge(judgement: &Judgement) -> String {
    let word = judgement.verdict.word();
    format!(
        "<span class=\"bb-verdict bb-{word}\" title=\"{}\">{word}</span>",
        html(&judgement.evidence)
    )
}

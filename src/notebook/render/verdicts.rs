//! Claims on the page: where they stand, and on two machines side by side.

use std::collections::HashSet;

use maud::{Markup, html};

use super::bars::{self, MOST_BARS};
use super::counts;
use super::html::{explained, figure, headings, mark, marks, stale_mark, table};
use crate::chart::{Bar, Unit};
use crate::notebook::claims::{Evidence, Finding, Judged, Judgement, Sentence, Tally, Verdict};
use crate::notebook::other_machines::{OnMachine, Unjudged};
use crate::notebook::resolve_claim::ResolvedClaim;
use crate::results::comparison::{Basis, Comparison};

/// A claim, with what a table of claims needs to know of it.
pub(in crate::notebook) struct Listed {
    pub claim: Judged,
    /// The title of the claim's chapter.
    pub chapter: Option<String>,
    /// The claim's `id` in that chapter.
    pub anchor: String,
    /// What these results alone give, also for a claim on every machine.
    pub local: Option<Finding>,
    pub reference: Option<Finding>,
    /// Each other machine's name, and its cell in a table.
    pub machines: Vec<(String, Markup)>,
    /// The [`caveats`] of each verdict.
    pub local_marks: Markup,
    pub reference_marks: Markup,
}

/// The claim's own words, with its verdict as an aside. What was measured shows unless it holds.
pub(in crate::notebook) fn claim(
    resolved: &ResolvedClaim,
    anchor: &str,
    unjudged: &Markup,
) -> Markup {
    let judgement = &resolved.judgement;
    html! {
        span.bb-claim id=(anchor) {
            (sentence(&resolved.words)) " (" (badge(judgement))
            @if judgement.verdict != Verdict::Holds {
                "; " span.bb-interval { "measured: " (judgement.measured()) }
            }
            (caveats(resolved)) (unjudged)
            // The mark on counts says by itself whose they are.
            @if !resolved.words.relation.is_counted() { (marks(&resolved.view, [])) }
            ")"
        }
    }
}

/// A mark for each machine that gave no verdict.
pub(in crate::notebook) fn unjudged(machines: &[OnMachine]) -> Markup {
    html! {
        @for on in machines {
            @if let Err(why) = &on.outcome { (mark(&format!("{} on {}", why.word(), on.machine), why.explanation())) }
        }
    }
}

pub(in crate::notebook) fn machine_cell(on: &OnMachine) -> Markup {
    match &on.outcome {
        Ok(resolved) => cell(Some(&Ok(resolved.judgement.clone())), &caveats(resolved)),
        Err(Unjudged::Unmeasured(why)) => cell(Some(&Err(why.clone())), &Markup::default()),
        Err(stale) => {
            html! { td.bb-words.bb-missing { "not judged" (mark(stale.word(), stale.explanation())) } }
        }
    }
}

/// Marks for whatever weakens a verdict.
pub(in crate::notebook) fn caveats(resolved: &ResolvedClaim) -> Markup {
    let pairs = resolved.pairs.iter();
    let cases = Vec::from_iter(pairs.flat_map(|pair| [pair.subject, pair.rival]));
    if resolved.words.relation.is_counted() {
        return counts::caveats(&resolved.view, &cases);
    }
    let mut caveats = vec![stale_mark(&resolved.view, &cases)];
    let margins = cases.iter().filter_map(|case| case.layout_margin);
    if let Some(margin) = margins.reduce(f64::max) {
        let why = format!(
            "Code layout alone can move a time, so a lead must be over {:.0}% to count.",
            100.0 * margin
        );
        caveats.push(mark("one link order", &why));
    }
    for &basis in &resolved.judgement.bases {
        let word = match basis {
            Basis::Paired | Basis::UnequalRounds => continue,
            Basis::SeparateRuns => "separate runs",
            Basis::WithinRun => "within-run",
        };
        caveats.push(mark(
            word,
            &format!("This rests on {}.", basis.explanation()),
        ));
    }
    html! { @for caveat in caveats { (caveat) } }
}

/// `{{#claims}}`.
pub(in crate::notebook) fn count(claims: &[Listed]) -> String {
    let claims = || claims.iter().map(|listed| &listed.claim);
    let reference = Tally::of(claims().filter_map(|claim| claim.reference.as_ref()));
    let local = Tally::of(claims().filter_map(|claim| claim.local.as_ref()));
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
pub(in crate::notebook) fn on_both_machines(claims: &[Listed]) -> Option<Markup> {
    let on_both =
        |listed: &&Listed| listed.claim.local.is_some() && listed.claim.reference.is_some();
    let claims: Vec<&Listed> = claims.iter().filter(on_both).collect();
    if claims.is_empty() {
        return None;
    }
    let rows = claims.iter().map(|listed| row(listed, "", true, true));
    let head = headings(["Claim", "Your machine", "Reference machine"]);
    let verdicts = figure("bb-table bb-verdicts", table(head, rows), "");
    Some(html! { (speedups(&claims).unwrap_or_default()) (verdicts) })
}

/// A table's cells: the claim, as a link into `page`, and its verdicts on the results asked for.
pub(super) fn row(listed: &Listed, page: &str, local: bool, reference: bool) -> Markup {
    let claim = &listed.claim;
    html! {
        td.bb-words { a href={ (page) "#" (listed.anchor) } { (sentence(&claim.words)) } }
        @if local { (cell(listed.local.as_ref(), &listed.local_marks)) }
        @if reference { (cell(listed.reference.as_ref(), &listed.reference_marks)) }
    }
}

fn cell(finding: Option<&Finding>, marks: &Markup) -> Markup {
    html! {
        @if let Some(Ok(judgement)) = finding {
            td.bb-words { (badge(judgement)) (marks) small { (judgement.measured()) } }
        } @else {
            td.bb-words.bb-missing title=[finding.and_then(|why| why.as_ref().err())] { "not measured" }
        }
    }
}

/// A chart of the speed-ups that the claims are about, on both machines.
fn speedups(claims: &[&Listed]) -> Option<Markup> {
    const CAPTION: &str = "The speed-ups that this chapter claims, on your machine and on the reference, \
        with 95% intervals. Where the two agree, the lesson travels.";
    let speedup = |finding: &Option<Finding>| match finding {
        Some(Ok(Judgement {
            evidence: Evidence::SpeedUp(comparison),
            worst_case,
            ..
        })) => comparison.map(|comparison| (comparison, worst_case.clone())),
        _ => None,
    };
    let (mut bars, mut drawn) = (Vec::new(), HashSet::new());
    for Listed {
        claim,
        local,
        reference,
        ..
    } in claims
    {
        let Some(((local, case), (reference, same_case))) = speedup(local).zip(speedup(reference))
        else {
            continue;
        };
        let Sentence {
            subject,
            rival,
            inputs,
            ..
        } = &claim.words;
        let name = format!(
            "{subject} over {}{inputs}",
            rival.as_deref().unwrap_or("the next")
        );
        if case == same_case && bars.len() < MOST_BARS && drawn.insert(name.clone()) {
            let bar = |style, whose, comparison: Comparison| Bar {
                name: if style == 0 {
                    name.clone()
                } else {
                    String::new()
                },
                style,
                value: Some(comparison.ratio.value),
                interval: comparison.ratio.interval,
                label: format!("{} {whose}", comparison.ratio_text()),
                tip: format!("{name}, {whose}: {}", comparison.describe()),
            };
            bars.extend([bar(0, "yours", local), bar(1, "reference", reference)]);
        }
    }
    (!bars.is_empty()).then(|| {
        let chart = bars::described(CAPTION, "Speed-up", Unit::Ratio, bars);
        figure("", chart.inline(), CAPTION)
    })
}

fn sentence(words: &Sentence) -> Markup {
    html! {
        code { (words.subject) } " " (words.relation.words())
        @if let Some(rival) = &words.rival { " " code { (rival) } }
        (words.inputs) (words.ending())
    }
}

fn badge(judgement: &Judgement) -> Markup {
    let word = judgement.verdict.word();
    explained(
        &format!("bb-verdict bb-{word}"),
        word,
        &judgement.measured(),
    )
}

//! Claims on the page: where they stand, and on two machines side by side.

use std::collections::HashSet;

use maud::{Markup, html};

use super::bars::{self, MOST_BARS};
use super::citations::Citation;
use super::counts;
use super::html::{explained, figure, headings, mark, marks, stale_mark, table};
use crate::chart::{Bar, Unit};
use crate::notebook::claims::{Evidence, Judged, Judgement, Sentence, Tally, Verdict};
use crate::notebook::other_machines::{OnMachine, Unjudged};
use crate::notebook::resolve_claim::ResolvedClaim;
use crate::notebook::scope::Provenance;
use crate::results::comparison::{Basis, Comparison};

/// A claim, with what a table of claims needs to know of it.
pub(in crate::notebook) struct Listed<'a> {
    pub claim: Judged,
    /// The title of the claim's chapter.
    pub chapter: Option<String>,
    /// The claim's `id` in that chapter.
    pub anchor: String,
    pub local: Option<Ruling<'a>>,
    pub reference: Option<Ruling<'a>>,
    /// Each other machine's, with its name.
    pub machines: Vec<(&'a str, Ruling<'a>)>,
}

/// What one set of results alone gives, also for a claim on every machine.
pub(in crate::notebook) type Ruling<'a> = Result<Decision<'a>, Unjudged>;

pub(in crate::notebook) struct Decision<'a> {
    pub judgement: Judgement,
    pub provenance: Provenance<'a>,
    /// The other results that hold these very measurements.
    pub copy_in: Option<Holder<'a>>,
    caveats: Markup,
}

/// Committed results that hold a copy of some measurements.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::notebook) enum Holder<'a> {
    Reference,
    Machine(&'a str),
}

impl<'a> Decision<'a> {
    pub(in crate::notebook) fn new(
        resolved: &ResolvedClaim<'a>,
        copy_in: Option<Holder<'a>>,
    ) -> Self {
        Self {
            judgement: resolved.judgement.clone(),
            provenance: resolved.provenance(),
            copy_in,
            caveats: caveats(resolved),
        }
    }

    /// For a verdict that stands beside those of other results.
    fn marks(&self) -> Markup {
        let copy = self.copy_in.map(|copy| match copy {
            Holder::Reference => "the reference",
            Holder::Machine(name) => name,
        });
        html! {
            (self.caveats)
            @if self.provenance.is_quick { (mark("quick run", "From a quick run, whose few rounds give rough figures.")) }
            @if let Some(copy) = copy { (same_run_mark(copy)) }
        }
    }
}

impl<'a> Listed<'a> {
    /// The book's own results on which this claim is stale.
    pub(in crate::notebook) fn stale_results(&self) -> Vec<Citation<'a>> {
        let own = self.local.iter().chain(&self.reference).flatten();
        let stale = own.map(|own| own.provenance).filter(|own| own.is_stale);
        let citation = |provenance: Provenance<'a>| Citation {
            stored: provenance.stored,
            is_fallback: false,
            instead_of: None,
            for_counts: provenance.is_counted,
        };
        stale.map(citation).collect()
    }
}

pub(super) fn same_run_mark(other: &str) -> Markup {
    let why = format!("These measurements are also those of {other}, so they don't confirm them.");
    mark("same run", &why)
}

/// The claim's own words, with its verdict as an aside. What was measured shows unless it holds.
/// A worse verdict on the reader's machine comes first, even in a paragraph of the reference's figures.
pub(in crate::notebook) fn claim(
    resolved: &ResolvedClaim,
    listed: &Listed,
    unjudged: &Markup,
) -> Markup {
    let judgement = &resolved.judgement;
    let mut local = listed.local.iter().flatten();
    let worse = local.find(|local| local.judgement.verdict < judgement.verdict);
    let measured = |judgement: &Judgement| {
        html! {
            @if judgement.verdict != Verdict::Holds {
                "; " span.bb-interval { "measured: " (judgement.measured()) }
            }
        }
    };
    html! {
        span.bb-claim id=(listed.anchor) {
            (sentence(&resolved.words)) " ("
            @if let Some(local) = worse {
                (badge(&local.judgement)) " on your machine" (measured(&local.judgement)) (local.marks())
                "; "
            }
            (badge(judgement)) @if worse.is_some() { " on the reference" } (measured(judgement)) (caveats(resolved)) (unjudged)
            // The mark on counts says by itself whose they are.
            @if worse.is_none() && !resolved.words.relation.is_counted() { (marks(&resolved.view, [])) }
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

/// Marks for whatever weakens a verdict.
fn caveats(resolved: &ResolvedClaim) -> Markup {
    let cases = resolved.cases();
    if resolved.words.relation.is_counted() {
        return counts::caveats(&resolved.view, &cases);
    }
    let mut caveats = vec![stale_mark(resolved.provenance())];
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
    match &Tally::of_book(claims.iter().map(|listed| &listed.claim))[..] {
        [] => Tally::default().sentence("on the reference results"),
        sentences => sentences.join(", and "),
    }
}

/// A chapter's claims on the reader's machine beside the reference; none unless those are two runs.
pub(in crate::notebook) fn on_both_machines(claims: &[Listed]) -> Option<Markup> {
    let on_both = |listed: &&Listed| match &listed.local {
        Some(Ok(local)) if local.copy_in == Some(Holder::Reference) => false,
        local => local.is_some() && listed.reference.is_some(),
    };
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
    html! {
        td.bb-words { a href={ (page) "#" (listed.anchor) } { (sentence(&listed.claim.words)) } }
        @if local { (cell(listed.local.as_ref())) }
        @if reference { (cell(listed.reference.as_ref())) }
    }
}

pub(super) fn cell(ruling: Option<&Ruling>) -> Markup {
    html! {
        @match ruling {
            Some(Ok(decision)) => {
                td.bb-words { (badge(&decision.judgement)) (decision.marks()) small { (decision.judgement.measured()) } }
            }
            Some(Err(Unjudged::Unmeasured(why))) => { td.bb-words.bb-missing title=(why) { "not measured" } }
            Some(Err(stale)) => { td.bb-words.bb-missing { "not judged" (mark(stale.word(), stale.explanation())) } }
            // These results lack the claim's suite or all its counts, so their tally leaves it out.
            None => { td.bb-words.bb-missing { "not run" } }
        }
    }
}

/// A chart of the speed-ups that the claims are about, on both machines. A stale one gets no bar.
fn speedups(claims: &[&Listed]) -> Option<Markup> {
    const CAPTION: &str = "The speed-ups that this chapter claims, on your machine and on the reference, \
        with 95% intervals. Where the two agree, the lesson travels.";
    fn speedup<'r, 'a>(ruling: &'r Option<Ruling<'a>>) -> Option<(Comparison, &'r Decision<'a>)> {
        let decision = ruling.as_ref()?.as_ref().ok()?;
        match decision.judgement.evidence {
            Evidence::SpeedUp(comparison) => Some((comparison?, decision)),
            _ => None,
        }
    }
    let (mut bars, mut drawn) = (Vec::new(), HashSet::new());
    let (mut has_stale, mut has_quick) = (false, false);
    for listed in claims {
        let Some((local, reference)) = speedup(&listed.local).zip(speedup(&listed.reference))
        else {
            continue;
        };
        let words = &listed.claim.words;
        let rival = words.rival.as_deref().unwrap_or("the next");
        let name = format!("{} over {rival}{}", words.subject, words.inputs);
        let is_same_case = local.1.judgement.worst_case == reference.1.judgement.worst_case;
        if !is_same_case || bars.len() >= MOST_BARS || !drawn.insert(name.clone()) {
            continue;
        }
        for (style, whose, (comparison, decision)) in
            [(0, "yours", local), (1, "reference", reference)]
        {
            has_stale |= decision.provenance.is_stale;
            has_quick |= decision.provenance.is_quick;
            let current = (!decision.provenance.is_stale).then_some(comparison);
            let stale = Unjudged::Stale;
            bars.push(Bar {
                name: if style == 0 {
                    name.clone()
                } else {
                    String::new()
                },
                style,
                value: current.map(|current| current.ratio.value),
                interval: current.and_then(|current| current.ratio.interval),
                label: match current {
                    Some(current) => format!("{} {whose}", current.ratio_text()),
                    None => format!("{whose}: {}", stale.word()),
                },
                tip: match current {
                    Some(current) => format!("{name}, {whose}: {}", current.describe()),
                    None => format!("{name}, {whose}: {}", stale.explanation()),
                },
            });
        }
    }
    let sentences = [
        Some(CAPTION),
        has_quick.then_some("Yours are from a quick run."),
        has_stale.then_some("A stale one, whose code has changed since, has no bar."),
    ];
    let caption = Vec::from_iter(sentences.into_iter().flatten()).join(" ");
    (!bars.is_empty()).then(|| {
        let chart = bars::described(&caption, "Speed-up", Unit::Ratio, bars);
        figure("", chart.inline(), &caption)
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

//! Replaces the directives in a book's chapters.

use maud::{Markup, html};
use mdbook_markdown::MarkdownOptions;

use super::book_results::BookResults;
use super::directive::{self, Directive, Found, Kind};
use super::page::{Chapter, Output, Page};
use super::placement::{set_apart, title_end};
use super::render::citations::{self, Citation};
use super::render::verdicts::{self, Listed};
use super::render::{Html, claim_list};
use super::{Figures, assets};
use crate::error::Diagnostic;
use crate::notebook::claims::Judged;
use crate::text::escape;

#[derive(Default)]
pub(crate) struct Findings {
    pub claims: Vec<Judged>,
    pub errors: Vec<Diagnostic>,
}

/// A chapter whose directives are resolved, but for those that speak of the whole book.
struct Resolution<'a> {
    found: Vec<Found>,
    outputs: Vec<Output>,
    cited: Vec<Citation<'a>>,
    /// The reader's verdicts beside the reference's.
    ending: Option<Markup>,
}

/// A chapter without directives stays exactly as it is.
pub(super) fn expand(
    chapters: &mut [Chapter],
    results: &BookResults,
    figures: Figures,
    markdown: &MarkdownOptions,
) -> Findings {
    let (mut claims, mut errors, mut resolutions) = (Vec::new(), Vec::new(), Vec::new());
    for chapter in chapters.iter() {
        let found = directive::scan(&chapter.text, markdown);
        let (mut page, outcomes) = Page::resolved(chapter, &found, results, figures);
        let mut outputs = Vec::new();
        for (outcome, Found { line, .. }) in outcomes.into_iter().zip(&found) {
            outputs.push(outcome.unwrap_or_else(|cause| {
                errors.push(Diagnostic::at(&chapter.path, *line, cause));
                Output::NOTHING
            }));
        }
        resolutions.push(Resolution {
            found,
            outputs,
            ending: verdicts::on_both_machines(&page.claims),
            cited: page.cited,
        });
        claims.append(&mut page.claims);
    }
    let count = verdicts::count(&claims);
    let texts = chapters
        .iter()
        .zip(resolutions)
        .map(|(chapter, resolution)| {
            (!resolution.found.is_empty()).then(|| assemble(chapter, resolution, &claims, &count))
        });
    let texts = Vec::from_iter(texts);
    let claims = claims.into_iter().map(|listed| listed.claim).collect();
    for (chapter, text) in chapters.iter_mut().zip(texts) {
        if let Some(text) = text {
            chapter.text = text;
        }
    }
    Findings { claims, errors }
}

/// The chapter's text with the output of each directive in its place.
fn assemble<'a>(
    chapter: &Chapter,
    resolution: Resolution<'a>,
    claims: &[Listed<'a>],
    count: &str,
) -> String {
    let Resolution {
        found,
        outputs,
        cited,
        ending,
    } = resolution;
    let tells_of_claims =
        (outputs.iter()).any(|output| matches!(output, Output::ClaimCount | Output::ClaimList));
    let told = claims.iter().filter(|_| tells_of_claims);
    let mut note = citations::note(
        &cited,
        &Vec::from_iter(told.flat_map(Listed::stale_results)),
    );
    let text = &chapter.text;
    let title_end = title_end(text, &found);
    let (mut page, mut copied) = (String::new(), 0);
    let mut copy_up_to = |end: usize, resume: usize, page: &mut String| {
        if let Some(note) = note.take_if(|_| (copied..=end).contains(&title_end)) {
            *page += &format!("{}\n{}\n\n", &text[copied..title_end], embedded(note));
            copied = title_end;
        }
        *page += &text[copied..end];
        copied = resume;
    };
    for (found, output) in found.iter().zip(outputs) {
        copy_up_to(found.span.start, found.span.end, &mut page);
        let html = match output {
            Output::Html(html) => html,
            Output::ClaimCount => Html::Inline(html! { (count) }),
            Output::ClaimList => Html::Block(claim_list::table(claims, &chapter.path)),
        };
        page += &match html {
            Html::Block(html) if !found.is_hemmed_in => {
                set_apart(&embedded(html), &text[..found.span.start])
            }
            Html::Inline(html) | Html::Block(html) => embedded(html),
        };
    }
    copy_up_to(text.len(), text.len(), &mut page);

    if let Some(ending) = ending {
        page += &format!("\n\n## Claims on your machine\n\n{}", embedded(ending));
    }
    let is_comparer = |found: &Found| matches!(&found.directive, Ok(Directive::About(query, _)) if query.kind == Kind::Compare);
    page + &assets::html(found.iter().any(is_comparer))
}

fn embedded(html: Markup) -> String {
    escape::inside_markdown(&html.into_string())
}

//! Replaces the directives in a book's chapters.

use super::book_results::{BookResults, StoredSuite};
use super::claim::{self, Judged};
use super::directive::{self, Claim, Directive, Found, Kind};
use super::placement::{set_apart, title_end};
use super::render::{self, Html, headline, source, verdicts};
use super::scope::Scope;
use super::{Figures, Resolved, assets};
use crate::store::ResultsKind;
use crate::text::{escape, suggest};

pub(super) struct Chapter {
    /// As messages give it.
    pub path: String,
    pub text: String,
}

#[derive(Default)]
pub(crate) struct Findings {
    pub claims: Vec<Judged>,
    /// Each starts with `file:line`.
    pub errors: Vec<String>,
}

/// The claim count can only be written once every chapter has been read.
enum Piece {
    Text(String),
    ClaimCount,
}

/// A chapter without directives stays exactly as it is.
pub(super) fn expand(
    chapters: &mut [Chapter],
    results: &BookResults,
    figures: Figures,
) -> Findings {
    let mut findings = Findings::default();
    let pages: Vec<Vec<Piece>> = (chapters.iter())
        .map(|chapter| {
            Page {
                results,
                figures,
                suite: Ok(None),
                cited: Vec::new(),
                findings: &mut findings,
            }
            .expand(chapter)
        })
        .collect();
    let count = verdicts::count(&findings.claims);
    for (chapter, pieces) in chapters.iter_mut().zip(pages) {
        let text = |piece| match piece {
            Piece::Text(text) => text,
            Piece::ClaimCount => count.clone(),
        };
        chapter.text = pieces.into_iter().map(text).collect();
    }
    findings
}

struct Page<'a, 'f> {
    results: &'a BookResults,
    figures: Figures,
    /// The default suite. An error once a `{{#suite}}` has failed, which is then reported only there.
    suite: Result<Option<String>, ()>,
    cited: Vec<&'a StoredSuite>,
    findings: &'f mut Findings,
}

impl<'a> Page<'a, '_> {
    fn expand(mut self, chapter: &Chapter) -> Vec<Piece> {
        let text = &chapter.text;
        let found = directive::scan(text);
        if found.is_empty() {
            return vec![Piece::Text(text.clone())];
        }
        let has_picker = found.iter().any(|each| matches!(&each.directive, Ok(Directive::About(query, _)) if query.kind == Kind::Compare));
        let title_end = title_end(text, &found);
        let first_claim = self.findings.claims.len();

        let (mut pieces, mut copied, mut note_at) = (Vec::new(), 0, None);
        let mut copy_up_to = |end: usize, resume: usize, pieces: &mut Vec<Piece>| {
            if note_at.is_none() && (copied..=end).contains(&title_end) {
                pieces.push(Piece::Text(text[copied..title_end].into()));
                (note_at, copied) = (Some(pieces.len()), title_end);
            }
            pieces.push(Piece::Text(text[copied..end].into()));
            copied = resume;
        };
        for Found {
            span,
            line,
            directive,
            is_hemmed_in,
        } in found
        {
            copy_up_to(span.start, span.end, &mut pieces);
            let place = format!("{}:{line}", chapter.path);
            match directive.and_then(|directive| self.render(&directive, &place)) {
                Ok(None) => pieces.push(Piece::ClaimCount),
                Ok(Some(Html::Block(html))) if !is_hemmed_in => {
                    pieces.push(Piece::Text(set_apart(&html, &text[..span.start])));
                }
                Ok(Some(Html::Inline(html) | Html::Block(html))) => pieces.push(Piece::Text(html)),
                Err(cause) => self.findings.errors.push(format!("{place}: {cause}")),
            }
        }
        copy_up_to(text.len(), text.len(), &mut pieces);

        if !self.cited.is_empty() {
            pieces.insert(
                note_at.unwrap_or(0),
                Piece::Text(format!("\n{}\n\n", render::provenance(&self.cited))),
            );
        }
        if let Some(table) = verdicts::side_by_side(&self.findings.claims[first_claim..]) {
            pieces.push(Piece::Text(format!(
                "\n\n## Claims on your machine\n\n{table}"
            )));
        }
        pieces.push(Piece::Text(assets::html(has_picker)));
        pieces
    }

    /// None stands for the claim count.
    fn render(&mut self, directive: &Directive, place: &str) -> Resolved<Option<Html>> {
        let root = &self.results.root;
        Ok(Some(match directive {
            Directive::ClaimCount => return Ok(None),
            Directive::About(_, None) | Directive::Claim(_, None) if self.suite.is_err() => {
                Html::Inline(String::new())
            }
            Directive::Suite(name) => {
                self.suite = Err(());
                Scope::all(self.results, Some(name))?;
                self.suite = Ok(Some(name.clone()));
                Html::Inline(String::new())
            }
            Directive::About(query, _)
                if query.kind == Kind::Code
                    && query
                        .selection
                        .names
                        .iter()
                        .all(|name| source::is_path(name)) =>
            {
                Html::Block(source::side_by_side(&query.selection, None, root)?)
            }
            Directive::About(query, suite) => self
                .first_that_resolves(suite.as_deref(), |scope| render::query(query, scope, root))?,
            Directive::Claim(claim, suite) => {
                Html::Inline(self.claim(claim, suite.as_deref(), place)?)
            }
            Directive::Headline(suites) => {
                let rows = suites
                    .iter()
                    .map(|suite| self.first_that_resolves(Some(suite), headline::Row::of));
                Html::Block(headline::block(&rows.collect::<Resolved<Vec<_>>>()?))
            }
            Directive::Figure(name) => {
                let Some((_, draw)) = self.figures.iter().find(|(known, _)| known == name) else {
                    let hint = suggest::nearest(name, self.figures.iter().map(|(known, _)| *known));
                    return Err(format!("no figure `{}`; {hint}", escape::excerpt(name)));
                };
                Html::Block(format!(
                    "<figure class=\"bb-figure\">{}</figure>",
                    draw().map_err(|cause| cause.to_string())?
                ))
            }
        }))
    }

    fn claim(&mut self, claim: &Claim, suite: Option<&str>, place: &str) -> Resolved<String> {
        let (html, words) = self.first_that_resolves(suite, |scope| {
            let view = scope.view(&claim.selection)?;
            let (words, measured, judgement) = claim::judge(claim, &view)?;
            Ok((verdicts::claim(&words, &judgement, &view, measured), words))
        })?;
        let scopes = self.scopes(suite)?;
        let judge_on = |kind: ResultsKind| {
            let scope = scopes.iter().find(|scope| scope.stored.kind == kind)?;
            Some(
                scope
                    .view(&claim.selection)
                    .and_then(|view| claim::judge(claim, &view))
                    .map(|(.., judgement)| judgement),
            )
        };
        let (local, reference) = (
            judge_on(ResultsKind::Local),
            judge_on(ResultsKind::Reference),
        );
        self.findings.claims.push(Judged {
            place: place.into(),
            words,
            local,
            reference,
        });
        Ok(html)
    }

    /// Local results where they can answer, else the reference: a quick or filtered run has gaps.
    fn first_that_resolves<T>(
        &mut self,
        suite: Option<&str>,
        render: impl Fn(&Scope<'a>) -> Resolved<T>,
    ) -> Resolved<T> {
        let scopes = self.scopes(suite)?;
        let shown = scopes[0].stored;
        if !self.cited.iter().any(|cited| std::ptr::eq(*cited, shown)) {
            self.cited.push(shown);
        }
        scopes[1..]
            .iter()
            .fold(render(&scopes[0]), |earlier, scope| {
                earlier.or_else(|_| render(scope))
            })
    }

    fn scopes(&self, suite: Option<&str>) -> Resolved<Vec<Scope<'a>>> {
        Scope::all(
            self.results,
            suite.or(self.suite.as_ref().ok().and_then(Option::as_deref)),
        )
    }
}

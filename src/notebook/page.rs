//! Resolves one chapter's directives.

use maud::{Markup, PreEscaped, html};

use super::book_results::{BookResults, StoredSuite};
use super::candidates::{Candidates, Needs, common_results};
use super::directive::{Claim, Directive, Found, HeadlineEntry, Kind, Query, Selection};
use super::render::citations::Citation;
use super::render::html::marks_for;
use super::render::verdicts::Listed;
use super::render::{self, Html, headline, source};
use super::scope::{Provenance, Scope};
use super::{Figures, Resolved, claim_on_page, resolve_claim};
use crate::results::store::ResultsKind;
use crate::text::{escape, suggest};

pub(super) struct Chapter {
    /// The path as messages give it.
    pub path: String,
    pub text: String,
}

pub(super) struct Page<'a> {
    chapter: &'a Chapter,
    results: &'a BookResults,
    figures: Figures,
    /// The default suite. An error once a `{{#suite}}` has failed, which is then reported only there.
    suite: Result<Option<String>, ()>,
    /// The results that the page shows, each once.
    pub cited: Vec<Citation<'a>>,
    pub claims: Vec<Listed<'a>>,
    /// Whether the reference is marked even for a suite that has no local results.
    is_beside_local: bool,
    /// The scopes that the current directive's output is from.
    taken: Vec<Scope<'a>>,
}

pub(super) enum Output {
    Html(Html),
    /// The count and the list of claims can only be written once every chapter has been read.
    ClaimCount,
    ClaimList,
}

impl Output {
    pub(super) const NOTHING: Self = Self::Html(Html::Inline(PreEscaped(String::new())));
}

enum Draft<'a> {
    Final(Output),
    /// Output that waits for the choice between the local and the reference results.
    Open(Candidates<'a, Html>, SameResults),
}

/// Which other figures must come from the same results.
#[derive(Clone, Copy, PartialEq)]
enum SameResults {
    /// The measured figures of the same paragraph.
    Times,
    /// The simulated figures of the same paragraph, which belong to no machine.
    Counts,
    /// None, since a block holds its own comparisons.
    Alone { for_counts: bool },
    /// None, since an answer is the same in any results.
    Answer,
}

impl<'a> Page<'a> {
    /// The page, and an outcome for each of the chapter's directives.
    pub(super) fn resolved(
        chapter: &'a Chapter,
        found: &[Found],
        results: &'a BookResults,
        figures: Figures,
    ) -> (Self, Vec<Resolved<Output>>) {
        let resolve = |is_beside_local| {
            let mut page = Self {
                chapter,
                results,
                figures,
                suite: Ok(None),
                cited: Vec::new(),
                claims: Vec::new(),
                is_beside_local,
                taken: Vec::new(),
            };
            let outcomes = page.resolve(found);
            (page, outcomes)
        };
        let first = resolve(false);
        if first.0.passes_reference_as_local() {
            resolve(true)
        } else {
            first
        }
    }

    /// Whether unmarked figures of the reference stand beside a suite that the reader has measured.
    fn passes_reference_as_local(&self) -> bool {
        let is_plain =
            |cited: &Citation| cited.stored.kind == ResultsKind::Reference && !cited.is_fallback;
        self.cited.iter().any(is_plain) && !self.cited.iter().all(is_plain)
    }

    fn resolve(&mut self, found: &[Found]) -> Vec<Resolved<Output>> {
        let text = &self.chapter.text;
        let share_paragraph =
            |a: &Found, b: &Found| !has_blank_line(&text[a.span.end..b.span.start]);
        let mut outcomes = Vec::new();
        for paragraph in found.chunk_by(share_paragraph) {
            let drafts = Vec::from_iter(paragraph.iter().map(|found| self.draft(found)));
            let results_for = |wanted: SameResults| {
                common_results(drafts.iter().filter_map(|draft| match draft {
                    Ok(Draft::Open(candidates, same)) if *same == wanted => Some(candidates),
                    _ => None,
                }))
            };
            let (times, counts) = (
                results_for(SameResults::Times),
                results_for(SameResults::Counts),
            );
            for draft in drafts {
                outcomes.push(draft.and_then(|draft| {
                    match draft {
                        Draft::Final(output) => Ok(output),
                        Draft::Open(candidates, same) => match same {
                            SameResults::Times => self.cite(candidates, times, false),
                            SameResults::Counts => self.cite(candidates, counts, true),
                            SameResults::Alone { for_counts } => {
                                self.cite(candidates, None, for_counts)
                            }
                            SameResults::Answer => (candidates.take(None)).map(|(html, scope)| {
                                with_marks(html, [scope.provenance_of_answers()])
                            }),
                        }
                        .map(|html| self.marked(Output::Html(html))),
                    }
                }));
            }
        }
        outcomes
    }

    fn draft(&mut self, found: &Found) -> Resolved<Draft<'a>> {
        let block = |html| Output::Html(Html::Block(html));
        let output =
            match found.directive.as_ref().map_err(String::clone)? {
                Directive::ClaimCount => Output::ClaimCount,
                Directive::ClaimList => Output::ClaimList,
                Directive::About(_, None)
                | Directive::Claim(_, None)
                | Directive::MachinesChart { suite: None, .. }
                    if self.suite.is_err() =>
                {
                    Output::NOTHING
                }
                Directive::Suite(name) => {
                    self.suite = Err(());
                    Scope::all(self.results, Some(name))?;
                    self.suite = Ok(Some(name.clone()));
                    Output::NOTHING
                }
                Directive::About(query, _) if lists_only_files(query) => block(
                    source::side_by_side(&query.selection, None, &self.results.root)?,
                ),
                Directive::About(query, suite) if query.kind == Kind::Machine => {
                    let scopes = self.scopes(suite.as_deref())?;
                    if let [only] = &scopes[..] {
                        self.note(only, false);
                    }
                    block(render::machine::tables(&scopes))
                }
                Directive::About(query, suite) => return self.query(query, suite.as_deref()),
                Directive::Claim(claim, suite) => {
                    return self.claim(claim, suite.as_deref(), found.line);
                }
                Directive::Machines(suite) => {
                    block(render::machines::list(self.results, suite.as_deref())?)
                }
                Directive::MachinesChart {
                    selection,
                    suite,
                    title,
                } => {
                    let scopes = self.scopes(suite.as_deref())?;
                    block(render::machines::chart(
                        self.results,
                        scopes,
                        selection,
                        title.as_deref(),
                    )?)
                }
                Directive::Headline(entries) => block(self.headline(entries)?),
                Directive::Figure(name) => block(self.figure(name)?),
            };
        Ok(Draft::Final(self.marked(output)))
    }

    fn query(&self, query: &Query, suite: Option<&str>) -> Resolved<Draft<'a>> {
        let alone = SameResults::Alone {
            for_counts: matches!(query.kind, Kind::Counts | Kind::Asm),
        };
        let every_time = Needs::EveryTime(&query.selection);
        let (needs, same) = match query.kind {
            Kind::Answer => (Needs::Nothing, SameResults::Answer),
            Kind::Instructions { .. } => (Needs::Nothing, SameResults::Counts),
            Kind::Time
            | Kind::PerUnit
            | Kind::Memory
            | Kind::Throughput
            | Kind::Allocations
            | Kind::Metric(_)
            | Kind::Speedup => (Needs::Nothing, SameResults::Times),
            Kind::Crossover | Kind::Differences | Kind::OverallSpeedup => {
                (every_time, SameResults::Times)
            }
            Kind::Chart { .. } | Kind::Growth | Kind::Ranking => (every_time, alone),
            Kind::Table => (Needs::EveryName(&query.selection), alone),
            Kind::Counts => (Needs::EveryCount(&query.selection), alone),
            Kind::Code
            | Kind::Compare
            | Kind::Asm
            | Kind::Machine
            | Kind::Versions
            | Kind::Steps => (Needs::Nothing, alone),
        };
        let render = |scope: &Scope| render::query(query, scope, &self.results.root);
        let candidates = Candidates::new(self.scopes(suite)?, needs, render);
        Ok(Draft::Open(candidates, same))
    }

    fn claim(&mut self, claim: &Claim, suite: Option<&str>, line: usize) -> Resolved<Draft<'a>> {
        let resolve = |scope: &Scope<'a>| resolve_claim::resolve(claim, scope);
        let candidates = Candidates::new(self.scopes(suite)?, Needs::Nothing, resolve);
        let place = claim_on_page::Place {
            file: &self.chapter.path,
            line,
            chapter: title(&self.chapter.text),
            anchor: format!("claim-{}", self.claims.len() + 1),
        };
        let (listed, candidates) = claim_on_page::judge(claim, candidates, self.results, place)?;
        self.claims.push(listed);
        let same = if claim.relation.is_counted() {
            SameResults::Counts
        } else {
            SameResults::Times
        };
        Ok(Draft::Open(candidates, same))
    }

    fn headline(&mut self, entries: &[HeadlineEntry]) -> Resolved<Markup> {
        let (everything, mut parts) = (Selection::default(), Vec::new());
        for entry in entries {
            let scopes = self.scopes(Some(&entry.suite))?;
            let needs = Needs::EveryTime(&everything);
            parts.push(Candidates::new(scopes, needs, |scope| {
                headline::rows(entry, scope)
            }));
        }
        let kind = common_results(&parts);
        let mut rows = Vec::new();
        for candidates in parts {
            rows.extend(self.cite(candidates, kind, false)?);
        }
        Ok(headline::block(&rows))
    }

    fn figure(&self, name: &str) -> Resolved<Markup> {
        let Some((_, draw)) = self.figures.iter().find(|(known, _)| *known == name) else {
            let hint = suggest::nearest(name, self.figures.iter().map(|(known, _)| *known));
            return Err(format!("no figure `{}`; {hint}", escape::excerpt(name)));
        };
        let drawing = draw().map_err(|cause| cause.to_string())?;
        Ok(html! { figure.bb-figure { (drawing) } })
    }

    /// Takes a candidate, and notes whose results it is from.
    fn cite<T>(
        &mut self,
        candidates: Candidates<'a, T>,
        kind: Option<ResultsKind>,
        for_counts: bool,
    ) -> Resolved<T> {
        let (taken, scope) = candidates.take(kind)?;
        self.note(&scope, for_counts);
        Ok(taken)
    }

    fn note(&mut self, scope: &Scope<'a>, for_counts: bool) {
        self.add_citation(scope.stored, scope.is_fallback(), for_counts);
        if let Some(reference) = scope.borrowed() {
            self.add_citation(reference, true, for_counts);
        }
        self.taken.push(scope.clone());
    }

    fn add_citation(&mut self, stored: &'a StoredSuite, is_fallback: bool, for_counts: bool) {
        let is_noted =
            |cited: &Citation| std::ptr::eq(cited.stored, stored) && cited.for_counts == for_counts;
        if !self.cited.iter().any(is_noted) {
            let shown = self.results.stored_suites(&stored.suite.name).first();
            self.cited.push(Citation {
                stored,
                is_fallback,
                instead_of: shown.filter(|shown| shown.kind != stored.kind),
                for_counts,
            });
        }
    }

    /// Every output passes here. Where its renderer placed no marks, it gets those of all that it took.
    fn marked(&mut self, output: Output) -> Output {
        let taken = std::mem::take(&mut self.taken);
        match output {
            Output::Html(html) => {
                Output::Html(with_marks(html, taken.iter().filter_map(Scope::unmarked)))
            }
            other => other,
        }
    }

    fn scopes(&self, suite: Option<&str>) -> Resolved<Vec<Scope<'a>>> {
        let default = self.suite.as_ref().ok().and_then(Option::as_deref);
        let scopes = Scope::all(self.results, suite.or(default))?;
        Ok(match self.is_beside_local {
            true => scopes.into_iter().map(Scope::beside_local).collect(),
            false => scopes,
        })
    }
}

fn with_marks<'a>(html: Html, provenances: impl IntoIterator<Item = Provenance<'a>>) -> Html {
    let marks = html! { @for provenance in provenances { (marks_for(provenance)) } };
    match html {
        _ if marks.0.is_empty() => html,
        Html::Inline(html) => Html::Inline(html! { (html) (marks) }),
        Html::Block(html) => Html::Block(html! { (html) p.bb-note { "About the above:" (marks) } }),
    }
}

fn lists_only_files(query: &Query) -> bool {
    let mut names = query.selection.names.iter();
    query.kind == Kind::Code && names.all(|name| source::is_path(name))
}

/// Whether a paragraph ends inside `between`, which starts and ends in the middle of a line.
fn has_blank_line(between: &str) -> bool {
    let whole_lines = between
        .split_inclusive('\n')
        .skip(1)
        .filter(|line| line.ends_with('\n'));
    whole_lines
        .map(|line| line.trim_matches(|c: char| c.is_whitespace() || c == '>'))
        .any(str::is_empty)
}

/// The words of a chapter's first heading.
fn title(text: &str) -> Option<&str> {
    text.lines()
        .take(20)
        .find_map(|line| line.strip_prefix("# "))
}

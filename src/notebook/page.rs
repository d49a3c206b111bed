//! Resolves one chapter's directives.

use maud::{Markup, PreEscaped, html};

use super::book_results::BookResults;
use super::candidates::{Candidate, Candidates, Needs, common_results};
use super::directive::{Claim, Directive, Found, HeadlineEntry, Kind, Query, Selection};
use super::render::provenance::Citation;
use super::render::verdicts::{self, Listed};
use super::render::{self, Html, headline, source};
use super::scope::Scope;
use super::{Figures, Resolved, other_machines, resolve_claim};
use crate::notebook::claims::Judged;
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
    pub claims: Vec<Listed>,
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
    pub(super) fn new(chapter: &'a Chapter, results: &'a BookResults, figures: Figures) -> Self {
        Self {
            chapter,
            results,
            figures,
            suite: Ok(None),
            cited: Vec::new(),
            claims: Vec::new(),
        }
    }

    /// Gives an outcome for each of the chapter's directives.
    pub(super) fn resolve(&mut self, found: &[Found]) -> Vec<Resolved<Output>> {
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
                            SameResults::Answer => candidates.take(None).map(|(html, _)| html),
                        }
                        .map(Output::Html),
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
        Ok(Draft::Final(output))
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
            Kind::Compare => (Needs::WholeGroup(&query.selection), alone),
            Kind::Table => (Needs::EveryName(&query.selection), alone),
            Kind::Counts => (Needs::EveryCount(&query.selection), alone),
            Kind::Code | Kind::Asm | Kind::Machine | Kind::Versions | Kind::Steps => {
                (Needs::Nothing, alone)
            }
        };
        let render = |scope: &Scope| render::query(query, scope, &self.results.root);
        let candidates = Candidates::new(self.scopes(suite)?, needs, render);
        Ok(Draft::Open(candidates, same))
    }

    fn claim(&mut self, claim: &Claim, suite: Option<&str>, line: usize) -> Resolved<Draft<'a>> {
        let resolve = |scope: &Scope<'a>| resolve_claim::resolve(claim, scope);
        let mut candidates = Candidates::new(self.scopes(suite)?, Needs::Nothing, resolve);
        let mut outcomes = candidates.0.iter().flat_map(|candidate| &candidate.outcome);
        let Some(first) = outcomes.next() else {
            return candidates.take(None).map(|_| Draft::Final(Output::NOTHING));
        };
        let words = first.words.clone();
        let machines = other_machines::judge(claim, first, self.results);
        let is_counted = claim.relation.is_counted();
        if is_counted {
            // A plain run counts nothing, so it has not failed to judge this.
            candidates.0.retain(|candidate| candidate.outcome.is_ok());
        }
        let finding = |candidate: &Candidate<resolve_claim::ResolvedClaim>| match &candidate.outcome
        {
            Ok(resolved) => Ok(resolved.judgement.clone()),
            Err(why) => Err(why.clone()),
        };
        let marks = |kind| {
            let resolved = candidates
                .on(kind)
                .and_then(|candidate| candidate.outcome.as_ref().ok());
            resolved.map(verdicts::caveats).unwrap_or_default()
        };
        let kinds = [ResultsKind::Local, ResultsKind::Reference];
        let [local_marks, reference_marks] = kinds.map(marks);
        let [local, reference] = kinds.map(|kind| candidates.on(kind).map(finding));
        let mut unjudged = Markup::default();
        if claim.on_every_machine {
            other_machines::take_worst(&mut candidates, &machines);
            unjudged = verdicts::unjudged(&machines);
        }
        let anchor = format!("claim-{}", self.claims.len() + 1);
        self.claims.push(Listed {
            claim: Judged {
                file: self.chapter.path.clone(),
                line,
                words,
                local: candidates.on(ResultsKind::Local).map(finding),
                reference: candidates.on(ResultsKind::Reference).map(finding),
            },
            chapter: title(&self.chapter.text).map(String::from),
            anchor: anchor.clone(),
            local,
            reference,
            local_marks,
            reference_marks,
            machines: machines
                .iter()
                .map(|on| (on.machine.into(), verdicts::machine_cell(on)))
                .collect(),
        });
        let candidates =
            candidates.map(|resolved| Html::Inline(verdicts::claim(&resolved, &anchor, &unjudged)));
        let same = if is_counted {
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
        let is_noted = |cited: &Citation| {
            std::ptr::eq(cited.stored, scope.stored) && cited.for_counts == for_counts
        };
        if !self.cited.iter().any(is_noted) {
            let local = self.results.stored_suites(&scope.stored.suite.name).first();
            self.cited.push(Citation {
                stored: scope.stored,
                instead_of: local.filter(|_| scope.is_fallback),
                for_counts,
            });
        }
    }

    fn scopes(&self, suite: Option<&str>) -> Resolved<Vec<Scope<'a>>> {
        let default = self.suite.as_ref().ok().and_then(Option::as_deref);
        Scope::all(self.results, suite.or(default))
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

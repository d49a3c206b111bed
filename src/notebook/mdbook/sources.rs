//! A book's chapters on their way to mdBook: checked, expanded, and remembered for later checks.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use mdbook_markdown::MarkdownOptions;
use mdbook_preprocessor::book::Book;
use mdbook_preprocessor::config::Config;

use super::includes::Includes;
use super::leftovers::PageSource;
use super::{config, files, search};
use crate::error::Diagnostic;
use crate::notebook::book_results::BookResults;
use crate::notebook::directive::{self, Directive, Found, Kind};
use crate::notebook::expand::{self, Findings};
use crate::notebook::page::Chapter;
use crate::notebook::{Figures, excerpt};
use crate::results::location::Location;

/// The folder with the chapters, and how to read them.
pub(super) struct Sources<'a> {
    pub folder: PathBuf,
    pub location: &'a Location,
    pub markdown: MarkdownOptions,
}

#[derive(Default)]
pub(super) struct Expanded {
    pub findings: Findings,
    pub faulty_includes: Vec<Diagnostic>,
    /// Each chapter, with its path from the source folder.
    pub pages: Vec<(PathBuf, PageSource)>,
    /// The files of mdBook's `{{#include}}`, and those of our `{{#code}}`.
    pub included_files: Vec<PathBuf>,
    pub listed_files: Vec<PathBuf>,
}

impl Sources<'_> {
    /// Replaces the directives in the book.
    pub(super) fn expand(
        &self,
        book: &mut Book,
        results: &BookResults,
        figures: Figures,
    ) -> Expanded {
        let mut expanded = Expanded::default();
        let mut chapters = Vec::new();
        book.for_each_chapter_mut(|chapter| {
            let inner = (chapter.source_path.clone()).unwrap_or_else(|| (&chapter.name).into());
            let path = self.folder.join(&inner);
            let (file, text) = (
                self.location.shown(&path),
                std::mem::take(&mut chapter.content),
            );
            let found = directive::scan(&text, &self.markdown);
            let includes = Includes::of((&path, &file), &text, &found, &self.markdown);
            expanded.faulty_includes.extend(includes.faults);
            expanded.included_files.extend(includes.files);
            let listed = found.iter().flat_map(listed_files);
            (expanded.listed_files).extend(listed.map(|file| results.root.join(file)));
            chapters.push(Chapter {
                path: file.clone(),
                text: text.clone(),
            });
            let parts = includes.prose;
            expanded
                .pages
                .push((inner, PageSource { file, text, parts }));
        });
        expanded.findings = expand::expand(&mut chapters, results, figures, &self.markdown);
        let mut done = chapters.into_iter().zip(&mut expanded.pages);
        book.for_each_chapter_mut(|chapter| {
            if let Some((Chapter { text, .. }, (_, page))) = done.next() {
                page.parts.push(text.clone());
                chapter.content = text;
            }
            search::protect_titles(chapter, &self.markdown);
        });
        expanded
    }

    /// The files and folders that the pages are made of.
    pub(super) fn page_inputs(
        &self,
        expanded: &Expanded,
        root: &Path,
        config: &Config,
    ) -> Vec<PathBuf> {
        let not_found = config::html(config).input_404.unwrap_or("404.md".into());
        let chapters = expanded.pages.iter().map(|(inner, _)| inner.as_path());
        let chapters = chapters.chain(["SUMMARY.md", &not_found].map(Path::new));
        (chapters.map(|inner| self.folder.join(inner)))
            .chain(expanded.included_files.iter().cloned())
            .chain(
                expanded
                    .listed_files
                    .iter()
                    .filter(|path| path.is_file())
                    .cloned(),
            )
            .chain(config::theme_files(config).map(|path| root.join(path)))
            .collect()
    }

    /// A file that mdBook shows without any preprocessor, such as SUMMARY.md.
    pub(super) fn unprocessed(&self, inner: &str) -> Option<PageSource> {
        let path = self.folder.join(inner);
        let text = excerpt::read(&path).ok()?;
        Some(PageSource {
            file: self.location.shown(&path),
            parts: vec![text.clone()],
            text,
        })
    }

    /// Names the Markdown files that have claims but aren't part of the book.
    pub(super) fn unlisted(&self, expanded: &Expanded) -> Vec<Diagnostic> {
        let chapters = expanded
            .pages
            .iter()
            .map(|(inner, _)| self.folder.join(inner));
        let used = chapters.chain(
            expanded
                .included_files
                .iter()
                .chain(&expanded.listed_files)
                .cloned(),
        );
        let used: HashSet<PathBuf> = used
            .filter_map(|path| dunce::canonicalize(path).ok())
            .collect();
        let first_claim = |inner: PathBuf| {
            let path = self.folder.join(&inner);
            if inner.extension()? != "md"
                || inner == Path::new("SUMMARY.md")
                || used.contains(&dunce::canonicalize(&path).ok()?)
            {
                return None;
            }
            let text = excerpt::read(&path).ok()?;
            let mut found = directive::scan(&text, &self.markdown).into_iter();
            let claim = found.find(|found| match &found.directive {
                Ok(directive) => matches!(directive, Directive::Claim(..)),
                Err(_) => text[found.span.clone()].contains("claim"),
            })?;
            let message = "SUMMARY.md leaves this chapter out, so its claims are not judged";
            Some(Diagnostic::at(
                self.location.shown(&path),
                claim.line,
                message,
            ))
        };
        let all = files::under(&self.folder, files::is_authored).unwrap_or_default();
        all.into_iter().filter_map(first_claim).collect()
    }
}

/// The names in a `{{#code}}` that may be files, without their anchors.
fn listed_files(found: &Found) -> impl Iterator<Item = &str> {
    let names = match &found.directive {
        Ok(Directive::About(query, _)) if query.kind == Kind::Code => &query.selection.names[..],
        _ => &[],
    };
    names.iter().filter_map(|name| name.split(':').next())
}

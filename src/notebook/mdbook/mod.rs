//! The only module that uses mdBook: building in this process, and serving as its preprocessor.

mod config;
mod includes;
mod log;

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use mdbook_driver::MDBook;
use mdbook_preprocessor::book::Book;
use mdbook_preprocessor::{Preprocessor, PreprocessorContext};

use super::Figures;
use super::book_results::BookResults;
use super::expand::{self, Chapter, Findings};
use crate::error::{Error, Result};
use crate::location::Location;
use crate::text::say;

/// A book with its directives replaced, ready to render if nothing was found wrong.
pub(crate) struct Draft {
    book: Option<MDBook>,
    pub findings: Findings,
    errors: Vec<String>,
}

impl Draft {
    /// Finds all the errors at once, including those that mdBook itself would only log.
    pub(crate) fn load(
        location: &Location,
        results: &BookResults,
        figures: Figures,
    ) -> Result<Self> {
        let root = location.book()?;
        let (settings, mut errors) = config::load(root, location)?;
        let Some((settings, summary)) = settings else {
            return Ok(Self {
                book: None,
                findings: Findings::default(),
                errors,
            });
        };
        let mut book =
            log::strictly(|| MDBook::load_with_config_and_summary(root, settings, summary))?;
        let source = book.source_dir();
        errors.extend(faulty_includes(&book.book, &source, location));
        let findings = expand_book(&mut book.book, &source, location, results, figures);
        errors.extend(findings.errors.iter().map(ToString::to_string));
        book.with_preprocessor(AlreadyExpanded);
        Ok(Self {
            book: Some(book),
            findings,
            errors,
        })
    }

    /// Renders into the configured folder, or into `instead`, and returns the front page's path.
    pub(crate) fn render(&mut self, instead: Option<&Path>) -> Result<PathBuf> {
        let book = self.book.as_mut().filter(|_| self.errors.is_empty());
        let book = book.ok_or_else(|| Error::input(self.errors.join("\n")))?;
        if let Some(folder) = instead {
            book.config.build.build_dir = folder.into();
        }
        log::strictly(|| book.build())?;
        Ok(book.build_dir_for("html").join("index.html"))
    }
}

/// mdBook's preprocessor protocol: the book comes in as JSON and goes out the same way.
pub(crate) fn preprocess(input: impl Read, mut output: impl Write, figures: Figures) -> Result<()> {
    let (context, mut book) = mdbook_preprocessor::parse_input(input).map_err(|cause| {
        Error::input(format!("`preprocess` is for mdBook 0.5 to run, and this is not the book that it sends: {cause:#}"))
    })?;
    let root =
        std::path::absolute(&context.root).map_err(|cause| Error::file(&context.root, cause))?;
    let location =
        Location::above(&root).ok_or_else(|| Error::file(&root, "there is no book.toml here"))?;
    let results = BookResults::with_local(&location.store)?;
    let source = root.join(&context.config.book.src);
    // Stock mdBook builds such a book, so adding this preprocessor mustn't stop it.
    for fault in faulty_includes(&book, &source, &location) {
        say!("warning: {fault}");
    }
    let findings = expand_book(&mut book, &source, &location, &results, figures);
    if !findings.errors.is_empty() {
        let errors = findings.errors.iter().map(ToString::to_string);
        return Err(Error::input(Vec::from_iter(errors).join("\n")));
    }
    serde_json::to_writer(&mut output, &book).map_err(|cause| Error::output(cause.into()))?;
    output.flush().map_err(Error::output)
}

fn faulty_includes(book: &Book, source: &Path, location: &Location) -> Vec<String> {
    let faults = book.chapters().filter_map(|chapter| {
        let file = source.join(chapter.source_path.as_ref()?);
        Some(includes::check(&file, &chapter.content, location))
    });
    faults.flatten().collect()
}

fn expand_book(
    book: &mut Book,
    source: &Path,
    location: &Location,
    results: &BookResults,
    figures: Figures,
) -> Findings {
    let mut chapters = Vec::new();
    book.for_each_chapter_mut(|chapter| {
        let path = location.shown(
            &source.join(
                chapter
                    .source_path
                    .as_deref()
                    .unwrap_or(Path::new(&chapter.name)),
            ),
        );
        chapters.push(Chapter {
            path,
            text: std::mem::take(&mut chapter.content),
        });
    });
    let findings = expand::expand(&mut chapters, results, figures);
    let mut expanded = chapters.into_iter();
    book.for_each_chapter_mut(|chapter| {
        chapter.content = expanded.next().map(|each| each.text).unwrap_or_default()
    });
    findings
}

/// Takes the place of the `benchbook preprocess` command that book.toml declares for stock mdBook.
struct AlreadyExpanded;

impl Preprocessor for AlreadyExpanded {
    fn name(&self) -> &str {
        config::PREPROCESSOR
    }

    fn run(
        &self,
        _: &PreprocessorContext,
        book: Book,
    ) -> mdbook_preprocessor::errors::Result<Book> {
        Ok(book)
    }
}

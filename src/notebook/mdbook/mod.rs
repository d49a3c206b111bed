//! Builds a book with mdBook, in this process or as its preprocessor.

mod build_folder;
mod config;
pub(crate) mod contents;
mod files;
mod includes;
mod large_book;
mod leftovers;
mod log;
mod preprocess;
mod private;
mod search;
mod site;
mod sources;
mod watch;

use std::path::{Path, PathBuf};

use mdbook_driver::MDBook;
use mdbook_preprocessor::book::Book;
use mdbook_preprocessor::{Preprocessor, PreprocessorContext};

use super::Figures;
use super::book_results::BookResults;
use crate::error::{Diagnostic, Error, Kind, Result};
use crate::notebook::claims::Judged;
use crate::results::location::Location;
use build_folder::BuildFolder;
use leftovers::Leftovers;
use private::PublicFolders;
use sources::{Expanded, Sources};

pub(crate) use preprocess::preprocess;
pub(crate) use site::Site;
pub(crate) use watch::Watched;

/// A book built in memory, as far as its errors allowed, and all that was found on the way.
#[derive(Default)]
pub(crate) struct Draft {
    built: Option<(Site, BuildFolder)>,
    pub claims: Vec<Judged>,
    /// What keeps the book from being built.
    pub errors: Vec<Diagnostic>,
    /// Our directives that the pages show raw.
    pub unexpanded: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

impl Draft {
    /// Finds all the errors at once, including those that mdBook itself would only log, and writes
    /// nothing. Whatever the outcome, `watched` learns which files it depends on.
    pub(crate) fn build(
        location: &Location,
        results: &BookResults,
        figures: Figures,
        watched: &mut Watched,
    ) -> Result<Self> {
        let root = location.book()?;
        let mut draft = Self::default();
        let Some(config) = config::load(root, location, &mut draft.errors)? else {
            return Ok(draft);
        };
        let sources = Sources {
            folder: root.join(&config.book.src),
            location,
            markdown: config::markdown_options(&config),
        };
        watched.add([sources.folder.clone()]);
        let others = config::theme_files(&config).chain(config.build.extra_watch_dirs.clone());
        watched.add(others.map(|path| root.join(path)));
        let folder = BuildFolder::claim(
            root.join(&config.build.build_dir),
            &[root, &sources.folder],
            &location.store.results_folder(),
        )?;
        watched.leave_out(&folder.real);
        let Some(summary) = config::summary(&sources.folder, location, &mut draft.errors)? else {
            return Ok(draft);
        };

        let mut book =
            log::strictly(|| MDBook::load_with_config_and_summary(root, config, summary))?;
        let mut expanded = sources.expand(&mut book.book, results, figures);
        watched.add([&expanded.included_files[..], &expanded.listed_files].concat());
        watched.add(
            expanded
                .pages
                .iter()
                .map(|(inner, _)| sources.folder.join(inner)),
        );
        draft.errors.append(&mut expanded.faulty_includes);
        draft.errors.append(&mut expanded.findings.errors);
        draft.claims.append(&mut expanded.findings.claims);
        draft.warnings = sources.unlisted(&expanded);
        let public = PublicFolders::new(location, &sources.folder, root, &folder.real);
        (draft.errors).extend(public.faults_in(sources.page_inputs(&expanded, root, &book.config)));
        let private = public.private_under(&sources.folder);
        (draft.warnings).extend(public.describe(&private, "so it is left out of the site"));
        if !draft.errors.is_empty() {
            return Ok(draft);
        }

        book.with_preprocessor(AlreadyExpanded);
        match Site::render(&mut book, &folder.real, &private) {
            Ok(site) => {
                folder.vet(&site)?;
                let mut leftovers = leftovers_in(&site, &book, &sources, &expanded);
                draft.unexpanded = leftovers.errors;
                draft.warnings.append(&mut leftovers.warnings);
                draft.built = Some((site, folder));
            }
            Err(error) => draft.errors = error.into_faults()?,
        }
        Ok(draft)
    }

    /// Writes the book to its build folder, and returns it with its front page's path.
    pub(crate) fn publish(&mut self) -> Result<(Site, PathBuf)> {
        let errors = || Error::faults(Kind::Input, self.errors.clone());
        let (site, folder) = self.built.take().ok_or_else(errors)?;
        let front_page = folder.path_of(&site.front_page());
        if site.file(&site.front_page()).is_none() {
            let why = "mdBook made no front page; SUMMARY.md needs a chapter, and book.toml needs [output.html] if it has other outputs";
            return Err(Error::file(&front_page, why));
        }
        folder.fill(&site)?;
        Ok((site, front_page))
    }
}

fn leftovers_in(site: &Site, book: &MDBook, sources: &Sources, expanded: &Expanded) -> Leftovers {
    let html = config::html(&book.config);
    let not_found = html.input_404.as_deref().unwrap_or("404.md");
    let others = [
        ("toc.html".into(), sources.unprocessed("SUMMARY.md")),
        (html.get_404_output_file(), sources.unprocessed(not_found)),
    ];
    let others =
        (others.iter()).filter_map(|(page, source)| Some((Path::new(page), source.as_ref()?)));
    let chapters = (expanded.pages.iter()).map(|(inner, source)| (inner.as_path(), source));

    let mut leftovers = Leftovers::default();
    for (inner, source) in chapters.chain(others) {
        // mdBook makes a README its folder's index.
        let page = (site.page(&inner.with_extension("html")))
            .or_else(|| site.page(&inner.with_file_name("index.html")));
        if let Some(page) = page {
            leftovers.find(&String::from_utf8_lossy(page), source, &sources.markdown);
        }
    }
    leftovers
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

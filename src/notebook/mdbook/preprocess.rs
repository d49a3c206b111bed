//! Serves as a preprocessor to stock mdBook.

use std::io::{Read, Write};

use super::config;
use super::private::PublicFolders;
use super::sources::Sources;
use crate::error::{Error, Kind, Result};
use crate::notebook::Figures;
use crate::notebook::book_results::{BookResults, StoredSuite};
use crate::notebook::claims::Judged;
use crate::results::location::Location;
use crate::text::say;

/// Speaks mdBook's protocol: the book comes in as JSON and goes out the same way.
pub(crate) fn preprocess(input: impl Read, mut output: impl Write, figures: Figures) -> Result<()> {
    let (context, mut book) = mdbook_preprocessor::parse_input(input).map_err(|cause| {
        Error::input(format!("`preprocess` is for mdBook 0.5 to run, and this is not the book that it sends: {cause:#}"))
    })?;
    let root =
        std::path::absolute(&context.root).map_err(|cause| Error::file(&context.root, cause))?;
    let location =
        Location::above(&root).ok_or_else(|| Error::file(&root, "there is no book.toml here"))?;
    let results = BookResults::with_local(&location.store)?;
    let sources = Sources {
        folder: root.join(&context.config.book.src),
        location: &location,
        markdown: config::markdown_options(&context.config),
    };
    let expanded = sources.expand(&mut book, &results, figures);
    // A preprocessor can keep a file out of the site only by stopping the build.
    let build_folder = root.join(&context.config.build.build_dir);
    let public = PublicFolders::new(&location, &sources.folder, &root, &build_folder);
    let mut errors = public.faults_in(sources.page_inputs(&expanded, &root, &context.config));
    let mut copied = public.private_under(&sources.folder);
    copied.retain(|file| file.path.extension().is_none_or(|end| end != "md"));
    errors.extend(public.describe(
        &copied,
        "and mdBook would publish it; move it away, or use `benchbook build`, which leaves it out",
    ));
    // Stock mdBook builds a book with faulty includes, so adding this preprocessor mustn't stop it.
    let warnings = (expanded.faulty_includes.into_iter())
        .chain(results.shown().flat_map(StoredSuite::staleness))
        .chain(
            expanded
                .findings
                .claims
                .iter()
                .filter_map(Judged::complaint),
        );
    for warning in warnings {
        say!("warning: {warning}");
    }
    Error::fail_on(Kind::Input, [expanded.findings.errors, errors].concat())?;
    serde_json::to_writer(&mut output, &book).map_err(|cause| Error::output(cause.into()))?;
    output.flush().map_err(Error::output)
}

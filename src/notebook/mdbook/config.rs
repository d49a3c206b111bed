//! Reads book.toml and SUMMARY.md strictly. Left to itself, mdBook drops a table that has a
//! misspelt key, and creates the file of a misspelt chapter.

use std::env;
use std::path::{Component, Path, PathBuf};

use mdbook_markdown::MarkdownOptions;
use mdbook_preprocessor::config::{Config, HtmlConfig};
use mdbook_summary::{Summary, SummaryItem};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::error::{Diagnostic, Error, Result};
use crate::notebook::excerpt;
use crate::results::location::Location;
use crate::text::escape;
use crate::text::lines::LineCounter;

pub(super) const PREPROCESSOR: &str = "benchbook";

/// The tables that mdBook's own type leaves unchecked, so that toml can say where they are wrong.
#[derive(Deserialize)]
struct Checked {
    #[serde(rename = "output")]
    _output: Option<Outputs>,
    #[serde(rename = "preprocessor")]
    _preprocessor: Option<Preprocessors>,
}

#[derive(Deserialize)]
struct Outputs {
    #[serde(rename = "html")]
    _html: Option<HtmlConfig>,
}

#[derive(Deserialize)]
struct Preprocessors {
    #[serde(rename = "benchbook")]
    _ours: Option<std::collections::BTreeMap<PreprocessorKey, IgnoredAny>>,
}

#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
enum PreprocessorKey {
    Command,
    Before,
    After,
    Renderers,
    Optional,
}

/// Reads book.toml and the `MDBOOK_*` variables. None if what is wrong leaves no settings to go on with.
pub(super) fn load(
    root: &Path,
    location: &Location,
    errors: &mut Vec<Diagnostic>,
) -> Result<Option<Config>> {
    let path = root.join("book.toml");
    let text = excerpt::read(&path)?;
    let mut report = |cause: toml::de::Error| {
        let line = LineCounter::new(&text).line_at(cause.span().map_or(0, |span| span.start));
        let message = escape::terminal(cause.message());
        errors.push(Diagnostic::at(location.shown(&path), line, message));
    };
    let Ok(mut config) = toml::from_str::<Config>(&text).map_err(&mut report) else {
        return Ok(None);
    };
    let is_sound = toml::from_str::<Checked>(&text).map_err(report).is_ok();
    if env::vars_os().any(|(name, _)| name.as_encoded_bytes().starts_with(b"MDBOOK_")) {
        let bad_variable = |cause| Error::input(format!("an MDBOOK_ variable is wrong: {cause:#}"));
        config.update_from_env().map_err(bad_variable)?;
        if is_sound {
            config
                .get::<HtmlConfig>("output.html")
                .map_err(bad_variable)?;
        }
    }
    config.build.create_missing = false;
    Ok(Some(config))
}

pub(super) fn html(config: &Config) -> HtmlConfig {
    config.get("output.html").ok().flatten().unwrap_or_default()
}

/// The options that mdBook will parse the chapters with.
pub(super) fn markdown_options(config: &Config) -> MarkdownOptions {
    let html = html(config);
    let mut options = MarkdownOptions::default();
    options.smart_punctuation = html.smart_punctuation;
    options.definition_lists = html.definition_lists;
    options.admonitions = html.admonitions;
    options
}

/// The theme's folder, and the added styles and scripts, from the book's folder.
pub(super) fn theme_files(config: &Config) -> impl Iterator<Item = PathBuf> + use<> {
    let html = html(config);
    ([html.theme.unwrap_or("theme".into())].into_iter())
        .chain(html.additional_css)
        .chain(html.additional_js)
}

/// Reads SUMMARY.md. An entry that is wrong becomes a draft, so that the others can still be checked.
pub(super) fn summary(
    source: &Path,
    location: &Location,
    errors: &mut Vec<Diagnostic>,
) -> Result<Option<Summary>> {
    let path = source.join("SUMMARY.md");
    let (shown, text) = (location.shown(&path), excerpt::read(&path)?);
    let mut summary = match mdbook_summary::parse_summary(&text) {
        Ok(summary) => summary,
        Err(cause) => {
            errors.push(Diagnostic::in_file(shown, format!("{cause:#}")));
            return Ok(None);
        }
    };
    let mut is_wrong = |file: &Path| {
        let Some(cause) = chapter_fault(source, file) else {
            return false;
        };
        let file = file.to_string_lossy();
        let links = [
            format!("({file})"),
            file.to_string(),
            file.replace(' ', "%20"),
        ];
        let at = links.iter().find_map(|link| text.find(link));
        let line = LineCounter::new(&text).line_at(at.unwrap_or(0));
        errors.push(Diagnostic::at(&shown, line, cause));
        true
    };
    for items in [
        &mut summary.prefix_chapters,
        &mut summary.numbered_chapters,
        &mut summary.suffix_chapters,
    ] {
        unlink(items, &mut is_wrong);
    }
    Ok(Some(summary))
}

fn chapter_fault(source: &Path, file: &Path) -> Option<String> {
    let (path, shown) = (source.join(file), escape::excerpt(&file.to_string_lossy()));
    let mut depth = 0usize;
    let stays_inside = path.strip_prefix(source).is_ok_and(|inner| {
        inner.components().all(|part| {
            let step = if part == Component::ParentDir { -1 } else { 1 };
            depth
                .checked_add_signed(step)
                .map(|deeper| depth = deeper)
                .is_some()
        })
    });
    if !path.is_file() {
        Some(format!("there is no chapter file `{shown}`"))
    } else if !stays_inside {
        Some(format!(
            "the page for `{shown}` would be written outside the build folder; move the file among the chapters, or include it in one"
        ))
    } else {
        None
    }
}

fn unlink(items: &mut [SummaryItem], is_wrong: &mut impl FnMut(&Path) -> bool) {
    for item in items {
        if let SummaryItem::Link(link) = item {
            link.location.take_if(|file| is_wrong(file));
            unlink(&mut link.nested_items, is_wrong);
        }
    }
}

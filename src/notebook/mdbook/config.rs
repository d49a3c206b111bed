//! Reads book.toml and SUMMARY.md strictly. Left to itself, mdBook drops a table that has a
//! misspelt key, and creates the file of a misspelt chapter.

use std::path::Path;

use mdbook_preprocessor::config::{Config, HtmlConfig};
use mdbook_summary::{Summary, SummaryItem};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::error::Result;
use crate::location::Location;
use crate::notebook::excerpt;
use crate::text::escape;

pub(super) const PREPROCESSOR: &str = "benchbook";

type Settings = (Config, Summary);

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

/// The settings and the chapters that exist, if both could be read, and what is wrong with them.
pub(super) fn load(root: &Path, location: &Location) -> Result<(Option<Settings>, Vec<String>)> {
    let path = root.join("book.toml");
    let text = excerpt::read(&path)?;
    let in_config = |cause: toml::de::Error| {
        let line = line_at(&text, cause.span().map_or(0, |span| span.start));
        format!(
            "{}:{line}: {}",
            location.shown(&path),
            escape::terminal(cause.message())
        )
    };
    let mut config: Config = match toml::from_str(&text) {
        Ok(config) => config,
        Err(cause) => return Ok((None, vec![in_config(cause)])),
    };
    let mut errors: Vec<String> = toml::from_str::<Checked>(&text)
        .err()
        .map(in_config)
        .into_iter()
        .collect();
    config.build.create_missing = false;

    let source = root.join(&config.book.src);
    let path = source.join("SUMMARY.md");
    let text = excerpt::read(&path)?;
    let mut summary = match mdbook_summary::parse_summary(&text) {
        Ok(summary) => summary,
        Err(cause) => {
            errors.push(format!("{}: {cause:#}", location.shown(&path)));
            return Ok((None, errors));
        }
    };
    let mut report = |file: &Path| {
        let file = file.to_string_lossy();
        let at = [
            format!("({file})"),
            file.to_string(),
            file.replace(' ', "%20"),
        ]
        .iter()
        .find_map(|link| text.find(link));
        let line = line_at(&text, at.unwrap_or(0));
        errors.push(format!(
            "{}:{line}: there is no chapter file `{}`",
            location.shown(&path),
            escape::excerpt(&file)
        ));
    };
    for items in [
        &mut summary.prefix_chapters,
        &mut summary.numbered_chapters,
        &mut summary.suffix_chapters,
    ] {
        unlink_missing(items, &source, &mut report);
    }
    Ok((Some((config, summary)), errors))
}

/// Turns each entry without a file into a draft, so that the other chapters can still be checked.
fn unlink_missing(items: &mut [SummaryItem], source: &Path, report: &mut impl FnMut(&Path)) {
    for item in items {
        let SummaryItem::Link(link) = item else {
            continue;
        };
        if let Some(file) = link.location.take_if(|file| !source.join(file).is_file()) {
            report(&file);
        }
        unlink_missing(&mut link.nested_items, source, report);
    }
}

fn line_at(text: &str, offset: usize) -> usize {
    text.bytes()
        .take(offset)
        .filter(|&byte| byte == b'\n')
        .count()
        + 1
}

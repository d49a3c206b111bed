//! Directives on invented results, from a chapter's text to what its reader sees.

mod blocks;
mod claims;
mod crates;
mod every_form;
mod figures;
mod headline;
mod listings;
mod machines;
mod markdown;
mod metrics;
mod overall;
mod presentation;
mod properties;
mod provenance;
mod relations;
mod study;

use std::path::Path;

use super::book_results::BookResults;
use super::expand::{Findings, expand};
use super::page::Chapter;
use crate::results::file;
use crate::results::model::Suite;
use crate::results::store::ResultsKind;
use crate::results::tests::VERSION_1;

const FIGURES: super::Figures = &[("dot", || Ok(maud::html! { svg { "a dot" } }))];

/// The format's sample, without the source files that it names.
fn sample() -> Suite {
    let mut suite = file::parse(VERSION_1).unwrap();
    suite.groups[0].implementations[1].source = None;
    suite
}

fn results(shelved: Vec<(ResultsKind, Suite)>) -> BookResults {
    BookResults::new(Path::new("nowhere"), shelved)
}

fn reference(suite: Suite) -> BookResults {
    results(vec![(ResultsKind::Reference, suite)])
}

/// The whole chapter, and what was found in it.
fn expanded(results: &BookResults, text: &str) -> (String, Findings) {
    let mut chapters = [Chapter {
        path: "page.md".into(),
        text: text.into(),
    }];
    let findings = expand(&mut chapters, results, FIGURES, &Default::default());
    let [Chapter { text, .. }] = chapters;
    (text, findings)
}

fn errors(results: &BookResults, text: &str) -> Vec<String> {
    let errors = expanded(results, text).1.errors;
    errors.iter().map(ToString::to_string).collect()
}

/// Without the note on where the figures come from, and without what is added at the end.
#[track_caller]
fn body(results: &BookResults, text: &str) -> String {
    let (mut page, findings) = expanded(results, text);
    assert_eq!(findings.errors, []);
    if let Some(start) = page.find("\n<p class=\"bb-note\">Figures") {
        let length = page[start..].find("\n\n").unwrap() + 2;
        page.replace_range(start..start + length, "");
    }
    let end = ["\n\n## Claims on your machine", "\n\n<style>"]
        .iter()
        .find_map(|end| page.find(end));
    page[..end.unwrap_or(page.len())].into()
}

/// The text of some HTML, with a space for each tag, and with what is kept from search in attributes.
fn words(html: &str) -> String {
    let mut parts = html.split('<');
    let mut text = parts.next().unwrap().to_owned();
    for part in parts {
        let (tag, after) = part.split_once('>').unwrap_or(("", part));
        let kept = [" data-tip=\"", " data-unsearched=\""]
            .iter()
            .find_map(|name| tag.split_once(name)?.1.split('"').next());
        text += &format!(" {}{after}", kept.unwrap_or_default());
    }
    for code in 0..127u8 {
        text = text.replace(&format!("&#{code};"), &char::from(code).to_string());
    }
    let text = text
        .replace("&quot;", "\"")
        .replace("&lt;", "<")
        .replace("&gt;", ">")
        .replace("&amp;", "&");
    Vec::from_iter(text.split_whitespace()).join(" ")
}

#[track_caller]
fn reads(results: &BookResults, text: &str) -> String {
    words(&body(results, text))
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

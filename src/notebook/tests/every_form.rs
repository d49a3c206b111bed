//! No directive shows a figure without its provenance. The directives come from `FORMS`, so a new one is tried too.

use std::collections::BTreeSet;

use tempfile::TempDir;

use super::provenance::{edited, left_out, slower};
use super::study::study;
use super::*;
use crate::notebook::directive::FORMS;
use crate::results::in_history::InHistory;
use crate::results::metric::{Metric, Reading};
use crate::results::model::Parameter;

/// These show nothing that was timed or counted.
const WITHOUT_FIGURES: [&str; 3] = ["suite", "machine", "figure"];
/// An answer is the same on every machine.
const OF_NO_MACHINE: &str = "answer";
/// What stands for each placeholder of a form.
const PLACEHOLDERS: [(&str, &str); 14] = [
    (" or PATH[:ANCHOR]", ""),
    (", …", ""),
    ("SUITE", "dedup"),
    ("INPUT", "1000"),
    ("BENCHMARK", "1000"),
    ("METRIC", "size"),
    ("PARAMETER", "hits"),
    ("VALUE", "50"),
    ("WORDS", "words"),
    ("NAME", "dot"),
    ("Nx", "2x"),
    ("N%", "5%"),
    ("A", "hash"),
    ("B", "sort"),
];
/// A form may need one of these after it to resolve.
const ENDINGS: [&str; 3] = ["", " at 1000", " in past"];

/// Every text that a form allows: `[…]` is optional, and `|` divides choices.
fn spellings(name: &str, form: &str) -> Vec<String> {
    /// Reads up to the end, or to the bracket that closes these choices. One of those in `(…)` is needed.
    fn choices(characters: &mut std::str::Chars) -> Vec<String> {
        let (mut finished, mut current) = (Vec::new(), vec![String::new()]);
        while let Some(character) = characters.next().filter(|&next| !"])".contains(next)) {
            match character {
                '|' => finished.extend(std::mem::replace(&mut current, vec![String::new()])),
                '[' | '(' => {
                    let mut options = choices(characters);
                    options.extend((character == '[').then(String::new));
                    let with = |start: &String| {
                        Vec::from_iter(options.iter().map(|option| format!("{start}{option}")))
                    };
                    current = current.iter().flat_map(with).collect();
                }
                _ => current.iter_mut().for_each(|text| text.push(character)),
            }
        }
        [finished, current].concat()
    }
    let words = form
        .split(' ')
        .map(|word| match word.len() > 1 && word.contains('|') {
            true => format!("({word})"),
            false => word.into(),
        });
    let mut form = Vec::from_iter(words).join(" ");
    if name == "claim" {
        // Its last clauses follow any of its relations.
        form = format!("({}", form.replacen(" [at INPUT", ") [at INPUT", 1));
    }
    let filled = (PLACEHOLDERS.iter()).fold(form, |form, (name, value)| form.replace(name, value));
    choices(&mut filled.chars())
}

/// A study with all that a directive can show, and the same as a history.
fn suites() -> [Suite; 2] {
    let mut suite = study();
    suite.runs[0].machine.get_or_insert_default().rustc = Some("rustc 1.89".into());
    let group = &mut suite.groups[0];
    group.parameter = Some(Parameter {
        name: "hits".into(),
        value: "50".into(),
        ..Parameter::default()
    });
    group.metrics.push(Metric {
        name: "size".into(),
        ..Metric::default()
    });
    for implementation in &mut group.implementations {
        implementation.source = Some("code.rs".into());
    }
    for case in &mut group.measurements {
        case.peak_bytes = Some(1_000_000);
        let values = Vec::from_iter(case.time());
        if !values.is_empty() {
            case.metrics.insert(
                "size".into(),
                Reading {
                    values,
                    margin: None,
                },
            );
        }
    }
    let mut past = Suite {
        name: "past".into(),
        ..suite.clone()
    };
    for (index, case) in past.groups[0].measurements.iter_mut().enumerate() {
        case.in_history = Some(InHistory {
            place: index / 3,
            is_step: true,
            ..InHistory::default()
        });
    }
    [suite, past]
}

struct Book {
    results: BookResults,
    _root: TempDir,
}

impl Book {
    fn new(local: Option<Suite>, reference: [Suite; 2]) -> Self {
        let root = tempfile::tempdir().unwrap();
        std::fs::write(root.path().join("code.rs"), "fn code() {}").unwrap();
        let local = local.map(|suite| (ResultsKind::Local, suite));
        let stored = local
            .into_iter()
            .chain(reference.map(|suite| (ResultsKind::Reference, suite)));
        Self {
            results: BookResults::new(root.path(), stored.collect()),
            _root: root,
        }
    }

    /// The note, and each figure that the directive gives. A claim stands before it on the page.
    fn show(&self, directive: &str) -> Result<(String, Vec<String>), String> {
        let text = format!(
            "{{{{#suite dedup}}}}{{{{#claim scan is faster than sort at 10}}}}\n\nFROM\n\n{{{{#{directive}}}}}\n\nUNTIL"
        );
        let (page, findings) = expanded(&self.results, &text);
        if let Some(error) = findings.errors.first() {
            return Err(error.to_string());
        }
        let (note, rest) = page.split_once("FROM").unwrap();
        let output = rest.split_once("UNTIL").unwrap().0;
        // What follows a figure, up to the next, is about that figure.
        let figures = output
            .split("<figure")
            .filter(|part| !part.trim().is_empty());
        Ok((words(note), figures.map(String::from).collect()))
    }
}

/// Directives that resolve, and among them use every word of every form that shows figures.
fn directives() -> Vec<String> {
    let book = Book::new(None, suites());
    let mut directives = Vec::new();
    for (name, form) in FORMS
        .iter()
        .filter(|(name, _)| !WITHOUT_FIGURES.contains(name))
    {
        let mut spellings = spellings(name, form);
        spellings.sort_by_key(|spelling| spelling.split_whitespace().count());
        let keywords = |text: &str| {
            BTreeSet::from_iter(text.split_whitespace().chain([*name]).map(String::from))
        };
        let (mut tried, mut wanted) = (BTreeSet::new(), BTreeSet::new());
        for spelling in &spellings {
            wanted.extend(keywords(spelling));
            if keywords(spelling).is_subset(&tried) {
                continue;
            }
            let mut ended = ENDINGS
                .iter()
                .map(|ending| format!("{name} {spelling}{ending}"));
            if let Some(directive) = ended.find(|directive| book.show(directive).is_ok()) {
                tried.extend(keywords(spelling));
                directives.push(directive);
            }
        }
        let untried = Vec::from_iter(wanted.difference(&tried));
        assert!(
            untried.is_empty(),
            "no `{name}` with {untried:?} resolves; add to `suites` or `PLACEHOLDERS` what it needs"
        );
    }
    directives
}

#[test]
fn every_directive_says_whose_figures_it_shows_and_whether_they_are_stale() {
    let [suite, _] = suites();
    let mut quick = slower(suite.clone());
    quick.runs[0].quick = true;
    let fresh = Book::new(None, suites());
    let stale = Book::new(None, suites().map(|suite| edited(suite, None)));
    let mut nothing = left_out(suite, |_| true);
    nothing.runs[0].machine = None;
    let unmeasured = Book::new(Some(nothing), suites());
    let quick = Book::new(Some(quick), suites());

    for directive in directives() {
        let figures = |book: &Book| book.show(&directive).unwrap().1;
        for figure in figures(&fresh) {
            let has_mark = figure.contains("stale") || figure.contains(">reference<");
            assert!(!has_mark, "{directive} has a needless mark: {figure}");
        }
        for figure in figures(&stale) {
            assert!(
                words(&figure).contains("stale"),
                "{directive} is not marked stale: {figure}"
            );
        }
        if directive.starts_with(OF_NO_MACHINE) {
            continue;
        }
        for figure in figures(&unmeasured) {
            let says_so = words(&figure).to_lowercase().contains("reference")
                || figure.contains("from the reference results");
            assert!(
                says_so,
                "{directive} passes the reference as local: {figure}"
            );
        }
        let (note, figures) = quick.show(&directive).unwrap();
        assert_has(&note, &["your local results (Slow CPU; a quick run)"]);
        for figure in figures
            .iter()
            .filter(|figure| figure.contains("Your machine"))
        {
            assert!(
                figure.contains("quick run"),
                "{directive} hides a quick run: {figure}"
            );
        }
    }
}

//! Counts, throughput, headlines and groups, on the invented study.

use super::study::{case, study, takes};
use super::*;
use crate::notebook::chart_file;
use crate::results::model::{Group, Measurement, Place, Throughput};

#[track_caller]
pub(super) fn shows(suite: Suite, directive: &str, parts: &[&str]) -> String {
    let text = reads(&reference(suite), &format!("{{{{#{directive}}}}}"));
    assert_has(&text, parts);
    text
}

/// A group in which each benchmark has a name and an input, and takes 10 ns.
fn group(name: &str, cases: impl IntoIterator<Item = (String, String)>) -> Group {
    let case =
        |(name, input)| Measurement::new(format!("{name}/{input}"), name, input, takes(10.0));
    let mut group = Group {
        name: name.into(),
        measurements: cases.into_iter().map(case).collect(),
        ..Group::default()
    };
    group.list_names_and_inputs();
    group
}

pub(super) fn with_group(name: &str, implementation: &str) -> Suite {
    let mut suite = study();
    suite
        .groups
        .push(group(name, [(implementation.into(), String::new())]));
    suite
}

#[test]
fn a_study_has_counts_allocations_and_throughput() {
    for (directive, expected) in [
        ("throughput hash at 1000", "200M items/s"),
        ("allocations hash at 100k", "100,000"),
        ("instructions hash at 100k", "1.5M"),
        ("instructions hash per unit at 100k", "15.0"),
        ("answer at 1000", "1,001,000"),
        (
            "counts hash, sort",
            "hash 15.0 0.500 0 0 sort 60.0 2.00 0 0 Counts per item at 100k items. simulated",
        ),
        ("counts", "scan 300 10.0"),
        ("counts at 100k", "Not counted: scan."),
        (
            "asm sort, hash at 10",
            "sort 12.0 instructions per item; these are 80% of them 40.0% mov rax, [rdi] sort.rs:7 … 40.0% inc rdi hash",
        ),
        (
            "chart throughput titled `Random keys`",
            "Random keys: throughput against items",
        ),
    ] {
        shows(study(), directive, &[expected]);
    }
}

#[test]
fn whatever_is_left_out_is_named() {
    let mut suite = with_group("other", "alone");
    case(&mut suite, "hash", 10).throughput = Some(Throughput::Bytes(80.0));
    let parts = [
        "hash at 10 items: 1 GB/s",
        "Not drawn, having no throughput: scan, sort.",
        "Left out, as these results give no throughput to draw: other.",
    ];
    shows(suite, "chart throughput", &parts);
    shows(
        with_group("other", "alone"),
        "headline dedup",
        &["no rivals to compare: other."],
    );
    shows(
        study(),
        "chart per-unit with caches",
        &["No cache is marked"],
    );
}

#[test]
fn no_group_is_hidden_but_the_empty_call() {
    shows(
        with_group("dedup", "namesake"),
        "table",
        &["namesake", "hash"],
    );
    shows(with_group("floor", "libm"), "table", &["libm"]);
    let floored = || with_group("floor", "empty-call");
    assert!(!shows(floored(), "table", &["hash"]).contains("empty-call"));
    shows(floored(), "time empty-call", &["10.0 ns"]);
}

#[test]
fn an_error_says_which_group_holds_a_name() {
    let results = reference(with_group("other", "alone"));
    for text in [
        "{{#suite dedup/random}} {{#time alone}}",
        "{{#speedup hash over alone}}",
    ] {
        assert_has(&errors(&results, text)[0], &["`dedup/other`"]);
    }
    assert_has(
        &errors(&super::results(vec![]), "{{#table}}")[0],
        &["benchbook import"],
    );
}

#[test]
fn a_former_name_is_refused_with_its_new_spelling() {
    let mut suite = study();
    case(&mut suite, "hash", 10).alias = Some(Place {
        group: "old".into(),
        name: "hash_10".into(),
        input: "few".into(),
    });
    let results = reference(suite);
    for directive in ["time hash_10", "table in dedup/old", "time hash at few"] {
        assert_has(
            &errors(&results, &format!("{{{{#{directive}}}}}"))[0],
            &["now written: hash at 10 in dedup/random"],
        );
    }
}

#[test]
fn growth_of_many_benchmarks_on_different_inputs_stays_small() {
    let page_length = |count: usize| {
        let cases = (1..=count)
            .flat_map(|n| [n, n + count].map(|size| (format!("f{n}"), size.to_string())));
        let suite = Suite {
            groups: vec![group("many", cases)],
            ..study()
        };
        body(&reference(suite), "{{#growth}}").len()
    };
    assert!(page_length(400) < 3 * page_length(200));
}

#[test]
fn a_chart_file_takes_its_words_as_a_shell_splits_them() {
    let results = reference(study());
    let draw = |words: &[&str]| {
        let words = Vec::from_iter(words.iter().map(|&word| word.into()));
        chart_file::draw(&results, "dedup", &words).map(|file| file.svg)
    };
    let split = draw(&[
        "of",
        "sort,",
        "hash",
        "in",
        "random",
        "titled",
        "Keys at rest",
    ])
    .unwrap();
    assert_has(&split, &[" xmlns=", "Keys at rest: time against items"]);
    assert_eq!(draw(&["of sort, hash titled `Keys at rest`"]), Ok(split));
    assert_has(
        &draw(&["bars"]).unwrap_err(),
        &["several charts", "at INPUT"],
    );
}

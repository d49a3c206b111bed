use serde_json::{Value, json};

use super::*;
use crate::results::model::Throughput;

fn report(entries: impl IntoIterator<Item = Value>) -> Suite {
    read(&json!({ "benchmarks": Vec::from_iter(entries) }).to_string())
}

fn layout_of(names: &str) -> Vec<String> {
    layout(&report(
        names
            .split(' ')
            .map(|name| json!({"name": name, "real_time": 1})),
    ))
}

#[test]
fn families_are_told_apart_and_statistics_are_no_benchmarks() {
    assert_eq!(
        layout(&read(&fixture_text("gbench/1.7.json"))),
        [
            "BM_loop: BM_loop @ 20 | 100",
            "? : BM_wide/100/real_time | BM_error | BM_repeated | BM_summary",
            "BM_grid, depth = 2: BM_grid @ 8 | 16",
        ]
    );
}

#[test]
fn times_rates_and_errors_are_those_recorded() {
    let suite = read(&fixture_text("gbench/1.7.json"));
    let wide = find(&suite, "BM_wide/100/real_time");
    assert_median(wide, 59.984270001);
    assert_eq!(interval(wide), None);
    assert_eq!(wide.throughput, Some(Throughput::Elements(100.0)));
    assert_eq!(
        find(&suite, "BM_loop/20").throughput,
        Some(Throughput::Bytes(20.0))
    );
    for (id, median) in [("BM_repeated", 94.644809398), ("BM_summary", 81.492943808)] {
        let measurement = find(&suite, &format!("{id}/repeats:3"));
        assert_median(measurement, median);
        assert!(interval(measurement).is_some());
    }
    assert_eq!(
        find(&suite, "BM_error").outcome,
        Outcome::Failed("no input".into())
    );
}

#[test]
fn the_machine_is_kept_without_its_name() {
    let suite = read(&fixture_text("gbench/1.7.json"));
    let machine = suite.runs[0].machine.as_ref().unwrap();
    let levels: Vec<_> = machine.caches.iter().map(|cache| cache.level).collect();
    assert_eq!((machine.cores, levels), (Some(2), vec![1, 2, 3]));
    assert!(!format!("{suite:?}").contains("example-host"));

    let inflated = r#"{"benchmarks": [{"name": "a", "real_time": 1}], "context": {
        "date": "2018-01-02 03:04:05", "caches": [{"level": 1, "size": 32000000}]}}"#;
    let run = &read(inflated).runs[0];
    assert_eq!(
        (run.date.as_deref(), &run.machine),
        (Some("2018-01-02T03:04:05"), &None)
    );
}

#[test]
fn bare_non_finite_numbers_are_failures_and_the_same_words_in_names_are_text() {
    for number in ["NaN", "-NaN", "Infinity", "-Infinity", "-nan(ind)", "inf"] {
        let entry =
            format!(r#"{{"name": "\\\" {number}", "iterations": 1, "real_time": {number}}}"#);
        let suite = read(&format!(r#"{{"benchmarks": [{entry}]}}"#));
        let outcome = &find(&suite, &format!("\\\" {number}")).outcome;
        assert!(matches!(outcome, Outcome::Failed(_)));
    }
}

#[test]
fn early_versions_mark_statistics_by_name_alone() {
    let times = [
        ("a", 1),
        ("a", 2),
        ("a", 9),
        ("a_mean", 4),
        ("a_stddev", 4),
        ("rolling_mean", 5),
    ];
    let suite = report(times.map(|(name, time)| json!({"name": name, "real_time": time})));
    assert_eq!(layout(&suite), ["? : a | rolling_mean"]);
    assert_median(find(&suite, "a"), 2.0);
}

#[test]
fn a_skip_or_one_failed_repetition_leaves_no_time() {
    let suite = report([
        json!({"name": "skip", "real_time": 0, "skipped": true, "skip_message": "no GPU"}),
        json!({"name": "flaky", "real_time": 5}),
        json!({"name": "flaky", "real_time": 0, "error_occurred": true, "error_message": "lost"}),
        json!({"name": "counter", "real_time": 0, "skipped": 3.0}),
    ]);
    assert_eq!(
        find(&suite, "skip").outcome,
        Outcome::Skipped("no GPU".into())
    );
    assert_eq!(
        find(&suite, "flaky").outcome,
        Outcome::Failed("lost".into())
    );
    assert_median(find(&suite, "counter"), 0.0);
}

#[test]
fn a_name_registered_twice_is_not_a_repetition() {
    let suite = report([0, 1].map(|i| json!({"name": "a", "family_index": i, "real_time": 1})));
    assert_eq!(layout(&suite), ["? : a | a (2)"]);
}

#[test]
fn the_argument_that_varies_is_the_input() {
    assert_eq!(
        layout_of("f<a>/4/8 f<a>/4/64 f<b>/4/64"),
        ["f/4/n: a | b @ 8 | 64"]
    );
    assert_eq!(layout_of("a/8/8 a/64/64"), ["a: a @ 8/8 | 64/64"]);
    assert_eq!(
        layout_of("a/real_time/threads:1 a/real_time/threads:2"),
        ["a: a @ 1 | 2"]
    );
    assert_eq!(
        layout_of("a/8/iterations:900 a/64/iterations:9"),
        ["a: a @ 8 | 64"]
    );
    assert_eq!(layout_of("a/8 a/8/real_time"), ["? : a/8 | a/8/real_time"]);
    assert_eq!(
        layout_of("a/short a/long b/long"),
        ["? : a/short | a/long | b/long"]
    );
    assert_eq!(
        layout_of(
            "f<a>/n:1/k:1 f<a>/n:2/k:1 f<a>/n:3/k:1 f<a>/n:1/k:2 f<b>/n:1/k:1 f<b>/n:1/k:2 f<b>/n:2/k:2"
        ),
        ["f, k = 1: a | b @ 1 | 2 | 3", "f, k = 2: a | b @ 1 | 2"]
    );
}

#[test]
fn counters_and_arguments_may_have_the_names_of_fields() {
    let suite = read(
        r#"{"benchmarks": [{"name": "a", "iterations": 1000, "real_time": 5.0, "time_unit": "ns",
            "iterations": 1.7e+01, "real_time": 9.0, "name": 1.0, "big_o": 2.0, "repetitions": 0.5}]}"#,
    );
    assert_median(find(&suite, "a"), 5.0);
    assert_eq!(
        layout_of("f/iterations:10 f/iterations:100"),
        ["f: f @ 10 | 100"]
    );
}

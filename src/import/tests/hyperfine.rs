use serde_json::{Value, json};

use super::*;

fn export(results: impl IntoIterator<Item = Value>) -> Suite {
    read(&json!({ "results": Vec::from_iter(results) }).to_string())
}

fn scan(commands: &[(&str, &str)]) -> Vec<String> {
    let result = |&(command, n)| json!({"command": command, "times": [1], "parameters": {"n": n}});
    layout(&export(commands.iter().map(result)))
}

#[test]
fn every_median_is_hyperfines_own() {
    for name in ["v1-scan", "v1-lists", "v1-plain", "v2-scan"] {
        let text = fixture_text(&format!("hyperfine/{name}.json"));
        let export: Value = serde_json::from_str(&text).unwrap();
        let mut expected: Vec<_> = (export["results"].as_array().unwrap().iter())
            .filter(|result| result["command"] != "false")
            .map(|result| result.pointer("/summary/time_wall_clock").unwrap_or(result))
            .map(|summary| summary["median"].as_f64().unwrap() * 1e9)
            .collect();
        let suite = read(&text);
        let mut timed: Vec<_> = measurements(&suite)
            .filter(|m| m.time().is_some())
            .collect();
        expected.sort_by(f64::total_cmp);
        timed.sort_by(|a, b| a.time().partial_cmp(&b.time()).unwrap());
        assert_eq!(timed.len(), expected.len());
        timed
            .into_iter()
            .zip(expected)
            .for_each(|(m, median)| assert_median(m, median));
    }
}

#[test]
fn a_scan_is_a_sweep_of_each_command() {
    let suite = read(&fixture_text("hyperfine/v1-scan.json"));
    assert_eq!(
        layout(&suite),
        [": sleep 0.0{ms} | sleep 0.001 0.0{ms} @ 1 | 2 | 10"]
    );
    assert_eq!(suite.groups[0].axis.as_deref(), Some("ms"));
    assert!(interval(find(&suite, "sleep 0.010")).is_some());
}

#[test]
fn a_command_lacking_the_smallest_size_keeps_its_name() {
    let commands = [
        ("gzip -1 1.txt", "1"),
        ("xz -2 2.txt", "2"),
        ("gzip -1 2.txt", "2"),
        ("xz -2 3.txt", "3"),
    ];
    assert_eq!(
        scan(&commands),
        [": gzip -1 {n}.txt | xz -2 {n}.txt @ 1 | 2 | 3"]
    );
}

#[test]
fn a_value_that_occurs_often_or_never_is_still_the_input() {
    let often = [("v1.11.111 run 1", "1"), ("v1.11.111 run 2", "2")];
    assert_eq!(scan(&often), [": v1.11.111 run {n} @ 1 | 2"]);
    assert_eq!(scan(&[("make", "1"), ("make", "2")]), [": make @ 1 | 2"]);
}

#[test]
fn lists_of_words_are_implementations_even_where_the_command_hides_them() {
    let suite = read(&fixture_text("hyperfine/v1-lists.json"));
    assert_eq!(suite.groups.len(), 1);
    assert_eq!(suite.groups[0].implementations.len(), 4);
    let id = "cksum /dev/null (branch = next)";
    assert_eq!(find(&suite, id).name, id);
}

#[test]
fn a_second_numeric_parameter_makes_groups() {
    let grid = [1, 2]
        .into_iter()
        .flat_map(|jobs| [10, 20, 30].map(|n| (jobs, n)));
    let suite = export(grid.map(|(jobs, n)| {
        let parameters = json!({"jobs": jobs, "n": n});
        json!({"command": format!("go -j{jobs} {n}"), "times": [1], "parameters": parameters})
    }));
    assert_eq!(
        layout(&suite),
        [
            "jobs = 1: go -j1 {n} @ 10 | 20 | 30",
            "jobs = 2: go -j2 {n} @ 10 | 20 | 30"
        ]
    );
}

#[test]
fn a_repeated_command_stays_two_rows_and_a_failed_one_has_no_time() {
    let suite = read(&fixture_text("hyperfine/v1-plain.json"));
    assert_eq!(layout(&suite), [": true | false | true (2)"]);
    assert_eq!(interval(find(&suite, "true (2)")), None);
    assert_eq!(
        find(&suite, "false").outcome,
        Outcome::Failed("exited with code 1".into())
    );
}

#[test]
fn version_2_has_names_memory_and_a_date() {
    let text = fixture_text("hyperfine/v2-scan.json");
    let suite = read(&text);
    assert_eq!(layout(&suite), [": nap {ms} | fail {ms} @ 1 | 2"]);
    assert!(find(&suite, "nap 2").peak_bytes.is_some());
    assert!(matches!(find(&suite, "fail 1").outcome, Outcome::Failed(_)));
    assert_eq!(suite.runs[0].tool, "hyperfine 2.0.0");
    assert!(suite.runs[0].date.is_some());
    assert_refused(
        &text.replace("\"schema_version\": 2", "\"schema_version\": 3"),
        "version 3",
    );
    assert_refused(&text.replace("\"second\"", "\"minute\""), "minute");
}

#[test]
fn early_and_odd_exports_are_read() {
    let suite = export([
        json!({"command": "zero", "times": [0.0, 0.0], "stddev": null}),
        json!({"command": "minute", "median": 60, "parameter": "7"}),
        json!({"command": "killed", "times": [1, 1], "exit_codes": [0, null]}),
    ]);
    assert_median(find(&suite, "zero"), 0.0);
    assert_median(find(&suite, "minute"), 6e10);
    assert_eq!(find(&suite, "minute").input, "7");
    assert_eq!(
        find(&suite, "killed").outcome,
        Outcome::Failed("ended by a signal".into())
    );
    assert_refused(r#"{"results": [{"command": "a"}]}"#, "`a` has no times");
}

#[test]
fn memory_is_kept_only_where_it_can_be_the_commands_own() {
    let peaks = |recorded: &[&[u64]]| {
        let result = |runs| json!({"command": "a", "times": [1], "memory_usage_byte": runs});
        let suite = export(recorded.iter().map(result));
        Vec::from_iter(measurements(&suite).map(|m| m.peak_bytes))
    };
    // Figures that never fall may be the highest so far, and the first may be that of `--setup`.
    assert_eq!(peaks(&[&[500], &[500], &[900]]), [None, None, Some(900)]);
    assert_eq!(peaks(&[&[900], &[30, 31]]), [Some(900), Some(31)]);
    assert_eq!(peaks(&[&[901, 900]]), [Some(901)]);
}

#[test]
fn one_zero_among_the_runs_leaves_an_interval() {
    for runs in 3..=12 {
        let times = Vec::from_iter((0..runs).map(|n| f64::from(n.min(1) * (100 + n)) / 1e5));
        let suite = export([json!({"command": "a", "times": times})]);
        let interval = super::interval(find(&suite, "a")).expect("an interval");
        assert!(
            interval.low > 5e5 && interval.high < 2e6,
            "{runs}: {interval:?}"
        );
    }
    let suite = export([json!({"command": "a", "times": [0.0, 0.0, 1.0, 1.0]})]);
    assert_eq!(super::interval(find(&suite, "a")), None);
}

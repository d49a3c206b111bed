//! What holds for every format, on any input.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use super::*;
use crate::import::criterion_folder;
use crate::import::fault::BENCHMARK_LIMIT;
use crate::import::rows::{Row, assemble};
use crate::results::size;

const FILES: [&str; 10] = [
    "gbench/1.7.json",
    "hyperfine/v1-lists.json",
    "hyperfine/v1-plain.json",
    "hyperfine/v1-scan.json",
    "hyperfine/v2-scan.json",
    "libtest/colour.txt",
    "libtest/plain.txt",
    "libtest/quiet.txt",
    "cargo-criterion/1.1.json",
    "divan/0.1.txt",
];

const NUMBERS: &str = "0 -0.0 -1 1 1e308 5e-324 1e999 18446744073709551616 NaN null \"\" [] é";

/// The same names as a file in each format, with each name also a hyperfine parameter.
fn in_every_format(names: &[String]) -> [String; 3] {
    let command = |name: &String| {
        let value = name.rsplit('/').next();
        json!({"command": name, "times": [1], "parameters": {"n": value}})
    };
    let entry = |(name, i)| json!({"name": name, "family_index": i, "real_time": 1});
    let line = |name| format!("test {name} ... bench: 1 ns/iter (+/- 0)\n");
    [
        json!({"results": Vec::from_iter(names.iter().map(command))}).to_string(),
        json!({"benchmarks": Vec::from_iter(names.iter().zip(0..).map(entry))}).to_string(),
        names.iter().map(line).collect(),
    ]
}

/// Replaces whole numbers, which keeps most files readable, or splices in other text.
fn damage() -> impl Strategy<Value = Vec<(Index, Option<usize>, String)>> {
    let number = select(Vec::from_iter(NUMBERS.split(' '))).prop_map(String::from);
    let edit = prop_oneof![
        3 => (any::<Index>(), Just(None), number),
        1 => (any::<Index>(), (0..200usize).prop_map(Some), "[\\[\\]{}\",:/\\\\\r\n\u{1b} a1é]{0,4}"),
    ];
    prop::collection::vec(edit, 1..4)
}

fn damaged(text: &str, edits: Vec<(Index, Option<usize>, String)>) -> String {
    let mut chars: Vec<char> = text.chars().collect();
    for (place, length, replacement) in edits {
        let from = place.index(chars.len() + 1);
        let run = |from: usize, of_number: bool| {
            let alike = |c: &&char| (c.is_ascii_digit() || **c == '.') == of_number;
            from + chars[from..].iter().take_while(alike).count()
        };
        let range = match length {
            Some(length) => from..chars.len().min(from + length),
            None => run(from, false)..run(run(from, false), true),
        };
        chars.splice(range, replacement.chars());
    }
    chars.into_iter().collect()
}

fn assert_read_or_refused(text: &str) {
    if let refused @ Err(_) = try_read(text) {
        assert!(!refusal(refused, "saved.out").contains(char::is_control));
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 400,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn damaged_files_are_read_or_refused(name in select(&FILES), edits in damage()) {
        assert_read_or_refused(&damaged(&fixture_text(name), edits));
    }

    #[test]
    fn arbitrary_text_is_read_or_refused(
        text in "(.|\n|\\{|\"results\":|\\[|NaN|test | \\.\\.\\. |bench:|running 1 test|FAILED){0,30}",
    ) {
        assert_read_or_refused(&text);
    }

    #[test]
    fn damaged_criterion_files_are_read_or_refused(
        victim in select(&["benchmark.json", "sample.json", "estimates.json"]),
        edits in damage(),
    ) {
        let folder = tempfile::tempdir().unwrap();
        let record = folder.path().join("new");
        let text = |name| fixture_text(&format!("criterion/0.8/sum/wide/1MiB/new/{name}"));
        std::fs::create_dir(&record).unwrap();
        for name in ["benchmark.json", "estimates.json"] {
            std::fs::write(record.join(name), text(name)).unwrap();
        }
        std::fs::write(record.join(victim), damaged(&text(victim), edits)).unwrap();
        match criterion_folder(folder.path()) {
            Ok(suite) => assert_sound(&suite),
            refused => drop(refusal(refused, victim)),
        }
    }

    #[test]
    fn cut_json_is_refused(name in select(&FILES[..5]), end: Index) {
        let text = fixture_text(name);
        assert_refused(&text[..1 + end.index(text.trim_end().len() - 1)], "line");
    }

    #[test]
    fn no_name_loses_a_row(
        names in prop::collection::vec("[ab](a|é|1|2|_|/|/1|/n:2|::|/real_time| \\(2\\)){0,4}", 1..12),
    ) {
        for text in in_every_format(&names) {
            assert_eq!(measurements(&read(&text)).count(), names.len());
        }
    }

    #[test]
    fn a_size_is_finite_and_not_negative(label in "[-+0-9e^._, kMiB=:é]{0,8}") {
        assert!(size::of(&label).is_none_or(|size| size.is_finite() && size.is_sign_positive()));
    }
}

#[test]
fn line_endings_change_nothing() {
    for text in FILES.map(fixture_text) {
        for ending in ["\r\n", "\r", "\r\r\n"] {
            assert_eq!(read(&text.replace('\n', ending)), read(&text));
        }
    }
}

#[test]
fn empty_and_unknown_files_are_refused_with_the_cause() {
    assert_refused(" \r\n", "empty");
    assert_refused("some words\n", FORMATS);
    assert_refused("[1, 2]", "unknown");
    assert_refused(r#"{"times": [1]}"#, "unknown");
    assert_refused(r#"{"results": []}"#, "no benchmarks");
    assert_refused(r#"{"benchmarks": []}"#, "no benchmarks");
}

#[test]
fn nesting_and_counts_past_the_limits_are_refused() {
    assert_refused(&r#"{"a":"#.repeat(100_000), "limit of 64");
    let results = vec![r#"{"command":""}"#; BENCHMARK_LIMIT + 1].join(",");
    assert_refused(&format!(r#"{{"results":[{results}]}}"#), "limit of 200,000");
}

#[test]
fn many_series_and_long_common_prefixes_stay_apart() {
    let prefix = "x".repeat(200);
    let names: Vec<_> = (0..12).map(|i| format!("{prefix}{i}x")).collect();
    for text in in_every_format(&names) {
        let suite = read(&text);
        let read_back = suite.groups[0].implementations.iter().map(|i| &i.name);
        assert!(read_back.eq(&names));
    }
}

#[test]
fn numbering_a_repeat_never_takes_another_rows_name() {
    let rows = ["a", "a", "a (2)", "a"].map(|id| Row::new(id, Outcome::Skipped(String::new())));
    let groups = assemble(rows.into());
    let ids: Vec<_> = groups[0].measurements.iter().map(|m| &m.id).collect();
    assert_eq!(ids, ["a", "a (3)", "a (2)", "a (4)"]);
}

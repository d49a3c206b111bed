//! Who is compared with whom, and the names that regrouped rows still answer to.

use serde_json::json;

use super::*;
use crate::import::pattern::{self, Pattern};
use crate::results::file;

/// Names are separated by `;`.
fn gbench(names: &str) -> Suite {
    let entry = |name| json!({"name": name, "real_time": 1});
    read(&json!({"benchmarks": Vec::from_iter(names.split(';').map(entry))}).to_string())
}

fn libtest(names: &str) -> Suite {
    let line = |name| format!("test {name} ... bench: 10 ns/iter (+/- 1)\n");
    read(&names.split(';').map(line).collect::<String>())
}

/// Criterion's bare functions, or `GROUP/…` for those of a group.
fn criterion(ids: &str) -> Suite {
    let messages = ids.split(';').map(|id| {
        let timed = json!({"reason": "benchmark-complete", "id": id, "unit": "ns",
            "iteration_count": [1], "measured_values": [5]});
        let group = id.split_once('/').map_or(id, |(group, _)| group);
        let grouped = json!({"reason": "group-complete", "group_name": group, "benchmarks": [id]});
        format!("{timed}\n{grouped}\n")
    });
    read(&messages.collect::<String>())
}

/// Every command with every combination of the lists, as `hyperfine -L` runs them.
fn hyperfine(commands: &[&str], lists: &[(&str, &str)]) -> Suite {
    let mut results = Vec::from_iter(commands.iter().map(|&c| (c.to_owned(), json!({}))));
    for (name, values) in lists {
        let with = |value: &str| {
            let fill = |(command, mut parameters): (String, serde_json::Value)| {
                parameters[name] = value.into();
                (command.replace(&format!("{{{name}}}"), value), parameters)
            };
            Vec::from_iter(results.iter().cloned().map(fill))
        };
        results = values.split(',').flat_map(with).collect();
    }
    let result =
        |(command, parameters)| json!({"command": command, "times": [1], "parameters": parameters});
    read(&json!({"results": Vec::from_iter(results.into_iter().map(result))}).to_string())
}

fn divided(mut suite: Suite, patterns: &[&str]) -> Result<Suite> {
    let patterns = Vec::from_iter(patterns.iter().map(|text| text.parse().unwrap()));
    pattern::apply(&patterns, std::slice::from_mut(&mut suite))?;
    assert_sound(&suite);
    Ok(suite)
}

#[test]
fn benchmarks_that_only_share_a_file_are_not_rivals() {
    for suite in [
        criterion("parse small config;open database;fib 20"),
        criterion("parse_small;parse_large"),
        criterion("encode json;decode json"),
        gbench("BM_StringCreation;BM_StringCopy"),
        gbench("BM_alloc/256;BM_fib/256"),
        libtest("map::insert;map::remove"),
        libtest("misc::anchored_literal;misc::one_pass"),
        criterion("fit/Small/mine;fit/Large/theirs;fit/Large/mine;fit/Small/theirs"),
    ] {
        let raced =
            |group: &Group| !group.unrelated && group.measurements.len() > group.inputs.len();
        assert!(!suite.groups.iter().any(raced), "{:?}", layout(&suite));
    }
    assert_eq!(
        layout(&gbench("BM_insert/8;BM_insert/64;BM_lookup/8;BM_lookup/64")),
        [
            "BM_insert: BM_insert @ 8 | 64",
            "BM_lookup: BM_lookup @ 8 | 64"
        ]
    );
}

#[test]
fn a_shared_stem_or_a_shared_sweep_makes_rivals() {
    assert_eq!(
        layout(&criterion(
            "sort_radix;open;sort_merge;close;naive_sum;simd_sum"
        )),
        [
            "sort: sort_radix | sort_merge",
            "? : open | close",
            "sum: naive_sum | simd_sum"
        ]
    );
    assert_eq!(layout(&gbench("BM_a;BM_b")), [": BM_a | BM_b"]);
    assert_eq!(
        layout(&criterion("fib 20;fib 30;render")),
        ["fib: fib @ 20 | 30", ": render"]
    );
    assert_eq!(
        layout(&gbench(
            "memcpy/8;memcpy/64;memmove/8;memmove/64;fib/8;fib/9"
        )),
        [
            "memcpy and memmove: memcpy | memmove @ 8 | 64",
            "fib: fib @ 8 | 9"
        ]
    );
}

#[test]
fn a_stem_never_joins_a_group_of_the_same_name() {
    assert_eq!(
        layout(&criterion("sum/looped;sum_wide;sum_narrow")),
        ["sum: looped", "sum (functions): sum_wide | sum_narrow"]
    );
}

#[test]
fn each_operation_is_a_race_between_its_types() {
    let suite =
        gbench("BM_Insert<map<int>>/8;BM_Insert<flat>/8;BM_Lookup<map<int>>/8;BM_Lookup<flat>/8");
    assert_eq!(
        layout(&suite),
        ["Insert: map<int> | flat @ 8", "Lookup: map<int> | flat @ 8"]
    );
    assert_eq!(
        layout(&libtest(
            "insert::tree;insert::list;lookup::tree;lookup::list"
        )),
        ["insert: tree | list", "lookup: tree | list"]
    );
    assert_eq!(
        layout(&gbench(
            "BM_insert/tree;BM_insert/list;BM_lookup/tree;BM_lookup/list"
        )),
        [
            "insert: BM_insert/tree | BM_insert/list",
            "lookup: BM_lookup/tree | BM_lookup/list"
        ]
    );
}

#[test]
fn a_fixed_argument_is_named_with_its_function() {
    assert_eq!(
        layout(&gbench(
            "BM_set/1/128;BM_set/2/128;BM_set/3/128;BM_set/1/512"
        )),
        ["BM_set/n/128: BM_set @ 1 | 2 | 3", ": BM_set/1/512"]
    );
}

#[test]
fn tools_run_against_inputs() {
    let written_out = ["gzip a", "xz -9 a", "gzip b", "xz -9 b"];
    assert_eq!(
        layout(&hyperfine(&written_out, &[])),
        [": gzip | xz -9 @ a | b"]
    );
    assert_eq!(
        layout(&hyperfine(&written_out[..3], &[])),
        [": gzip a | xz -9 a | gzip b"]
    );
    let files = ("f", "a.txt,b.txt");
    let expected = [": gzip {f} | xz {f} @ a.txt | b.txt"];
    assert_eq!(
        layout(&hyperfine(&["gzip {f}", "xz {f}"], &[files])),
        expected
    );
    assert_eq!(
        layout(&hyperfine(&["{t} {f}"], &[("t", "gzip,xz"), files])),
        expected
    );
    assert_eq!(
        layout(&hyperfine(&["gzip {file}"], &[("file", "a,b")])),
        [": gzip {file} @ a | b"]
    );
    assert_eq!(
        layout(&hyperfine(
            &["{t} -{n} {f}"],
            &[("t", "gzip,xz"), ("n", "1,9"), files]
        )),
        [
            "f = a.txt: gzip -{n} a.txt | xz -{n} a.txt @ 1 | 9",
            "f = b.txt: gzip -{n} b.txt | xz -{n} b.txt @ 1 | 9"
        ]
    );
    assert_eq!(
        layout(&hyperfine(
            &["{sh} a.sh", "{sh} b.sh"],
            &[("sh", "dash,bash")]
        )),
        [": dash | bash @ {sh} a.sh | {sh} b.sh"]
    );
}

#[test]
fn versions_are_compared_and_are_not_decimals() {
    for versions in ["3.9,3.10", "3.9,3.11"] {
        let suite = hyperfine(&["python{x} a.py"], &[("x", versions)]);
        let commands = Vec::from_iter(versions.split(',').map(|v| format!("python{v} a.py")));
        assert_eq!(layout(&suite), [format!(": {}", commands.join(" | "))]);
    }
    assert_eq!(
        layout(&criterion("start/3.10;start/3.9")),
        ["start: 3.9 | 3.10"]
    );
    let both = criterion("start/a/3.10;start/a/3.9;start/b/3.9");
    assert_eq!(layout(&both), ["start: a | b @ 3.9 | 3.10"]);
    assert!(!both.groups[0].is_sweep());
    assert!(hyperfine(&["sleep {s}"], &[("s", "0.05,0.10,0.15")]).groups[0].is_sweep());
}

#[test]
fn a_regrouped_row_keeps_the_place_of_its_id_in_the_stored_file() {
    for (suite, by_ids) in [
        (
            gbench("f<a>/1/8;f<b>/1/8;f<a>/2/8;f<b>/2/8"),
            "argument 2 = 8: f<a> | f<b> @ 1 | 2",
        ),
        (
            gbench("f/iterations:1;f/iterations:2"),
            ": f/iterations:1 | f/iterations:2",
        ),
        (
            criterion("fib 20;fib 30;open;open"),
            ": fib 20 | fib 30 | open | open (2)",
        ),
        (libtest("insert::a;lookup::a"), ": insert | lookup @ a"),
        (
            hyperfine(&["gzip {f}", "xz {f}"], &[("f", "a,b")]),
            ": gzip a | gzip b | xz a | xz b",
        ),
        (
            hyperfine(&["py{v}"], &[("v", "3.9,3.10")]),
            ": py{v} @ 3.9 | 3.10",
        ),
        (
            divided(criterion("fit/S/a;fit/S/b"), &["{group}/{input}/{name}"]).unwrap(),
            "fit: S @ a | b",
        ),
    ] {
        let stored = file::parse(&file::print(&suite)).unwrap();
        assert_eq!(layout(&stored), layout(&suite));
        assert_eq!(layout(&stored.by_aliases().unwrap()), [by_ids]);
    }
    assert_eq!(criterion("sum/a/1;sum/b/1;alone").by_aliases(), None);
}

#[test]
fn a_pattern_overrules_the_evidence_for_the_ids_that_it_fits() {
    let suite = || criterion("lmdb_get/8;level_db_get/8;open;close;lmdb_put/8");
    assert_eq!(
        layout(&divided(suite(), &["{name}_get/{input}"]).unwrap()),
        [
            "get: lmdb | level_db @ 8",
            "? : open | close",
            "lmdb_put: lmdb_put @ 8"
        ]
    );
    assert_eq!(
        layout(&divided(suite(), &["{name}_{_}/{input}"]).unwrap())[0],
        "compared: lmdb | level | lmdb (2) @ 8"
    );
    assert_eq!(
        layout(
            &divided(
                criterion("é{1};open;close"),
                &["{group}{{{input}}}", "{name}"]
            )
            .unwrap()
        ),
        ["é: é @ 1", ": open | close"]
    );
    let refusal = divided(suite(), &["{name}", "{name}-{input}"])
        .unwrap_err()
        .to_string();
    assert!(
        refusal.contains("`{name}-{input}` fits no") && refusal.contains("`lmdb_get/8`"),
        "{refusal}"
    );
}

#[test]
fn a_malformed_pattern_is_refused_with_the_cause() {
    for (text, cause) in [
        ("{name", "never closed"),
        ("{nme}", "no field {nme}"),
        ("{name}{input}", "between them"),
        ("{group}/x", "needs {name} or {input}"),
    ] {
        let refusal = text.parse::<Pattern>().unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

//! Who is compared with whom.

use serde_json::json;

use super::*;
use crate::import::pattern::Pattern;
use crate::import::{regroup, suggest};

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
    regroup::by_patterns(&patterns, std::slice::from_mut(&mut suite))?;
    assert_sound(&suite);
    Ok(suite)
}

#[test]
fn no_name_makes_rivals() {
    for suite in [
        criterion("image_rotate;image_blur;naive_sum;simd_sum"),
        criterion("day 1 part 1;day 1 part 2;day 2 part 1;day 2 part 2"),
        criterion("memcpy 8;memcpy 64;memmove 8;memmove 64;f<u8>;f<u16>"),
        gbench("BM_Crc32;BM_FFT;BM_a/short;BM_b/short"),
        gbench("BM_Crc32/8;BM_Crc32/64;BM_FFT/8;BM_FFT/64"),
        libtest("dense::short;sparse::short;sort::radix;sort::merge"),
    ] {
        assert!(
            !suite.groups.iter().any(Group::has_rivals),
            "{:?}",
            layout(&suite)
        );
    }
}

#[test]
fn no_name_keeps_a_member_of_a_group_from_its_rivals() {
    assert_eq!(
        layout(&criterion(
            "find/search_hash;find/insert_small;find/insert_large"
        )),
        ["find: search_hash | insert_small | insert_large"]
    );
}

#[test]
fn a_function_on_several_sizes_is_a_sweep() {
    assert_eq!(
        layout(&criterion(
            "fib 20;fib 30;sum 1 thread;sum 8 threads;mul/8x8;mul/64x64;part 1;part 2"
        )),
        [
            "fib: fib @ 20 | 30",
            "sum: sum @ 1 thread | 8 threads",
            "mul: mul @ 8x8 | 64x64",
            "? : part 1 | part 2"
        ]
    );
    assert_eq!(
        layout(&criterion("sum/looped;sum 8;sum 64")),
        ["sum: looped", "sum (functions): sum @ 8 | 64"]
    );
}

#[test]
fn the_instances_of_a_template_are_rivals() {
    let suite =
        gbench("BM_Insert<map<int>>/8;BM_Insert<flat>/8;BM_Lookup<map<int>>/8;BM_Lookup<flat>/8");
    assert_eq!(
        layout(&suite),
        ["Insert: map<int> | flat @ 8", "Lookup: map<int> | flat @ 8"]
    );
    assert_eq!(layout(&gbench("f<8>;f<64>")), ["f: f @ 8 | 64"]);
}

#[test]
fn a_suggested_pattern_makes_the_rivals_that_it_promises() {
    for (suite, pattern, first_group) in [
        (
            criterion("bubble sort;merge sort;open;sum/a;sum/b"),
            "{name} sort",
            "sort: bubble | merge",
        ),
        (
            gbench("BM_sort_a/8;BM_sort_b/8;BM_find_a/8;BM_find_c/8;BM_sort_a/9"),
            "BM_{group}_{name}/{input}",
            "sort: a | b @ 8 | 9",
        ),
        (
            libtest("dense::a;dense::b;dense::c;sparse::a;sparse::b;sparse::c"),
            "{name}::{input}",
            ": dense | sparse @ a | b | c",
        ),
        (libtest("memcpy;memmove"), "{name}", ": memcpy | memmove"),
    ] {
        let suggested = suggest::patterns(std::slice::from_ref(&suite));
        assert_eq!(suggested[0].pattern, pattern);
        assert_eq!(layout(&divided(suite, &[pattern]).unwrap())[0], first_group);
    }
    for suite in [
        criterion("open;close;sum/a;sum/b"),
        criterion("fib 8;fib 9"),
    ] {
        assert!(suggest::patterns(&[suite]).is_empty());
    }
}

#[test]
fn known_ids_keep_their_stored_places_and_new_ones_join_no_comparison() {
    let stored = divided(criterion("a;b"), &["{name}"]).unwrap();
    let mut suite = criterion("a;b;c;d");
    assert!(regroup::as_stored(&mut suite, &stored));
    assert_eq!(layout(&suite), [": a | b", "? others: c | d"]);

    let mut stored = [criterion("image/blur;image/rotate")];
    regroup::without_rivals(&["image".into()], &mut stored).unwrap();
    let mut suite = criterion("image/blur;image/crop");
    assert!(regroup::as_stored(&mut suite, &stored[0]));
    assert_eq!(layout(&suite), ["? image: blur | crop"]);
    assert!(!regroup::as_stored(&mut suite, &stored[0]));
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
        layout(&hyperfine(&["gzip {file}"], &[("file", "a.c,b.c")])),
        [": gzip {file} @ a.c | b.c"]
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
    let both = criterion("start/a/3.10;start/a/3.9;start/b/3.9");
    assert_eq!(layout(&both), ["start: a | b @ 3.9 | 3.10"]);
    assert!(!both.groups[0].is_sweep());
    assert!(hyperfine(&["sleep {s}"], &[("s", "0.05,0.10,0.15")]).groups[0].is_sweep());
}

#[test]
fn a_pattern_places_the_ids_that_it_fits() {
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

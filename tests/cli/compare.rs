//! `compare` and its gate.

use serde_json::{Value, json};

use crate::support::{Folder, assert_has, results, row, write_criterion};

fn old_and_new() -> Folder {
    let folder = Folder::new();
    let old = results(&[
        ("same", "8", 100.0),
        ("worse", "8", 100.0),
        ("better", "8", 100.0),
        ("gone", "8", 1.0),
    ]);
    let mut new = results(&[
        ("better", "8", 50.0),
        ("same", "8", 101.0),
        ("worse", "8", 120.0),
        ("added", "8", 1.0),
    ]);
    new["runs"][0]["machine"]["cpu"] = json!("Other CPU");
    folder.write("old.json", old.to_string());
    folder.write("new.json", new.to_string());
    folder
}

#[test]
fn benchmarks_are_matched_by_id() {
    let ran = old_and_new().run("compare old.json new.json").exits(0);
    insta::assert_snapshot!(
        ran.says(&["machines differ", "`Test CPU` against `Other CPU`"])
            .out
    );
}

#[test]
fn the_gate_fails_only_where_the_whole_interval_is_past_it() {
    let folder = old_and_new();
    let gate = |percent: &str| {
        folder.run(&format!(
            "compare old.json new.json --fail-slower {percent}"
        ))
    };
    let failed = gate("10")
        .exits(1)
        .says(&["demo/worse/8 measured more than 10% slower: 1.20×"]);
    assert!(!failed.err.contains("clearly"));
    assert!(!failed.err.contains("demo/same") && failed.out.contains("demo/same"));
    gate("17%").exits(1);
    gate("18").exits(0);
    gate("1")
        .exits(1)
        .says(&["(demo/same/8): its interval doesn't rule out 2% slower"]);
    for percent in ["-1", "NaN", "ten"] {
        gate(percent).refuses(&["a number from 0 up"]);
    }
}

#[test]
fn a_closed_pipe_does_not_open_the_gate() {
    let folder = old_and_new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = folder.command("compare old.json new.json --fail-slower 10");
    crate::support::Ran::of(command.stdout(writer)).exits(1);
}

#[test]
fn the_gate_says_what_it_could_not_judge() {
    let folder = Folder::new();
    for (name, time) in [("old.json", 1), ("new.json", 9)] {
        folder.write(
            name,
            json!({"results": [{"command": "once", "times": [time]}]}).to_string(),
        );
    }
    let ran = folder
        .run("compare old.json new.json --fail-slower 10")
        .exits(1);
    assert_has(
        &ran.says(&["can't judge 1 benchmark"]).out,
        &["9.00× (no interval)"],
    );
    folder
        .run("compare old.json @libtest/plain.txt")
        .exits(0)
        .says(&["no benchmark id in common"]);
    folder
        .run("compare old.json gone.json")
        .refuses(&["gone.json"]);
}

#[track_caller]
fn compare(folder: &Folder, line: &str, code: i32) -> Vec<Value> {
    let ran = folder.run(&format!("compare {line} --fail-slower 10 --format json"));
    serde_json::from_str(&ran.exits(code).out).unwrap()
}

/// libtest's output for one benchmark `parse` in each of these bench targets.
fn libtest(targets: &[(&str, u32)], is_named: bool) -> String {
    let binary = |&(target, time): &(&str, u32)| {
        let running =
            format!("Running benches/{target}.rs (target/release/deps/{target}-0123456789abcdef)");
        let running = if is_named { &running } else { "" };
        format!("{running}\nrunning 1 test\ntest parse ... bench: {time} ns/iter (+/- 5)\n")
    };
    targets.iter().map(binary).collect()
}

#[test]
fn equal_ids_are_told_apart_by_bench_target_and_never_by_position() {
    let folder = Folder::new();
    let write = |is_named| {
        folder.write(
            "old.txt",
            libtest(&[("json", 500), ("yaml", 90_000)], is_named),
        );
        folder.write(
            "new.txt",
            libtest(&[("csv", 100), ("json", 5000), ("yaml", 90_000)], is_named),
        );
    };
    write(true);
    folder.run("import old.txt").exits(0);
    for old in ["old.txt", "results/local/old.json"] {
        let rows = compare(&folder, &format!("{old} new.txt"), 1);
        assert_eq!(row(&rows, "parse (json)")["ratio"], 10.0);
        assert_eq!(row(&rows, "parse (yaml)")["verdict"], "same");
        assert_eq!(row(&rows, "parse (csv)")["verdict"], "added");
    }
    write(false);
    let rows = compare(&folder, "old.txt new.txt", 1);
    assert_eq!((rows.len(), &rows[0]["verdict"]), (1, &json!("unjudged")));
    folder
        .run("compare old.txt new.txt --fail-slower 10")
        .exits(1)
        .says(&["2>&1"]);
}

fn hyperfine(command: &str, seconds: f64, exit_code: i32) -> String {
    let times = [1.0, 1.01, 1.02].map(|drift| drift * seconds);
    json!({"results": [{"command": command, "times": times, "exit_codes": vec![exit_code; 3]}]})
        .to_string()
}

#[test]
fn equal_ids_are_told_apart_by_file() {
    let folder = Folder::new();
    for (file, seconds) in [
        ("old/a.json", 10.0),
        ("old/b.json", 1.0),
        ("new/b.json", 5.0),
    ] {
        folder.write(file, hyperfine("app", seconds, 0));
    }
    for new in ["new", "new/b.json"] {
        let rows = compare(&folder, &format!("old {new}"), 1);
        assert_eq!(row(&rows, "app (b)")["ratio"], 5.0);
        assert_eq!(row(&rows, "app (a)")["verdict"], "removed");
    }
}

#[test]
fn the_gate_fails_on_whatever_was_not_judged_and_says_what_to_do() {
    let folder = Folder::new();
    let once = |version: &str| {
        let benchmark = json!({"name": "BM_a", "real_time": 1, "time_unit": "ns", "iterations": 1});
        json!({"context": {"library_version": version}, "benchmarks": [benchmark]}).to_string()
    };
    let cases: [(_, _, &[&str]); 3] = [
        (
            hyperfine("v1", 1.0, 0),
            hyperfine("v2", 2.0, 0),
            &["no benchmark id in common"],
        ),
        (
            hyperfine("app", 1.0, 0),
            hyperfine("app", 0.1, 1),
            &["the new side has no time"],
        ),
        (
            once("1.8.0"),
            once("1.9.0"),
            &[
                "--benchmark_repetitions",
                "1.8.0` against `Google Benchmark 1.9.0",
            ],
        ),
    ];
    for (old, new, advice) in cases {
        folder.write("old.json", old);
        folder.write("new.json", new);
        folder
            .run("compare old.json new.json")
            .exits(0)
            .says(advice);
        folder
            .run("compare old.json new.json --fail-slower 10")
            .exits(1)
            .says(advice);
    }
}

#[test]
fn a_saved_baseline_is_compared_by_name_and_never_stands_in_for_the_new_side() {
    let folder = Folder::new();
    let save = |time: f64| write_criterion(&folder, "c/g/f/8", ["g", "f", "8"], &[time; 6]);
    save(100.0);
    std::fs::rename(folder.path("c/g/f/8/new"), folder.path("c/g/f/8/main")).unwrap();
    assert_eq!(compare(&folder, "c@main c", 1)[0]["verdict"], "unjudged");
    save(100.0);
    write_criterion(&folder, "c/g/other/8", ["g", "other", "8"], &[1.0; 6]);
    let not_run_again = compare(&folder, "c@main c", 1);
    assert_has(
        row(&not_run_again, "g/f/8")["reason"].as_str().unwrap(),
        &["the same run"],
    );
    std::fs::remove_dir_all(folder.path("c/g/other")).unwrap();
    save(140.0);
    assert_eq!(compare(&folder, "c@main c", 1)[0]["ratio"], 1.4);
}

#[test]
fn a_comment_has_the_verdict_first_and_folds_what_stayed() {
    let ran = old_and_new().run("compare old.json new.json --fail-slower 10 --format markdown");
    insta::assert_snapshot!(ran.exits(1).out);
}

#[test]
fn a_filter_narrows_the_rows_and_the_gate() {
    let folder = old_and_new();
    let csv = |filter, code| {
        let line =
            format!("compare old.json new.json --fail-slower 10 --format csv --filter {filter}");
        folder.run(&line).exits(code).out
    };
    let heading = "id,old_ns,new_ns,ratio,ratio_low,ratio_high,verdict,reason,timed\n";
    assert_eq!(
        csv("gone", 1),
        format!("{heading}demo/gone/8,1.0,,,,,removed,,\n")
    );
    assert_eq!(csv("nothing", 1), heading);
    assert_eq!(csv("same", 0).lines().count(), 2);
}

#[test]
fn one_run_on_both_sides_is_unjudged_but_a_time_that_is_equal_by_chance_is_not() {
    let folder = old_and_new();
    folder.write("old.txt", libtest(&[("json", 500), ("yaml", 900)], true));
    folder.write("new.txt", libtest(&[("json", 500), ("yaml", 901)], true));
    folder.write("one.json", hyperfine("app", 1.0, 0));
    for file in ["old.json", "old.txt", "one.json"] {
        folder.write(&format!("copy/{file}"), folder.read(file));
        let rows = compare(&folder, &format!("{file} copy/{file}"), 1);
        assert!(
            rows.iter().all(|row| row["verdict"] == "unjudged"),
            "{rows:?}"
        );
    }
    assert_eq!(
        compare(&folder, "old.txt new.txt --filter json", 0)[0]["verdict"],
        "same"
    );
}

#[test]
fn the_report_says_how_each_benchmark_was_timed_and_mentions_nobody() {
    let folder = Folder::new();
    for (file, time) in [("old.json", 100.0), ("new.json", 200.0)] {
        let mut results = results(&[("@someone", "8", time)]);
        results["groups"][0]["measurements"][0]["timed"] = json!("whole");
        folder.write(file, results.to_string());
    }
    assert_eq!(
        compare(&folder, "old.json new.json", 1)[0]["timed"],
        "whole"
    );
    let comment = folder
        .run("compare old.json new.json --format markdown")
        .exits(0)
        .out;
    assert_has(
        &comment,
        &["demo/@&#8203;someone/8", "| whole, by the clock |"],
    );
}

//! `compare` and its gate.

use serde_json::json;

use crate::support::{Folder, assert_has, results};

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
        .says(&["demo/worse/8 is clearly more than 10% slower: 1.20× (1.17–1.23)"]);
    assert!(!failed.err.contains("demo/same") && failed.out.contains("demo/same"));
    gate("17%").exits(1);
    gate("18").exits(0);
    for percent in ["-1", "NaN", "ten"] {
        gate(percent).refuses(&["a number from 0 up"]);
    }
    folder
        .run("compare old.json old.json --fail-slower 0")
        .exits(0);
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
        .exits(0);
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

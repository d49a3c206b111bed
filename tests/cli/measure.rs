//! `bench`, which starts real processes. No time is asserted.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;

use serde_json::Value;

use crate::support::{Folder, Ran, assert_has, row};

const LOCAL: &str = "results/local/cards.json";

/// The puzzles' source with a chapter of our own, and no results.
fn puzzles(chapter: &str) -> Folder {
    let folder = Folder::new();
    folder.run("init .").exits(0);
    fs::remove_dir_all(folder.path("results")).unwrap();
    folder.write_book(chapter);
    folder
}

#[test]
fn filtered_runs_add_up_to_a_book_and_an_interrupted_one_changes_nothing() {
    let folder = puzzles(
        "# Cards\n\n{{#answer at 2}} cards: {{#time closed-form at 2}}\n\n{{#table at 2}}\n",
    );
    let first = folder.run("bench --quick cards/closed-form/2").exits(0);
    assert_has(&first.out, &["closed-form", "left out by the filter"]);
    assert!(
        first.out.ends_with("book/html/index.html\n"),
        "{}",
        first.out
    );
    first.says(&["timing, round 1", "against itself"]);
    assert_has(
        &folder.page("book/html/page.html"),
        &[">79<", "your local results", "a quick run"],
    );
    let alone = folder.rows(LOCAL);

    let at_once = ["half-count", "seen-set"].map(|name| {
        folder
            .command(&format!("bench --quick cards/{name}/2"))
            .spawn()
            .unwrap()
    });
    for child in at_once {
        Ran::from(child.wait_with_output().unwrap()).exits(0);
    }
    let rows = folder.rows(LOCAL);
    assert_eq!(rows.iter().filter(|row| row["status"] == "ok").count(), 3);
    let median = |rows| {
        row(rows, "cards/closed-form/2")["time_ns"]
            .as_f64()
            .unwrap()
    };
    assert_eq!(median(&rows), median(&alone));
    assert_has(
        &folder.page("book/html/page.html"),
        &["3 separate runs", "earlier run", "unpaired"],
    );
    assert!(
        !folder
            .run("show results")
            .exits(0)
            .out
            .contains("from paired")
    );

    folder.run("accept").refuses(&["quick run"]);
    assert_nothing_personal(&folder);
    assert_staleness(&folder);

    let before = folder.read(LOCAL);
    let mut child = folder
        .command("bench cards/closed-form/2")
        .process_group(0)
        .spawn()
        .unwrap();
    let mut progress = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(progress.any(|line| line.unwrap().contains("timing, round 1")));
    // The whole group, as with Ctrl-C, whose own signal a background job ignores.
    folder
        .shell(&format!("kill -s TERM -- -{}", child.id()))
        .exits(0);
    assert!(!child.wait().unwrap().success());
    assert_eq!(folder.read(LOCAL), before);
    folder.run("build").exits(0);
}

fn assert_nothing_personal(folder: &Folder) {
    let stored = folder.read(LOCAL);
    let suite: Value = serde_json::from_str(&stored).unwrap();
    let machine = &suite["runs"][0]["machine"];
    assert!(
        machine["cores"].is_u64() && machine["rustc"].is_string(),
        "{machine}"
    );
    assert!(
        !stored.contains("\"/") && !stored.contains(" /"),
        "an absolute path: {stored}"
    );
    // A name such as `runner` or `debian` may be an ordinary word inside a sentence.
    for name in folder.shell("uname -n; id -un").out.lines() {
        assert!(!stored.contains(&format!(":\"{name}\"")), "{name}");
    }
}

fn assert_staleness(folder: &Folder) {
    let helper = "src/puzzles/cards/turning.rs";
    let source = folder.read(helper);
    folder.write(
        helper,
        format!("// A remark.\n\n{source}").replace('\n', "\r\n"),
    );
    assert!(!folder.run("build").exits(0).err.contains("stale"));

    folder.write(helper, source.replace("fn turned", "#[cold] fn turned"));
    let check = folder.run("check --local").exits(1);
    assert!(!check.err.contains("closed-form"), "{}", check.err);
    check.says(&["`seen-set` is stale", "`cargo bench -- cards/half-count/`"]);
    folder.write(helper, source);
}

#[test]
fn a_run_that_cannot_end_well_does_not_begin() {
    let folder = puzzles("");
    folder
        .run("bench tunde")
        .refuses(&["did you mean `tuned`?"]);
    let newer = r#"{"format": "benchbook-results", "version": 3}"#;
    folder.write(LOCAL, newer);
    folder.run("bench cards").refuses(&["cards.json", "newer"]);
    assert_eq!(folder.read(LOCAL), newer);
    Folder::notebook("")
        .run("bench")
        .refuses(&["benchbook record"]);
    Folder::new().run("bench").refuses(&["benchbook init"]);
}

#[test]
fn a_changed_input_outdates_the_results() {
    let folder = puzzles("{{#time closed-form at 2}}");
    folder.run("bench --quick closed-form/2").exits(0);
    assert!(!folder.run("build").exits(0).err.contains("stale"));
    let study = "src/puzzles/cards/study.rs";
    folder.write(study, folder.read(study).replace("as u32", "as u32 + 1"));
    folder
        .run("check --local")
        .exits(1)
        .says(&["cards", "stale", "input"]);
}

#[test]
#[ignore = "slow without optimisation"]
fn calibration_runs_every_experiment_on_pairs() {
    let folder = puzzles("{{#differences first, second in calibration/long-planted-3}}");
    folder.run("calibrate --quick").exits(0);
    let rows = folder.rows("results/local/calibration.json");
    for pair in [
        "identical/1",
        "planted-3-apart/1",
        "long-planted-3/1",
        "plain/saved-up",
        "new/warm-up",
        "replayed/branches",
        "data/4 MiB",
    ] {
        let (group, label) = pair.split_once('/').unwrap();
        for side in ["first", "second"] {
            let id = format!("calibration/{group}/{side}/{label}");
            assert_eq!(row(&rows, &id)["status"], "ok");
        }
    }
    assert_has(&folder.page("book/html/page.html"), &["of 1"]);
}

//! `accept`, and the README's headline.

use serde_json::{Value, json};

use crate::support::{Folder, assert_has, results, row};

const LOCAL: &str = "results/local/demo.json";
const REFERENCE: &str = "results/reference/demo.json";

#[test]
fn a_filtered_run_is_completed_from_the_reference() {
    let folder = Folder::notebook("");
    let mut local = results(&[("slow", "8", -1.0), ("fast", "8", 50.0)]);
    local["runs"][0]["date"] = json!("2026-02-03");
    folder.write(LOCAL, local.to_string());
    folder.run("accept demo").exits(0);
    let rows = folder.rows(REFERENCE);
    assert_eq!(row(&rows, "demo/fast/8")["time_ns"], 50.0);
    assert_eq!(row(&rows, "demo/slow/8")["time_ns"], 400.0);
    assert_has(
        &folder.run("show results/reference").out,
        &["8.00×", "separate runs"],
    );
}

#[test]
fn what_would_spoil_the_reference_refuses_and_nothing_is_written() {
    let folder = Folder::notebook("");
    folder.run("accept").refuses(&["no local results"]);
    let before = folder.read(REFERENCE);
    folder.write(
        "results/local/also.json",
        results(&[("a", "8", 1.0)]).to_string(),
    );

    for (left_out, key, value, cause) in [
        ("slow", "quick", json!(true), "quick run"),
        (
            "slow",
            "machine",
            json!({"cpu": "Other CPU"}),
            "another machine",
        ),
        ("newcomer", "quick", json!(false), "doesn't have the rest"),
    ] {
        let mut local = results(&[(left_out, "8", -1.0), ("fast", "8", 50.0)]);
        local["runs"][0][key] = value;
        folder.write(LOCAL, local.to_string());
        folder
            .run("accept")
            .refuses(&[cause, "cargo bench -- demo"]);
    }
    folder.run("accept dmeo").refuses(&["did you mean `demo`?"]);
    assert_eq!(folder.read(REFERENCE), before);
    assert!(!folder.path("results/reference/also.json").exists());
}

#[test]
fn accept_writes_the_headline_and_check_holds_it_to_the_reference() {
    for newline in ["\n", "\r\n"] {
        let folder = Folder::notebook("");
        let (above, below) = (
            "# Demo\n<!-- benchbook headline: demo -->\n",
            "<!-- benchbook end -->\nMore.\n",
        );
        let [above, below] = [above, below].map(|text| text.replace('\n', newline));
        folder.write("README.md", format!("{above}{below}"));
        folder
            .run("check")
            .exits(1)
            .says(&["README.md", "benchbook accept"]);

        folder.write(
            LOCAL,
            results(&[("slow", "8", 400.0), ("fast", "8", 50.0)]).to_string(),
        );
        folder.run("accept").exits(0);
        let readme = folder.read("README.md");
        assert!(readme.starts_with(&above) && readme.ends_with(&below));
        assert_eq!(readme.matches(newline).count(), readme.lines().count());
        assert_has(
            &readme,
            &[
                "| slow | 400 ns | fast | 50.0 ns | 8.00×",
                "results/headline.svg",
            ],
        );
        assert_has(&folder.read("results/headline.svg"), &["50.0 ns"]);
        folder.run("check").exits(0);

        folder.write("README.md", readme.replace("8.00×", "9.00×"));
        folder.write("results/headline.svg", "<svg/>");
        folder
            .run("check")
            .exits(1)
            .says(&["README.md: ", "headline.svg: "]);
    }
}

#[test]
fn a_benchmark_that_the_run_lacks_is_kept_until_the_user_drops_it() {
    let folder = Folder::notebook("");
    let local = results(&[("fast", "8", 50.0), ("new", "4", 70.0)]);
    folder.write(LOCAL, local.to_string());
    let times = || {
        let rows = folder.rows(REFERENCE);
        ["slow", "fast", "new"].map(|name| {
            let row = rows.iter().find(|row| row["name"] == name)?;
            row["time_ns"].as_f64()
        })
    };
    let advice = ["kept 1 benchmark", "`demo/slow/8`", "--drop"];
    folder.run("accept").exits(0).says(&advice);
    assert_eq!(times(), [Some(400.0), Some(50.0), Some(70.0)]);
    let dropping = folder.run("accept --drop demo");
    dropping
        .exits(0)
        .says(&["1 benchmark", "set-aside/demo-1.json"]);
    let copy = folder.rows("results/local/set-aside/demo-1.json");
    assert_eq!(row(&copy, "demo/slow/8")["time_ns"], 400.0);
    assert_eq!(times(), [None, Some(50.0), Some(70.0)]);
}

#[test]
fn a_part_from_another_machine_is_neither_mixed_in_nor_taken_for_the_whole() {
    let folder = Folder::notebook("");
    let before = folder.read(REFERENCE);
    let mut local = results(&[("fast", "8", 50.0)]);
    local["runs"][0]["machine"]["cpu"] = json!("Other CPU");
    folder.write(LOCAL, local.to_string());
    folder.run("accept").refuses(&["Other CPU", "--drop demo"]);
    assert_eq!(folder.read(REFERENCE), before);
}

#[test]
fn a_part_whose_ids_divide_otherwise_takes_its_old_place() {
    let folder = Folder::notebook("");
    let mut local = results(&[("fast/8", "", 50.0)]);
    local["groups"][0]["name"] = json!("");
    local["groups"][0]["measurements"][0]["id"] = json!("demo/fast/8");
    folder.write(LOCAL, local.to_string());
    folder.run("accept").exits(0);
    let rows = folder.rows(REFERENCE);
    let fast = row(&rows, "demo/fast/8");
    assert_eq!((rows.len(), &fast["name"]), (2, &json!("fast")));
    assert_eq!(fast["time_ns"], 50.0);
}

#[test]
fn counts_outlive_a_change_of_machine() {
    let folder = Folder::notebook("");
    let mut reference = results(&[("fast", "8", 100.0)]);
    reference["groups"][0]["measurements"][0]["counts"] = json!({
        "run": 0, "instructions": 77, "first_level_misses": 0, "last_level_misses": 0, "wrong_branches": 0,
    });
    folder.write(REFERENCE, reference.to_string());
    let mut local = results(&[("fast", "8", 50.0)]);
    local["runs"][0]["machine"]["cpu"] = json!("Other CPU");
    folder.write(LOCAL, local.to_string());
    for _ in 0..2 {
        folder.run("accept").exits(0);
        let stored: Value = serde_json::from_str(&folder.read(REFERENCE)).unwrap();
        let fast = &stored["groups"][0]["measurements"][0];
        let cpu = |run: &Value| &stored["runs"][run.as_u64().unwrap() as usize]["machine"]["cpu"];
        assert_eq!(fast["counts"]["instructions"], 77);
        assert_eq!(cpu(&fast["run"]), "Other CPU");
        assert_eq!(cpu(&fast["counts"]["run"]), "Test CPU");
    }
}

fn dated(date: &str, times: &[(&str, &str, f64)]) -> Value {
    let mut suite = results(times);
    suite["runs"][0]["date"] = json!(date);
    suite
}

#[test]
fn an_older_run_replaces_a_newer_reference_only_on_request() {
    let folder = Folder::notebook("");
    let newer = dated("2026-02-03T10:00:00Z", &[("fast", "8", 100.0)]).to_string();
    let older = dated("2026-02-03T11:00:00+02:00", &[("fast", "8", 50.0)]).to_string();
    folder.write(REFERENCE, &newer);
    folder.write(LOCAL, &older);
    folder.write("results/local/other.json", &older);
    folder
        .run("accept demo")
        .refuses(&["newer", "--older demo"]);
    folder
        .run("accept")
        .exits(0)
        .says(&["`demo` is newer", "reference/other.json"]);
    assert_eq!(folder.read(REFERENCE), newer);
    folder.run("accept --older demo").exits(0);
    assert_eq!(folder.rows(REFERENCE)[0]["time_ns"], 50.0);
}

#[test]
fn only_the_newer_part_of_local_results_is_accepted() {
    let folder = Folder::notebook("");
    let reference = dated("2026-02-02", &[("slow", "8", 400.0), ("fast", "8", 100.0)]);
    folder.write(REFERENCE, reference.to_string());
    let mut local = dated("2026-02-01", &[("slow", "8", 900.0), ("fast", "8", 50.0)]);
    local["runs"] = json!([local["runs"][0], dated("2026-02-03", &[])["runs"][0]]);
    local["groups"][0]["measurements"][1]["run"] = json!(1);
    folder.write(LOCAL, local.to_string());
    folder.run("accept demo").exits(0);
    let rows = folder.rows(REFERENCE);
    assert_eq!(row(&rows, "demo/slow/8")["time_ns"], 400.0);
    assert_eq!(row(&rows, "demo/fast/8")["time_ns"], 50.0);
}

#[test]
fn without_dates_the_later_file_is_the_newer() {
    let folder = Folder::notebook("");
    folder.write(LOCAL, results(&[("fast", "8", 50.0)]).to_string());
    let local = std::fs::File::options()
        .write(true)
        .open(folder.path(LOCAL));
    local.unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    folder.run("accept demo").refuses(&["--older demo"]);
}

#[test]
fn init_keeps_quick_results_out_of_the_reference() {
    let folder = Folder::new();
    let mut quick = results(&[("fast", "8", 50.0)]);
    quick["runs"][0]["quick"] = json!(true);
    folder.write(LOCAL, quick.to_string());
    folder
        .run(&format!("init . --from {LOCAL}"))
        .refuses(&["quick run"]);
    assert_eq!(folder.files(), [LOCAL]);
}

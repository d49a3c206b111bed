//! `record`, which starts real processes. Their times are invented.

use std::collections::HashSet;
use std::io::{BufRead, BufReader, Read};

use serde_json::Value;

use crate::mock_crate::{command_in, write_package};
use crate::support::{Folder, Ran, assert_has, row, write_criterion};

const LOCAL: &str = "results/local/mine.json";

/// Stands in for `cargo bench`: each call hands over the next round's folder.
const NEXT_ROUND: &str =
    "echo noise; echo >> calls; cp -R round$(($(wc -l < calls)))/. \"$CRITERION_HOME\"";

fn record(folder: &Folder, rounds: usize, script: &str) -> Ran {
    Ran::of(
        folder
            .command(&format!("record mine --rounds {rounds} -- sh -c"))
            .arg(script),
    )
}

#[test]
fn record_pairs_the_rounds_of_an_unchanged_command() {
    let folder = Folder::new();
    for (round, drift) in (1..).zip([100.0, 300.0, 200.0]) {
        write_criterion(
            &folder,
            &format!("round{round}/a"),
            ["g", "a", "8"],
            &[drift; 3],
        );
        write_criterion(
            &folder,
            &format!("round{round}/b"),
            ["g", "b", "8"],
            &[1.5 * drift; 3],
        );
    }
    write_criterion(&folder, "round1/c", ["g", "c", "8"], &[1.0]);
    let ran = record(&folder, 3, NEXT_ROUND)
        .exits(0)
        .says(&["noise", "timing, round 1"]);
    assert!(!ran.out.contains("noise"));
    assert_has(
        &ran.out,
        &[
            "300 ns",
            "1.50× (1.50–1.50)",
            "from paired rounds",
            "a later round gave it no time",
        ],
    );
    assert_has(
        &folder.read("results/local/mine.json"),
        &["[100.0,300.0,200.0]"],
    );
}

#[test]
fn a_failed_recording_keeps_the_earlier_results() {
    let folder = Folder::new();
    folder.run("import @libtest/plain.txt --name mine").exits(0);
    let before = folder.read("results/local/mine.json");
    write_criterion(&folder, "round1/a", ["g", "a", "8"], &[1.0]);
    record(&folder, 2, NEXT_ROUND).refuses(&["`sh` failed", "nothing was stored"]);
    record(&folder, 2, "true").refuses(&["wrote no criterion results"]);
    folder
        .run("record mine -- ./gone")
        .refuses(&["cannot run `./gone`"]);
    folder
        .run("record ../mine -- true")
        .refuses(&["can't name a suite"]);
    assert_eq!(folder.read("results/local/mine.json"), before);
}

#[test]
fn recording_our_own_benchmarks_refuses_rather_than_waiting_for_itself() {
    let folder = Folder::new();
    folder.run("init .").exits(0);
    folder
        .shell("\"$0\" record mine -- \"$0\" bench")
        .refuses(&["run them directly"]);
    folder
        .shell("\"$0\" record mine -- \"$0\" record inner -- true")
        .refuses(&["wait for it for ever"]);
}

/// A script that hands over the same folder in every round.
fn copying(name: &str) -> String {
    format!("cp -R {name}/. \"$CRITERION_HOME\"")
}

#[test]
fn a_filtered_run_keeps_the_rest_until_told_to_drop_it() {
    let folder = Folder::new();
    write_criterion(&folder, "all/a", ["g", "a", "8"], &[1.0]);
    write_criterion(&folder, "all/b", ["g", "b", "8"], &[2.0]);
    write_criterion(&folder, "part/a", ["g", "a", "8"], &[4.0]);
    let times = |path| {
        ["g/a/8", "g/b/8"].map(|id| {
            row(&folder.rows(path), id)["time_ns"]
                .as_f64()
                .unwrap()
                .round()
        })
    };
    record(&folder, 2, &copying("all")).exits(0);
    record(&folder, 2, &copying("part"))
        .exits(0)
        .says(&["kept 1 benchmark", "--drop"]);
    assert_eq!(times(LOCAL), [4.0, 2.0]);

    folder.write_book("");
    folder.run("accept").exits(0);
    Ran::of(
        folder
            .command("record mine --drop -- sh -c")
            .arg(copying("part")),
    )
    .exits(0);
    assert_eq!(folder.rows(LOCAL).len(), 1);
    folder.run("accept").exits(0);
    assert_eq!(times("results/reference/mine.json"), [4.0, 2.0]);
}

#[test]
fn the_children_of_a_killed_run_end_with_it() {
    let folder = Folder::new();
    let script = "echo \"home $CRITERION_HOME\" >&2; sleep 1000 & wait";
    let mut child = folder
        .command("record mine -- sh -c")
        .arg(script)
        .spawn()
        .unwrap();
    let mut messages = BufReader::new(child.stderr.take().unwrap());
    let mut lines = messages.by_ref().lines().map(Result::unwrap);
    let home = lines.find_map(|line| Some(line.strip_prefix("home ")?.to_owned()));
    child.kill().unwrap();
    child.wait().unwrap();
    // This ends only once nothing that it started holds the pipe.
    messages.read_to_end(&mut Vec::new()).unwrap();

    // Had one got away, it would write where no later run looks.
    write_criterion(&folder, "stray/a", ["g", "a", "8"], &[999_000.0]);
    write_criterion(&folder, "own/a", ["g", "a", "8"], &[1000.0]);
    let home = home.unwrap();
    let script = format!(
        "{}; mkdir -p '{home}'; cp -R stray/. '{home}'",
        copying("own")
    );
    record(&folder, 2, &script).exits(0);
    assert_has(&folder.read(LOCAL), &["[1000.0,1000.0]"]);
}

#[test]
fn the_cause_is_named_where_criterion_wrote_nothing() {
    let folder = Folder::new();
    let complaint = "echo 'Criterion.rs ERROR: At least one measurement of benchmark g/empty took zero time per iteration.'";
    record(&folder, 2, complaint).refuses(&["in `g/empty`, a sample took zero time"]);
    write_criterion(&folder, "some/a", ["g", "a", "8"], &[1.0]);
    record(&folder, 2, &format!("{complaint}; {}", copying("some"))).exits(0);
    assert_has(
        row(&folder.rows(LOCAL), "g/empty")["reason"]
            .as_str()
            .unwrap(),
        &["zero time"],
    );

    record(&folder, 2, "true").refuses(&["CRITERION_HOME", "0.3.3"]);
}

#[test]
fn plain_cargo_bench_runs_each_benchmark_apart_in_a_drawn_order() {
    let folder = Folder::new();
    let first: &[_] = &[("a", 1.0), ("b", 2.0), ("c", 3.0), ("empty", 0.0)];
    write_package(&folder, "app", &[("one", first), ("two", &[("a", 4.0)])]);
    folder.write(
        "app/.cargo/config.toml",
        "[build]\nrustflags = [\"-C\", \"codegen-units=2\"]\n",
    );
    let run = |line| Ran::of(&mut command_in(&folder, "app", line)).exits(0);
    run("record mine --rounds 8 -- cargo bench");
    let local = format!("app/{LOCAL}");
    let rows = folder.rows(&local);
    let time = |id| row(&rows, id)["time_ns"].as_f64().map(f64::round);
    assert_eq!(
        ["a", "a (2)", "empty"].map(time),
        [Some(1.0), Some(4.0), None]
    );

    let log = folder.read("runs");
    let runs: Vec<&str> = log.lines().collect();
    assert!(runs.iter().all(|run| run.contains(" true ")), "{log}");
    assert!(runs.chunks(5).collect::<HashSet<_>>().len() > 1, "{log}");
    let stored: Value = serde_json::from_str(&folder.read(&local)).unwrap();
    assert_has(&stored.to_string(), &[r#""target":"two""#]);
    let machine = &stored["runs"][0]["machine"];
    assert_has(machine["rustc"].as_str().unwrap(), &["rustc 1."]);
    assert_eq!(machine["profile"], "release, opt-level 3");
    assert_eq!(machine["flags"], "-Ccodegen-units=2");

    run("record part --rounds 2 -- cargo bench --bench one b");
    assert_eq!(folder.rows("app/results/local/part.json").len(), 1);
    run("record whole --rounds 2 -- cargo bench -- --verbose");
    assert_has(
        &folder.read("app/results/local/whole.json"),
        &["in their own order", "opt-level 3"],
    );
}

#[test]
fn a_pattern_divides_the_ids_and_one_that_fits_none_costs_one_round() {
    let folder = Folder::new();
    write_criterion(&folder, "all/a", ["g", "8", "ours"], &[1.0]);
    write_criterion(&folder, "all/b", ["g", "8", "theirs"], &[2.0]);
    let record = |pattern| {
        let line = format!("record mine --pattern {pattern} -- sh -c");
        Ran::of(folder.command(&line).arg(copying("all")))
    };
    assert!(!record("{name}::{input}").exits(2).err.contains("round 2"));
    record("{group}/{input}/{name}").exits(0);
    assert_eq!(row(&folder.rows(LOCAL), "g/8/theirs")["name"], "theirs");
}

#[test]
fn recorded_results_go_stale_with_their_code_and_build() {
    let folder = Folder::new();
    write_package(
        &folder,
        "c",
        &[("json", &[("parse", 100.0)]), ("xml", &[("parse", 900.0)])],
    );
    folder.write("c/book/book.toml", "");
    folder.write("c/book/src/SUMMARY.md", "");
    let run = |line: &str| Ran::of(&mut command_in(&folder, "c", line));
    let record =
        |options: &str| run(&format!("record mine --rounds 2 -- cargo bench {options}")).exits(0);
    record("--bench json");
    record("--bench xml").says(&["kept 1 benchmark"]);
    assert_eq!(folder.rows(&format!("c/{LOCAL}")).len(), 2);
    run("accept").exits(0);
    run("check").exits(0);
    record("--bench xml --features extra")
        .says(&["features of c: `extra` against `none`", "set aside"]);
    assert_eq!(folder.rows(&format!("c/{LOCAL}")).len(), 1);

    folder.write(
        "c/benches/json.rs",
        folder.read("c/benches/json.rs").replace("100.0", "200.0"),
    );
    run("check")
        .exits(1)
        .says(&["their code has changed", "benchbook record mine"]);
    folder.write(
        "c/Cargo.toml",
        folder.read("c/Cargo.toml") + "[profile.bench]\nlto = true",
    );
    run("check")
        .exits(1)
        .says(&["the profile changed from `default` to `lto = true`"]);
}

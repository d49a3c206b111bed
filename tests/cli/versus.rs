//! `versus`, with real git and cargo. The benchmarks' times are invented, so none is measured.

use std::os::unix::process::CommandExt;
use std::time::Duration;

use serde_json::Value;

use crate::mock_crate::{command_in, write_package};
use crate::support::{Folder, Ran, assert_has, row};

fn commit(folder: &Folder) {
    let git = "git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false";
    let script =
        format!("cd app && git init -q && git add -A && {git} commit -qm old && git tag -f old");
    folder.shell(&script).exits(0);
}

/// A repository `app` whose revision `old` has these benchmarks.
fn project(benchmarks: &[(&str, f64)]) -> Folder {
    let folder = Folder::new();
    edit(&folder, benchmarks);
    folder.write("app/.gitignore", "/target\n");
    commit(&folder);
    folder
}

fn edit(folder: &Folder, benchmarks: &[(&str, f64)]) {
    write_package(folder, "app", &[("main", benchmarks)]);
}

fn versus(folder: &Folder, line: &str) -> Ran {
    Ran::of(&mut command_in(folder, "app", &format!("versus {line}")))
}

fn verdicts(ran: &Ran) -> Vec<String> {
    let rows: Vec<Value> = serde_json::from_str(&ran.out).unwrap();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let verdict = |row: &Value| format!("{}: {}", text(&row["id"]), text(&row["verdict"]));
    rows.iter().map(verdict).collect()
}

/// Every file but cargo's, with its checksum.
fn state(folder: &Folder) -> String {
    let files = r"find app -path 'app/target/*' ! -path 'app/target/criterion*' -o -type f -exec cksum {} +";
    folder.shell(&format!("{files} | sort")).exits(0).out
}

#[test]
fn uncommitted_edits_are_judged_and_the_repository_stays_as_it_was() {
    let folder = project(&[
        ("a+b", 100.0),
        ("worse", 100.0),
        ("better", 100.0),
        ("gone", 1.0),
        ("patient", 9.0),
    ]);
    edit(
        &folder,
        &[
            ("a+b", 101.0),
            ("worse", 112.0),
            ("better", 50.0),
            ("fresh", 1.0),
            ("patient", 9.0),
        ],
    );
    folder.write("app/target/criterion/mine/new/sample.json", "mine");
    let before = state(&folder);

    let ran = versus(&folder, "old --fail-slower 5 --format json").exits(1);
    assert_eq!(
        verdicts(&ran),
        [
            "a+b: same",
            "worse: slower",
            "better: faster",
            "patient: same",
            "fresh: added",
            "gone: removed"
        ]
    );
    let rows: Vec<Value> = serde_json::from_str(&ran.out).unwrap();
    let worse =
        ["old_ns", "new_ns", "ratio", "ratio_low"].map(|field| row(&rows, "worse")[field].as_f64());
    assert_eq!(worse, [100.0, 112.0, 1.12, 1.12].map(Some));
    ran.says(&["worse is clearly more than 5% slower"]);
    assert_eq!(state(&folder), before);

    let again = versus(&folder, "old worse --fail-slower 15 --format markdown").exits(0);
    assert!(!again.err.contains("Compiling"), "{}", again.err);
    assert!(again.out.starts_with("**Passed") && !again.out.contains("better"));
    assert_has(&again.out, &["1.12× across 1 benchmark"]);
    versus(&folder, "old a+b --fail-slower 0")
        .exits(0)
        .says(&["code layout", "not 0%"]);
}

#[test]
fn what_cannot_be_judged_fails_without_a_threshold_too() {
    let folder = project(&[
        ("breaks", 1.0),
        ("vanishes", 1.0),
        ("mended", -1.0),
        ("old name", 1.0),
    ]);
    edit(
        &folder,
        &[
            ("breaks", -1.0),
            ("vanishes", 0.0),
            ("mended", 1.0),
            ("new name", 1.0),
        ],
    );
    versus(&folder, "old").exits(1).says(&[
        "(breaks): now fails: it panicked at benches/main.rs:",
        "broken on purpose",
        "(vanishes): now fails: a sample took zero time",
        "(mended): fails on the old side",
    ]);
    versus(&folder, "old name")
        .exits(1)
        .says(&["no benchmark id in common"]);
}

#[test]
fn a_bad_revision_or_build_is_refused_with_the_cause() {
    let folder = project(&[("a", 1.0)]);
    versus(&folder, "mian").refuses(&["no revision `mian`"]);
    versus(&folder, "old -- -- --quick").refuses(&["`--quick` is no option of cargo's"]);
    folder.run("versus old").refuses(&["no Cargo.toml"]);
    folder.write("app/benches/main.rs", "fn main() { missing() }");
    versus(&folder, "old").refuses(&["`missing`", "the working tree doesn't build"]);
    commit(&folder);
    edit(&folder, &[("a", 1.0)]);
    versus(&folder, "old").refuses(&["`missing`", "`old` doesn't build"]);
}

#[test]
fn a_workspace_is_matched_by_package_and_target_with_features_on_both_sides() {
    let folder = Folder::new();
    let write = |json: f64| {
        write_package(
            &folder,
            "app/one",
            &[("io", &[("parse", 1.0)]), ("json", &[("parse", json)])],
        );
        write_package(&folder, "app/two", &[("io", &[("parse", 900.0)])]);
        let manifest = folder.read("app/two/Cargo.toml")
            + "required-features = [\"extra\"]\n[dependencies]\nbeside.path = \"../../beside\"\n";
        folder.write("app/two/Cargo.toml", manifest);
    };
    write_package(&folder, "beside", &[]);
    folder.write("beside/src/lib.rs", "");
    folder.write(
        "app/Cargo.toml",
        "[workspace]\nmembers = [\"one\", \"two\"]\nresolver = \"2\"\n",
    );
    write(50.0);
    commit(&folder);
    write(500.0);
    let line = "versus old --fail-slower 5 --format json -- --workspace --features two/extra";
    let ran = Ran::of(&mut command_in(&folder, "app/one", line)).exits(1);
    assert_eq!(
        verdicts(&ran),
        [
            "parse (json): slower",
            "parse (one/io): same",
            "parse (two/io): same"
        ]
    );
}

#[test]
fn an_interrupted_run_leaves_nothing_changed_and_the_next_one_works() {
    let folder = project(&[("a", 1.0)]);
    std::fs::remove_file(folder.path("app/.gitignore")).unwrap();
    edit(&folder, &[("a", -2.0)]);
    let before = state(&folder);
    let mut command = command_in(&folder, "app", "versus old");
    let mut child = command.process_group(0).spawn().unwrap();
    while !std::fs::read_to_string(folder.path("runs")).is_ok_and(|runs| runs.contains("a -2")) {
        assert!(child.try_wait().unwrap().is_none(), "it ended by itself");
        std::thread::sleep(Duration::from_millis(20));
    }
    // The whole group, as with Ctrl-C, whose own signal a background job ignores.
    folder
        .shell(&format!("kill -s TERM -- -{}", child.id()))
        .exits(0);
    child.wait().unwrap();
    assert_eq!(state(&folder), before);
    let untracked = folder.shell("git -C app ls-files --others --exclude-standard");
    assert_eq!(untracked.exits(0).out, "");
    edit(&folder, &[("a", 1.0)]);
    versus(&folder, "old --fail-slower 5").exits(0);
}

/// Criterion is told each call's time, which is 100 ns, and `COST` in the group with its own settings.
const REAL_BENCHMARKS: &str = r#"
use criterion::{Bencher, Criterion, criterion_group, criterion_main};
use std::{hint::black_box, time::Duration};

fn costing(cost: u64) -> impl Fn(&mut Bencher) {
    move |bencher| bencher.iter_custom(|calls| {
        (0..calls).for_each(|call| _ = black_box(call));
        Duration::from_nanos(calls * cost)
    })
}

fn all(criterion: &mut Criterion) {
    criterion.bench_function("a (b)", costing(100));
    criterion.bench_function(&"long".repeat(30), costing(100));
    let mut group = criterion.benchmark_group("own");
    group.warm_up_time(Duration::from_secs(600));
    group.bench_function("settings", costing(COST));
}

criterion_group!(benches, all);
criterion_main!(benches);
"#;

#[test]
#[ignore = "builds criterion twice"]
fn criterion_itself_is_driven_past_long_ids_and_a_groups_settings() {
    let folder = project(&[]);
    let criterion =
        "[dev-dependencies]\ncriterion = { version = \"0.8\", default-features = false }\n";
    folder.write("app/Cargo.toml", folder.read("app/Cargo.toml") + criterion);
    folder.write(
        "app/benches/main.rs",
        REAL_BENCHMARKS.replace("COST", "100"),
    );
    commit(&folder);
    folder.write(
        "app/benches/main.rs",
        REAL_BENCHMARKS.replace("COST", "112"),
    );
    let ran = versus(
        &folder,
        "old --fail-slower 5 --format json -- --profile dev",
    )
    .exits(1);
    let long = format!("{}: same", "long".repeat(30));
    assert_eq!(
        verdicts(&ran),
        ["a (b): same", &long, "own/settings: slower"]
    );
    assert!(!folder.path("app/target/criterion").exists());
}

#[test]
fn the_old_side_has_its_own_submodules() {
    let folder = project(&[]);
    let git = "git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false";
    let harness = folder.read("app/benches/main.rs");
    let shared = harness.replace("= &[];", "= include!(\"../inner/times\");");
    folder.write("app/benches/main.rs", shared);
    folder.write("app/inner/times", "&[(\"a\", 1.0)]");
    let script = format!("cd app/inner && git init -q && git add -A && {git} commit -qm inner");
    folder.shell(&script).exits(0);
    commit(&folder);
    folder.write("app/inner/times", "&[(\"a\", 2.0)]");
    let before = state(&folder);
    let ran = versus(&folder, "old --format json").exits(0);
    assert_eq!(verdicts(&ran), ["a: slower"]);
    assert_eq!(state(&folder), before);
}

/// A bench target that only prints `text`, and has these `marks` by which its harness is known.
fn printing(folder: &Folder, marks: &str, text: &str) {
    let main =
        format!("fn main() {{ std::hint::black_box({marks:?}); print!(\"{{}}\", {text:?}); }}");
    folder.write("app/benches/main.rs", main);
}

#[test]
fn a_study_of_another_version_of_benchbook_gets_a_clear_message() {
    let folder = project(&[]);
    let reply = "benchbook-reply {\"Broken\":\"unknown variant `Benchmark`\"}\n";
    printing(&folder, "BENCHBOOK_JOB", reply);
    commit(&folder);
    versus(&folder, "old")
        .exits(1)
        .says(&["bench target main", "another version of benchbook"]);
}

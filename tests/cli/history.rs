//! `history`, with real git and cargo. The benchmarks' times are invented, so none is measured.

use serde_json::Value;

use crate::mock_crate::{HARNESS, command_in, write_package};
use crate::support::{Folder, Ran, assert_has};

/// Commits a library whose `work` takes so many nanoseconds.
fn commit(folder: &Folder, subject: &str, work: &str) {
    folder.write("app/src/lib.rs", format!("pub const WORK: f64 = {work};\n"));
    let git =
        "git -c user.name=Somebody -c user.email=somebody@example.com -c commit.gpgsign=false";
    let script = format!(
        "cd app && git init -q && git add -A && {git} commit -q --allow-empty -m '{subject}'"
    );
    folder.shell(&script).exits(0);
}

fn write_benchmarks(folder: &Folder, work: &str) {
    let list = format!(r#"&[("work", {work}), ("steady", 7.0)]"#);
    folder.write(
        "app/benches/main.rs",
        format!("{HARNESS}\nconst BENCHMARKS: &[(&str, f64)] = {list};\n"),
    );
}

fn project() -> Folder {
    let folder = Folder::new();
    write_package(&folder, "app", &[("main", &[])]);
    folder.write("app/.gitignore", "/target\n/results\n/book\n");
    write_benchmarks(&folder, "app::WORK");
    commit(&folder, "Begin", "100.0");
    folder
}

fn run(folder: &Folder, line: &str) -> Ran {
    Ran::of(&mut command_in(folder, "app", line))
}

/// Each step's subject, ratio, number of commits, and whether the benchmark changed.
fn steps(ran: &Ran) -> Vec<String> {
    let steps: Vec<Value> = serde_json::from_str(&ran.out).unwrap();
    let text = |step: &Value| {
        assert_eq!(
            (step["id"].as_str(), step["commit"].as_str().map(str::len)),
            (Some("work"), Some(40))
        );
        let (subject, ratio) = (
            step["subject"].as_str().unwrap(),
            step["ratio"].as_f64().unwrap(),
        );
        format!(
            "{subject} {ratio:.2} {} {}",
            step["commits"], step["own_code_changed"]
        )
    };
    steps.iter().map(text).collect()
}

#[test]
fn steps_gaps_and_edited_benchmarks_are_named_and_make_a_chapter() {
    let folder = project();
    commit(&folder, "<b>Slow", "130.0");
    commit(&folder, "Break", "oops");
    commit(&folder, "Mend", "104.0");
    write_benchmarks(&folder, "2.0 * app::WORK");
    commit(&folder, "Double", "104.0");
    let ran = run(&folder, "history HEAD~4.. --format json --budget 1").exits(0);
    assert_eq!(
        steps(&ran),
        [
            "<b>Slow 1.30 1 false",
            "Mend 0.80 2 false",
            "Double 2.00 1 true"
        ]
    );
    ran.says(&["doesn't build", "oops"]);
    let stored = folder.read("app/results/local/history.json").to_lowercase();
    assert!(!stored.contains("somebody") && stored.contains("it doesn't build"));

    // A kept build is used again, and so is the knowledge that a commit doesn't build.
    folder.write("app/src/lib.rs", "uncommitted");
    let again = run(
        &folder,
        "history HEAD~3..HEAD~1 work --name part --budget 1",
    )
    .exits(0);
    assert_has(&again.out, &["0.800×", "somewhere in these 2 commits"]);
    assert!(!again.err.contains("oops"), "{}", again.err);

    run(&folder, "init . --from results/local/history.json").exits(0);
    assert_has(&run(&folder, "check").exits(0).out, &["3 of 3 claims hold"]);
    run(&folder, "build").exits(0);
    let page = folder.read("app/book/html/history.html");
    assert_has(
        &page,
        &[
            "Commits after",
            "2.00×, edited",
            "no time",
            "may do other work",
        ],
    );
    assert!(!page.contains("<b>Slow"));
}

#[test]
fn tags_are_narrowed_to_a_commit_and_one_revisions_benchmarks_serve_all() {
    let folder = project();
    folder.shell("cd app && git tag v1").exits(0);
    commit(&folder, "Slow", "150.0");
    write_benchmarks(&folder, "2.0 * app::WORK");
    commit(&folder, "Double", "150.0");
    folder.shell("cd app && git tag v2").exits(0);
    let ran = run(
        &folder,
        "history v1..v2 work --tags --benches-from v2 --format json --budget 1",
    );
    assert_eq!(steps(&ran.exits(0)), ["Slow 1.50 1 false"]);

    // The commit that narrowing added is charted with the others, and the step keeps its own rounds.
    let stored = folder.read("app/results/local/history.json");
    let count = |field: &str| stored.matches(field).count();
    assert_eq!([count("\"rounds_ns\""), count("\"is_step\"")], [3, 1]);
    assert_has(
        &stored,
        &["\"retimed\":{\"against\":0,\"before_ns\":[200.0,"],
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_linker_that_cannot_shuffle_widens_the_margin() {
    let folder = project();
    commit(&folder, "Slow", "150.0");
    let mut command = command_in(&folder, "app", "history HEAD work --format json --budget 1");
    let ran = Ran::of(command.env("RUSTFLAGS", "-Clink-arg=-fuse-ld=bfd")).exits(0);
    assert_eq!(steps(&ran), ["Slow 1.50 1 false"]);
    ran.says(&["the linker is not lld", "up to 5% may be code layout"]);
    let stored = folder.read("app/results/local/history.json");
    assert_has(&stored, &["\"layout_margin\":0.05"]);
}

#[test]
fn a_bad_range_or_folder_is_refused_with_the_cause() {
    let folder = project();
    commit(&folder, "Second", "100.0");
    for (line, cause) in [
        ("mian..HEAD", "no revision `mian`"),
        ("HEAD..HEAD~1", "older revision first"),
        ("HEAD~1...HEAD", "three dots"),
        ("HEAD --tags", "no two tags"),
        ("HEAD --benches-from gone", "no revision `gone`"),
    ] {
        run(&folder, &format!("history {line}")).refuses(&[cause]);
    }
    folder.shell("git clone -q --depth 1 \"file://$PWD/app\" shallow && cp -R app plain && rm -rf plain/.git").exits(0);
    for (place, cause) in [
        ("shallow", "shallow clone"),
        ("plain", "needs a git repository"),
    ] {
        Ran::of(&mut command_in(&folder, place, "history HEAD")).refuses(&[cause]);
    }
}

//! Several files, patterns and baselines, and the chapters made of them.

use serde_json::{Value, json};

use crate::support::{Folder, assert_has};

/// A hyperfine export of commands that take about so many milliseconds.
fn export(commands: &[(&str, f64)]) -> String {
    let result = |&(command, time): &(&str, f64)| {
        let times = [0.99, 0.995, 1.0, 1.0, 1.0, 1.005, 1.01].map(|noise| noise * time / 1e3);
        json!({"command": command, "times": times})
    };
    json!({"results": Vec::from_iter(commands.iter().map(result))}).to_string()
}

/// Each row as `name@input ratio`.
fn ratios(rows: &[Value]) -> Vec<String> {
    let line = |row: &Value| {
        let ratio = row["ratio"]
            .as_f64()
            .map_or("none".into(), |ratio| format!("{ratio:.1}"));
        format!(
            "{}@{} {ratio}",
            row["name"].as_str().unwrap(),
            row["input"].as_str().unwrap()
        )
    };
    rows.iter().map(line).collect()
}

fn sizes_in_names(folder: &Folder) {
    let commands = [
        ("S-mine", 1.0),
        ("S-theirs", 2.0),
        ("L-mine", 50.0),
        ("L-theirs", 100.0),
    ];
    folder.write("fit.json", export(&commands));
}

#[test]
fn files_named_together_are_rivals_on_each_benchmark() {
    let folder = Folder::new();
    folder.write("runs/before.json", export(&[("make", 8.0), ("test", 4.0)]));
    folder.write("runs/after.json", export(&[("make", 2.0), ("test", 8.0)]));
    let both = "runs/before.json runs/after.json";
    assert_eq!(
        ratios(&folder.rows(both)),
        [
            "before@make 4.0",
            "after@make 1.0",
            "before@test 1.0",
            "after@test 2.0"
        ]
    );
    assert_eq!(
        ratios(&folder.rows(&format!("{both} --against after"))),
        [
            "before@make 4.0",
            "after@make 1.0",
            "before@test 0.5",
            "after@test 1.0"
        ]
    );
    folder
        .run(&format!("show {both} --against afer"))
        .refuses(&["did you mean `after`"]);
    folder
        .run("show runs/after.json runs/after.json")
        .refuses(&["twice"]);
    folder.run("init notes --from runs").refuses(&["several"]);

    folder.run(&format!("init --from {both} notes")).exits(0);
    assert_has(
        &folder.read("notes/book/src/runs.md"),
        &["after is at least 3.1x faster than before at make"],
    );
    folder.run_in("notes", "check").exits(0);
}

#[test]
fn files_of_one_name_go_by_their_folders_and_are_never_paired() {
    let folder = Folder::new();
    for (machine, time) in [("arm", 100.0), ("x86", 200.0)] {
        let results = crate::support::results(&[("solve", "8", time)]);
        folder.write(&format!("{machine}/out.json"), results.to_string());
    }
    let shown = folder.run("show arm/out.json x86/out.json").exits(0).out;
    assert_has(&shown, &["arm", "x86", "2.00×", "separate runs"]);
}

#[test]
fn files_with_nothing_in_common_need_a_pattern() {
    let folder = Folder::new();
    folder.write("gzip.json", export(&[("gzip:a", 1.0), ("gzip:b", 2.0)]));
    folder.write("xz.json", export(&[("xz:a", 6.0), ("xz:b", 12.0)]));
    folder
        .run("show gzip.json xz.json")
        .refuses(&["--pattern", "xz:a"]);
    assert_eq!(
        ratios(&folder.rows("gzip.json xz.json --pattern {_}:{input}")),
        ["gzip@a 1.0", "xz@a 6.0", "gzip@b 1.0", "xz@b 6.0"]
    );
}

#[test]
fn a_suite_remembers_its_pattern_until_told_otherwise() {
    let folder = Folder::new();
    sizes_in_names(&folder);
    let stored = || ratios(&folder.rows("results/local/fit.json"));
    folder
        .run("init . --from fit.json --pattern {input}-{name}")
        .exits(0);
    for _ in ["from the reference", "from the local results"] {
        folder.run("import fit.json").exits(0).says(&["remembered"]);
        assert_eq!(
            stored(),
            ["mine@L 1.0", "theirs@L 2.0", "mine@S 1.0", "theirs@S 2.0"]
        );
    }
    folder.run("check --local").exits(0);

    folder.write("other.json", export(&[("a", 1.0)]));
    folder
        .run("import other.json --name fit")
        .refuses(&["fits no", "`a`", "--no-pattern"]);
    folder
        .run("import other.json --name fit --no-pattern")
        .exits(0);
    folder.run("import other.json --name fit").exits(0);
    assert_eq!(stored(), ["a@ 1.0"]);
}

#[test]
fn check_gives_the_new_spelling_of_a_regrouped_benchmark() {
    let folder = Folder::new();
    sizes_in_names(&folder);
    folder.run("init . --from fit.json").exits(0);
    folder
        .run("import fit.json --pattern {input}-{name}")
        .exits(0);
    std::fs::copy(
        folder.path("results/local/fit.json"),
        folder.path("results/reference/fit.json"),
    )
    .unwrap();
    folder
        .run("check")
        .exits(1)
        .says(&["`S-mine` is now written: mine at S in fit/"]);
    folder.write("book/src/fit.md", "{{#time mine at S in fit/}}");
    folder.run("check").exits(0);
}

#[test]
fn a_group_without_rivals_stays_so_until_told_otherwise() {
    let folder = Folder::new();
    folder.write("jobs.json", export(&[("make", 8.0), ("test", 4.0)]));
    let stored = || ratios(&folder.rows("results/local/jobs.json"));
    folder
        .run("show jobs.json --no-rivals job")
        .refuses(&["did you mean `jobs`"]);
    folder
        .run("init . --from jobs.json --no-rivals jobs")
        .exits(0);
    assert!(!folder.read("book/src/jobs.md").contains("#claim"));
    folder.run("import jobs.json").exits(0);
    assert_eq!(stored(), ["make@ none", "test@ none"]);
    folder.run("import jobs.json --no-pattern").exits(0);
    assert_eq!(stored(), ["make@ 2.0", "test@ 1.0"]);
}

#[test]
fn a_starter_chapter_claims_no_lead_that_code_layout_could_explain() {
    for (margin, claims) in [(0.0, true), (0.6, false)] {
        let folder = Folder::new();
        let mut results = crate::support::results(&[("slow", "8", 155.0), ("fast", "8", 100.0)]);
        for index in 0..2 {
            results["groups"][0]["measurements"][index]["layout_margin"] = json!(margin);
        }
        folder.write("mine.json", results.to_string());
        folder.run("init . --from mine.json --name mine").exits(0);
        assert_eq!(folder.read("book/src/mine.md").contains("#claim "), claims);
        folder.run("check").exits(0);
    }
}

#[test]
fn unrelated_benchmarks_get_times_and_no_ranking() {
    let folder = Folder::new();
    let line = |(name, time)| format!("test {name} ... bench: {time} ns/iter (+/- 1)\n");
    folder.write(
        "out.txt",
        [("parse_config", 100), ("open_database", 270_000)]
            .map(line)
            .concat(),
    );
    assert_eq!(
        ratios(&folder.rows("out.txt")),
        ["parse_config@ none", "open_database@ none"]
    );
    folder
        .run("init . --from out.txt")
        .exits(0)
        .says(&["--pattern '{name}'"]);
    folder.run("build").exits(0);
    let page = folder.page("book/html/out.html");
    assert_has(&page, &["100 ns", "270 µs"]);
    assert_has(
        &folder.read("book/src/out.md"),
        &["{{#chart}}", "{{#table}}"],
    );
    assert!(
        !["faster than", "fastest", "×", "separate"]
            .iter()
            .any(|word| page.contains(word)),
        "{page}"
    );
}

#[test]
fn a_zero_leaves_the_other_ratios_and_one_sample_wins_no_near_tie() {
    let folder = Folder::new();
    folder.write(
        "zero.json",
        export(&[("true", 0.0), ("a", 10.0), ("b", 30.0)]),
    );
    assert_eq!(
        ratios(&folder.rows("zero.json")),
        ["true@ none", "a@ 1.0", "b@ 3.0"]
    );
    for (time, has_winner) in [(1.03, false), (3.0, true)] {
        let results = json!([{"command": "a", "times": [1]}, {"command": "b", "times": [time]}]);
        folder.write("once.json", json!({"results": results}).to_string());
        let shown = folder.run("show once.json").exits(0).out;
        assert_eq!(shown.contains("  fastest"), has_winner, "{shown}");
    }
}

#[test]
fn importing_under_a_new_name_points_to_the_suite_with_those_benchmarks() {
    let folder = Folder::new();
    sizes_in_names(&folder);
    folder.run("init . --from fit.json --name mine").exits(0);
    folder
        .run("import fit.json")
        .exits(0)
        .says(&["new suite", "--name mine"]);
    for line in ["import fit.json --name mine", "import @libtest/plain.txt"] {
        assert!(!folder.run(line).exits(0).err.contains("new suite"));
    }
}

#[test]
fn a_chapter_has_the_sources_that_its_notebook_can_reach() {
    let folder = Folder::new();
    let mut results = crate::support::results(&[("slow", "8", 400.0), ("fast", "8", 100.0)]);
    let group = &mut results["groups"][0];
    for (index, name) in ["slow", "fast"].into_iter().enumerate() {
        folder.write(
            &format!("crate/src/{name}.rs"),
            format!("fn {name}_body() {{}}\n"),
        );
        group["implementations"][index] = json!({"name": name, "source": format!("src/{name}.rs")});
        group["measurements"][index]["allocations"] = json!({"count": 7123 + index, "bytes": 64});
    }
    folder.write("crate/Cargo.toml", "[package]\nname = \"mine\"\n");
    folder.write("crate/.gitignore", "/target\n");
    folder.write("crate/results/local/mine.json", results.to_string());
    assert_eq!(
        folder.rows("crate/results/local/mine.json")[0]["allocations"],
        7123
    );

    for (notebook, has_sources) in [("crate", true), ("crate/notes", true), ("elsewhere", false)] {
        let made = folder
            .run(&format!(
                "init {notebook} --from crate/results/local/mine.json --name mine"
            ))
            .exits(0);
        assert_eq!(made.err.contains("can't reach"), !has_sources);
        folder.run_in(notebook, "build").exits(0);
        let page = folder.page(&format!("{notebook}/book/html/mine.html"));
        assert_eq!(page.contains("fast_body"), has_sources, "{notebook}");
        assert_has(&page, &["7,124"]);
    }
    assert_eq!(folder.read("crate/.gitignore"), "/target\n");
    assert_eq!(folder.read("crate/book/.gitignore"), "/html/\n");
}

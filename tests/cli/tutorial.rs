//! docs/your-benchmarks.md, followed on a real criterion crate.

use std::path::Path;
use std::process::Command;

use crate::support::{Folder, PROGRAM, Ran, assert_has};

const GUIDE: &str = include_str!("../../docs/your-benchmarks.md");
const MANIFEST: &str = r#"[package]
name = "mine"
edition = "2024"

[dev-dependencies]
criterion = { version = "0.8", default-features = false }

[[bench]]
name = "mine"
harness = false

# The differences are large enough without the wait for an optimised build.
[profile.bench]
opt-level = 0

[workspace]
"#;
const BRIEFLY: &str = "--offline --bench mine -- --warm-up-time 0.02 --measurement-time 0.05 --sample-size 10 --nresamples 1000";

/// The lines of the guide's code blocks in one language, without comments.
fn guide_lines(language: &str) -> Vec<&'static str> {
    let blocks = GUIDE
        .split("```")
        .filter_map(|block| block.strip_prefix(language));
    let lines = blocks
        .flat_map(str::lines)
        .map(|line| line.split("  # ").next().unwrap().trim());
    lines.filter(|line| !line.is_empty()).collect()
}

#[test]
#[ignore = "compiles criterion"]
fn the_guide_works_on_a_crate_with_groups_and_bare_functions() {
    let folder = Folder::new();
    folder.write("Cargo.toml", MANIFEST);
    folder.write("Cargo.lock", include_str!("../../Cargo.lock"));
    folder.write(
        "benches/mine.rs",
        include_str!("../fixtures/criterion-crate/mine.rs"),
    );
    let (mut here, mut has_recorded) = (folder.path(""), false);
    for line in guide_lines("sh") {
        let line = line
            .replace(" --open", "")
            .replace("cargo bench", &format!("cargo bench {BRIEFLY}"));
        let words: Vec<&str> = line.split(' ').collect();
        let mut command = match words[0] {
            "cd" => {
                here.push(words[1]);
                continue;
            }
            "benchbook" => Command::new(PROGRAM),
            program => Command::new(program),
        };
        if line == "benchbook check" && !has_recorded {
            let chapter = folder.read("notes/book/src/mine.md");
            folder.write(
                "notes/book/src/mine.md",
                format!("{chapter}\n{}\n", guide_lines("markdown")[0]),
            );
        }
        // The build is kept between runs, and criterion's results aren't.
        command.env(
            "CARGO_TARGET_DIR",
            Path::new(env!("CARGO_TARGET_TMPDIR")).join("criterion-crate"),
        );
        command.env("CRITERION_HOME", folder.path("target/criterion"));
        let ran = Ran::from(
            command
                .args(&words[1..])
                .current_dir(&here)
                .output()
                .unwrap(),
        );
        // On a busy machine a claim may fail on new results, but every name must resolve.
        let is_verdict = |line: &str| line.contains("inconclusive") || line.contains("refuted");
        let is_unlucky = has_recorded && ran.code == Some(1) && ran.err.lines().any(is_verdict);
        has_recorded |= words[1] == "record";
        assert!(ran.code == Some(0) || is_unlucky, "{line}\n{}", ran.err);
    }

    let page = folder.page("notes/book/html/mine.html");
    assert_has(
        &page,
        &["The loop takes", "elements/s", "linear", "parse a number"],
    );
    let chapter = folder.read("notes/book/src/mine.md");
    let mut claims = chapter.lines().filter(|line| line.contains("#claim "));
    assert!(
        !claims.any(|line| line.contains("parse a number")),
        "{chapter}"
    );
    let rows = folder.rows("notes/results/reference/mine.json");
    let ranked = rows.iter().filter(|row| row["ratio"].is_number());
    assert_eq!((rows.len(), ranked.count()), (8, 6));
}

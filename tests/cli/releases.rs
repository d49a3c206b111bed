//! The notebooks and results that each release stored open whole. `fixtures/notebooks/make.sh` archived them.

use std::process::Command;

use serde_json::Value;

use crate::support::{Folder, Ran, fixture};

#[test]
fn the_notebooks_of_fe37232_open_whole() {
    open_whole(
        "fe37232",
        &["puzzles", "criterion", "gbench", "hyperfine", "libtest"],
    );
}

#[test]
fn the_notebooks_of_72653b7_open_whole() {
    open_whole(
        "72653b7",
        &[
            "puzzles",
            "criterion",
            "divan",
            "gbench",
            "hyperfine",
            "libtest",
        ],
    );
}

fn open_whole(release: &str, notebooks: &[&str]) {
    let folder = Folder::new();
    let archive = fixture(&format!("notebooks/{release}.tar.gz"));
    Ran::of(
        Command::new("tar")
            .arg("-xzf")
            .arg(archive)
            .current_dir(folder.path("")),
    )
    .exits(0);
    for notebook in notebooks {
        // Every directive resolves, the same claims hold, and no digest has changed its meaning.
        let check = folder.run_in(notebook, "check").exits(0);
        assert_eq!(check.out, folder.read(&format!("{notebook}/checked.txt")));
        assert_eq!(check.err, "", "{notebook}");

        let shown = folder.read(&format!("{notebook}/shown.json"));
        let then: Vec<Value> = serde_json::from_str(&shown).unwrap();
        let now = folder.rows(&format!("{notebook}/results/reference"));
        assert_eq!(then.len(), now.len(), "{notebook}");
        for (then, now) in then.iter().zip(&now) {
            for field in [
                "id",
                "suite",
                "name",
                "input",
                "status",
                "reason",
                "peak_bytes",
                "instructions",
            ] {
                assert_eq!(then[field], now[field], "{field} of {then}");
            }
            assert_eq!(then["median_ns"], now["time_ns"], "{then}");
            for field in ["ratio", "ratio_low", "ratio_high"] {
                let [a, b] = [then, now].map(|row| row[field].as_f64().unwrap_or(-1.0));
                assert!(
                    (a / b - 1.0).abs() < 1e-4 || a == b,
                    "{field} of {then} is now {b}"
                );
            }
        }
    }

    // Writing a file again, as `accept` does, keeps all that it held.
    std::fs::rename(
        folder.path("puzzles/results/reference"),
        folder.path("puzzles/results/local"),
    )
    .unwrap();
    folder.run_in("puzzles", "accept").exits(0);
    for suite in ["calibration", "cards", "recitation", "sum100"] {
        let [then, now] = ["local", "reference"].map(|kind| {
            let text = folder.read(&format!("puzzles/results/{kind}/{suite}.json"));
            let mut file: Value = serde_json::from_str(&text).unwrap();
            file["version"].take();
            file
        });
        assert!(then == now, "{suite}");
    }

    let source = "puzzles/src/puzzles/cards/closed_form.rs";
    folder.write(
        source,
        folder.read(source).replacen("fn solve", "fn renamed", 1),
    );
    folder
        .run_in("puzzles", "check")
        .exits(1)
        .says(&["`closed-form` is stale"]);
}

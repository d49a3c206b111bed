//! `show`, and the ways in which other tools' tables have gone wrong.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::support::{Folder, Ran, VERSION_1, assert_has, fixture, results, row, write_criterion};

#[test]
fn the_four_formats() {
    let folder = Folder::new();
    for format in ["table", "markdown", "csv", "json"] {
        let ran = folder
            .run(&format!("show @results/v1.json --format {format}"))
            .exits(0);
        assert_eq!(ran.err, "");
        // The last digits of a logarithm differ between platforms.
        let numbers = ran
            .out
            .split_inclusive(|c: char| !c.is_ascii_digit() && c != '.');
        let shortened = numbers.map(|piece| match piece.find('.') {
            Some(point) if piece.len() > point + 8 => {
                format!("{}…{}", &piece[..point + 5], &piece[piece.len() - 1..])
            }
            _ => piece.into(),
        });
        insta::assert_snapshot!(format, String::from_iter(shortened));
    }
}

#[test]
fn a_results_folder_shows_local_before_reference() {
    let folder = Folder::notebook("");
    folder.write("results/reference/sample.json", VERSION_1);
    folder.write(
        "results/local/demo.json",
        results(&[("fast", "8", 50.0)]).to_string(),
    );
    let rows = folder.rows("results");
    assert_eq!((rows.len(), &rows[0]["time_ns"]), (13, &Value::from(50.0)));
    assert_eq!(folder.rows("results/reference").len(), 14);
}

#[test]
fn a_file_that_cannot_be_read_is_named_with_the_cause_and_the_formats() {
    let folder = Folder::new();
    let hyperfine = std::fs::read_to_string(fixture("hyperfine/v1-scan.json")).unwrap();
    for (contents, cause) in [("", "empty"), ("{}", "unknown"), (&hyperfine[..200], "cut")] {
        folder.write("saved.json", contents);
        for command in [
            "show saved.json",
            "import saved.json",
            "init new --from saved.json",
        ] {
            folder
                .run(command)
                .refuses(&["saved.json", cause, "hyperfine"]);
        }
    }
    assert_eq!(folder.files(), ["saved.json"]);
}

#[test]
fn awkward_measurements_keep_their_own_rows_and_ratios() {
    let folder = Folder::new();
    let long = "x".repeat(64);
    let (one, two) = (format!("{long}1"), format!("{long}2"));
    let benchmarks: [([&str; 3], &[f64]); 10] = [
        (["long", &one, "1"], &[10.0; 10]),
        (["long", &two, "1"], &[20.0; 10]),
        (["slash", "a", "foo/bar"], &[100.0; 10]),
        (["slash", "b", "foo/bar"], &[103.0; 10]),
        (["gap", "a", "2"], &[1.0; 10]),
        (["gap", "a", "10"], &[50.0; 10]),
        (["gap", "b", "10"], &[25.0; 10]),
        (["minute", "a", "1"], &[6e10]),
        (["zero", "a", "1"], &[0.0; 10]),
        (["zero", "b", "1"], &[5.0; 10]),
    ];
    for (index, (id, times)) in benchmarks.into_iter().enumerate() {
        write_criterion(&folder, &format!("criterion/{index}"), id, times);
    }
    let rows = folder.rows("criterion");
    for (id, ratio) in [
        (&*format!("long/{two}/1"), Some(2.0)),
        ("slash/b/foo/bar", Some(1.03)),
        ("gap/a/2", Some(1.0)),
        ("gap/a/10", Some(2.0)),
        ("zero/a/1", None),
        ("zero/b/1", Some(1.0)),
    ] {
        assert_eq!(row(&rows, id)["ratio"].as_f64(), ratio, "{id}");
    }
    assert_eq!(row(&rows, "slash/a/foo/bar")["input"], "foo/bar");
    assert_eq!(row(&rows, "minute/a/1")["ratio_low"], Value::Null);

    let expected = [
        &*one,
        &two,
        "foo/bar",
        "1.03×",
        "60.0 s",
        "too short to compare",
    ];
    assert_has(&folder.run("show criterion").exits(0).out, &expected);
    folder.run("init . --from criterion --name mine").exits(0);
    folder.run("build").exits(0);
    let page = folder.page("book/html/mine.html");
    assert_has(&page, &expected);
    assert!(!page.contains("NaN") && !page.contains("inf"));
}

#[test]
fn old_and_new_criterion_layouts_are_read_from_one_folder() {
    let folder = Folder::new();
    let apart = ["0.2.3", "0.3.0", "0.8"]
        .map(|version| folder.rows(&format!("@criterion/{version}")).len());
    assert_eq!(folder.rows("@criterion").len(), apart.iter().sum::<usize>());
}

#[test]
fn each_of_many_series_is_drawn_and_named() {
    let folder = Folder::notebook("{{#chart}}");
    let names = Vec::from_iter((1..=12).map(|n| format!("rival-{n}.")));
    let times = names.iter().zip(1..).flat_map(|(name, n)| {
        [
            (&**name, "10", f64::from(n)),
            (name, "100", f64::from(n * 9)),
        ]
    });
    folder.write(
        "results/reference/demo.json",
        results(&Vec::from_iter(times)).to_string(),
    );
    folder.run("build").exits(0);
    let page = folder.page("book/html/page.html");
    for name in names {
        assert_has(
            &page,
            &[
                &format!(">{name}</text>"),
                &format!("data-tip=\"{name} at 100: "),
            ],
        );
    }
}

#[test]
#[ignore = "needs ../shared/samples: other people's results, with an expected.tsv"]
fn shared_samples_read_to_their_ids_and_medians() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/samples");
    let table = std::fs::read_to_string(samples.join("expected.tsv")).unwrap();
    let mut expected: BTreeMap<&str, Vec<(&str, Option<f64>)>> = BTreeMap::new();
    for line in table.lines().skip(1) {
        let [sample, id, median] = Vec::from_iter(line.split('\t'))[..] else {
            panic!("not three fields: {line}");
        };
        let median = (median != "none").then(|| median.parse().unwrap());
        expected.entry(sample).or_default().push((id, median));
    }
    assert!(!expected.is_empty());

    for (sample, benchmarks) in expected {
        let (folder, mut path) = (Folder::new(), samples.join(sample));
        if sample.ends_with(".tar.gz") {
            Ran::of(
                Command::new("tar")
                    .arg("-xzf")
                    .arg(&path)
                    .current_dir(folder.path("")),
            )
            .exits(0);
            path = folder.path("");
        }
        let shown = Ran::of(folder.command("show --format json").arg(&path)).exits(0);
        let mut rows: Vec<Value> = serde_json::from_str(&shown.out).unwrap();
        for (id, median) in benchmarks {
            let agrees = |row: &Value| match (row["time_ns"].as_f64(), median) {
                (Some(read), Some(median)) => (read - median).abs() <= 1e-5 * median,
                (read, median) => read == median,
            };
            let found = rows.iter().position(|row| row["id"] == id && agrees(row));
            rows.remove(found.unwrap_or_else(|| panic!("{sample}: no {id} of {median:?} ns")));
        }
        assert!(
            rows.iter().all(|row| row["status"] != "ok"),
            "{sample}: {rows:?}"
        );

        Ran::of(folder.command("init notes --name mine --from").arg(&path)).exits(0);
        let check = folder.run_in("notes", "check").exits(0);
        assert_eq!(check.err, "", "{sample}");
    }
}

#[test]
fn a_replayed_input_and_an_empty_call_are_pointed_out_everywhere() {
    let folder = Folder::new();
    let times = [
        ("slow", "8", 400.0),
        ("fast", "8", 100.0),
        ("gone", "8", 1.0),
    ];
    let mut results = crate::support::results(&times);
    results["groups"][0]["inputs"][0]["replayed"] = true.into();
    results["groups"][0]["measurements"][2]["like_empty_call"] = true.into();
    folder.write("mine.json", results.to_string());

    let rows = folder.rows("mine.json");
    let ratios = Vec::from_iter(rows.iter().map(|row| row["ratio"].as_f64().map(f64::round)));
    assert_eq!(ratios, [Some(4.0), Some(1.0), None]);
    assert_eq!(rows[2]["reason"], "no longer than an empty call");
    assert!(
        folder
            .rows("mine.json --against gone")
            .iter()
            .all(|row| row["ratio"].is_null())
    );

    folder.run("init . --from mine.json --name mine").exits(0);
    folder.run("build").exits(0);
    for text in [
        folder.run("show mine.json").exits(0).out,
        folder.page("book/html/mine.html"),
    ] {
        assert_has(
            &text,
            &[
                "input was replayed in every call",
                "no longer than an empty call",
            ],
        );
        assert!(!text.contains("100×"), "{text}");
    }
}

//! Other people's names stay text wherever they go.

use serde_json::json;

use crate::support::{Folder, assert_has, results, row};

const NAMES: [&str; 9] = [
    "<script>alert(1)</script>",
    "\"><img src=x onerror=alert(1)>",
    "{{#include SUMMARY.md}}",
    "{{#include gone.md}} {{#time gone}}",
    "a|b *c* [d](e) `f`",
    "=1+1",
    "@SUM(A1)",
    "clear\u{1b}[2J\n# line",
    "../../outside",
];

/// Each name is an implementation, an input, a group and a reason, and describes the machine.
fn hostile() -> Folder {
    let mut groups = Vec::new();
    for (name, rival) in NAMES.iter().zip(NAMES.iter().cycle().skip(1)) {
        let times = [
            (*name, *name, 100.0),
            (rival, name, 300.0),
            (name, "2", 9.0),
            (rival, "2", 1.0),
        ];
        let mut group = results(&times)["groups"][0].take();
        (group["name"], group["axis"]) = (json!(name), json!(name));
        group["measurements"][3]["failed"] = json!(name);
        groups.push(group);
    }
    let all = NAMES.join(" ");
    let mut file = results(&[]);
    file["groups"] = json!(groups);
    file["suite"] = json!("../../outside");
    file["runs"] = json!([{"tool": all, "method": all, "date": all, "machine": {"cpu": all, "profile": format!("debug {all}")}}]);
    let folder = Folder::new();
    folder.write("hostile.json", file.to_string());
    folder
}

#[test]
fn in_the_terminal_markdown_and_csv() {
    let folder = hostile();
    let show = |format: &str| {
        folder
            .run(&format!("show hostile.json --format {format}"))
            .exits(0)
    };
    for ran in [
        show("table"),
        show("markdown"),
        show("csv"),
        folder.run("compare hostile.json hostile.json"),
    ] {
        let text = ran.out + &ran.err;
        assert!(
            !text.contains('\u{1b}') && !text.contains("\n# line"),
            "{text}"
        );
    }

    let markdown = show("markdown").out;
    assert!(!markdown.contains(['<', '*', '[', '`', '{']), "{markdown}");
    let rows = markdown.lines().filter(|line| line.starts_with('|'));
    assert!(
        rows.map(|line| line.matches('|').count())
            .eq([5; 6 * NAMES.len()]),
        "{markdown}"
    );

    let csv = show("csv").out;
    let records = Vec::from_iter(
        csv::Reader::from_reader(csv.as_bytes())
            .into_records()
            .map(Result::unwrap),
    );
    assert_eq!(records.len(), 4 * NAMES.len());
    assert!(
        records
            .iter()
            .flatten()
            .all(|cell| !cell.starts_with(['=', '+', '-', '@'])),
        "{csv}"
    );

    let rows = folder.rows("hostile.json");
    for name in NAMES {
        assert_eq!(row(&rows, &format!("demo/{name}/{name}"))["name"], name);
    }
}

#[test]
fn in_the_book_and_its_charts() {
    let folder = hostile();
    folder
        .run("init . --from hostile.json --name mine")
        .exits(0);
    let built = folder.run("build").exits(0);
    assert!(!built.err.contains("mdBook"), "{}", built.err);
    let page = folder.page("book/html/mine.html");
    assert_has(
        &page,
        &[
            "&lt;script&gt;alert(1)",
            "{{#include SUMMARY.md}}",
            "{{#time gone}}",
            "a|b *c* [d](e) `f`",
        ],
    );

    // Inside an attribute's quotes, a bracket is text.
    let is_outside_attributes = |at: usize| {
        !page[..at]
            .rsplit_once('"')
            .is_some_and(|(before, _)| before.ends_with('='))
    };
    for live in [
        "<script",
        "<img",
        "<em>",
        "href=\"e\"",
        "\u{1b}",
        "# Summary",
    ] {
        assert!(
            !page
                .match_indices(live)
                .any(|(at, _)| is_outside_attributes(at)),
            "{live}"
        );
    }
}

#[test]
fn no_name_chooses_a_path() {
    let folder = hostile();
    folder.write("a/b/results/local/.keep", "");
    for name in [
        "../outside",
        "/outside",
        "a\\b",
        "..",
        ".hidden",
        &"x".repeat(300),
    ] {
        for command in [
            "import ../../hostile.json",
            "init . --from ../../hostile.json",
        ] {
            folder
                .run_in("a/b", &format!("{command} --name {name}"))
                .refuses(&["can't name a suite"]);
        }
    }
    folder.run_in("a/b", "import ../../hostile.json").exits(0);
    assert_eq!(
        folder.files(),
        [
            "a/b/results/local/.gitignore",
            "a/b/results/local/.keep",
            "a/b/results/local/.storing.lock",
            "a/b/results/local/outside.json",
            "hostile.json"
        ]
    );
}

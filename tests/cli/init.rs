//! `init --from` on several studies, and in a notebook that exists.

use serde_json::json;

use crate::support::{Folder, assert_has, results};

fn with_studies() -> Folder {
    let folder = Folder::new();
    for name in ["lookup", "insert"] {
        let mut study = results(&[("slow", "8", 400.0), ("fast", "8", 100.0)]);
        study["suite"] = json!(name);
        study["groups"][0]["work_unit"] = json!("key");
        folder.write(&format!("results/local/{name}.json"), study.to_string());
    }
    folder
}

#[test]
fn each_study_gets_a_chapter() {
    for from in [
        "results/local/insert.json results/local/lookup.json",
        "results/local",
    ] {
        let folder = with_studies();
        folder.run(&format!("init . --from {from}")).exits(0);
        assert_eq!(
            folder.read("book/src/SUMMARY.md"),
            "# Summary\n\n- [insert](insert.md)\n- [lookup](lookup.md)\n"
        );
        assert_has(&folder.run("check").exits(0).out, &["2 of 2 claims hold"]);
    }
}

#[test]
fn a_notebook_gains_a_chapter_and_keeps_what_was_written() {
    let folder = with_studies();
    folder.write("book/book.toml", "[book]\nsrc = \"text\"\n");
    let summary = "* [Mine](lookup.md)\r\n  * [Part]()\r\nNEW\r\n[End](end.md)\r\n<!--\r\n- [Old](old.md)\r\n-->";
    folder.write("book/text/SUMMARY.md", summary.replace("NEW", ""));
    folder.write("book/text/lookup.md", "mine");
    folder.write("book/text/end.md", "the end");
    let init = "init . --from results/local";
    folder
        .run(init)
        .exits(0)
        .says(&["added book/text/insert.md", "lookup.md is left as it is"]);
    let expected = summary.replace("NEW", "* [insert](insert.md)\r\n");
    assert_eq!(folder.read("book/text/SUMMARY.md"), expected);
    assert_eq!(folder.read("book/text/lookup.md"), "mine");
    assert_has(&folder.run("check").exits(0).out, &["1 of 1 claim holds"]);

    folder.run(init).refuses(&["overwrites nothing"]);
    assert_eq!(folder.read("book/text/SUMMARY.md"), expected);
}

#[test]
fn a_reference_is_never_replaced() {
    let folder = with_studies();
    folder
        .run("init . --from results/local/lookup.json")
        .exits(0);
    let other = results(&[("other", "8", 1.0)])
        .to_string()
        .replace("demo", "insert");
    folder.write("results/reference/insert.json", &other);
    let before = folder.files();
    folder
        .run("init . --from results/local/insert.json")
        .refuses(&["results/reference/insert.json", "other results"]);
    assert_eq!(folder.files(), before);

    folder
        .run("init . --from results/reference/insert.json")
        .exits(0);
    assert_eq!(folder.read("results/reference/insert.json"), other);
}

#[test]
fn a_chapter_on_single_samples_says_how_to_get_an_interval() {
    let folder = Folder::new();
    let run = |command, time| json!({"command": command, "times": [time]});
    let once = json!({"results": [run("slow", 0.69), run("fast", 0.01)]});
    folder.write("once.json", once.to_string());
    folder.run("init . --from once.json").exits(0);
    let chapter = folder.read("book/src/once.md");
    assert_has(&chapter, &["no interval", "--runs 10"]);
    assert!(!chapter.contains("no difference"));
}

#[test]
fn check_says_to_accept_the_suite_that_the_chapter_names() {
    let folder = with_studies();
    folder.write_book("{{#suite lookup}}\n{{#table}}");
    let ran = folder
        .run("check")
        .exits(1)
        .says(&["`benchbook accept lookup`"]);
    assert!(!ran.err.contains("insert"));
}

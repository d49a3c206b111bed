//! `preprocess`, in a book that benchbook didn't make.

use std::env;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Folder, PROGRAM, Ran, assert_has};

/// Its book.toml is at the root, and mdBook builds it into `book/`.
fn existing_book() -> Folder {
    let folder = Folder::new();
    folder.write(
        "book.toml",
        "[preprocessor.benchbook]\ncommand = \"benchbook preprocess\"\nbefore = [\"links\"]\n",
    );
    folder.write(
        "src/SUMMARY.md",
        "- [Plain](plain.md)\n  - [Speed](deep/speed.md)\n- [Draft]()\n",
    );
    folder.write("src/plain.md", "# Plain\n");
    folder
        .run("import @libtest/plain.txt --name sums --pattern {name}::{input}")
        .exits(0);
    folder
}

fn request(folder: &Folder, speed: &str) -> String {
    let chapter = |path: &str, content: &str, inner: Value| {
        json!({"Chapter": {
            "name": path, "content": content, "number": null, "sub_items": inner,
            "path": path, "source_path": path, "parent_names": [],
        }})
    };
    let context = json!({"root": folder.path(""), "config": {}, "renderer": "html", "mdbook_version": "0.5.2"});
    let inner = json!([chapter("deep/speed.md", speed, json!([]))]);
    json!([context, {"items": [chapter("plain.md", "# Plain\n", inner), "Separator"]}]).to_string()
}

#[test]
fn the_book_comes_back_with_only_its_directives_changed() {
    let folder = existing_book();
    folder.run("preprocess supports html").exits(0);
    let files = folder.files();
    let reply = folder.feed(
        "preprocess",
        request(&folder, "{{#time narrow at small}} {{#include a.rs}}"),
    );
    let book: Value = serde_json::from_str(
        &reply
            .exits(0)
            .says(&["warning: src/deep/speed.md:1: there is no file `a.rs`"])
            .out,
    )
    .unwrap();
    let plain = &book["items"][0]["Chapter"];
    assert_eq!(
        (&plain["content"], &book["items"][1]),
        (&json!("# Plain\n"), &json!("Separator"))
    );
    let speed = plain["sub_items"][0]["Chapter"]["content"]
        .as_str()
        .unwrap();
    assert_has(speed, &[">3.59 ns<", "{{#include a.rs}}", "<style>"]);
    assert_eq!(
        folder.files(),
        files,
        "a written file would make `mdbook serve` build for ever"
    );
}

#[test]
fn a_bad_directive_or_request_refuses() {
    let folder = existing_book();
    let bad = request(&folder, "\n{{#time narow}}");
    folder
        .feed("preprocess", bad)
        .refuses(&["src/deep/speed.md:2: ", "did you mean `narrow`?"]);
    for text in ["", "[{}, {\"sections\": []}]"] {
        folder.feed("preprocess", text).refuses(&["mdBook 0.5"]);
    }
}

#[test]
fn a_claim_that_does_not_hold_is_a_warning() {
    let folder = existing_book();
    let results = crate::support::results(&[("slow", "8", 400.0), ("fast", "8", 100.0)]);
    folder.write("results/reference/demo.json", results.to_string());
    let chapter = "\n{{#claim slow is faster than fast in demo}}";
    let reply = folder.feed("preprocess", request(&folder, chapter));
    reply
        .exits(0)
        .says(&["warning: src/deep/speed.md:2: refuted"]);
}

#[test]
#[ignore = "needs mdbook 0.5 on PATH"]
fn stock_mdbook_builds_the_directives() {
    let folder = existing_book();
    let build = || {
        let ours = Path::new(PROGRAM).parent().unwrap().to_owned();
        let others = env::var_os("PATH").unwrap();
        let path = env::join_paths([ours].into_iter().chain(env::split_paths(&others))).unwrap();
        Ran::of(
            Command::new("mdbook")
                .arg("build")
                .env("PATH", path)
                .current_dir(folder.path("")),
        )
    };
    let chapter = "# Speed\n\n{{#time narrow at small}}\n\n\\{{#time escaped}}\n\n{{#chart}}\n\n{{#include ../plain.md}}\n";
    folder.write("src/deep/speed.md", chapter);
    let built = build().exits(0);
    assert!(!built.err.contains("WARN"), "{}", built.err);
    let page = folder.read("book/deep/speed.html");
    assert_has(
        &page,
        &[
            ">3.59 ns<",
            "<p>{{#time escaped}}</p>",
            "bb-svg",
            ".bb-figure",
            "id=\"plain\"",
        ],
    );

    let stock = folder.page("book/deep/speed.html");
    folder.run("build").exits(0);
    assert_eq!(folder.page("book/deep/speed.html"), stock);

    folder.write("src/deep/speed.md", "{{#time narow}}");
    assert_ne!(build().says(&["src/deep/speed.md:1: "]).code, Some(0));
}

#[test]
fn stock_mdbook_is_stopped_before_it_publishes_a_hidden_file() {
    let folder = existing_book();
    folder.write("src/.gitkeep", "");
    let reply = folder.feed("preprocess", request(&folder, "# Vec&lt;u8&gt;"));
    assert_has(&reply.exits(0).out, &["Vec&lt;\u{2060}u8"]);
    folder.write("src/.env", "");
    let reply = folder.feed("preprocess", request(&folder, ""));
    reply.refuses(&["src/.env: this is hidden"]);
}

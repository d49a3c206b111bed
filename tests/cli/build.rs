//! `build` and `check`.

use std::fs;
use std::path::Path;

use crate::support::{Folder, VERSION_1, assert_has, results};

const PAGE: &str = "book/html/page.html";
const CHAPTER: &str = "# Demo\r\n\r\n{{#claim fast is at least 3x faster than slow}}, at {{#time fast}}.\r\n\r\n\
    {{#table}}\r\n{{#chart}}\r\n{{#compare}}\r\n";

#[test]
fn a_build_from_any_inner_folder_prints_its_front_page_and_gives_the_same_bytes() {
    let folder = Folder::notebook(CHAPTER);
    let ran = folder.run_in("book/src", "build").exits(0);
    assert!(Path::new(ran.out.trim_end()).is_file() && ran.out.ends_with("index.html\n"));
    assert_eq!(ran.err, "1 of 1 claim holds on the reference results\n");
    assert_has(
        &folder.page(PAGE),
        &[">100 ns<", ">holds<", "<svg", "reference results"],
    );

    let contents = || {
        Vec::from_iter(
            folder
                .files()
                .iter()
                .map(|file| fs::read(folder.path(file)).unwrap()),
        )
    };
    let first = contents();
    folder.run_in("results", "build").exits(0);
    assert!(first == contents());
}

#[test]
fn a_claim_that_fails_locally_is_shown_but_fails_only_the_local_check() {
    let folder = Folder::notebook(CHAPTER);
    folder.run("check --local").refuses(&["no local results"]);
    let local = results(&[("slow", "8", 400.0), ("fast", "8", 200.0)]);
    folder.write("results/local/demo.json", local.to_string());
    let complaint = "book/src/page.md:3: refuted: fast is at least 3× faster than slow at 8; measured: speed-up 2.00×";

    assert_eq!(
        folder.run("check").exits(0).out,
        "1 of 1 claim holds on the reference results\n"
    );
    folder.run("check --local").exits(1).says(&[complaint]);
    assert!(!folder.path("book/html").exists(), "`check` builds nothing");
    folder
        .run("build")
        .exits(0)
        .says(&[complaint, "0 of 1 claim holds on your local results"]);
    assert_has(
        &folder.page(PAGE),
        &[">200 ns<", ">refuted<", "Reference machine"],
    );
}

#[test]
fn an_inconclusive_claim_fails_the_check() {
    let folder = Folder::notebook("{{#claim merge is faster than radix at 1000 in sample}}");
    folder.write("results/reference/sample.json", VERSION_1);
    let check = folder.run("check").exits(1);
    // The sample's source files aren't here.
    check.says(&[
        "page.md:1: inconclusive",
        "no measurable difference",
        "`merge` is stale",
        "`benchbook accept sample`",
    ]);
}

#[test]
fn everything_that_is_wrong_is_reported_at_once_with_file_and_line() {
    let folder = Folder::notebook(
        "# Demo\n{{#time fsat}}\n{{#include gone.rs}}\n{{#include here.rs:mane}}\n{{#include here.rs:9}}\n\
         {{#include part.md}}\n{{#include self.md}}\n",
    );
    folder.write(
        "book/src/here.rs",
        "// ANCHOR: main\nfn main() {}\n// ANCHOR_END: main\n",
    );
    folder.write("book/src/part.md", "{{#time fast}}");
    folder.write(
        "book/src/self.md",
        "{{#include self.md}}{{#include self.md}}",
    );
    folder.write(
        "book/src/SUMMARY.md",
        "- [Page](page.md)\n  - [Typo](pgae.md)\n",
    );
    folder.write(
        "book/book.toml",
        "[output.html]\n\ndefault-them = \"navy\"\n",
    );
    let errors = [
        "book/book.toml:3: unknown field `default-them`",
        "book/src/SUMMARY.md:2: there is no chapter file `pgae.md`",
        "book/src/page.md:2: no implementation `fsat` in suite `demo`; did you mean `fast`?",
        "book/src/page.md:3: there is no file `gone.rs`",
        "book/src/page.md:4: `here.rs` has no anchor `mane`",
        "book/src/page.md:5: `here.rs` has no line 9",
        "book/src/page.md:6: `part.md` has benchbook directives",
        "book/src/page.md:7: `self.md` is included more than",
    ];
    folder.run("build").refuses(&errors);
    folder.run("check").exits(1).says(&errors);
    assert!(!folder.path("book/src/pgae.md").exists());
}

#[test]
fn a_bad_setting_refuses_with_its_line() {
    let folder = Folder::notebook("");
    for settings in [
        "\n[biuld]",
        "[book]\ntitel = \"a\"",
        "[book]\ntitle = a",
        "[preprocessor.benchbook]\nbefor = []",
    ] {
        folder.write("book/book.toml", settings);
        folder.run("build").refuses(&["book/book.toml:2: "]);
    }
}

#[test]
fn mdbooks_own_directives_and_escapes_still_work() {
    let folder = Folder::notebook(
        "# {{#time fast}} a call\n\n\\{{#time escaped}}\n\n`{{#time span}}`\n\n```rust\n{{#include here.rs:main}}\n```\n\n\
         | a | b |\n| - | - |\n| {{#chart}} | last cell |\n\n> - {{#table}}\n>   last item\n",
    );
    folder.write(
        "book/src/here.rs",
        "hidden\n// ANCHOR: main\nfn main() {}\n// ANCHOR_END: main\n",
    );
    assert_eq!(folder.run("build").exits(0).err, "");
    let page = folder.page(PAGE);
    assert_has(
        &page,
        &[
            "<p>{{#time escaped}}</p>",
            "<code>{{#time span}}</code>",
            "fn main() {}",
            "<td>last cell</td>",
        ],
    );
    assert!(page.find("last item").unwrap() < page.find("</blockquote>").unwrap());
}

#[test]
fn damaged_results_and_a_missing_notebook_are_bad_input() {
    let folder = Folder::notebook(CHAPTER);
    folder.write("results/reference/demo.json", &VERSION_1[..500]);
    for command in ["build", "check"] {
        folder
            .run(command)
            .refuses(&["reference/demo.json", "cut short"]);
        Folder::new()
            .run(command)
            .refuses(&["no notebook", "benchbook init"]);
    }
}

#[test]
fn a_path_is_printed_only_where_there_is_a_page() {
    let folder = Folder::notebook("");
    folder.write("book/src/SUMMARY.md", "");
    folder.run("build").refuses(&["no front page"]);
}

#[test]
fn a_crate_with_results_is_told_how_to_get_a_book_and_then_builds() {
    let folder = Folder::new();
    folder.write("Cargo.toml", "[package]\nname = \"demo\"\n");
    folder.write("src/lib.rs", "");
    let local = results(&[("slow", "8", 400.0), ("fast", "8", 100.0)]);
    folder.write("results/local/demo.json", local.to_string());
    let init = "init . --from results/local/demo.json";
    folder.run_in("src", "build").refuses(&[init]);
    folder.run(init).exits(0);
    for command in ["build", "check", "check --local"] {
        folder.run_in("src", command).exits(0);
    }
}

#[test]
fn a_name_stays_text_in_search_results() {
    let folder = Folder::notebook("# Vec&lt;u8&gt;\n\nText.\n\n## `<img src=x>`\n\nMore.\n");
    folder.run("build").exits(0);
    let files = folder.files();
    let index = files.iter().find(|file| file.contains("searchindex"));
    let index = folder.read(index.unwrap());
    let breadcrumbs = index.split("\"breadcrumbs\":\"").skip(1);
    let breadcrumbs = Vec::from_iter(breadcrumbs.filter_map(|rest| rest.split('"').next()));
    assert_eq!(
        breadcrumbs,
        ["Page » Vec<\u{2060}u8>", "Page » <\u{2060}img src=x>"]
    );
    assert_has(&folder.read("book/html/page.html"), &["id=\"vecu8\""]);
}

#[cfg(unix)]
#[test]
fn hidden_files_and_links_that_leave_the_repository_are_not_published() {
    let (folder, outside) = (Folder::notebook("# Page"), Folder::new());
    let link = |target: std::path::PathBuf, name: &str| {
        std::os::unix::fs::symlink(target, folder.path(name)).unwrap();
    };
    outside.write("key", "SECRET");
    for hidden in [
        ".env",
        "book/src/.env",
        "book/src/deep/.git/config",
        "assets/.token",
    ] {
        folder.write(hidden, "SECRET");
    }
    folder.write("book/src/.well-known/a.txt", "public");
    folder.write("assets/logo.txt", "public");
    link(folder.path("assets"), "book/src/assets");
    link(folder.path(".env"), "book/src/settings.txt");
    link(outside.path("key"), "book/src/key.txt");
    link(outside.path(""), "assets/home");
    folder.run("build").exits(0).says(&[
        "book/src/.env: this is hidden",
        "key.txt: this link leads out",
    ]);
    for file in folder
        .files()
        .iter()
        .filter(|file| file.starts_with("book/html"))
    {
        let contents = std::fs::read(folder.path(file)).unwrap();
        assert!(
            !String::from_utf8_lossy(&contents).contains("SECRET"),
            "{file}"
        );
    }
    for public in [".well-known/a.txt", "assets/logo.txt"] {
        assert_eq!(folder.read(&format!("book/html/{public}")), "public");
    }

    folder.write("book/src/page.md", "{{#include key.txt}}");
    folder.write("book/theme/other.css", "");
    link(outside.path("key"), "book/theme/head.hbs");
    link(outside.path("key"), "book/src/404.md");
    folder.run("build").refuses(&[
        "key.txt: this link",
        "head.hbs: this link",
        "404.md: this link",
    ]);
}

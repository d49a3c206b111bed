//! `import` and `init`.

use crate::support::{Folder, assert_has};

#[test]
fn every_format_becomes_a_checked_book_in_two_commands() {
    for (source, figure) in [
        ("criterion/0.8", "sum: time against input size"),
        ("hyperfine/v1-scan.json", "Line chart"),
        ("gbench/1.7.json", "Line chart"),
        ("libtest/plain.txt", "6.22 GB/s"),
        ("divan/0.1.txt", "BTreeSet"),
        ("cargo-criterion/1.1.json", "elements/s"),
    ] {
        let folder = Folder::new();
        folder
            .run(&format!("init notes --from @{source} --name mine"))
            .exits(0);
        let built = folder.run_in("notes", "build").exits(0);
        assert!(!built.err.contains("warning"), "{source}: {}", built.err);
        assert_has(
            &folder.page("notes/book/html/mine.html"),
            &["<table", "<svg", figure],
        );
        folder.run_in("notes", "check").exits(0);
    }
}

#[test]
fn an_import_keeps_every_benchmark_and_adds_no_machine_of_its_own() {
    let folder = Folder::notebook("");
    folder
        .run_in("book/src", "import @libtest/plain.txt")
        .exits(0)
        .says(&["results/local/plain.json"]);
    let essentials = |path| {
        Vec::from_iter(
            folder
                .rows(path)
                .iter()
                .map(|row| format!("{} {}", row["id"], row["status"])),
        )
    };
    assert_eq!(
        essentials("results/local/plain.json"),
        essentials("@libtest/plain.txt")
    );
    assert!(!folder.read("results/local/plain.json").contains("machine"));

    folder
        .run("import @hyperfine/v1-scan.json --name plain")
        .exits(0)
        .says(&["replacing"]);
    folder
        .run("import @criterion/0.3.0")
        .exits(0)
        .says(&["results/local/0.3.0.json"]);
}

#[test]
fn an_import_does_not_replace_a_file_that_it_cannot_read() {
    let folder = Folder::new();
    let newer = r#"{"format": "benchbook-results", "version": 3}"#;
    folder.write("results/local/plain.json", newer);
    folder.run("import @libtest/plain.txt").refuses(&["newer"]);
    assert_eq!(folder.read("results/local/plain.json"), newer);
}

#[cfg(unix)]
#[test]
fn a_failed_write_leaves_everything_as_it_was() {
    let folder = Folder::new();
    folder.run("import @libtest/plain.txt --name mine").exits(0);
    folder.write(
        "large.json",
        crate::support::VERSION_1.replace("\"quick\":true", "\"quick\":false"),
    );
    let before = (folder.files(), folder.read("results/local/mine.json"));
    for (command, cause) in [
        ("import large.json --name mine", "unchanged"),
        ("init notes --from large.json", "cannot write"),
    ] {
        folder
            .shell(&format!("trap '' XFSZ; ulimit -f 1; \"$0\" {command}"))
            .refuses(&[cause]);
        assert_eq!(
            (folder.files(), folder.read("results/local/mine.json")),
            before
        );
    }
}

#[test]
fn init_overwrites_nothing() {
    for line in ["init .", "init . --from @libtest/plain.txt"] {
        let folder = Folder::new();
        folder.write(".gitignore", "mine");
        folder.write("book/src/SUMMARY.md", "mine");
        folder
            .run(line)
            .refuses(&["SUMMARY.md", "overwrites nothing"]);
        assert_eq!(folder.files(), [".gitignore", "book/src/SUMMARY.md"]);

        std::fs::remove_dir_all(folder.path("book")).unwrap();
        folder.run(line).exits(0);
        assert_eq!(folder.read(".gitignore"), "mine");
    }
}

#[test]
fn a_chapter_cannot_take_a_name_that_mdbook_uses() {
    let folder = Folder::new();
    for name in ["SUMMARY", "print"] {
        folder
            .run(&format!("init . --from @libtest/plain.txt --name {name}"))
            .refuses(&["--name"]);
    }
    assert_eq!(folder.files(), [""; 0]);
}

//! `build` replaces and deletes only what a build made.

use std::fs;

use crate::support::{Folder, Ran, assert_has};

fn build_into(folder: &Folder, build_dir: &str) {
    folder.write(
        "book/book.toml",
        format!("[build]\nbuild-dir = \"{build_dir}\"\n"),
    );
}

/// Each command refuses, and only the lock's folder changes.
#[track_caller]
fn assert_refused(folder: &Folder, cause: &str) {
    let contents = || {
        let files = folder.files().into_iter();
        let files = files.filter(|file| !file.starts_with("results/local/."));
        Vec::from_iter(files.map(|file| (fs::read(folder.path(&file)).ok(), file)))
    };
    let before = contents();
    for command in ["build", "check", "serve --port 0"] {
        folder.run(command).refuses(&["build folder", cause]);
    }
    assert!(before == contents());
}

#[test]
fn a_folder_with_anything_else_in_it_is_refused() {
    let folder = Folder::notebook("{{#time slip}}");
    folder.write("docs/index.html", "by hand");
    for (build_dir, cause) in [
        ("src", "sources"),
        (".", "sources"),
        ("..", "sources"),
        ("missing/../src", "sources"),
        ("../results", "results"),
        ("../results/reference/html", "results"),
        ("../docs", "`index.html`"),
        ("../docs/index.html", "is a file"),
    ] {
        build_into(&folder, build_dir);
        assert_refused(&folder, cause);
    }
}

#[test]
fn a_build_deletes_its_own_old_files_and_nobody_elses() {
    let folder = Folder::notebook("# Page");
    folder.write("book/src/pictures/old.png", "a picture");
    folder.run("build").exits(0);
    fs::remove_dir_all(folder.path("book/src/pictures")).unwrap();
    folder.run("build").exits(0);
    assert!(!folder.path("book/html/pictures").exists());

    folder.write("book/html/css/notes.txt", "precious");
    assert_refused(&folder, "notes.txt");
}

#[test]
fn a_site_that_stock_mdbook_built_is_known_without_a_record() {
    let folder = Folder::notebook("# Page");
    folder.run("build").exits(0);
    fs::remove_file(folder.path("book/html/.benchbook-files")).unwrap();
    fs::rename(
        folder.path("book/src/page.md"),
        folder.path("book/src/new.md"),
    )
    .unwrap();
    folder.write("book/src/SUMMARY.md", "- [New](new.md)\n");
    folder.write("book/html/mine.html", "by hand");
    assert_refused(&folder, "mine.html");

    fs::remove_file(folder.path("book/html/mine.html")).unwrap();
    folder.run("build").exits(0);
    assert!(!folder.path("book/html/page.html").exists());
}

#[cfg(unix)]
#[test]
fn a_link_leads_no_build_into_other_files() {
    use std::os::unix::fs::symlink;

    let folder = Folder::notebook("# Page");
    folder.write("site/precious", "precious");
    symlink("../site", folder.path("book/html")).unwrap();
    assert_refused(&folder, "`precious`");

    fs::rename(folder.path("site/precious"), folder.path("precious")).unwrap();
    folder.run("build").exits(0);
    fs::remove_file(folder.path("site/page.html")).unwrap();
    symlink("../precious", folder.path("site/page.html")).unwrap();
    assert_refused(&folder, "`page.html`");
}

#[test]
fn nothing_is_written_above_the_build_folder() {
    let folder = Folder::notebook("# Page");
    folder.write("book/notes.md", "# Notes");
    folder.write(
        "book/src/SUMMARY.md",
        "- [Page](page.md)\n- [Notes](../notes.md)\n",
    );
    folder.run("build").refuses(&["SUMMARY.md:2: ", "outside"]);

    folder.write("book/src/SUMMARY.md", "- [Page](page.md)\n");
    folder.write(
        "book/book.toml",
        "[output.html.redirect]\n\"../notes.html\" = \"page.html\"",
    );
    folder.run("build").refuses(&["`notes.html` outside"]);
}

#[test]
fn a_build_folder_beside_the_chapters_is_not_copied_into_itself() {
    let folder = Folder::new();
    folder.write("book.toml", "[book]\nsrc = \".\"\n");
    folder.write("SUMMARY.md", "- [Page](page.md)\n");
    folder.write("page.md", "# Page");
    folder.run("build").exits(0);
    folder.run("build").exits(0);
    assert!(folder.path("book/page.html").exists() && !folder.path("book/book").exists());
}

#[test]
fn mdbooks_variables_override_book_toml() {
    let folder = Folder::notebook("# Page");
    let build = |name: &str, value: &str| Ran::of(folder.command("build").env(name, value));
    build("MDBOOK_OUTPUT__HTML__SITE_URL", "/sub/").exits(0);
    assert_has(
        &folder.read("book/html/404.html"),
        &["<base href=\"/sub/\">"],
    );
    build("MDBOOK_BUILD__BUILD_DIR", "src").refuses(&["build folder"]);
    build("MDBOOK_OUTPUT__HTML__SIGHT_URL", "/").refuses(&["MDBOOK_", "sight-url"]);
}

#[test]
fn a_large_book_has_its_charts_on_every_page() {
    let folder = Folder::notebook("# Page\n\n{{#chart}}\n");
    let mut summary = "- [Page](page.md)\n".to_owned();
    for number in 0..100 {
        folder.write(&format!("book/src/{number}.md"), "Text.");
        summary += &format!("- [{number}]({number}.md)\n");
    }
    folder.write("book/src/SUMMARY.md", summary);
    folder.run("build").exits(0);
    for page in ["page", "index", "print"] {
        let html = folder.read(&format!("book/html/{page}.html"));
        assert!(html.contains("<svg class=\"bb-svg") && !html.contains("data-bb-chart"));
    }
}

//! The README's headline, however the file is saved.

use std::fs;

use crate::support::{Folder, assert_has};

const WRONG: &str = "<!-- benchbook headline: demo -->\nWRONG\n<!-- benchbook end -->\nCafé\n";

/// `check` finds it wrong, and `accept` mends it. Returns the new bytes.
#[track_caller]
fn mended(name: &str, readme: &[u8]) -> Vec<u8> {
    let folder = Folder::notebook("");
    folder.write(name, readme);
    folder
        .run("check")
        .exits(1)
        .says(&[name, "headline differs"]);
    folder.run("accept").exits(0);
    folder.run("check").exits(0);
    fs::read(folder.path(name)).unwrap()
}

#[test]
fn it_is_checked_and_mended_in_any_encoding() {
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| text.chars().filter_map(|c| u8::try_from(c).ok()).collect(),
    ];
    for encode in encodings {
        let readme = mended("README.md", &encode(&format!("\u{FEFF}{WRONG}")));
        assert!(readme.starts_with(&encode("\u{FEFF}<!-- benchbook headline")));
        assert!(readme.ends_with(&encode("-->\nCafé\n")));
    }
}

#[test]
fn it_is_found_however_its_markers_are_spaced() {
    for readme in [
        "<!--benchbook headline:demo-->WRONG<!--benchbook end-->",
        "    <!--  benchbook\theadline : demo  --> \nWRONG\n  <!--  benchbook  end  -->",
        "Text <!-- Benchbook headline demo\n-->\rWRONG\r<!-- benchbook end -->",
        &WRONG.repeat(2),
    ] {
        let readme = String::from_utf8(mended("readme.md", readme.as_bytes())).unwrap();
        assert!(readme.contains("4.00×") && !readme.contains("WRONG"));
    }
}

#[test]
fn a_marker_without_its_partner_fails_unless_it_is_code() {
    let folder = Folder::notebook("");
    for (slip, place) in [("headline", "README.md:3: "), ("end", "README.md:1: ")] {
        folder.write(
            "README.md",
            WRONG.replace(&format!("book {slip}"), "book slip"),
        );
        folder.run("check").exits(1).says(&[place]);
    }
    folder.write("README.md", format!("```\n{WRONG}```\n"));
    folder.run("check").exits(0);
}

#[cfg(unix)]
#[test]
fn a_linked_readme_is_written_through_its_link_but_no_other_file_is() {
    use std::os::unix::fs::symlink;

    let folder = Folder::notebook("");
    folder.write("docs/front.md", WRONG);
    folder.write("precious", "precious");
    symlink("docs/front.md", folder.path("README.md")).unwrap();
    symlink("../precious", folder.path("results/headline.svg")).unwrap();
    folder.run("accept").exits(0);
    assert!(folder.path("README.md").is_symlink());
    assert_has(&folder.read("docs/front.md"), &["4.00×"]);
    assert_eq!(folder.read("precious"), "precious");
}

#[test]
fn another_layout_fails_until_it_is_accepted() {
    let readme = "<!-- benchbook headline: demo -->\n\n\
        | suite | input | first | time | best | time | speed-up (95% interval) |\n\
        | --- | --- | --- | ---: | --- | ---: | --- |\n\
        | demo | 8 | slow | 400 ns | fast | 100 ns | 4.00× (4.00–4.00) |\n\n\
        <!-- benchbook end -->\n";
    let folder = Folder::notebook("");
    folder.write("README.md", readme);
    folder
        .run("check")
        .exits(1)
        .says(&["layout", "benchbook accept"]);
    folder.run("accept").exits(0);
    assert_has(&folder.read("README.md"), &["| task |"]);
}

//! `benchbook chart`.

use crate::support::{Folder, VERSION_1, assert_has};

fn with_sample() -> Folder {
    let folder = Folder::new();
    folder.write_book("# Page\n");
    folder.write("results/reference/sample.json", VERSION_1);
    folder
}

#[test]
fn a_chart_is_written_as_a_file_that_stands_alone() {
    let folder = with_sample();
    folder
        .run("chart sample/sort speedup over bubble titled Sorting --output charts/sort.svg")
        .exits(0)
        .says(&["from the reference results"]);
    let svg = folder.read("charts/sort.svg");
    assert!(svg.starts_with("<svg ") && svg.contains(" xmlns="), "{svg}");
    assert_has(&svg, &["Sorting: speed-up over bubble", "40.0×"]);
}

#[test]
fn words_that_give_no_single_chart_write_nothing() {
    let folder = with_sample();
    let before = folder.files();
    for (line, cause) in [
        ("chart sample --output a.svg", "several charts"),
        ("chart sample of marge --output a.svg", "`merge`"),
        ("chart sample/sort --output a.png", ".svg"),
    ] {
        folder.run(line).refuses(&[cause]);
    }
    assert_eq!(folder.files(), before);
}

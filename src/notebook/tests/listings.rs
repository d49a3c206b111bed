//! What a listing shows besides its code: line numbers, types, the set-up and the build.

use std::fs;

use super::*;
use crate::results::build::{Build, RivalBuild};
use crate::results::model::{Implementation, SetUp};

const SOURCE: &str = "//! Tables.

/// Fills it.
fn fill<T>() -> T {
    T::filled()
}

#[cfg(test)]
mod tests {
    fn unseen() {}
}

impl Table {
    fn other() {}

    fn probe<H>(&self) {
        // ANCHOR: step
        step();
        // ANCHOR_END: step
    }
}
";

/// The directive's HTML, where `edit` has had the implementation `merge`.
fn listed(directive: &str, edit: impl FnOnce(&mut Implementation)) -> String {
    let root = tempfile::tempdir().unwrap();
    fs::write(root.path().join("lib.rs"), SOURCE).unwrap();
    let mut suite = sample();
    let (name, adds) = ("native".into(), "-C target-cpu=native".into());
    suite.runs[0].builds.push(Build {
        rival: Some(RivalBuild { name, adds }),
        ..Build::default()
    });
    let merge = &mut suite.groups[0].implementations[1];
    (merge.source, merge.helpers) = (Some("lib.rs".into()), Vec::new());
    edit(merge);
    let results = BookResults::new(root.path(), vec![(ResultsKind::Reference, suite)]);
    body(&results, &format!("{{{{#{directive}}}}}"))
}

fn with_set_up(merge: &mut Implementation) {
    merge.set_up = Some(SetUp {
        source: "lib.rs".into(),
        item: Some("fill".into()),
        types: Some("Vec<u8>".into()),
    });
}

#[test]
fn each_line_has_its_number_in_the_file_whatever_is_left_out() {
    let numbers = |html: String| {
        let lines = html.split(" data-line=\"").skip(1);
        Vec::from_iter(lines.map(|line| line.split('"').next().unwrap())).join(" ")
    };
    let whole = listed("code merge", |_| {});
    assert_eq!(numbers(whole), "3 4 5 6 12 13 14 15 16 18 20 21");
    let method = listed("code merge", |merge| {
        merge.item = Some("Table::probe".into())
    });
    assert_eq!(numbers(method), "13 16 17 18 19 20");
    assert_eq!(numbers(listed("code lib.rs:step", |_| {})), "18");
}

#[test]
fn a_listing_and_the_comparer_show_the_types_the_build_and_the_set_up() {
    for directive in ["code merge", "compare bubble, merge"] {
        let html = listed(directive, |merge| {
            with_set_up(merge);
            merge.item = Some("Table::probe".into());
            (merge.types, merge.build) = (Some("fx::Hasher<u64>".into()), Some("native".into()));
        });
        let parts = [
            "Compiled for fx:: Hasher<u64> . From the build native , which adds -C target-cpu=native .",
            "} Set-up, off the clock Compiled for Vec<u8> . Fills it. lib.rs fn fill<T>()",
        ];
        assert_has(&words(&html), &parts);
    }
}

#[test]
fn a_set_up_in_a_file_that_is_listed_whole_is_named_and_not_repeated() {
    let text = words(&listed("code merge", with_set_up));
    assert_has(
        &text,
        &["fill is the set-up, which is off the clock. The set-up is compiled for Vec<u8>"],
    );
    assert_eq!(text.matches("fn fill").count(), 1);
}

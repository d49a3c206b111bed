use super::*;
use crate::results::model::{Run, Suite};

/// An implementation's listing, and then its helpers'.
fn listings(project: &Project, workspace: &Workspace, entry: (&str, &str, &str)) -> Vec<String> {
    let traced = project.trace(workspace, entry);
    let implementation = record(entry.0, &traced);
    let suite = Suite {
        runs: vec![Run {
            watches: Vec::from_iter(traced.watch),
            ..Run::default()
        }],
        ..Suite::default()
    };
    let repository = project.repository();
    let own = repository.listing(&implementation).unwrap();
    let helpers = repository.helper_listings(&suite, &implementation).unwrap();
    own.into_iter()
        .chain(helpers)
        .map(|listing| listing.text)
        .collect()
}

#[test]
fn a_listing_is_the_function_the_closure_or_a_file_about_nothing_else() {
    let project = Project::new();
    let workspace = project.workspace();
    let own = |at: usize| listings(&project, &workspace, IMPLEMENTATIONS[at]).remove(0);
    assert!(
        own(0).starts_with("/// Sorts first.\npub fn by_sorting") && own(0).ends_with("items\n}")
    );
    assert_eq!(
        own(3),
        "//! Radix.\npub fn sort(_: &mut [u64]) { pass(8) }\nfn pass(_: u8) {}"
    );
    assert!(own(4).starts_with("pub fn with<H: Hash>"));
    assert!(own(6).starts_with(
        "impl Table {\n    /// Probes.\n    pub fn probe(items: &[u64]) -> u8 {\n        Self"
    ));
    assert_eq!(own(8), "|table| {\n    table.size() + 59\n}");
}

#[test]
fn helpers_show_only_what_is_reached() {
    let project = Project::new();
    let workspace = project.workspace();
    assert_eq!(listings(&project, &workspace, IMPLEMENTATIONS[0]).len(), 1);
    let fx = listings(&project, &workspace, IMPLEMENTATIONS[4]).concat();
    assert!(
        fx.matches("* 31").count() == 1 && !fx.contains("Sip"),
        "{fx}"
    );
    let hashing = listings(&project, &workspace, IMPLEMENTATIONS[1]);
    assert_eq!(
        hashing.last().unwrap(),
        "pub fn scramble(x: u64) -> u64 { x ^ 61 }"
    );
}

#[test]
fn the_right_one_of_several_namesakes_is_listed() {
    let project = Project::new();
    project.write(
        "dedup/benches/dedup.rs",
        "
        fn by_sorting() { 1 }
        fn main() {
            fn nested() { 2 }
            a.add(implementation!(\"same\", |_| 3));
            b.add(implementation!(\"same\", |_| 4));
            c.add(implementation!(nested))
                .add(implementation!(by_sorting))
                .add(implementation!(dedup::by_sorting))
                .add(implementation!(<dedup::Sip as dedup::Hash>::of))
                .add(implementation!(in_place <[u64]>::reverse))
        }
    ",
    );
    let workspace = project.workspace();
    for (mark, type_name, expected) in [
        ("(by_sorting", "dedup::by_sorting", "{ 1 }"),
        ("dedup::by_sorting", "dedup::by_sorting", "Sorts first"),
        ("(nested", "dedup::main::nested", "fn nested() { 2 }"),
        ("| 3", "dedup::main::{{closure}}", "|_| 3"),
        ("| 4", "dedup::main::{{closure}}", "|_| 4"),
        ("Sip", "<dedup::Sip as dedup::Hash>::of", "* 37"),
        (
            "reverse",
            "core::slice::<impl [u64]>::reverse",
            "<[u64]>::reverse",
        ),
    ] {
        let own = listings(&project, &workspace, ("name", mark, type_name)).remove(0);
        assert!(
            own.contains(expected) && own.lines().count() < 7,
            "{mark}: {own}"
        );
    }
}

#[test]
fn without_cargo_the_package_itself_is_still_traced() {
    let project = Project::new();
    project.write("dedup/Cargo.toml", "[package]\nname = \"dedup\"\n[broken");
    let traced = project.trace(&project.workspace(), IMPLEMENTATIONS[0]);
    assert_eq!(traced.source.as_deref(), Some("../dedup/src/lib.rs"));
}

#[test]
fn any_cut_or_gap_in_a_file_is_read_without_a_panic() {
    let text = [LIBRARY, TABLES, BENCH].concat();
    let words: Vec<&str> = text.split_inclusive([' ', '\n']).collect();
    for at in 0..words.len() {
        for damaged in [
            words[..at].concat(),
            words[..at].concat() + &words[at + 1..].concat(),
        ] {
            let file = crate::sources::item::SourceFile::parse(&damaged).unwrap();
            assert!(
                file.items
                    .iter()
                    .all(|item| file.text.get(item.range.clone()).is_some())
            );
        }
    }
}

use std::time::{Duration, SystemTime};

use super::*;

const LIB: &str = "dedup/src/lib.rs";
const TABLES: &str = "dedup/src/tables/mod.rs";
const BENCH: &str = "dedup/benches/dedup.rs";

#[test]
fn an_edit_outdates_exactly_those_that_may_run_it() {
    let project = Project::new();
    let watches = project.watches(&IMPLEMENTATIONS);
    for (path, from, to, stale) in [
        (LIB, "sort_unstable", "sort", "sorting"),
        (
            LIB,
            "pub fn by_sorting",
            "#[inline] pub fn by_sorting",
            "sorting",
        ),
        (LIB, "fn by_sorting", "fn renamed", "sorting"),
        (LIB, "= 16", "= 17", "hashing"),
        (LIB, "HashSet as", "BTreeSet as", "hashing"),
        (LIB, "<< 1", "<< 2", "hashing"),
        (
            LIB,
            "const SPARE",
            "const LIMIT: u64 = 1; const SPARE",
            "hashing",
        ),
        (LIB, "* 31", "* 33", "fx"),
        (
            LIB,
            "pub struct Sip;",
            "pub struct Sip; impl Drop for Sip {}",
            "sip",
        ),
        (LIB, "items[0]", "items[1]", "fx sip"),
        (LIB, "radix::sort as", "radix::pass as", "radix"),
        ("dedup/src/macros.rs", "doubled($x)", "$x", "hashing"),
        ("dedup/src/radix.rs", "(8)", "(9)", "radix"),
        (TABLES, "99", "98", "hashing"),
        (TABLES, "41", "42", "chain"),
        (TABLES, "43", "44", "chain"),
        (TABLES, "47", "48", "closure"),
        (TABLES, "53", "54", "probe"),
        ("dedup/src/tables/primes.txt", "5", "7", "probe"),
        ("mix/src/lib.rs", "61", "62", "hashing"),
        (BENCH, "59", "60", "closure"),
        (BENCH, "in_place", "consuming", "radix"),
        (BENCH, "[7;", "[8;", "inputs"),
        (BENCH, "\"random\"", "\"sevens\"", "inputs"),
        ("dedup/data/words.txt", "two", "three", "inputs"),
    ] {
        assert_eq!(
            project.outdated_by(&watches, path, from, to),
            stale,
            "{from}"
        );
    }
}

#[test]
fn comments_layout_tests_and_new_rivals_outdate_nothing() {
    let project = Project::new();
    let watches = project.watches(&IMPLEMENTATIONS);
    let first_two =
        "use std::collections::{BTreeSet, HashSet as Set};\nuse mixing::scramble as mix;";
    for (path, from, to) in [
        (LIB, "/// Sorts first.", "// Why.\n\n/// Sorts."),
        (LIB, "use std", "\u{feff}//! Über.\r\nuse std"),
        (LIB, "where T: Ord {", "\nwhere\n    T: Ord,\n{"),
        (LIB, "{ return 0 }", "{\n return 0;\n }"),
        (LIB, "assert!(true)", "panic!()"),
        (LIB, "fn doubled", "pub(crate) fn doubled"),
        (
            LIB,
            first_two,
            "use mixing::scramble as mix; use std::collections::{HashSet as Set, BTreeSet, VecDeque,};",
        ),
        (
            LIB,
            "mod radix;",
            "mod radix; mod new; pub use new::*; pub fn by_luck() {}",
        ),
        (TABLES, "fn new", "fn other() {} fn new"),
        ("mix/src/lib.rs", "67", "68"),
        (
            BENCH,
            ".run()",
            ".add(implementation!(\"new\", |_| 0)).run()",
        ),
        (BENCH, "up_to(10)", "up_to(20)"),
    ] {
        assert_eq!(project.outdated_by(&watches, path, from, to), "", "{to}");
    }
}

#[test]
fn a_file_that_is_cut_short_outdates_its_users() {
    let project = Project::new();
    let watches = project.watches(&IMPLEMENTATIONS);
    assert_eq!(
        project.outdated_by(&watches, "mix/src/lib.rs", "67 }", ""),
        "hashing"
    );
}

#[test]
fn a_named_folder_is_watched_with_the_files_that_come_later() {
    let project = Project::new();
    project.write("corpus/a.json", "{}");
    let site = project.site("Study::new");
    let watch = project
        .workspace()
        .inputs(&site, &["../corpus".into()])
        .unwrap();
    let is_stale = || CurrentFiles::new(&project.repository()).differ_from(&watch);
    project.write("corpus/.DS_Store", "");
    assert!(!is_stale());
    project.write("corpus/more/b.json", "[]");
    assert!(is_stale());
}

#[test]
fn an_old_program_does_not_vouch_for_new_code() {
    let project = Project::new();
    let workspace = project.workspace();
    project.trace(&workspace, IMPLEMENTATIONS[0]);
    assert_eq!(workspace.changed_since(SystemTime::now()), None);
    let earlier = SystemTime::now() - Duration::from_secs(3600);
    assert!(workspace.changed_since(earlier).is_some());
}

#[test]
fn embedded_files_are_traced_by_type_name_and_judged_on_disk() {
    let project = Project::new();
    let files = [
        (
            "mod.rs",
            "mod deck; declare!(one, two); pub(crate) use deck::Deck;",
        ),
        (
            "deck.rs",
            "pub struct Deck; impl Deck { pub fn faces(&self) -> u8 { 1 } }",
        ),
        (
            "one.rs",
            "use super::Deck; pub fn solve(deck: &Deck) -> u8 { deck.faces() }",
        ),
        ("two.rs", "pub fn solve() -> u8 { 2 } pub fn memory() {}"),
        (
            "study.rs",
            "const SEED: u8 = 3;\nfn study() { Study::new(SEED) }",
        ),
    ];
    let files = files.map(|(name, text)| (format!("src/puzzles/cards/{name}"), text.to_owned()));
    for (path, text) in &files {
        project.write(&format!("notebook/{path}"), text);
    }
    let workspace = Workspace::embedded(files.into(), &project.path("notebook"));
    let site = |file: &str| Site {
        file: format!("/build/src/puzzles/{file}"),
        line: 2,
        column: 1,
    };
    let mut watches = Vec::from_iter(workspace.inputs(&site("cards/study.rs"), &[]));
    for name in ["one", "two"] {
        let origin = Origin {
            type_name: format!("benchbook::puzzles::cards::{name}::solve"),
            site: site("puzzle.rs"),
        };
        let traced = workspace.implementation(name, &origin);
        assert_eq!(traced.source, Some(format!("src/puzzles/cards/{name}.rs")));
        assert_eq!(traced.item, None);
        watches.extend(traced.watch);
    }
    for (file, from, stale) in [
        ("deck", "1", "one"),
        ("two", "2", "two"),
        ("study", "3", "inputs"),
        ("mod", "two", ""),
    ] {
        let path = format!("notebook/src/puzzles/cards/{file}.rs");
        assert_eq!(project.outdated_by(&watches, &path, from, "0"), stale);
    }
}

#[test]
fn the_digest_of_items_is_the_documented_one() {
    let file = crate::sources::item::SourceFile::parse("pub fn f() {} fn g() {}").unwrap();
    // printf 'f\0fn\0f\0(\0)\0{\0}\0\1' | sha256sum
    assert_eq!(file.digest(&["f".into()].into()), "32fe7490f138e39e");
}

#[test]
fn line_ends_count_only_in_binary_files() {
    let project = Project::new();
    let (words, site) = ("dedup/data/words.txt", project.site("Study::new"));
    // The long line puts its line end across two reads.
    let long = format!("{}\nb\n", "a".repeat(8191));
    for (text, from, to, stale) in [
        (&*long, "\nb\n", "\r\nb\r\n", ""),
        ("a\r\nb", "\r\n", "\n", ""),
        ("a\rb", "\r", "", "inputs"),
        ("\0\n", "\n", "\r\n", "inputs"),
    ] {
        project.write(words, text);
        let watch = project.workspace().inputs(&site, &["data".into()]).unwrap();
        assert_eq!(
            project.outdated_by(&[watch], words, from, to),
            stale,
            "{to:?}"
        );
    }
}

#[test]
fn a_digest_of_version_1_still_matches_a_file_with_windows_line_ends() {
    let project = Project::new();
    project.write("notebook/data.txt", "a\r\n");
    // printf 'a\r\n' | sha256sum
    let watch = r#"{"files": [{"path": "data.txt", "digest": "8e4621379786ef42"}]}"#;
    let watch: Watch = serde_json::from_str(watch).unwrap();
    assert!(!CurrentFiles::new(&project.repository()).differ_from(&watch));
}

#[test]
fn source_past_a_limit_is_refused_and_watched_whole() {
    use crate::sources::item::SourceFile;
    for (open, close, depth, cause) in [
        ("(", ")", 100_000, "brackets nested more than 256 deep"),
        ("mod a {", "}", 20_000, "brackets nested"),
        ("mod a {", "}", 100, "modules nested too deeply"),
        ("    ", " ", 1_000_000, "longer than 4 MB"),
    ] {
        let text = open.repeat(depth) + &close.repeat(depth);
        assert!(SourceFile::parse(&text).err().unwrap().contains(cause));
    }
    let project = Project::new();
    let nested = |depth| {
        format!(
            "pub fn sort() {{ {}7{} }}",
            "(".repeat(depth),
            ")".repeat(depth)
        )
    };
    assert!(SourceFile::parse(&nested(250)).is_ok());
    project.write("dedup/src/radix.rs", &nested(300));
    let watches = project.watches(&IMPLEMENTATIONS[3..4]);
    assert_eq!(
        project.outdated_by(&watches, "dedup/src/radix.rs", "7", "8"),
        "radix inputs"
    );
}

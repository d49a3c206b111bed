//! The results format, merging and the store.

use std::fs;

use super::comparison::{Basis, Comparison};
use super::file::{parse, print};
use super::model::{Measurement, Outcome, Suite, Throughput, Timing};
use crate::results::stats::Interval;
use crate::results::store::{ResultsKind, Store, Unlisted};

/// Never edit it: every later version must open it whole.
pub(crate) const VERSION_1: &str = include_str!("../../tests/fixtures/results/v1.json");

fn as_version_2() -> String {
    VERSION_1.replace("\"version\": 1", "\"version\": 2")
}

fn find<'a>(suite: &'a Suite, id: &str) -> &'a Measurement {
    suite.measurements().find(|each| each.id == id).expect(id)
}

/// As the commands read a file of these bytes.
fn open_bytes(bytes: &[u8]) -> Result<Suite, String> {
    let folder = tempfile::tempdir().unwrap();
    let store = Store {
        root: folder.path().into(),
    };
    store.start_local().unwrap();
    fs::write(store.path(ResultsKind::Local, "sample").unwrap(), bytes).unwrap();
    let suite = store.load(ResultsKind::Local, "sample");
    suite.map(Option::unwrap).map_err(|error| error.to_string())
}

#[test]
fn version_1_keeps_its_runs() {
    let suite = parse(VERSION_1).unwrap();
    let [run, other] = &suite.runs[..] else {
        panic!("{:?}", suite.runs)
    };
    assert_eq!((&*suite.name, &*run.tool), ("sample", "written by hand"));
    assert_eq!(run.date.as_deref(), Some("2026-02-03T04:05:06.000Z"));
    assert_eq!(run.commit.as_deref(), Some("0123456789ab"));
    assert_eq!(run.digests["merge"], "4393e1e4b2c1259e");
    assert_eq!((run.quick, other.quick), (false, true));
    assert_eq!((&*other.method, &other.machine), ("one run", &None));
    let control = run.control.as_ref().unwrap();
    assert_eq!(
        (&*control.id, control.first[1], control.second[1]),
        ("sort/merge/10", 102.0, 100.0)
    );
    let facts = run.machine.as_ref().unwrap().facts();
    assert_eq!(
        Vec::from_iter(facts.iter().map(|fact| &*fact.1)).join("; "),
        "Test CPU, 4 cores; L1 32 KiB, L2 1 MiB; AVX2; Test OS; madvise; rustc 1.89.0; release, opt-level 3; none"
    );
}

#[test]
fn version_1_keeps_its_measurements() {
    let suite = parse(VERSION_1).unwrap();
    let sort = &suite.groups[0];
    assert_eq!(sort.axis.as_deref(), Some("items"));
    assert_eq!(sort.work_unit.as_deref(), Some("item"));
    assert_eq!(sort.inputs[0].work, Some(10.0));
    assert_eq!(sort.inputs[0].answer.as_deref(), Some("45"));
    let merge = &sort.implementations[1];
    assert_eq!(merge.summary.as_deref(), Some("halves and merges"));
    assert_eq!(merge.source.as_deref(), Some("src/merge.rs"));
    assert_eq!(merge.helpers, ["src/shared.rs"]);

    assert_eq!(suite.measurements().count(), 12);
    let large = find(&suite, "sort/merge/1000000");
    assert_eq!((&*large.name, &*large.input), ("merge", "1000000"));
    assert_eq!(large.peak_bytes, Some(8_000_000));
    let rounds = Timing::Rounds {
        times: vec![2.51e8, 2.5e8, 2.49e8, 2.52e8, 2.48e8],
        single_call: true,
        centre: Default::default(),
    };
    let one_run = |median, interval| Outcome::Timed(Timing::OneRun { median, interval });
    for (id, outcome) in [
        ("sort/merge/1000000", Outcome::Timed(rounds)),
        (
            "sort/bubble/1000000",
            Outcome::Skipped("its time is quadratic".into()),
        ),
        (
            "sort/radix/1000000",
            Outcome::LeftOut("left out by the filter".into()),
        ),
        (
            "copy/memcpy",
            one_run(
                50.0,
                Some(Interval {
                    low: 48.0,
                    high: 52.0,
                }),
            ),
        ),
        ("copy/once", one_run(6e10, None)),
        ("copy/broken", Outcome::Failed("exit code 3".into())),
    ] {
        assert_eq!(find(&suite, id).outcome, outcome);
    }
    let [copy, radix] = ["copy/memcpy", "sort/radix/1000"].map(|id| find(&suite, id));
    assert_eq!(
        (copy.run, copy.throughput),
        (1, Some(Throughput::Bytes(1024.0)))
    );
    assert_eq!(
        (radix.run, radix.throughput),
        (0, Some(Throughput::Elements(1000.0)))
    );
}

#[test]
fn what_was_read_is_written_to_the_same_bytes() {
    assert_eq!(print(&parse(VERSION_1).unwrap()), as_version_2());
}

#[test]
fn times_are_written_to_four_digits() {
    let precise = VERSION_1
        .replace("[103.0,", "[103.04999,")
        .replace(":50.0,", ":49.9951,");
    assert_eq!(print(&parse(&precise).unwrap()), as_version_2());
}

#[test]
fn unknown_fields_are_ignored_at_every_level() {
    let extended = VERSION_1
        .replace("{\"", "{\"later\":[{}],\"")
        .replace("{\n", "{\"later\":1,\n")
        // The keys of `digests` are names, not fields.
        .replace("\"later\":[{}],\"merge\"", "\"merge\"");
    assert_eq!(open_bytes(extended.as_bytes()), parse(VERSION_1));
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let windows = format!("\u{FEFF}{}", VERSION_1.replace('\n', "\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(bytes).collect();
    // As a formatter that sorts keys leaves it.
    let sorted = serde_json::from_str::<serde_json::Value>(VERSION_1).unwrap();
    for bytes in [
        windows.clone().into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        serde_json::to_vec(&sorted).unwrap(),
    ] {
        assert_eq!(open_bytes(&bytes), parse(VERSION_1));
    }
}

#[test]
fn a_file_cut_at_any_byte_is_refused_by_name() {
    for length in 0..VERSION_1.trim_end().len() {
        let message = open_bytes(&VERSION_1.as_bytes()[..length]).unwrap_err();
        let cause = if length == 0 { "empty" } else { "cut" };
        assert!(
            message.contains("sample.json") && message.contains(cause),
            "{length}: {message}"
        );
    }
}

#[test]
fn a_newer_version_is_refused_whatever_else_has_changed() {
    let newer = r#"{"format": "benchbook-results", "version": 3, "groups": 7}"#;
    let message = open_bytes(newer.as_bytes()).unwrap_err();
    assert!(
        message.contains("version 3, newer than version 2"),
        "{message}"
    );
}

#[test]
fn a_file_that_contradicts_itself_is_refused() {
    for (from, to, cause) in [
        ("\"run\":1", "\"run\":2", "isn't listed"),
        (
            "{\"name\":\"radix\"}",
            "{\"name\":\"other\"}",
            "isn't listed",
        ),
        ("{\"name\":\"radix\"}", "{\"name\":\"bubble\"}", "twice"),
        (
            "\"name\": \"copy\"",
            "\"name\": \"sort\"",
            "group `sort` twice",
        ),
        (
            "\"once\",\"input\"",
            "\"memcpy\",\"input\"",
            "measured twice",
        ),
        ("[103.0,", "[-103.0,", "negative"),
        ("[48.0,52.0]", "[52.0,48.0]", "backwards"),
        ("\"failed\"", "\"flailed\"", "neither a time nor a reason"),
        ("src/merge.rs", "src/../../merge.rs", "outside the notebook"),
        ("src/shared.rs", "/shared.rs", "outside the notebook"),
        ("src/merge.rs", ".git/config", "hidden"),
    ] {
        let message = parse(&VERSION_1.replace(from, to)).unwrap_err();
        assert!(message.contains(cause), "{to}: {message}");
    }
}

#[test]
fn kept_measurements_stay_with_their_run_and_are_never_paired_with_new_ones() {
    let earlier = parse(VERSION_1).unwrap();
    let mut later = earlier.clone();
    later.groups.truncate(1);
    later.runs.truncate(1);
    later.runs[0].date = Some("2026-03-01".into());
    later.groups[0].measurements[0].outcome = Outcome::LeftOut("filtered".into());
    later.groups[0].measurements[2].outcome = Outcome::Failed("crashed".into());
    let merged = later.merged_with(&earlier, Unlisted::SetAside);
    assert_eq!(
        merged.displaced,
        [
            "sort/bubble/1000",
            "copy/memcpy",
            "copy/by byte",
            "copy/once"
        ]
    );
    let later = merged.suite;

    let [kept, new] = ["sort/bubble/10", "sort/merge/10"].map(|id| find(&later, id));
    assert_eq!(kept.time(), Some(103.0));
    assert_eq!(later.runs.len(), 2, "a run that nothing uses is dropped");
    assert_eq!(later.runs[kept.run], earlier.runs[0]);
    assert_eq!(
        Comparison::of(kept, new).unwrap().basis,
        Basis::SeparateRuns
    );
    assert_eq!(find(&later, "sort/bubble/1000").outcome.status(), "failed");
}

#[test]
fn a_run_of_one_target_replaces_only_that_targets_row_of_a_shared_id() {
    let suite = |rows: &[(&str, &str, f64)]| {
        let mut suite = parse(VERSION_1).unwrap();
        suite.groups.truncate(1);
        let row = |&(id, target, median): &(&str, &str, f64)| Measurement {
            target: Some(target.into()),
            outcome: Outcome::Timed(Timing::OneRun {
                median,
                interval: None,
            }),
            ..Measurement::new(
                id.into(),
                id.into(),
                "10".into(),
                Outcome::Failed(id.into()),
            )
        };
        suite.groups[0].measurements = rows.iter().map(row).collect();
        suite
    };
    let earlier = suite(&[("parse", "json", 1.0), ("parse (2)", "yaml", 2.0)]);
    let merged = suite(&[("parse", "yaml", 3.0)]).merged_with(&earlier, Unlisted::Keep);
    let merged = suite(&[("parse", "xml", 4.0)]).merged_with(&merged.suite, Unlisted::Keep);
    let times = ["parse", "parse (2)", "parse (3)"].map(|id| find(&merged.suite, id).time());
    assert_eq!(times, [Some(1.0), Some(3.0), Some(4.0)]);
    assert!(merged.displaced.is_empty());
}

#[test]
fn version_2_opens_whole() {
    let text = include_str!("../../tests/fixtures/results/v2.json");
    let suite = parse(text).unwrap();
    assert_eq!(print(&suite), text);
    let [merge, parallel, lazy] =
        ["merge", "parallel", "lazy"].map(|name| find(&suite, &format!("sort/{name}/1000")));
    assert_eq!((merge.time(), parallel.time()), (Some(110.0), Some(55.0)));
    assert_eq!(Comparison::of(merge, parallel).unwrap().ratio.value, 2.0);
    assert_eq!(Comparison::of(merge, lazy), None);
}

#[test]
fn the_manuals_example_opens() {
    let page = include_str!("../../docs/results-format.md");
    let example = page
        .split("```")
        .find_map(|block| block.strip_prefix("json"));
    let suite = parse(example.unwrap()).unwrap();
    assert_eq!(find(&suite, "radix/1000").time(), Some(4600.0));
}

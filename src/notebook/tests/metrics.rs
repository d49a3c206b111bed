//! Metrics, a second parameter and versions.

use super::crates::{crates, crates_with};
use super::relations::judged;
use super::*;
use crate::notebook::claims::Verdict::{Holds, Inconclusive, Refuted};
use crate::notebook::starter;
use crate::report::{rows, suite, summary};
use crate::results::merge::Unlisted;
use crate::results::model::Outcome;

const PLACE: &str = "at 1e4 where `level %` is 9";

fn read(directive: &str) -> String {
    let directive = directive.replace("PLACE", PLACE);
    reads(&reference(crates()), &format!("{{{{#{directive}}}}}"))
}

#[test]
fn figures_tables_and_captions_name_their_metric_and_value() {
    assert_eq!(read("metric size of tight PLACE"), "2 kB");
    assert_eq!(read("metric `net gain` of tight PLACE"), "−2 dB");
    assert_eq!(read("time tight PLACE"), "80.0 ns");
    assert_eq!(
        read("time tight where `level %` is 1.0 in pack/text at 1e4"),
        "20.0 ns"
    );
    assert_has(
        &read("table PLACE"),
        &["Time Size Net gain", "80.0 ns 2 kB −2 dB", "level %=9"],
    );
    assert_has(
        &read("table"),
        &["size 2 kB net gain −2 dB", "level %=1", "level %=9"],
    );
    assert_has(
        &read("chart size"),
        &["level %=9: size against bytes; lower is better."],
    );
    assert_has(
        &read("chart `net gain` of quick PLACE"),
        &["Net gain, dB", "higher is better"],
    );
    assert_has(
        &read("claim tight has a smaller size than quick PLACE"),
        &["tight has a smaller size than quick at 10k bytes where level % is 9"],
    );
    assert_has(
        &read("versions"),
        &[
            "zip-it 1.2.3 Also linked libc 0.2.1 Compiler rustc 1.95.0",
            "“native” adds -Ctarget-cpu=native",
        ],
    );
}

#[test]
fn a_claim_on_a_metric_pairs_the_seeds_and_allows_for_a_margin() {
    for (claim, expected) in [
        ("tight has a smaller size than quick", Holds),
        ("tight has larger size than quick", Refuted),
        ("tight has a higher `net gain` than quick", Holds),
        ("tight has lower `net gain` than quick", Refuted),
    ] {
        assert_eq!(
            judged(crates(), &format!("{claim} {PLACE}")).0,
            expected,
            "{claim}"
        );
    }
    let claim = "tight has a smaller size than quick from 100 where `level %` is 9";
    for (size, margin, expected) in [
        (2000.0, Some(3500.0), Inconclusive),
        (5000.0, None, Refuted),
    ] {
        let mut suite = crates();
        let reading = suite.groups[1].measurements[3]
            .metrics
            .get_mut("size")
            .unwrap();
        (reading.values, reading.margin) = (vec![size], margin);
        let (verdict, measured) = judged(suite, claim);
        assert_eq!(verdict, expected);
        assert_has(&measured, &["against 5 kB", "at 10k bytes"]);
    }
}

#[test]
fn a_chart_against_a_parameter_has_lines_for_numbers_and_bars_for_words() {
    let chart = "{{#chart against `level %` at 1e4}}";
    let lines = body(&reference(crates()), chart);
    assert_eq!(lines.matches("<figure").count(), 1);
    assert!(lines.contains("Line chart"));
    assert_has(
        &words(&lines),
        &[
            "text: time against level % at 10k bytes",
            "level % 9, tight at 10k bytes: 80.0 ns",
        ],
    );
    assert_has(
        &read("chart size against `level %`"),
        &["size against level % at 100 bytes", "at 10k bytes"],
    );
    assert_eq!(read("chart against bytes"), read("chart"));

    let mut suite = crates();
    suite.groups[1].parameter.as_mut().unwrap().value = "best".into();
    let bars = body(&reference(suite), chart);
    assert!(bars.contains("Bar chart"));
    assert_has(&words(&bars), &["tight, best"]);
}

#[test]
fn a_slip_gets_the_words_that_were_meant() {
    for (directive, advice) in [
        (
            "time tight at 100",
            "where `level %` is 1; choose from `1`, `9`",
        ),
        (
            "time tight at 100 where level is 1",
            "did you mean `level %`?",
        ),
        (
            "time tight at 100 where `level %` is 5",
            "choose from `1`, `9`",
        ),
        ("chart against levels", "did you mean `level %`?"),
        ("metric sise of tight PLACE", "did you mean `size`?"),
        (
            "claim tight has a smaller sise than poor PLACE",
            "did you mean `size`?",
        ),
        ("chart sise against time", "did you mean `size`?"),
        ("chart bar", "did you mean `bars`?"),
        ("chart througput of quick", "did you mean `throughput`?"),
        (
            "chart speed-up over quick",
            "{{#chart speedup over quick}}?",
        ),
        (
            "claim quick is 3x faster than poor",
            "{{#claim quick is at least 3x faster than poor}}?",
        ),
        (
            "claim quick is fastest overall",
            "{{#claim quick is the fastest overall}}?",
        ),
        (
            "claim quick is faster then poor",
            "{{#claim quick is faster than poor}}?",
        ),
        ("speedup quick vs poor", "{{#speedup quick over poor}}?"),
        ("time quick 100", "{{#time quick at 100}}?"),
        ("versions where `level %` is 1", "takes no `where`"),
        (
            "claim tight has a smaller size than poor overall",
            "claims about time",
        ),
    ] {
        let directive = format!("{{{{#{}}}}}", directive.replace("PLACE", PLACE));
        assert_has(
            &errors(&reference(crates()), &directive).concat(),
            &[advice],
        );
    }
}

#[test]
fn an_implementation_may_have_the_name_of_a_new_word() {
    for name in ["where", "against", "time", "overall"] {
        let text = file::print(&crates()).replace("\"poor\"", &format!("\"{name}\""));
        let results = reference(file::parse(&text).unwrap());
        for form in [
            "chart NAME",
            "chart NAME at 100",
            "table NAME at 100",
            "chart quick, NAME",
        ] {
            let directive = format!("{{{{#{}}}}}", form.replace("NAME", name));
            let page = reads(&results, &directive);
            assert!(
                page.contains("90.0 ns") && !page.contains("tight"),
                "{directive}"
            );
        }
    }
}

#[test]
fn reports_show_the_metrics() {
    let suites = [crates()];
    assert_has(
        &suite::aligned(&suites),
        &["size  net gain", "2 kB     −2 dB"],
    );
    assert_has(&summary::aligned(&suites), &["bytes: size", "2 kB"]);
    let json: serde_json::Value = serde_json::from_str(&rows::json(&suites, None)).unwrap();
    assert_eq!(json[0]["metrics"]["size"]["value"], 5000.0);
    let csv = rows::csv(&suites, None);
    let lines = Vec::from_iter(csv.lines());
    assert!(
        lines[0]
            .ends_with("metrics.size.value,metrics.size.low,metrics.size.high,metrics.size.unit")
    );
    assert!(lines[1].ends_with(",dB,5000.0,5000.0,5000.0,B"), "{csv}");
}

#[test]
fn kept_readings_stay_listed_unless_their_unit_has_changed() {
    let mut newer = crates_with("tight", Outcome::LeftOut("filter".into()));
    for group in &mut newer.groups {
        group.metrics.pop();
        group.metrics[0].unit = "bits".into();
        for case in &mut group.measurements {
            case.metrics.remove("net gain");
        }
    }
    for unlisted in [Unlisted::Keep, Unlisted::SetAside] {
        let mut newer = newer.clone();
        newer.groups.remove(0);
        let merged = newer.merged_with(&crates(), unlisted).suite;
        let group = file::parse(&file::print(&merged))
            .unwrap()
            .groups
            .pop()
            .unwrap();
        assert_eq!(
            Vec::from_iter(group.measurements[3].metrics.keys()),
            ["net gain"]
        );
        assert_eq!(group.metrics[0].unit, "bits");
        assert_eq!(group.parameter.unwrap().value, "9");
    }
}

#[test]
fn a_starter_uses_what_the_study_has_and_its_claims_hold() {
    let chapter = starter::chapter(&crates());
    assert_has(
        &chapter,
        &[
            "{{#ranking}}",
            "{{#claim quick is the fastest overall}}",
            "{{#chart against `level %` at 10000}}",
            "{{#claim tight has a smaller size than poor at 10000 where `level %` is 9}}",
            "{{#chart size against time at 10000 where `level %` is 9}}",
            "{{#versions}}",
        ],
    );
    assert_eq!(chapter.matches("{{#table").count(), 1);
    assert!(!chapter.contains("Memory"));
    let (_, findings) = expanded(&reference(crates()), &chapter);
    assert_eq!(findings.errors, []);
    assert!(
        findings
            .claims
            .iter()
            .all(|claim| claim.complaint().is_none())
    );
}

#[test]
fn a_starter_lists_shared_code_once() {
    let chapter = |items: [&str; 3]| {
        let mut suite = crates();
        suite.groups[1].parameter.as_mut().unwrap().kind = "binary".into();
        for group in &mut suite.groups {
            for (implementation, item) in group.implementations.iter_mut().zip(items) {
                implementation.source = Some("lib.rs".into());
                implementation.item = Some(item.into());
            }
        }
        let chapter = starter::chapter(&suite);
        let lists = |line: &&str| line.starts_with("{{#code") || line.starts_with("{{#compare");
        Vec::from_iter(chapter.lines().filter(lists)).concat()
    };
    assert_eq!(
        chapter(["a", "a", "b"]),
        "{{#code quick, poor at 10000 where `level %` is 1}}"
    );
    assert_eq!(
        chapter(["a", "b", "c"]),
        "{{#compare quick, tight where `level %` is 1}}"
    );
}

#[test]
fn a_chart_against_time_joins_the_best_trade_offs() {
    for metric in ["size", "`net gain`"] {
        let page = body(
            &reference(crates()),
            &format!("{{{{#chart {metric} against time {PLACE}}}}}"),
        );
        let best = page
            .split("The best: ")
            .nth(1)
            .unwrap()
            .split('"')
            .next()
            .unwrap();
        assert!(
            best.starts_with("quick") && best.contains("tight") && !best.contains("poor"),
            "{best}"
        );
        assert_has(&words(&page), &["poor at 10k bytes"]);
    }
    let page = read("chart `net gain` against time at 100 where `level %` is 1");
    assert_has(
        &page,
        &["the top left is best. No other beats tight on either."],
    );
}

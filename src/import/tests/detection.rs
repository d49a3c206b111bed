//! Telling the formats apart, and naming those that aren't read.

use serde_json::Value;

use super::*;
use crate::results::model::Throughput;

#[test]
fn cargo_criterions_messages_give_its_own_medians_and_groups() {
    let text = fixture_text("cargo-criterion/1.1.json");
    let suite = read(&format!(
        "{{\"reason\":\"build-finished\"}}\n   Compiling\n{text}"
    ));
    assert_eq!(
        layout(&suite),
        [
            "sum: looped | formula @ 100 | 10000",
            "search: linear | binary",
            "? : parse a number | format a list"
        ]
    );
    for message in text.lines().map(|line| line.parse::<Value>().unwrap()) {
        if let Some(id) = message["id"].as_str() {
            assert_median(
                find(&suite, id),
                message["median"]["estimate"].as_f64().unwrap(),
            );
        }
    }
    assert_eq!(
        find(&suite, "sum/looped/100").throughput,
        Some(Throughput::Elements(100.0))
    );
    assert_refused(&text[..text.len() - 20], "cut short at line 12");
    assert_refused(&text.replace("\"ns\"", "\"cycles\""), "measured in cycles");
}

#[test]
fn json_is_found_amid_what_was_logged() {
    for (name, log) in [
        ("gbench/1.7.json", "warning: it's \"odd\n{not json}\n"),
        (
            "hyperfine/v1-scan.json",
            "Benchmark 1: a\n  Time (mean ± σ): 1 ms\n",
        ),
    ] {
        let text = fixture_text(name);
        assert_eq!(read(&format!("{log}{text}\ndone\n")), read(&text));
        assert_refused(&format!("{log}{{\n\"results\": [,"), "damaged at line 4");
        assert_refused(&format!("{text}\n{text}"), "a second report");
    }
    let first = r#"{"command": "a", "times": [1]}"#;
    let piped =
        format!("{{\"results\": [{first}]}}\nBenchmark 2\n{{\"results\": [{first}, {first}]}}");
    assert_eq!(layout(&read(&piped)), [": a | a (2)"]);
}

#[test]
fn a_valid_file_of_another_kind_is_named_with_the_way_out() {
    for (text, kind, way_out) in [
        (
            "running 0 tests\nsum    time:   [1.1 ns 1.2 ns 1.3 ns]\n",
            "criterion's console",
            "target/criterion",
        ),
        (
            "group    a\n-----    -\nsum      1.00  1.2±0.01ns\n",
            "critcmp",
            "target/criterion",
        ),
        (
            r#"{"name": "a", "benchmarks": {"sum": {"criterion_benchmark_v1": {}}}}"#,
            "critcmp",
            "target/criterion",
        ),
        (
            "BenchmarkSum-8 \t 1000 \t 12.5 ns/op\nPASS\n",
            "Go's",
            "own format",
        ),
        (
            r#"[{"benchmark": "a.b", "primaryMetric": {}}]"#,
            "JMH",
            "own format",
        ),
        (
            "Benchmark  Mode  Cnt  Score  Error  Units\na.b  avgt  5  1.0  ns/op\n",
            "JMH",
            "own format",
        ),
        (
            r#"{"machine_info": {}, "benchmarks": [{"name": "a", "stats": {}}]}"#,
            "pytest-benchmark",
            "own format",
        ),
        (
            "Benchmark   Time   CPU   Iterations\nBM_a  5 ns  5 ns  100\n",
            "Google Benchmark's console",
            "--benchmark_out",
        ),
        (
            "command,mean,stddev\ntrue,1,0\n",
            "hyperfine's CSV",
            "--export-json",
        ),
        (
            "Benchmark 1: a\n  Time (mean ± σ):  1 ms\n",
            "hyperfine's report",
            "--export-json",
        ),
        ("name;time\na;1\n", "CSV", "own format"),
        (
            "test a ... bench: 12 cycles/iter (+/- 1)\n",
            "cycles",
            "wall clock",
        ),
    ] {
        let message = refusal(try_read(text), "saved.out");
        assert!(
            message.contains(kind) && message.contains(way_out),
            "{message}"
        );
        assert!(
            !message.contains("damaged") && !message.contains(FORMATS),
            "{message}"
        );
    }
}

#[test]
fn a_known_cause_comes_without_the_list_of_formats() {
    let ours = fixture_text("results/v1.json");
    let folder = tempfile::tempdir().unwrap();
    for (name, text, cause) in [
        (
            "a.json",
            ours.replacen("  \"runs\"", "<<<<<<< HEAD\n  \"runs\"", 1),
            "merge conflict at line 5",
        ),
        (
            "a.json",
            ours.replace("\"version\": 1", "\"version\": 99"),
            "upgrade",
        ),
        (
            "a.json",
            r#"{"schema_version": 9, "results": []}"#.into(),
            "upgrade",
        ),
        ("b/new/sample.json", String::new(), "disk is full"),
    ] {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, text).unwrap();
        std::fs::write(
            path.with_file_name("benchmark.json"),
            r#"{"group_id": "b"}"#,
        )
        .unwrap();
        let opened =
            crate::import::open::open_one(&folder.path().join(name.split('/').next().unwrap()));
        let message = refusal(opened, ".json");
        assert!(
            message.contains(cause) && !message.contains(FORMATS),
            "{message}"
        );
    }
}

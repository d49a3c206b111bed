//! Which saved measurement, of which benchmark, a row stands for.

use std::fs;

use serde_json::json;
use tempfile::{TempDir, tempdir};

use super::*;
use crate::import::Saved;
use crate::import::open::{open_one, open_saved};

/// A criterion folder of (benchmark, baseline, one call's time in each sample).
fn saved(records: &[(&str, &str, &[f64])]) -> TempDir {
    let folder = tempdir().unwrap();
    for &(id, baseline, times) in records {
        let record = folder.path().join(id).join(baseline);
        fs::create_dir_all(&record).unwrap();
        let mut parts = id.split('/');
        let identity = json!({ "group_id": parts.next(), "function_id": parts.next() });
        let sample = json!({ "iters": vec![1.0; times.len()], "times": times });
        fs::write(record.join("benchmark.json"), identity.to_string()).unwrap();
        fs::write(record.join("sample.json"), sample.to_string()).unwrap();
    }
    folder
}

fn times(folder: &TempDir, suffix: &str) -> Result<Vec<(String, f64)>> {
    let path = format!("{}{suffix}", folder.path().display());
    let suite = open_one(Path::new(&path))?;
    let time = |row: &Measurement| (row.id.clone(), row.time().unwrap());
    Ok(measurements(&suite).map(time).collect())
}

#[test]
fn a_baseline_is_read_whole_by_its_name_and_never_as_a_benchmark() {
    let folder = saved(&[
        ("parse", "new", &[1.0]),
        ("parse", "feature/x", &[2.0]),
        ("parse", "feature/new", &[3.0]),
        ("parse", "parse/fix", &[4.0]),
        ("parse", "v@1", &[5.0]),
        ("sort/radix", "new", &[6.0]),
        ("sort/radix", "feature/x", &[7.0]),
        ("sort/radix", "x", &[8.0]),
    ]);
    let parse = |time| ("parse".to_owned(), time);
    let radix = |time| ("sort/radix".to_owned(), time);
    let read = |suffix| times(&folder, suffix).unwrap();
    assert_eq!(read(""), [parse(1.0), radix(6.0)]);
    assert_eq!(read("@new"), read(""));
    assert_eq!(read("@feature/x"), [parse(2.0), radix(7.0)]);
    assert_eq!(read("@x"), [radix(8.0)]);
    assert_eq!(read("@parse/fix"), [parse(4.0)]);
    assert_eq!(read("@v@1"), [parse(5.0)]);
    assert_eq!(read("/parse/feature/x"), [parse(2.0)]);
    let refusal = times(&folder, "@mian").unwrap_err().to_string();
    assert!(refusal.contains("no baseline `mian`"), "{refusal}");
}

#[test]
fn no_baseline_stands_in_where_the_latest_run_is_asked_for() {
    let folder = saved(&[("gone", "main", &[1.0]), ("gone", "feature/x", &[2.0])]);
    let status = |path: &Path| {
        let suites = open_saved(path, Saved::Latest).unwrap();
        let statuses = measurements(&suites[0]).map(|row| row.outcome.status());
        statuses.collect::<Vec<_>>()
    };
    assert_eq!(status(folder.path()), ["skipped"]);
    assert_eq!(status(&folder.path().join("gone/main")), ["ok"]);
}

#[test]
fn a_sample_that_criterion_invented_counts_for_nothing() {
    let folder = saved(&[
        ("invented", "new", &[6e9, 6e9f64.next_up()]),
        ("placeholder", "new", &[1e6, 1e6]),
        ("measured", "new", &[6e9, 6.001e9]),
    ]);
    let suite = open_one(folder.path()).unwrap();
    assert_median(find(&suite, "invented"), 6e9);
    assert_eq!(interval(find(&suite, "invented")), None);
    assert_eq!(find(&suite, "placeholder").time(), None);
    assert!(interval(find(&suite, "measured")).is_some());
}

#[test]
fn libtest_rows_know_their_bench_target() {
    for name in ["plain", "colour"] {
        let suite = read(&fixture_text(&format!("libtest/{name}.txt")));
        let target = |id| find(&suite, id).target.as_deref();
        assert_eq!(target("setup"), Some("sums"));
        assert_eq!(target("setup (2)"), Some("other"));
    }
}

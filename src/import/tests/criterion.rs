use std::fs;

use serde_json::json;
use tempfile::tempdir;

use super::*;
use crate::import::criterion_folder;
use crate::results::model::Throughput;

fn open(path: &Path) -> Suite {
    criterion_folder(path).inspect(assert_sound).unwrap()
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(|entry| entry.unwrap()) {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy(&entry.path(), &target);
        } else {
            fs::copy(entry.path(), target).unwrap();
        }
    }
}

/// Saves one call's time for each sample.
fn save(record: &Path, id: &str, times: &[f64]) {
    fs::create_dir_all(record).unwrap();
    let identity = json!({ "group_id": id });
    let sample = json!({ "iters": vec![1.0; times.len()], "times": times });
    fs::write(record.join("benchmark.json"), identity.to_string()).unwrap();
    fs::write(record.join("sample.json"), sample.to_string()).unwrap();
}

#[test]
fn identity_comes_from_the_files_and_not_the_mangled_folders() {
    let suite = open(&fixture("criterion/0.8"));
    let long = "x".repeat(64);
    assert_eq!(
        layout(&suite),
        [
            "? : alone | apart",
            &format!("names: base | new | report | {long}A | {long}B @  | foo/bar"),
            "sum: loop | wide @ 1KiB | 1MiB",
        ]
    );
    // The saved baseline adds no row, and neither does the size that `wide` lacks.
    assert_eq!(measurements(&suite).count(), 10);
    let throughput = |id| find(&suite, id).throughput;
    assert_eq!(
        throughput("names/base/foo/bar"),
        Some(Throughput::Elements(3.0))
    );
    assert_eq!(throughput("sum/loop/1KiB"), Some(Throughput::Bytes(1024.0)));
}

#[test]
fn old_and_new_layouts_in_one_folder_give_criterions_own_medians() {
    let folder = tempdir().unwrap();
    for version in ["0.2.3", "0.3.0", "0.8"] {
        copy(&fixture("criterion").join(version), folder.path());
    }
    let suite = open(folder.path());
    assert_eq!(measurements(&suite).count(), 15);
    for group in [
        "rivals: once | twice",
        "sweep: sweep @ 2 | 10",
        "count: loop @ 8",
    ] {
        assert!(layout(&suite).contains(&group.into()), "{group}");
    }
    let ids = ["sweep/2", "count/loop/8", "alone", "sum/wide/1MiB"];
    for id in ids {
        fs::remove_file(folder.path().join(id).join("new/sample.json")).unwrap();
    }
    let from_estimates = open(folder.path());
    for id in ids {
        assert_median(find(&suite, id), find(&from_estimates, id).time().unwrap());
        assert!(
            interval(find(&suite, id))
                .and(interval(find(&from_estimates, id)))
                .is_some()
        );
    }
}

#[test]
fn a_project_its_target_and_any_subfolder_give_the_same_ids() {
    let project = tempdir().unwrap();
    let at = |path: &str| project.path().join(path);
    copy(&fixture("criterion/0.2.3"), &at("target/criterion"));
    save(&at("target/elsewhere/other/new"), "not criterion's", &[1.0]);
    for path in ["", "target", "target/criterion"] {
        assert_eq!(open(&at(path)), open(&fixture("criterion/0.2.3")), "{path}");
    }
    for path in ["sweep", "sweep/2", "sweep/2/new"] {
        let suite = open(&at("target/criterion").join(path));
        assert_eq!(find(&suite, "sweep/2").input, "2", "{path}");
    }
}

#[test]
fn the_latest_run_counts_unless_a_baseline_is_named_or_all_that_is_left() {
    let folder = tempdir().unwrap();
    let at = |path: &str| folder.path().join(path);
    for (record, time) in [("a/new", 1.0), ("a/base", 2.0), ("a/v1", 3.0)] {
        save(&at(record), "a", &[time]);
    }
    save(&at("a/base/new"), "a function called base", &[4.0]);
    assert_eq!(
        layout(&open(folder.path())),
        ["? : a function called base | a"]
    );
    assert_median(find(&open(folder.path()), "a"), 1.0);
    assert_median(find(&open(&at("a/v1")), "a"), 3.0);
    fs::remove_dir_all(at("a/new")).unwrap();
    assert_median(find(&open(folder.path()), "a"), 2.0);
}

#[test]
fn odd_samples_are_times_or_failures() {
    let folder = tempdir().unwrap();
    let cases: [(_, &[f64]); 5] = [
        ("minute", &[6e10]),
        ("zero", &[0.0; 10]),
        ("infinite", &[1.0, f64::INFINITY, 1.0]),
        ("negative", &[-1.0]),
        ("none", &[]),
    ];
    for (id, times) in cases {
        save(&folder.path().join(id).join("new"), id, times);
    }
    let suite = open(folder.path());
    for (id, median) in [("minute", 6e10), ("zero", 0.0)] {
        assert_median(find(&suite, id), median);
        assert_eq!(interval(find(&suite, id)), None);
    }
    for id in ["infinite", "negative", "none"] {
        assert!(matches!(find(&suite, id).outcome, Outcome::Failed(_)));
    }
}

#[test]
fn a_file_cut_anywhere_is_refused_by_name() {
    let folder = tempdir().unwrap();
    copy(&fixture("criterion/0.8/apart"), folder.path());
    for name in ["benchmark.json", "sample.json"] {
        let path = folder.path().join("new").join(name);
        let whole = fs::read(&path).unwrap();
        for end in 0..whole.len() {
            fs::write(&path, &whole[..end]).unwrap();
            refusal(criterion_folder(folder.path()), name);
        }
        fs::write(&path, whole).unwrap();
    }
    let sample = folder.path().join("new/sample.json");
    fs::write(&sample, "[[1,2],[1]]").unwrap();
    refusal(criterion_folder(folder.path()), "sample.json");
    fs::remove_file(&sample).unwrap();
    refusal(criterion_folder(folder.path()), "sample.json");
}

#[test]
fn a_folder_that_is_empty_or_too_deep_is_refused() {
    let folder = tempdir().unwrap();
    refusal(criterion_folder(folder.path()), "no criterion results");
    fs::create_dir_all(folder.path().join("a/".repeat(40))).unwrap();
    refusal(criterion_folder(folder.path()), "limit of 32");
}

#[cfg(unix)]
#[test]
fn links_that_loop_add_nothing() {
    let folder = tempdir().unwrap();
    save(&folder.path().join("a/new"), "a", &[1.0]);
    for (link, target) in [("a/up", ".."), ("itself", "itself"), ("b", "a")] {
        std::os::unix::fs::symlink(target, folder.path().join(link)).unwrap();
    }
    assert_eq!(layout(&open(folder.path())), [": a"]);
}

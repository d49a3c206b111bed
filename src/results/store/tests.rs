//! Storing runs without losing or leaking anything.

use std::fs;
use std::process::Command;

use super::{ResultsKind, Store, Unlisted};
use crate::results::build::Build;
use crate::results::counts::Counts;
use crate::results::model::{Machine, Outcome, Run, Suite};
use crate::results::{file, tests::VERSION_1};

fn store() -> (tempfile::TempDir, Store) {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().into();
    (folder, Store { root })
}

/// One run of the sample's first group.
fn run_on(cpu: &str, profile: &str, date: &str) -> Suite {
    let mut suite = file::parse(VERSION_1).unwrap();
    suite.groups.truncate(1);
    suite.runs.truncate(1);
    suite.runs[0].date = Some(date.into());
    suite.runs[0].machine = Some(Machine {
        cpu: Some(cpu.into()),
        profile: Some(profile.into()),
        ..Machine::default()
    });
    suite
}

#[test]
fn times_merge_on_one_machine_and_build_and_counts_on_one_profile() {
    for (cpu, profile, keeps_time, keeps_counts) in [
        ("A", "release", true, true),
        ("B", "release", false, true),
        ("A", "debug", false, false),
    ] {
        let (_folder, store) = store();
        let mut earlier = run_on("A", "release", "2026-01-01");
        earlier.groups[0].measurements[1].counts = Some(Counts::default());
        let earlier = store.save_run(earlier, Unlisted::Keep).unwrap();
        let mut later = run_on(cpu, profile, "2026-01-02");
        later.groups[0].measurements[0].outcome = Outcome::LeftOut("filtered".into());

        let stored = store.save_run(later, Unlisted::Keep).unwrap();
        let measurements = &stored.groups[0].measurements;
        assert_eq!(measurements[0].timing().is_some(), keeps_time);
        assert_eq!(stored.timing_runs().count(), 1 + usize::from(keeps_time));
        let counted_in = (measurements[1].counts.as_ref()).map(|counts| &stored.runs[counts.run]);
        assert_eq!(counted_in, keeps_counts.then_some(&earlier.runs[0]));
        let set_aside = store.root.join("results/local/set-aside/sample-1.json");
        let set_aside = fs::read_to_string(set_aside).ok();
        assert_eq!(set_aside, (!keeps_time).then(|| file::print(&earlier)));
    }
}

#[test]
fn counts_of_other_code_go_once_a_counting_run_passes_the_call_over() {
    for (is_edited, is_counted, keeps_counts) in [
        (true, true, false),
        (false, true, true),
        (true, false, true),
    ] {
        let mut earlier = run_on("A", "release", "2026-01-01");
        earlier.groups[0].measurements[1].counts = Some(Counts::default());
        let mut later = run_on("A", "release", "2026-01-02");
        later.groups[0].measurements[0].counts = is_counted.then(Counts::default);
        later.runs[0]
            .watches
            .extend(is_edited.then(Default::default));

        let merged = later.merged_with(&earlier, Unlisted::Keep).suite;
        let counts = &merged.groups[0].measurements[1].counts;
        assert_eq!(counts.is_some(), keeps_counts);
    }
}

#[test]
fn git_sees_only_the_reference() {
    let (_folder, store) = store();
    let git = |arguments: &[&str]| {
        let mut git = Command::new("git");
        let output = git.args(arguments).current_dir(&store.root).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    };
    git(&["init"]);
    let suite = store
        .save_run(run_on("A", "release", "2026"), Unlisted::Keep)
        .unwrap();
    let _lock = store.lock("testing").unwrap();
    store.save(ResultsKind::Reference, &suite).unwrap();
    let untracked = git(&["ls-files", "--others", "--exclude-standard"]);
    assert_eq!(untracked, "results/reference/sample.json\n");
}

#[cfg(unix)]
#[test]
fn only_a_linked_reference_is_written_through_its_link() {
    let (_folder, store) = store();
    let precious = store.root.join("precious");
    let link = |name: &str| {
        let path = store.root.join("results").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(&precious, path).unwrap();
    };
    fs::write(&precious, VERSION_1).unwrap();
    for name in [
        "local/.testing.lock",
        "local/.gitignore",
        "local/sample.json",
    ] {
        link(name);
    }
    let suite = run_on("A", "release", "2026");
    store.lock("testing").unwrap();
    store.save(ResultsKind::Local, &suite).unwrap();
    assert_eq!(fs::read_to_string(&precious).unwrap(), VERSION_1);

    link("reference/sample.json");
    store.save(ResultsKind::Reference, &suite).unwrap();
    assert_eq!(fs::read_to_string(&precious).unwrap(), file::print(&suite));
}

/// Whatever a run lists, and however it differs, each earlier time is afterwards stored, measured
/// again in the same way, or set aside. No suite ever mixes builds.
#[test]
fn no_run_loses_an_earlier_time() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut earlier = Suite::default();
    for day in 0..1000 {
        let mut run = run_on("A", "release", &format!("day {day}"));
        let first = &mut run.runs[0];
        match random.u8(..16) {
            0 => first.method_version = Some(2),
            1 => first.machine.as_mut().unwrap().flags = Some("-O".into()),
            _ => {}
        }
        first
            .machine
            .as_mut()
            .unwrap()
            .flags
            .get_or_insert("none".into());
        let features = if random.u8(..8) == 0 { "simd" } else { "none" };
        first.builds.push(Build {
            features: [("own".into(), features.into())].into(),
            ..Build::default()
        });
        let measurements = &mut run.groups[0].measurements;
        measurements.retain(|measurement| measurement.id == "sort/merge/10" || random.bool());
        for measurement in &mut measurements[1..] {
            match random.u8(..6) {
                0 => measurement.outcome = Outcome::LeftOut("filtered".into()),
                1 => measurement.outcome = Outcome::Failed("crashed".into()),
                _ => {}
            }
        }
        let kind = |run: &Run| (run.method_version, run.machine.clone(), run.builds.clone());
        let new_kind = kind(&run.runs[0]);
        let unlisted = [Unlisted::Keep, Unlisted::SetAside][random.usize(..2)];
        let merged = run.merged_with(&earlier, unlisted);
        let stored = merged.suite;
        assert!(stored.runs.iter().all(|run| kind(run) == new_kind));

        let has_time =
            |id| (stored.measurements()).any(|new| new.id == id && new.timing().is_some());
        let is_whole = (earlier.measurements().filter(|old| old.timing().is_some()))
            .all(|old| has_time(&*old.id) && kind(&earlier.runs[old.run]) == new_kind);
        assert_eq!(merged.displaced.is_empty(), is_whole, "day {day}");
        earlier = file::parse(&file::print(&stored)).unwrap();
    }
}

#[test]
fn a_file_of_version_1_is_set_aside_byte_for_byte() {
    let (_folder, store) = store();
    let local = store.start_local().unwrap();
    fs::write(local.join("sample.json"), VERSION_1).unwrap();
    let mut run = file::parse(VERSION_1).unwrap();
    (run.runs.iter_mut()).for_each(|run| run.method_version = Some(2));
    run.groups[0].measurements[0].outcome = Outcome::LeftOut("filtered".into());
    let stored = store.save_run(run, Unlisted::Keep).unwrap();
    assert_eq!(stored.groups[0].measurements[0].time(), None);
    let copy = fs::read_to_string(local.join("set-aside/sample-1.json"));
    assert_eq!(copy.unwrap(), VERSION_1);
}

#[test]
fn a_reader_never_sees_half_of_a_write() {
    let (_folder, store) = store();
    let long = file::parse(VERSION_1).unwrap();
    let short = Suite {
        groups: Vec::new(),
        ..long.clone()
    };
    store.save(ResultsKind::Local, &long).unwrap();
    std::thread::scope(|threads| {
        let writers = [&long, &short].map(|suite| {
            threads.spawn(|| {
                (0..20).for_each(|_| drop(store.save(ResultsKind::Local, suite).unwrap()))
            })
        });
        while writers.iter().any(|writer| !writer.is_finished()) {
            let all = store.load_all(ResultsKind::Local, super::read).unwrap();
            assert!(all.len() == 1 && [&long, &short].contains(&&all["sample"]));
        }
    });
}

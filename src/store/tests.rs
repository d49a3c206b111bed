//! Storing runs without losing or leaking anything.

use std::fs;
use std::process::Command;

use super::{ResultsKind, Store};
use crate::results::counts::Counts;
use crate::results::model::{Machine, Outcome, Suite};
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
        let earlier = store.save_run(earlier).unwrap();
        let mut later = run_on(cpu, profile, "2026-01-02");
        later.groups[0].measurements[0].outcome = Outcome::LeftOut("filtered".into());

        let stored = store.save_run(later).unwrap();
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
fn git_sees_only_the_reference() {
    let (_folder, store) = store();
    let git = |arguments: &[&str]| {
        let mut git = Command::new("git");
        let output = git.args(arguments).current_dir(&store.root).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    };
    git(&["init"]);
    let suite = store.save_run(run_on("A", "release", "2026")).unwrap();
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

//! `time`, on small shell commands. No test needs a time to be short.

use std::os::unix::process::CommandExt;
use std::process::Child;
use std::time::Duration;
use std::{fs, thread};

use crate::support::{Folder, Ran, assert_has, row};

const STORED: &str = "results/local/s.json";

fn time(folder: &Folder, options: &str, commands: &[&str]) -> Ran {
    let mut command = folder.command(format!("time s --rounds 2 {options}").trim());
    command.args(commands.iter().flat_map(|named| ["--command", named]));
    Ran::of(command.env("HOME", folder.path("home")))
}

#[test]
fn programs_are_stored_as_paired_rounds_under_their_short_names() {
    let folder = Folder::new();
    let commands = ["echo=echo {input}", "shell=sh -c 'echo $0' {input}"];
    assert_has(
        &time(&folder, "--inputs 1e5,1e4", &commands).exits(0).out,
        &["from paired rounds"],
    );
    let rows = folder.rows(STORED);
    let ids: Vec<_> = rows.iter().map(|row| row["id"].as_str().unwrap()).collect();
    assert_eq!(
        ids,
        ["s/echo/1e4", "s/shell/1e4", "s/echo/1e5", "s/shell/1e5"]
    );
    assert_eq!(rows[0]["peak_bytes"].is_u64(), cfg!(target_os = "linux"));
    assert_has(&folder.read(STORED), &["\"answer\":\"1e4\"", "\"cores\""]);
}

#[test]
fn no_home_path_is_stored() {
    let folder = Folder::new();
    let home = folder.path("home").display().to_string();
    time(
        &folder,
        &format!("--inputs {home}/a"),
        &[&format!("a=echo {home} {{input}}"), "b=ls {input}"],
    )
    .exits(1);
    let stored = folder.read(STORED);
    assert!(
        stored.contains("~/a") && !stored.contains(&home),
        "{stored}"
    );
}

#[test]
fn outputs_must_agree_with_each_other_and_from_run_to_run() {
    let folder = Folder::new();
    time(&folder, "", &["a=echo 1", "b=echo 2"])
        .exits(1)
        .says(&["s/a prints `1`", "s/b prints `2`"]);
    time(&folder, "", &["a=sh -c 'echo $$'"])
        .exits(1)
        .says(&["s/a printed something else"]);
    assert!(!folder.path(STORED).exists());
    time(&folder, "--any-output", &["a=echo 1", "b=sh -c 'echo $$'"]).exits(0);
}

#[test]
fn in_turns_a_program_that_sleeps_or_forks_is_charged_for_all_of_its_time() {
    for whole_calls in ["", "1"] {
        let folder = Folder::new();
        let mut command = folder.command("time s --rounds 2 --in-turns");
        command.args([
            "--command",
            "sleeps=sleep 0.15",
            "--command",
            "forks=sh -c 'sleep 0.15 & wait'",
        ]);
        Ran::of(command.env("BENCHBOOK_WHOLE_CALLS", whole_calls)).exits(0);
        for row in folder.rows(STORED) {
            assert!(row["time_ns"].as_f64().unwrap() >= 150e6, "{row}");
        }
    }
}

#[test]
fn a_failure_or_a_hang_is_shown_and_the_others_are_timed() {
    let folder = Folder::new();
    let commands = [
        "fine=true",
        "bad=sh -c 'echo oops >&2; exit 3'",
        "stuck=sleep 999",
        "later=mkdir once",
    ];
    time(&folder, "--time-limit 2", &commands).exits(1).says(&[
        "s/bad failed",
        "oops",
        "3 benchmarks failed",
    ]);
    let rows = folder.rows(STORED);
    assert_eq!(row(&rows, "s/fine")["status"], "ok");
    for (id, reason) in [
        ("s/bad", "status: 3"),
        ("s/stuck", "time limit of 2.00 s"),
        ("s/later", "status: 1"),
    ] {
        assert_has(row(&rows, id)["reason"].as_str().unwrap(), &[reason]);
    }
    let before = folder.read(STORED);
    time(&folder, "", &["bad=false"])
        .exits(1)
        .says(&["nothing was stored"]);
    assert_eq!(folder.read(STORED), before);
}

#[test]
fn programs_run_one_at_a_time_with_their_output_in_a_pipe() {
    let folder = Folder::new();
    let alone = "sh -c 'test -p /dev/stdout && mkdir busy && sleep 0.1 && rmdir busy'";
    let commands = [format!("a={alone}"), format!("b={alone}")];
    time(&folder, "--any-output", &[&commands[0], &commands[1]]).exits(0);
    assert_has(&folder.read(STORED), &["\"timed\":\"whole\""]);
}

/// Starts `time` in a process group of its own, and waits until its program has run so often.
fn started(folder: &Folder, options: &str, script: &str, runs: usize) -> Child {
    folder.write("program.sh", format!("echo $$ >> runs; {script}"));
    let mut command = folder.command(&format!("time s {options}"));
    let child = command
        .args(["--command", "a=sh program.sh"])
        .process_group(0)
        .spawn()
        .unwrap();
    while fs::read_to_string(folder.path("runs"))
        .unwrap_or_default()
        .lines()
        .count()
        < runs
    {
        thread::sleep(Duration::from_millis(5));
    }
    child
}

#[test]
fn a_round_with_a_pause_in_it_is_played_again() {
    let folder = Folder::new();
    // The second run is the first round's, and lasts until the pause is over.
    let script =
        "[ $(wc -l < runs) != 2 ] || until [ -e continued ]; do sleep 0.01; done; sleep 0.05";
    let child = started(&folder, "--rounds 2", script, 2);
    let pause = format!(
        "kill -s STOP {0}; kill -s CONT {0}; touch continued",
        child.id()
    );
    folder.shell(&pause).exits(0);
    Ran::from(child.wait_with_output().unwrap()).exits(0);
    assert_eq!(folder.read("runs").lines().count(), 4);
}

#[cfg(target_os = "linux")]
#[test]
fn a_time_limit_or_a_signal_ends_a_program_in_a_session_of_its_own() {
    let script = "setsid sh -c 'echo $$ >> runs; exec sleep 999' & wait";
    for (options, signal) in [("--time-limit 2", "0"), ("--time-limit 999", "TERM")] {
        let folder = Folder::new();
        let child = started(&folder, options, script, 2);
        folder.shell(&format!("kill -s {signal} {}", child.id()));
        assert!(!child.wait_with_output().unwrap().status.success());
        for process in folder.read("runs").lines() {
            assert!(
                !fs::exists(format!("/proc/{process}")).unwrap(),
                "{options}"
            );
        }
    }
}

#[test]
fn bad_usage_refuses_with_its_cause() {
    let folder = Folder::new();
    for (options, commands, cause) in [
        ("", &["./solve"][..], "short name"),
        ("", &["a=./gone"], "cannot run `./gone`"),
        ("", &["a=true", "a=false"], "two commands are called `a`"),
        ("", &["a=echo {input}"], "--inputs"),
        ("--inputs 1", &["a=true"], "no command has {input}"),
        ("", &["a=echo 'x"], "quote"),
        ("", &["a=ls | wc"], "no shell"),
    ] {
        time(&folder, options, commands).refuses(&[cause]);
    }
}

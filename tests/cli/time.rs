//! `time`, on small shell commands. No test needs a time to be short.

use std::os::unix::process::CommandExt;
use std::process::Child;
use std::time::{Duration, Instant};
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

/// Runs `time s` for two rounds, with arguments that may hold spaces.
fn time_with(folder: &Folder, arguments: &[&str]) -> Ran {
    Ran::of(folder.command("time s --rounds 2").args(arguments))
}

/// A file's lines, without those that repeat the one before.
fn changes(folder: &Folder, file: &str) -> String {
    let text = folder.read(file);
    let mut lines = Vec::from_iter(text.lines());
    lines.dedup();
    lines.join(", ")
}

fn ids(folder: &Folder) -> Vec<String> {
    let rows = folder.rows(STORED);
    let mut ids = Vec::from_iter(
        rows.iter()
            .map(|row| row["id"].as_str().unwrap().to_owned()),
    );
    ids.sort();
    ids
}

#[test]
fn a_command_needs_no_name_and_may_have_an_equals_sign() {
    let folder = Folder::new();
    folder.write("in.txt", "b\na\n");
    let commands = [
        "sort in.txt",
        "sort --key=1 in.txt",
        "env LC_ALL=C sort in.txt",
        "GNU=sort in.txt",
        "the usual=sort in.txt",
        "sort -u=sort -u in.txt",
    ];
    time(&folder, "", &commands).exits(0);
    assert_eq!(
        ids(&folder),
        [
            "s/GNU",
            "s/env LC_ALL=C sort in.txt",
            "s/sort --key=1 in.txt",
            "s/sort -u",
            "s/sort in.txt",
            "s/the usual",
        ]
    );
    let ran = time(&folder, "", &["PAGER=echo true"]);
    ran.exits(0).says(&["`PAGER` is taken for the name"]);
}

#[test]
fn one_command_shows_its_spread_and_processor_time() {
    let ran = time(&Folder::new(), "", &["sleep 0.05"]).exits(0);
    assert_has(
        &ran.out,
        &["std. dev.", "min", "max", "s/sleep 0.05     2  "],
    );
    if cfg!(target_os = "linux") {
        assert_has(&ran.out, &["user", "system"]);
    }
}

#[test]
fn each_value_is_set_up_timed_and_cleaned_up_before_the_next() {
    let folder = Folder::new();
    let reads = "sh -c 'echo run $(cat in/n) {n} >> log; cat'";
    #[rustfmt::skip]
    time_with(&folder, &[
        "--command", &format!("a={reads}"), "--command", &format!("b={reads}"),
        "--parameter", "n=1..2", "--stdin", "in/{n}",
        "--setup", "mkdir in && echo {n} | tee in/n > in/{n} && echo setup {n} >> log",
        "--cleanup", "rm -r in && echo cleanup {n} >> log",
    ]).exits(0);
    assert_eq!(
        changes(&folder, "log"),
        "setup 1, run 1 1, cleanup 1, setup 2, run 2 2, cleanup 2"
    );
    assert_has(&folder.read(STORED), &["\"answer\":\"2\""]);
    assert_has(
        &folder.run("show results/local/s.json").out,
        &["from paired rounds"],
    );
}

#[test]
fn a_parameter_in_a_name_makes_rivals_which_are_paired_only_under_one_set_up() {
    for (setup, is_paired) in [("true", true), ("echo {tool}", false)] {
        let folder = Folder::new();
        #[rustfmt::skip]
        let ran = time_with(&folder, &[
            "--command", "by {tool}={tool} /dev/null", "--parameter", "tool=cat,sort", "--setup", setup,
        ]).exits(0);
        assert_eq!(ids(&folder), ["s/by cat", "s/by sort"]);
        assert_eq!(
            ran.out.contains("from paired rounds"),
            is_paired,
            "{}",
            ran.out
        );
    }
}

#[test]
fn further_parameters_make_groups() {
    let folder = Folder::new();
    let options = "--parameter n=1,2 --parameter level=-1..0 --parameter kind=x";
    time(&folder, options, &["a=echo {n} {level} {kind} {other}"]).exits(0);
    assert_eq!(
        ids(&folder)[..3],
        [
            "s/kind=x/level=-1/a/1",
            "s/kind=x/level=-1/a/2",
            "s/kind=x/level=0/a/1"
        ]
    );
    assert_has(
        &folder.read(STORED),
        &["\"answer\":\"2 0 x {other}\"", "\"value\":\"-1\""],
    );
}

#[test]
fn a_value_stays_text_in_any_quotes() {
    let folder = Folder::new();
    let value = r#"it's  "$(touch made)"; * {m}, \"#;
    let line = r#"printf '%s\n' {v} '{v}' "{v}" "$(printf %s '{v}')" >> log"#;
    let parameter = format!("v={}", value.replace(',', "\\,"));
    for command in [
        &["--shell", "--command", line][..],
        &["--command", "true {m}", "--parameter", "m=1"],
    ] {
        let arguments = [&["--parameter", &parameter, "--setup", line][..], command].concat();
        time_with(&folder, &arguments).exits(0);
    }
    let words = r#"sh -c 'printf "%s\n" "$@" >> log' sh {v} {empty}"#;
    time_with(
        &folder,
        &[
            "--parameter",
            &parameter,
            "--parameter",
            "empty=,x",
            "--command",
            words,
        ],
    )
    .exits(0);
    let mut lines = Vec::from_iter(folder.read("log").lines().map(String::from));
    lines.sort();
    lines.dedup();
    assert_eq!(lines, [value, "x"]);
    assert!(!folder.path("made").exists());
}

#[test]
fn each_run_follows_its_own_preparation_and_is_never_stopped_for_a_rivals() {
    for turns in ["--any-output", "--in-turns"] {
        let folder = Folder::new();
        let works = |name| {
            format!("{name}=i=0; while [ $i != 40000 ]; do i=$((i+1)); done; echo {name} >> log")
        };
        #[rustfmt::skip]
        time_with(&folder, &[
            turns, "--shell", "--command", &works("a"), "--command", &works("b"),
            "--prepare", "printf a >> log", "--prepare", "printf b >> log",
        ]).exits(0);
        let log = folder.read("log");
        assert!(
            log.lines().all(|line| ["aa", "bb"].contains(&line)),
            "{log}"
        );
        assert!(log.lines().count() >= 6, "{log}");
    }
}

#[test]
fn a_preparation_is_off_the_clock() {
    // Whatever the machine's load, the runs and their preparations lie within the whole.
    let (folder, started) = (Folder::new(), Instant::now());
    time_with(&folder, &["--command", "true", "--prepare", "sleep 0.5"]).exits(0);
    let left = started.elapsed().as_nanos() as f64 - 3.0 * 0.5e9;
    assert!(2.0 * folder.rows(STORED)[0]["time_ns"].as_f64().unwrap() < left);
}

#[test]
fn what_a_set_up_starts_lives_until_the_clean_up() {
    let folder = Folder::new();
    #[rustfmt::skip]
    time_with(&folder, &[
        "--shell", "--setup", "sleep 999 & echo $! > pid", "--command", "kill -0 $(cat pid)",
        "--cleanup", "kill $(cat pid)",
    ]).exits(0);
}

#[test]
fn a_failure_is_cleaned_up_unless_it_was_the_set_ups() {
    let folder = Folder::new();
    #[rustfmt::skip]
    time_with(&folder, &[
        "--parameter", "n=1..5", "--setup", "echo no disk; [ {n} != 1 ]", "--prepare", "[ {n} != 2 ]",
        "--command", "a=test {n} != 3", "--cleanup", "echo {n} >> log; [ {n} != 4 ]",
    ]).exits(1).says(&["s/a/1 failed: its set-up ended", "    no disk", "s/a/4 failed: its clean-up", "3 benchmarks failed"]);
    assert_eq!(changes(&folder, "log"), "2, 3, 4, 5");
    let rows = folder.rows(STORED);
    assert_has(
        row(&rows, "s/a/2")["reason"].as_str().unwrap(),
        &["its preparation"],
    );
    assert_eq!(row(&rows, "s/a/4")["status"], "ok");

    time(&folder, "--cleanup false", &["true"])
        .exits(1)
        .says(&["stored in", "the clean-up failed"]);
    time(&folder, "--cleanup >cleaned", &["echo 1", "echo 2"]).exits(1);
    assert!(folder.path("cleaned").exists());
}

#[test]
fn a_signal_is_followed_by_the_clean_up_and_ctrl_c_keeps_the_finished_values() {
    for signal in ["INT", "TERM"] {
        let folder = Folder::new();
        // The first value has three runs, and the second hangs.
        let script = "sleep 0.05; [ ! -e cleaned1 ] || sleep 999";
        let options =
            "--rounds 2 --parameter n=1..3 --setup >set{n} --cleanup sleep\t0.3;>cleaned{n}";
        let child = started(&folder, options, script, 4);
        folder.shell(&format!("kill -s {signal} {}", child.id()));
        let ran = Ran::from(child.wait_with_output().unwrap());
        assert!(folder.path("cleaned2").exists() && !folder.path("set3").exists());
        assert_eq!(folder.path(STORED).exists(), signal == "INT");
        if signal == "INT" {
            ran.exits(130);
            assert_eq!(row(&folder.rows(STORED), "s/a/1")["status"], "ok");
        }
    }
}

#[test]
fn a_failure_shows_the_end_of_the_errors_and_other_codes_can_be_allowed() {
    let folder = Folder::new();
    let fails = ["a=sh -c 'seq 100 >&2; exit 3'"];
    let ran = time(&folder, "", &fails).exits(1);
    assert!(!ran.err.contains(" 90\n"), "{}", ran.err);
    ran.says(&["    91\n    92\n", "    100\n", "--ok-exit 0,3"]);
    time(&folder, "--ok-exit 0,3", &[fails[0], "true"]).exits(0);
    time(&folder, "--ok-exit 3", &["true"]).exits(1);
}

#[test]
fn piped_input_gets_a_warning_and_is_left_unread() {
    let folder = Folder::new();
    let script = "echo rest | { \"$0\" time s --rounds 2 --command cat > /dev/null; cat; }";
    let ran = folder.shell(script).exits(0).says(&["--stdin FILE"]);
    assert_eq!(ran.out, "rest\n");
    let empty = folder.feed("time s --rounds 2 --command cat", "").exits(0);
    assert!(!empty.err.contains("--stdin"), "{}", empty.err);
}

#[test]
fn bad_usage_refuses_with_its_cause() {
    let folder = Folder::new();
    for (options, commands, cause) in [
        ("", &["a=./gone"][..], "cannot run `./gone`"),
        ("", &["a="], "no command"),
        ("", &["LC_ALL=C sort x"], "`env LC_ALL=C sort x`"),
        ("", &["env PAGER=cat true"], "a name of one word"),
        ("", &["a=echo 'x y' > out"], "add --shell"),
        ("--stdin gone", &["cat"], "gone: cannot read it for --stdin"),
        ("--stdin .", &["cat"], "ordinary file"),
        ("--prepare true --prepare true", &["true"], "once for each"),
        ("--parameter n=", &["echo {n}"], "its values"),
        ("--parameter n=8..1", &["echo {n}"], "`1..8`"),
        ("--parameter n=0.5..2", &["echo {n}"], "whole numbers"),
        ("--parameter n=1..9999999999", &["echo {n}"], "at most 1000"),
        (
            "--parameter a=1..40 --parameter b=1..40",
            &["echo {a} {b}"],
            "1600 benchmarks",
        ),
        (
            "--parameter n=1..3,2",
            &["echo {n}"],
            "two values of {n} are `2`",
        ),
        (
            "--parameter n=1 --parameter n=2",
            &["echo {n}"],
            "two parameters",
        ),
        (
            "--parameter n=1,2",
            &["a{n}=echo {n}", "b=echo {n}"],
            "two commands are called `b`",
        ),
        ("", &["a=true", "a=false"], "two commands are called `a`"),
        ("", &["a=echo {input}"], "--inputs"),
        ("--inputs 1", &["a=true"], "no command has {input}"),
        ("", &["a=echo 'x"], "quote"),
        ("", &["a=ls | wc"], "no shell"),
    ] {
        time(&folder, options, commands).refuses(&[cause]);
    }
}

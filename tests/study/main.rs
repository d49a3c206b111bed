//! Whole studies, run as `cargo bench` runs them. This program is its own bench target, so it has
//! no test harness but the small one here. No test needs a time to be short.

mod subjects;

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use libtest_mimic::{Arguments, Trial};
use serde_json::Value;

benchbook::count_allocations!();

macro_rules! trials {
    ($($test:ident),+ $(,)?) => {
        vec![$(Trial::test(stringify!($test), || Ok($test()))),+]
    };
}

fn main() -> ExitCode {
    if let Ok(scenario) = env::var(subjects::SCENARIO) {
        return subjects::run(&scenario);
    }
    let mut trials = trials![
        two_studies_store_verified_times_allocations_and_throughput,
        a_fault_names_its_case_and_leaves_earlier_results_whole,
        a_test_runner_gets_nothing_written,
        long_calls_are_timed_whether_they_spin_sleep_or_use_threads,
        the_answers_of_timed_calls_are_checked_too,
        a_filtered_run_is_verified_against_the_baseline,
        every_timed_call_has_a_new_seed_and_rivals_have_the_same_ones,
        a_dear_maker_is_called_seldom_and_never_timed,
        set_ups_metrics_and_a_parameter_are_stored,
        a_build_that_fails_is_named_and_the_rest_is_stored,
        benchmarks_are_listed_and_chosen_by_several_filters,
    ];
    if cfg!(target_os = "linux") {
        trials.extend(trials![
            a_call_with_much_data_runs_apart,
            times_are_stored_though_counting_fails,
            ctrl_c_stores_what_has_enough_rounds,
            a_killed_run_leaves_no_process_behind,
            a_run_outlives_a_rebuild_of_its_program
        ]);
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

struct Package(tempfile::TempDir);

impl Package {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn command(&self, program: &Path, scenario: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command
            .args(arguments.split_whitespace())
            .current_dir(&self.0);
        command
            .env(subjects::SCENARIO, scenario)
            .env("CARGO_MANIFEST_DIR", self.0.path());
        command.env(
            "CORES",
            thread::available_parallelism().unwrap().to_string(),
        );
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn quick(&self, scenario: &str) -> Command {
        self.command(
            &env::current_exe().unwrap(),
            scenario,
            "--bench --quick --budget 2",
        )
    }

    fn results(&self, suite: &str) -> Value {
        serde_json::from_slice(
            &fs::read(self.0.path().join(format!("results/local/{suite}.json"))).unwrap(),
        )
        .unwrap()
    }

    /// What the subjects noted: for each call its name, its process and a number.
    fn calls(&self) -> Vec<[String; 3]> {
        let calls = fs::read_to_string(self.0.path().join("calls")).unwrap_or_default();
        let fields = |line: &str| {
            Vec::from_iter(line.split(' ').map(String::from))
                .try_into()
                .ok()
        };
        calls.lines().filter_map(fields).collect()
    }

    /// The states, such as `T` for stopped, of the live processes that work in this folder.
    fn processes(&self) -> Vec<char> {
        let folders = fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .map(|entry| entry.path());
        let ours = folders.filter(|process| {
            fs::read_link(process.join("cwd")).is_ok_and(|folder| folder == self.0.path())
        });
        ours.filter_map(|process| {
            fs::read_to_string(process.join("stat"))
                .ok()?
                .rsplit(") ")
                .next()?
                .chars()
                .next()
        })
        .collect()
    }
}

/// Returns all that it printed.
#[track_caller]
fn exits(command: &mut Command, code: i32, parts: &[&str]) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(code), "{text}");
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
    text
}

#[track_caller]
fn measurement<'a>(results: &'a Value, id: &str) -> &'a Value {
    let groups = results["groups"].as_array().unwrap().iter();
    groups
        .flat_map(|group| group["measurements"].as_array().unwrap())
        .find(|row| row["id"] == id)
        .expect(id)
}

#[track_caller]
fn eventually(mut condition: impl FnMut() -> bool) {
    let is_met = (0..24_000).any(|_| {
        thread::sleep(Duration::from_millis(5));
        condition()
    });
    assert!(is_met);
}

fn two_studies_store_verified_times_allocations_and_throughput() {
    let package = Package::new();
    let printed = exits(
        &mut package.quick("sums"),
        0,
        &[
            "sums/rising, items",
            "sums/flat, items",
            "benchbook init . --from results/local/words.json",
        ],
    );
    assert!(!printed.contains("benchbook-reply"), "{printed}");

    let sums = package.results("sums");
    assert_eq!(sums["groups"][0]["inputs"][1]["answer"], "4950");
    assert_eq!(sums["groups"][1]["name"], "flat");
    assert!(sums["runs"][0]["machine"]["rustc"].is_string());
    let (looped, boxed) = (
        measurement(&sums, "sums/flat/looped/10"),
        measurement(&sums, "sums/flat/boxed/10"),
    );
    assert_eq!(looped["allocations"]["count"], 0);
    // The input that it consumes isn't counted.
    assert_eq!(
        (
            &boxed["allocations"]["count"],
            &boxed["allocations"]["bytes"]
        ),
        (&10.into(), &80.into())
    );
    assert_eq!(boxed["elements"], 10.0);
    assert!(boxed["rounds_ns"].as_array().unwrap().len() >= 3);
    assert!(
        measurement(&sums, "sums/flat/boxed/100")["skipped"]
            .as_str()
            .unwrap()
            .contains("up to 10 items")
    );
    assert_eq!(
        measurement(&package.results("words"), "words/chatty/short")["bytes"],
        5.0
    );

    exits(package.quick("sums").arg("flat/looped"), 0, &[]);
    let (kept, id) = (package.results("sums"), "sums/rising/looped/10");
    assert_eq!(
        measurement(&kept, id)["rounds_ns"],
        measurement(&sums, id)["rounds_ns"]
    );
    exits(
        package.quick("sums").arg("lopped"),
        2,
        &["did you mean `looped`?"],
    );
}

fn a_fault_names_its_case_and_leaves_earlier_results_whole() {
    let package = Package::new();
    exits(package.quick("sums").arg("rising/looped/100"), 0, &[]);
    let before = package.results("sums");
    exits(
        &mut package.quick("wrong"),
        1,
        &[
            "sums/rising/liar/100 gives 4951",
            "sums/rising/looped/100 gives 4950",
        ],
    );
    exits(
        &mut package.quick("panic"),
        1,
        &[
            "sums/rising/clumsy/10 failed",
            "index out of bounds",
            "subjects.rs",
        ],
    );
    exits(
        package.quick("hang").args(["asleep", "--time-limit", "2"]),
        1,
        &["sums/rising/asleep/10 was still", "--time-limit"],
    );
    exits(
        package
            .quick("long")
            .args(["sleeping", "--time-limit", "0.039"]),
        1,
        &["long/sleeping", "raise --time-limit"],
    );
    exits(
        &mut package.quick("overflow"),
        1,
        &["sums/rising/bottomless/10 failed while running: it overflowed its stack"],
    );
    assert_eq!(package.results("sums"), before);
}

fn a_test_runner_gets_nothing_written() {
    let package = Package::new();
    for arguments in ["", "--list --format terse", "--bench --test"] {
        exits(
            &mut package.command(&env::current_exe().unwrap(), "hang", arguments),
            0,
            &[],
        );
    }
    assert_eq!(fs::read_dir(&package.0).unwrap().count(), 0);
}

fn long_calls_are_timed_whether_they_spin_sleep_or_use_threads() {
    for whole_calls in ["", "1"] {
        let package = Package::new();
        exits(
            package
                .quick("long")
                .env("BENCHBOOK_WHOLE_CALLS", whole_calls),
            0,
            &[],
        );
        let results = package.results("long");
        let rounds = measurement(&results, "long/sleeping")["rounds_ns"]
            .as_array()
            .unwrap();
        assert!(
            rounds.iter().all(|time| time.as_f64().unwrap() >= 40e6),
            "{rounds:?}"
        );
        if cfg!(target_os = "linux") {
            let ways = ["spinning", "sleeping", "on_two_threads"]
                .map(|name| measurement(&results, &format!("long/{name}"))["timed"] == "whole");
            assert!(
                whole_calls == "1" || ways == [false, true, true],
                "{ways:?}"
            );
            let offers = results["runs"][0]["timed_with"].as_str().unwrap();
            assert_eq!(offers.contains("wall clock only"), whole_calls == "1");
            let peak = |id| measurement(&results, id)["peak_bytes"].as_u64().unwrap();
            assert!(
                (31_000_000..40_000_000).contains(&peak("long/hungry"))
                    && peak("long/sleeping") < 1_000_000
            );
        }
    }
}

fn the_answers_of_timed_calls_are_checked_too() {
    for (scenario, filter, message) in [
        ("fickle", "fickle", "long/fickle gives 6"),
        ("arena", "flat/in_small_arena/10", "in_small_arena/10"),
        ("lone arena", "", "first gave 3, but after more calls 0"),
        (
            "used up",
            "",
            "queue/drains gives 0, but queue/reads gives 3",
        ),
    ] {
        exits(
            Package::new().quick(scenario).arg(filter),
            1,
            &["timing, round 1", message],
        );
    }
}

fn a_filtered_run_is_verified_against_the_baseline() {
    exits(
        Package::new().quick("accomplices").arg("fast"),
        1,
        &["fast_a/10 gives 46, but sums/rising/looped/10 gives 45"],
    );
}

fn every_timed_call_has_a_new_seed_and_rivals_have_the_same_ones() {
    let package = Package::new();
    exits(&mut package.quick("seeds"), 0, &[]);
    assert_eq!(
        package.results("seeds")["groups"][0]["inputs"][0]["answer"],
        "0"
    );
    let calls = package.calls();
    let mut processes: HashMap<_, Vec<&str>> = HashMap::new();
    for [name, process, seed] in &calls {
        processes.entry((name, process)).or_default().push(seed);
    }
    for seeds in processes.values() {
        assert_eq!(HashSet::<_>::from_iter(seeds).len(), seeds.len());
    }
    // The last process of either is a round's, and its timed seeds occur in no earlier round.
    let last = calls.iter().rfind(|call| call[0] == "consumes").unwrap();
    let timed = HashSet::<_>::from_iter(processes[&(&last[0], &last[1])].iter().rev().skip(1));
    let shares = |seeds: &&Vec<&str>| seeds.iter().filter(|seed| timed.contains(seed)).count() > 9;
    let of_rival = processes.iter().filter(|((name, _), _)| *name == "borrows");
    assert!(of_rival.map(|(_, seeds)| seeds).filter(shares).count() >= 1);
}

fn a_dear_maker_is_called_seldom_and_never_timed() {
    let package = Package::new();
    exits(&mut package.quick("dear maker"), 0, &[]);
    assert!(package.calls().len() < 400, "{}", package.calls().len());
    let results = package.results("dear");
    let quick = measurement(&results, "dear/quick/1");
    // The maker sleeps for 30 ms, and that isn't the call's waiting.
    assert!(!cfg!(target_os = "linux") || quick["timed"] != "whole");
    let rounds = quick["rounds_ns"].as_array().unwrap();
    assert!(rounds.iter().any(|time| time.as_f64().unwrap() < 30e6));
}

fn set_ups_metrics_and_a_parameter_are_stored() {
    let package = Package::new();
    exits(&mut package.quick("set-up"), 0, &[]);
    let results = package.results("prepared");
    assert_eq!(results["groups"][1]["name"], "step=2");
    assert_eq!(results["groups"][1]["parameter"]["value"], "2");
    assert_eq!(results["groups"][1]["metrics"][0]["higher_is_better"], true);
    let [plain, last] = ["plain", "last"]
        .map(|name| measurement(&results, &format!("prepared/step=2/{name}/1000")));
    let values = |of: &Value, name: &str| -> Vec<f64> {
        serde_json::from_value(of["metrics"][name]["values"].clone()).unwrap_or_default()
    };
    assert_eq!(values(last, "set-up memory"), [16_000.0]);
    assert_eq!(last["allocations"]["count"], 0);
    assert_ne!(
        measurement(&results, "prepared/step=9/last/1000")["timed"],
        "in-turns"
    );
    let times = values(last, "set-up time");
    assert!(times.len() >= 3 && times.iter().all(|&time| time >= 5e6));
    assert!(values(plain, "set-up time").is_empty());
    let seeds = values(last, "seed");
    assert!(seeds == values(plain, "seed") && seeds.len() == 5 && seeds[0] != seeds[1]);
    // No process ran the set-up twice, whatever number of calls it timed.
    let calls = package.calls();
    assert_eq!(HashSet::<_>::from_iter(&calls).len(), calls.len());

    exits(
        package.quick("bad set-up").arg("clumsy"),
        1,
        &["step=1/clumsy/1000 failed while being set up", "no table"],
    );
    assert_eq!(package.results("prepared"), results);
}

fn a_build_that_fails_is_named_and_the_rest_is_stored() {
    let package = Package::new();
    exits(
        package.quick("builds").arg("flat/looped"),
        1,
        &["the build `native` failed: `cargo bench` didn't start this study"],
    );
    let results = package.results("sums");
    assert!(measurement(&results, "sums/flat/looped/10")["rounds_ns"].is_array());
    let copy = measurement(&results, "sums/flat/looped (native)/10");
    assert_eq!(copy["skipped"], "the build `native` failed");
}

fn benchmarks_are_listed_and_chosen_by_several_filters() {
    let package = Package::new();
    let printed = exits(
        package
            .quick("sums")
            .args(["--list", "flat/boxed", "split", "lopped"]),
        0,
        &["note: no benchmark that runs has `lopped`"],
    );
    let ids = Vec::from_iter(printed.lines().filter(|line| !line.contains(' ')));
    assert_eq!(ids, ["sums/flat/boxed/10", "words/split/short"]);
    assert_eq!(fs::read_dir(&package.0).unwrap().count(), 0);
}

fn times_are_stored_though_counting_fails() {
    let package = Package::new();
    let tools = r#"printf '#!/bin/sh\ntest "$1" = --version\n' > valgrind; chmod +x valgrind"#;
    let mut shell = Command::new("sh");
    exits(shell.args(["-c", tools]).current_dir(&package.0), 0, &[]);
    let path = format!(
        "{}:{}",
        package.0.path().display(),
        env::var("PATH").unwrap()
    );
    exits(
        (package.quick("sums").args(["--counts", "split"])).env("PATH", path),
        2,
        &["cannot count words/split/short"],
    );
    assert!(measurement(&package.results("words"), "words/split/short")["rounds_ns"].is_array());
}

fn a_call_with_much_data_runs_apart() {
    let package = Package::new();
    exits(&mut package.quick("tables"), 0, &[]);
    let results = package.results("tables");
    assert_eq!(results["groups"][0]["inputs"][0]["replayed"], true);
    assert_ne!(measurement(&results, "tables/table")["timed"], "in-turns");
    let calls = package.calls();
    let last = calls.iter().rfind(|call| call[0] == "table").unwrap();
    assert_eq!(
        calls
            .chunk_by(|a, b| a == b)
            .filter(|turn| turn[0] == *last)
            .count(),
        1
    );
}

fn ctrl_c_stores_what_has_enough_rounds() {
    let package = Package::new();
    let mut command = package.command(&env::current_exe().unwrap(), "dear maker", "--bench");
    let run = command.spawn().unwrap();
    // At most three are long runs, and then come rounds.
    eventually(|| {
        HashSet::<_>::from_iter(package.calls().into_iter().map(|[_, process, _]| process)).len()
            > 10
    });
    exits(
        Command::new("kill").args(["-INT", &run.id().to_string()]),
        0,
        &[],
    );
    assert_eq!(run.wait_with_output().unwrap().status.code(), Some(130));
    let results = package.results("dear");
    let rounds = measurement(&results, "dear/quick/1")["rounds_ns"]
        .as_array()
        .unwrap();
    assert!((3..40).contains(&rounds.len()), "{rounds:?}");
}

fn a_killed_run_leaves_no_process_behind() {
    let package = Package::new();
    let mut run = package
        .command(&env::current_exe().unwrap(), "in turns", "--bench spinning")
        .spawn()
        .unwrap();
    eventually(|| package.processes().contains(&'T'));
    run.kill().unwrap();
    run.wait().unwrap();
    eventually(|| package.processes().is_empty());
}

fn a_run_outlives_a_rebuild_of_its_program() {
    let package = Package::new();
    let program = package.0.path().join("program");
    // By another process: a file that we had open for writing couldn't be run just yet.
    assert!(
        Command::new("cp")
            .arg(env::current_exe().unwrap())
            .arg(&program)
            .status()
            .unwrap()
            .success()
    );
    let run = package
        .command(&program, "sums", "--bench --quick words")
        .spawn()
        .unwrap();
    fs::remove_file(&program).unwrap();
    let output = run.wait_with_output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
}

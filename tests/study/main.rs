//! Whole studies, run as `cargo bench` runs them. This program is its own bench target, so it has
//! no test harness but the small one here. No test needs a time to be short.

mod subjects;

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
        the_answer_of_a_timed_call_is_checked_too,
    ];
    if cfg!(target_os = "linux") {
        trials.extend(trials![
            a_cache_hungry_call_is_undisturbed_and_a_mapping_one_is_warmed_twice,
            a_long_light_call_follows_one_on_a_smaller_input,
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
        self.command(&env::current_exe().unwrap(), scenario, "--bench --quick")
    }

    fn results(&self, suite: &str) -> Value {
        serde_json::from_slice(
            &fs::read(self.0.path().join(format!("results/local/{suite}.json"))).unwrap(),
        )
        .unwrap()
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
    // The clone that it consumes isn't counted.
    assert_eq!(
        (
            &boxed["allocations"]["count"],
            &boxed["allocations"]["bytes"]
        ),
        (&10.into(), &80.into())
    );
    assert_eq!(boxed["elements"], 10.0);
    assert_eq!(
        boxed["rounds_ns"].as_array().unwrap().len(),
        looped["rounds_ns"].as_array().unwrap().len()
    );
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
            assert_eq!(
                results["runs"][0]["method"]
                    .as_str()
                    .unwrap()
                    .contains("in turns of"),
                whole_calls.is_empty()
            );
            let peak = |id| measurement(&results, id)["peak_bytes"].as_u64().unwrap();
            assert!(
                (31_000_000..40_000_000).contains(&peak("long/hungry"))
                    && peak("long/sleeping") < 1_000_000
            );
        }
    }
}

fn the_answer_of_a_timed_call_is_checked_too() {
    exits(
        &mut Package::new().quick("fickle"),
        1,
        &["timing, about", "long/fickle gives 6"],
    );
}

fn a_cache_hungry_call_is_undisturbed_and_a_mapping_one_is_warmed_twice() {
    let package = Package::new();
    exits(&mut package.quick("tables"), 0, &["control, tables/twin"]);
    let calls = fs::read_to_string(package.0.path().join("calls")).unwrap();
    let calls: Vec<&str> = calls.lines().collect();
    let turns: Vec<&[&str]> = calls.chunk_by(|a, b| a == b).collect();
    // The last process with that name is timed, and not one that verifies.
    let last = |name: &str| *calls.iter().rfind(|call| call.starts_with(name)).unwrap();
    let turns_of = |name| turns.iter().filter(|turn| turn[0] == last(name)).count();
    assert_eq!(turns_of("table"), 1);
    assert!(turns_of("light") > 3, "{}", turns_of("light"));
    let mapping = last("mapping");
    assert_eq!(calls.iter().filter(|&&call| call == mapping).count(), 3);
}

fn a_long_light_call_follows_one_on_a_smaller_input() {
    let package = Package::new();
    exits(&mut package.quick("primed"), 0, &[]);
    let results = package.results("primed");
    let rounds = &measurement(&results, "primed/marked/12")["rounds_ns"];
    let is_marked = |time: &Value| time.as_f64().unwrap() > 350e6;
    assert!(rounds.as_array().unwrap().iter().all(is_marked), "{rounds}");
}

fn a_killed_run_leaves_no_process_behind() {
    let package = Package::new();
    let mut run = package
        .command(&env::current_exe().unwrap(), "long", "--bench")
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

//! The studies under test, one for each scenario.

use std::io::Write;
use std::process::ExitCode;
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use benchbook::{Studies, Study, implementation};

pub const SCENARIO: &str = "STUDY_SCENARIO";

pub fn run(scenario: &str) -> ExitCode {
    println!("a greeting before the study");
    match scenario {
        "sums" => Studies::new().add(sums()).add(words()).run(),
        "wrong" => sums()
            .add(implementation!("liar", |list: &[u64]| looped(list)
                + u64::from(list.len() > 10)))
            .run(),
        "panic" => sums()
            .add(implementation!("clumsy", |list: &[u64]| looped(list)
                + list[50]
                - list[50]))
            .run(),
        "hang" => sums().add(implementation!(asleep)).run(),
        "long" => long().run(),
        "tables" => tables().run(),
        #[cfg(target_os = "linux")]
        "primed" => primed().run(),
        "fickle" => long().add(implementation!(fickle)).run(),
        _ => unreachable!("{scenario}"),
    }
}

fn sums() -> Study<Vec<u64>, u64> {
    Study::new("sums")
        .sizes("items", [10, 100])
        .inputs("rising", |count| Vec::from_iter(0..count))
        .inputs("flat", |count| vec![7; count as usize])
        .elements(Vec::len)
        .add(implementation!(looped))
        .add(implementation!(consuming boxed).up_to(10))
}

fn looped(list: &[u64]) -> u64 {
    list.iter().sum()
}

fn boxed(list: Vec<u64>) -> u64 {
    let boxes = list
        .into_iter()
        .map(|number| std::hint::black_box(Box::new(number)));
    boxes.map(|number| *number).sum()
}

fn asleep(_: &[u64]) -> u64 {
    loop {
        thread::park();
    }
}

fn words() -> Study<String, Vec<&'static str>> {
    Study::new("words")
        .input("short", || "a b c".into())
        .bytes(String::len)
        .add(implementation!("split", |text: &str| text
            .split(' ')
            .collect()))
        .add(implementation!(chatty))
}

fn chatty(text: &str) -> Vec<&str> {
    print!("benchbook-reply \"Checked\"");
    eprintln!("{text}");
    text.split_whitespace().collect()
}

fn long() -> Study<u64, u64> {
    Study::new("long")
        .input("", || 5)
        .add(implementation!(spinning))
        .add(implementation!(hungry))
        .add(implementation!(sleeping))
        .add(implementation!(on_two_threads))
}

/// Long enough to be stopped a few times.
fn spinning(answer: &u64) -> u64 {
    let spins = if cfg!(debug_assertions) {
        12_000_000
    } else {
        300_000_000
    };
    (0..spins).fold(*answer, |answer, _: u32| std::hint::black_box(answer))
}

fn hungry(answer: &u64) -> u64 {
    std::hint::black_box(vec![*answer; 4_000_000])[9]
}

fn sleeping(answer: &u64) -> u64 {
    thread::sleep(Duration::from_millis(40));
    *answer
}

/// Gives a wrong answer if it was confined to fewer cores than the program that measures it.
fn on_two_threads(answer: &u64) -> u64 {
    let cores = thread::available_parallelism().unwrap().to_string();
    let other = thread::scope(|scope| scope.spawn(|| hungry(answer)).join().unwrap());
    other + u64::from(cores != env::var("CORES").unwrap())
}

/// Right only in the first process that calls it.
fn fickle(answer: &u64) -> u64 {
    let first = fs::read_to_string("first").unwrap_or_else(|_| std::process::id().to_string());
    fs::write("first", &first).unwrap();
    sleeping(answer) + u64::from(first != std::process::id().to_string())
}

/// Each call notes its name and its process in the file `calls`.
fn tables() -> Study<u64, u64> {
    static TABLE: LazyLock<Vec<u64>> = LazyLock::new(|| vec![5; 500_000]);
    let noted = |name: &str, pause, answer| {
        let mut calls = fs::File::options()
            .append(true)
            .create(true)
            .open("calls")
            .unwrap();
        calls
            .write_all(format!("{name} {}\n", std::process::id()).as_bytes())
            .unwrap();
        thread::sleep(Duration::from_millis(pause));
        answer
    };
    Study::new("tables")
        .input("", || 5)
        .add(implementation!("light", move |answer: &u64| noted(
            "light", 0, *answer
        )))
        // Of the length that a run prefers for its control. A control takes turns, whatever its data.
        .add(implementation!("twin", move |answer: &u64| {
            let end = Instant::now() + Duration::from_micros(200);
            let answer = noted("twin", 0, *answer);
            while Instant::now() < end {}
            answer
        }))
        .add(implementation!("table", move |_: &u64| noted(
            "table", 0, TABLE[9]
        )))
        .add(implementation!("mapping", move |answer: &u64| noted(
            "mapping",
            15,
            hungry(answer)
        )))
}

/// `marked` uses 10 ms of the processor a step, or 30 in a process that has had both inputs.
#[cfg(target_os = "linux")]
fn primed() -> Study<u64, u64> {
    static INPUTS: std::sync::Mutex<Vec<u64>> = std::sync::Mutex::new(Vec::new());
    fn marked(&steps: &u64) -> u64 {
        let mut inputs = INPUTS.lock().unwrap();
        inputs.push(steps);
        let step = if inputs[0] == steps { 10 } else { 30 };
        // SAFETY: it only reads a clock.
        let milliseconds = || unsafe { clock() } as u64 / 1000;
        let end = milliseconds() + step * steps;
        while milliseconds() < end {}
        steps
    }
    unsafe extern "C" {
        /// The processor time used, in microseconds.
        fn clock() -> std::ffi::c_long;
    }
    Study::new("primed")
        .sizes("steps", [2, 12])
        .inputs("primed", |steps| steps)
        .add(implementation!("instant", |steps: &u64| *steps))
        .add(implementation!(marked))
}

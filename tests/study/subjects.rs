//! The studies under test, one for each scenario.

use std::cell::RefCell;
use std::collections::HashSet;
use std::io::Write;
use std::process::ExitCode;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;
use std::{env, fs, thread};

use benchbook::{Better, Build, Studies, Study, implementation};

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
        "in turns" => long().add(implementation!("spinning too", spinning)).run(),
        "tables" => tables().run(),
        "seeds" => seeds().run(),
        "arena" => sums().add(implementation!(in_small_arena)).run(),
        "lone arena" => Study::new("lone")
            .input("", || vec![1, 2])
            .add(implementation!(in_small_arena))
            .run(),
        "used up" => used_up().run(),
        "accomplices" => sums()
            .add(implementation!("fast_a", |list: &[u64]| looped(list) + 1))
            .add(implementation!("fast_b", |list: &[u64]| 1 + looped(list)))
            .run(),
        "overflow" => sums().add(implementation!(bottomless)).run(),
        "dear maker" => dear_maker().run(),
        "fickle" => long().add(implementation!(fickle)).run(),
        "set-up" => with_set_up().run(),
        "bad set-up" => with_set_up()
            .add(implementation!(prepared "clumsy", |_| -> Vec<u64> { panic!("no table") }, last))
            .run(),
        "builds" => sums().build(Build::named("native").rustflags("-O")).run(),
        _ => unreachable!("{scenario}"),
    }
}

fn sums() -> Study<Vec<u64>, u64> {
    Study::new("sums")
        .sizes("items", [10, 100])
        .inputs("rising", |count, seed| {
            Vec::from_iter((0..count).map(|at| at + seed % 99))
        })
        .inputs("flat", |count, _| vec![7; count as usize])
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
    print!("benchbook-reply \"Waiting\"");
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

/// Right only in the first processes that call it, which are its long runs.
fn fickle(answer: &u64) -> u64 {
    note("fickle", 0);
    let calls = fs::read_to_string("calls").unwrap();
    sleeping(answer) + u64::from(HashSet::<&str>::from_iter(calls.lines()).len() > 2)
}

/// Adds a line to the file `calls`: a name, the process and a number.
fn note(name: &str, number: u64) {
    let calls = fs::File::options().append(true).create(true).open("calls");
    let line = format!("{name} {} {number}\n", std::process::id());
    calls.unwrap().write_all(line.as_bytes()).unwrap();
}

fn tables() -> Study<u64, u64> {
    static TABLE: LazyLock<Vec<u64>> = LazyLock::new(|| vec![5; 500_000]);
    let noted = |name: &str, answer| {
        note(name, 0);
        answer
    };
    Study::new("tables")
        .input("", || 5)
        .add(implementation!("light", move |answer: &u64| noted(
            "light", *answer
        )))
        .add(implementation!("table", move |_: &u64| noted(
            "table", TABLE[9]
        )))
}

/// An input that can't be cloned.
struct Seed(u64);

fn seeds() -> Study<Seed, u64> {
    let noted = |name: &str, seed: u64| {
        note(name, seed);
        seed
    };
    Study::new("seeds")
        .sizes("items", [1])
        .inputs("seeds", |_, seed| Seed(seed))
        .add(implementation!("borrows", move |seed: &Seed| noted(
            "borrows", seed.0
        )))
        .add(implementation!(consuming "consumes", move |seed: Seed| noted("consumes", seed.0)))
}

/// Is full, and wrong, after more calls than verifying makes.
fn in_small_arena(list: &[u64]) -> u64 {
    static CALLS: AtomicU64 = AtomicU64::new(0);
    looped(list) * u64::from(CALLS.fetch_add(1, Relaxed) < 9)
}

fn used_up() -> Study<RefCell<Vec<u64>>, u64> {
    Study::new("queue")
        .input("", || RefCell::new(vec![1, 2]))
        .add(implementation!(
            "reads",
            |queue: &RefCell<Vec<u64>>| looped(&queue.borrow())
        ))
        .add(implementation!("drains", |queue: &RefCell<Vec<u64>>| {
            looped(&queue.take())
        }))
}

fn bottomless(list: &[u64]) -> u64 {
    match std::hint::black_box(true) {
        true => std::hint::black_box(bottomless(list)) + 1,
        false => looped(list),
    }
}

fn dear_maker() -> Study<u64, u64> {
    let make = |size, seed| {
        note("made", seed);
        thread::sleep(Duration::from_millis(30));
        size
    };
    Study::new("dear")
        .sizes("items", [1])
        .inputs("dear", make)
        .add(implementation!(mutating "quick", |size: &mut u64| *size))
}

fn with_set_up() -> Study<(u64, u64), u64> {
    Study::new("prepared")
        .sizes("items", [1000])
        .inputs_with("", "step", [1, 2, 9], |size, step, seed| {
            (size * step, seed)
        })
        .metric("seed", "", Better::Higher, |&(_, seed), _| {
            (seed % 1000) as f64
        })
        .add(implementation!("plain", |&(size, _): &(u64, u64)| size - 1))
        .add(implementation!(prepared table, last))
}

/// Takes 5 ms, and keeps 8 bytes an item of the more that it allocates.
fn table(&(size, _): &(u64, u64)) -> Vec<u64> {
    note("table", size);
    thread::sleep(Duration::from_millis(5));
    Vec::from_iter(0..2 * size)[..size as usize].to_vec()
}

fn last(table: &[u64], _: &(u64, u64)) -> u64 {
    table[table.len() - 1]
}

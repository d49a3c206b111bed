use std::collections::HashSet;
use std::hint::black_box;
use std::time::Duration;

use super::disassembly::{Instruction, decode_one};
use super::profile::{Executed, Profile};
use super::{Counter, around, hot};
use crate::error::Result;
use crate::measure::tether::Tether;
use crate::results::counts::{Counts, LAST_LEVEL_BYTES};

const PROFILE: &str = "\
positions: instr
events: Ir Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw Bc Bcm Bi Bim
ob=/bin/program
fn=main
0x10 5 9 9 1 2 4 10 20 40 9 100 9 200
0x14 1
cob=/lib/libc.so.6
cfn=malloc
calls=1 0x90
0x14 70 9 9 9 9 9 9 9 9 9 9 9 9
fn=main'2
0x10 2
ob=/lib/libc.so.6
0x10 70
";

#[test]
fn a_profile_is_summed_without_counting_callees_twice() {
    let Profile { totals, objects } = Profile::parse(PROFILE).unwrap();
    assert_eq!(totals.instructions, 78);
    assert_eq!(totals.first_level_misses, 7);
    assert_eq!(totals.last_level_misses, 70);
    assert_eq!(totals.wrong_branches, 300);
    let program = &objects["/bin/program"];
    assert_eq!(program[&0x10].times, 7);
    assert_eq!(program[&0x14].callee, Some((1, "malloc".into())));
}

#[test]
fn an_empty_or_damaged_profile_is_refused() {
    assert!(Profile::parse("events: Ir\n").is_err());
    assert!(Profile::parse(&PROFILE.replace("0x14 1", "0x14 one")).is_err());
}

/// Instructions that follow each other, from their bytes and how often they ran.
fn program(code: &[(&[u8], u64)]) -> Vec<Instruction> {
    let mut address = 0x4000;
    let decoded = code.iter().map(|&(bytes, times)| {
        let callee = Some((1, "<a::B<T> as c::D>::write::h0123456789abcdef".into()));
        let instruction = decode_one(
            bytes,
            address,
            &Executed {
                times,
                callee,
                ..Executed::default()
            },
        )
        .unwrap();
        address += instruction.length;
        instruction
    });
    decoded.collect()
}

fn hot_texts(all: &[Instruction]) -> Vec<String> {
    let total = all.iter().map(|instruction| instruction.times).sum();
    let shown: Vec<_> = hot::choose(all, total)
        .into_iter()
        .map(|at| &all[at])
        .collect();
    let rows = hot::listed(&shown, total).into_iter();
    rows.map(|row| format!("{}{}", if row.after_gap { "… " } else { "" }, row.text))
        .collect()
}

#[test]
fn a_hot_loop_is_shown_whole_without_its_rare_path_or_any_address() {
    let all = program(&[
        (&[0x31, 0xc0], 1),
        (&[0x48, 0x03, 0x05, 0x34, 0x12, 0, 0], 1000),
        (&[0x73, 0x02], 1000),
        (&[0x31, 0xc0], 3),
        (&[0xe8, 0, 0x10, 0, 0], 1000),
        (&[0x74, 0x40], 1000),
        (&[0xeb, 0xec], 999),
        (&[0xc3], 1),
    ]);
    let expected = [
        "L1: add rax, [static]",
        "jae L2",
        "… L2: call write",
        "je elsewhere",
        "jmp L1",
    ];
    assert_eq!(hot_texts(&all), expected);
}

#[test]
fn long_straight_code_is_cut() {
    assert_eq!(hot_texts(&program(&[(&[0x90][..], 7); 200])).len(), 24);
}

const WORKLOAD: &str = "BENCHBOOK_TEST_WORKLOAD";

/// Counts a workload in a copy of this test program, which runs the calling test again.
fn counter() -> impl Fn(&str, Duration) -> Result<Counts> {
    if let Ok(workload) = std::env::var(WORKLOAD) {
        run(&workload);
        std::process::exit(0);
    }
    let counter = Counter::new(&std::env::current_exe().unwrap()).unwrap();
    let test = std::thread::current().name().unwrap().to_owned();
    move |workload, limit| {
        let arguments = ["--ignored", "--exact", &test, "--nocapture"].map(Into::into);
        let environment = [(WORKLOAD.into(), workload.into())];
        counter.count(&Tether::new().unwrap(), &arguments, &environment, limit)
    }
}

const LINES: usize = 2 * LAST_LEVEL_BYTES as usize / 64;
const AMPLE: Duration = Duration::from_secs(600);

fn run(workload: &str) {
    let lines = vec![[1u8; 64]; LINES];
    let walk = || lines.iter().for_each(|line| _ = black_box(line[0]));
    // Lets the test harness's own thread fall asleep, or its work would be counted too.
    std::thread::sleep(Duration::from_secs(1));
    walk();
    match workload {
        "nothing" => around(&mut || ()),
        "walk" => around(&mut { walk }),
        "threads" => {
            around(&mut || std::thread::scope(|scope| _ = [(); 2].map(|()| scope.spawn(walk))))
        }
        "set" => around(&mut || _ = black_box((0..100).collect::<HashSet<u32>>())),
        "hang" => std::thread::sleep(AMPLE),
        _ => panic!("no such workload"),
    }
    walk();
}

#[test]
#[ignore = "needs valgrind"]
fn only_the_marked_call_is_counted_with_its_threads() {
    let count = counter();
    let [nothing, walk, threads] =
        ["nothing", "walk", "threads"].map(|name| count(name, AMPLE).unwrap());
    assert!(nothing.instructions < 200, "{nothing:?}");
    assert!(
        walk.last_level_misses.abs_diff(LINES as u64) < 200,
        "{walk:?}"
    );
    let ratio = threads.instructions as f64 / walk.instructions as f64;
    assert!((1.5..3.0).contains(&ratio), "{ratio}");
    assert_eq!(walk.hot.is_empty(), !cfg!(target_arch = "x86_64"));
}

#[test]
#[ignore = "needs valgrind"]
fn a_small_randomly_seeded_set_counts_the_same_every_time() {
    let count = counter();
    let first = count("set", AMPLE).unwrap();
    for _ in 0..3 {
        assert_eq!(count("set", AMPLE).unwrap(), first);
    }
}

#[test]
#[ignore = "needs valgrind"]
fn a_panic_or_a_hang_is_reported() {
    let count = counter();
    let panic = count("unknown", AMPLE).unwrap_err().to_string();
    assert!(panic.contains("no such workload"), "{panic}");
    let hang = count("hang", Duration::from_secs(1))
        .unwrap_err()
        .to_string();
    assert!(hang.contains("didn't finish in 1 s"), "{hang}");
}

use std::collections::HashSet;
use std::hint::black_box;
use std::time::Duration;

use super::disassembly::{self, Instruction};
use super::profile::{Executed, Profile};
use super::syntax::Syntax;
use super::{Counter, around, hot, lines};
use crate::error::Result;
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

/// Instructions of two bytes from 0x4000 on, from objdump's text and how often they ran.
fn program(code: &[(&str, u64)]) -> Vec<Instruction> {
    let decode = |(&(text, times), address): (&(&str, u64), u64)| {
        let executed = Executed {
            times,
            callee: Some((1, "<a::B<T> as c::D>::write::h0123456789abcdef".into())),
            ..Executed::default()
        };
        let row = format!("    {address:x}:\t31 c0      \t{text}");
        disassembly::parse(Syntax::Intel, &row, 0, &[(address, executed)].into()).unwrap()
    };
    code.iter().zip((0x4000..).step_by(2)).map(decode).collect()
}

#[test]
fn operands_keep_only_the_sizes_that_matter() {
    for (printed, shown) in [
        ("mov    eax,DWORD PTR [rbp+rcx*1+0x0]", "mov eax, [rbp+rcx]"),
        (
            "movzx  eax,BYTE PTR [rdi+rcx*4]",
            "movzx eax, byte ptr [rdi+rcx*4]",
        ),
        (
            "cmp    QWORD PTR [rip+0x12],0x0   # 4019 <A>",
            "cmp qword ptr [static], 0x0",
        ),
        (
            "data16 cs nop WORD PTR [rax+rax*1+0x0]",
            "nop word ptr [rax+rax]",
        ),
        ("notrack jmp rax", "jmp rax"),
        ("lock inc QWORD PTR [rax]", "lock inc qword ptr [rax]"),
        ("ret", "ret"),
    ] {
        assert_eq!(program(&[(printed, 1)])[0].text, shown);
    }
}

#[test]
fn a_line_is_the_users_own_or_names_its_library() {
    let listing = "\
0x01
/rustc/5980/library/core/src/ptr/mod.rs:805
/home/someone/src/lanes.rs:76 (discriminator 2)
/home/someone/src/main.rs:3
0x02
??:0
0x03
/rustc/5980/library/core/src/hash/sip.rs:203
0x04
/cargo/registry/src/index-1949/fxhash-0.2.1/lib.rs:67
0x05
/cargo/registry/src/index-1949/rustc-hash-2.1.5/src/lib.rs:9
0x06
cgu.0:?
";
    let found = lines::parse(listing)
        .into_iter()
        .map(Option::unwrap_or_default);
    assert_eq!(
        Vec::from_iter(found),
        [
            "lanes.rs:76",
            "",
            "core/sip.rs:203",
            "fxhash/lib.rs:67",
            "rustc-hash/lib.rs:9",
            ""
        ]
    );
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
fn an_inner_loop_is_not_cut_at_its_way_out() {
    let outer = [("inc    r14", 100); 14];
    let (first_half, second_half) = ([("mul    r11", 300); 10], [("add    r12,rax", 210); 4]);
    let (way_out, next_turn) = (
        [("jne    4000 <main>", 300)],
        [("jne    401c <main+0x1c>", 210)],
    );
    let all = program(&[&outer[..], &first_half, &way_out, &second_half, &next_turn].concat());
    let shown = hot_texts(&all);
    assert_eq!(shown.len(), 16, "{shown:?}");
    assert_eq!([&shown[0], &shown[15]], ["L1: mul r11", "jne L1"]);
}

#[test]
fn a_hot_loop_is_shown_whole_without_its_rare_path_or_any_address() {
    let all = program(&[
        ("xor    eax,eax", 1),
        (
            "add    rax,QWORD PTR [rip+0x1234]        # 523d <TABLE>",
            1000,
        ),
        ("jae    4008 <main+0x8>", 1000),
        ("xor    eax,eax", 3),
        ("call   5000 <write>", 1000),
        ("je     4040 <main+0x40>", 1000),
        ("jmp    4002 <main+0x2>", 999),
        ("ret", 1),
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

/// From objdump 2.40, with how often each instruction ran.
const ARM: [(&str, u64); 15] = [
    (
        " 748:\t90000118 \tadrp\tx24, 20000 <__libc_start_main@GLIBC_2.34>",
        1,
    ),
    (" 74c:\t9100e318 \tadd\tx24, x24, #0x38", 1),
    (
        " 750:\t52824697 \tmov\tw23, #0x1234                \t// #4660",
        1,
    ),
    (" 754:\t14000006 \tb\t76c <f+0x50>", 1),
    (" 758:\t34000202 \tcbz\tw2, 798 <f+0x7c>", 500),
    (" 75c:\t4a170294 \teor\tw20, w20, w23", 1000),
    (" 760:\t91000673 \tadd\tx19, x19, #0x1", 1000),
    (" 764:\teb1302bf \tcmp\tx21, x19", 1000),
    (" 768:\t540000e0 \tb.eq\t784 <f+0x68>  // b.none", 1000),
    (" 76c:\tb8737ac2 \tldr\tw2, [x22, x19, lsl #2]", 1000),
    (" 770:\t361fff42 \ttbz\tw2, #3, 758 <f+0x3c>", 1000),
    (" 774:\tb8737b00 \tldr\tw0, [x24, x19, lsl #2]", 500),
    (" 778:\t97ffffe7 \tbl\t714 <g>", 500),
    (" 77c:\t0b000294 \tadd\tw20, w20, w0", 500),
    (" 780:\t17fffff7 \tb\t75c <f+0x40>", 500),
];

#[test]
fn an_arm_loop_is_shown_with_labels_and_without_any_address() {
    let decode = |((row, times), address): ((&str, u64), u64)| {
        let executed = Executed {
            times,
            callee: Some((1, "g".into())),
            ..Executed::default()
        };
        disassembly::parse(Syntax::Arm, row, 0, &[(address, executed)].into()).unwrap()
    };
    let rows = ARM.into_iter().zip((0x748..).step_by(4));
    let all = Vec::from_iter(rows.map(decode));
    assert_eq!(all[0].text, "adrp x24, [static]");
    assert_eq!(all[2].text, "mov w23, #0x1234");
    let expected = [
        "L1: cbz w2, elsewhere",
        "L2: eor w20, w20, w23",
        "add x19, x19, #0x1",
        "cmp x21, x19",
        "b.eq elsewhere",
        "ldr w2, [x22, x19, lsl #2]",
        "tbz w2, #3, L1",
        "ldr w0, [x24, x19, lsl #2]",
        "bl g",
        "add w20, w20, w0",
        "b L2",
    ];
    let listed = hot::listed(&Vec::from_iter(&all[4..]), 1);
    assert!(listed.iter().all(|row| !row.after_gap));
    assert_eq!(Vec::from_iter(listed.iter().map(|row| &row.text)), expected);
}

#[test]
fn long_straight_code_is_cut() {
    assert_eq!(hot_texts(&program(&[("nop", 7); 200])).len(), 24);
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
        counter.count(&arguments, &environment, limit)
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
    assert!(!walk.hot.is_empty());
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

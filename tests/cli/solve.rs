//! `solve`, `list` and `race`.

use std::io::{BufRead, BufReader};

use serde_json::Value;

use crate::support::{Folder, Ran, assert_has};

fn listed(folder: &Folder, puzzle: &str) -> Vec<Value> {
    serde_json::from_str(
        &folder
            .run(&format!("list {puzzle} --format json"))
            .exits(0)
            .out,
    )
    .unwrap()
}

#[test]
fn the_answer_is_all_that_is_printed() {
    let folder = Folder::new();
    for (line, answer) in [
        ("cards", "8824\n"),
        ("recitation", "517\n"),
        ("recitation --start 0,3,6 --turn 2,020", "436\n"),
        ("recitation --start 4294967295,7,7 --turn 4", "1\n"),
        ("sum100 --count", "11\n"),
        ("sum100 --count --leading-sign", "12\n"),
        ("sum100 --digits 123 --target -22", "1-23\n"),
        ("sum100 --digits 12 --target 100", ""),
    ] {
        let ran = folder.run(&format!("solve {line}")).exits(0);
        assert_eq!((&*ran.out, &*ran.err), (answer, ""), "{line}");
    }
    let expressions = folder.run("solve sum100").exits(0).out;
    assert_eq!(expressions.lines().count(), 11);
    assert!(expressions.lines().any(|line| line == "123-45-67+89"));
    assert_eq!(folder.files(), [""; 0]);
}

#[test]
fn starting_numbers_come_from_a_file_or_standard_input() {
    let folder = Folder::new();
    let saved = "\u{FEFF}[0; 3;\r\n6,]\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes);
    folder.write("start.txt", Vec::from_iter(saved));
    assert_eq!(
        folder
            .run("solve recitation --input start.txt")
            .exits(0)
            .out,
        "436\n"
    );
    assert_eq!(
        folder
            .feed("solve recitation --input -", "0 3 6")
            .exits(0)
            .out,
        "436\n"
    );
}

#[test]
fn whatever_is_listed_can_be_chosen_and_takes_part_in_a_race() {
    let folder = Folder::new();
    for (puzzle, options, answer) in [
        ("cards", "--digits 2", "79"),
        ("recitation", "--start 0,3,6 --turn 9", "4"),
        ("sum100", "--digits 1234 --target 10 --count", "1"),
    ] {
        let rows = listed(&folder, puzzle);
        let race = folder.run(&format!("race {puzzle} {options}")).exits(0).out;
        assert!(
            rows.len() > 1 && race.lines().count() == rows.len() + 1,
            "{race}"
        );
        for (row, line) in rows.iter().zip(race.lines().skip(1)) {
            let name = row["name"].as_str().unwrap();
            assert!(
                row["puzzle"] == puzzle && row["summary"].is_string(),
                "{row}"
            );
            assert_eq!(
                Vec::from_iter(line.split_whitespace().take(2)),
                [name, answer]
            );
            let solved = folder.run(&format!("solve {puzzle} {options} --using {name}"));
            assert_eq!(solved.exits(0).out.trim_end(), answer);
        }
    }
}

#[test]
fn one_past_its_listed_limit_every_implementation_refuses() {
    let folder = Folder::new();
    for (puzzle, option) in [("cards", "--digits"), ("recitation", "--turn")] {
        for row in listed(&folder, puzzle) {
            let (name, size) = (
                row["name"].as_str().unwrap(),
                row["limit"].as_u64().unwrap() + 1,
            );
            folder
                .run(&format!("solve {puzzle} {option} {size} --using {name}"))
                .refuses(&["error: "]);
        }
    }
}

#[test]
fn a_race_goes_on_without_those_that_cannot_take_the_input() {
    let ran = Folder::new().run("race cards --digits 20").exits(0);
    assert_has(
        &ran.says(&["left out: seen-set stops at"]).out,
        &["closed-form"],
    );
}

#[test]
fn bad_input_refuses_with_its_cause() {
    let folder = Folder::new();
    for (line, cause) in [
        ("solve cards --digits 39", "from 1 to 38"),
        ("solve cards --digits -1", "`-1` is not a whole number"),
        (
            "solve cards --digits 20 --using seen-set",
            "try --using closed-form",
        ),
        ("solve cards --using sen-set", "did you mean `seen-set`?"),
        ("solve recitation --start 1,x", "`x`"),
        (
            "solve recitation --turn 1e6 --using slice-scan",
            "quadratic",
        ),
        ("solve recitation --input gone.txt", "gone.txt"),
        (
            "solve recitation --start 1 --input -",
            "cannot be used with",
        ),
        ("solve sum100 --count --survey", "cannot be used with"),
        ("solve card", "cards"),
        ("list card", "did you mean `cards`?"),
        ("race sum100 --using pruner", "did you mean `pruned`?"),
        ("race recitation --turn 1e15", "no implementation takes"),
    ] {
        folder.run(line).refuses(&[cause]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn endless_input_too_little_memory_and_a_full_disk_are_refused() {
    let folder = Folder::new();
    for (script, cause) in [
        (
            "\"$0\" solve recitation --input /dev/zero",
            "longer than the limit",
        ),
        (
            "yes 1 | \"$0\" solve recitation --input -",
            "longer than the limit",
        ),
        (
            "ulimit -v 500000; \"$0\" solve recitation --turn 1e9",
            "of memory",
        ),
        (
            "ulimit -v 500000; \"$0\" race recitation --turn 1e9",
            "of memory",
        ),
        ("\"$0\" solve cards >/dev/full", "cannot write the output"),
        ("\"$0\" list >/dev/full", "cannot write the output"),
    ] {
        folder.shell(script).refuses(&[cause]);
    }
}

#[test]
fn a_listing_ends_quietly_when_its_reader_does() {
    let folder = Folder::new();
    let mut command = folder.command("solve sum100 --digits 0000000000000000 --target 0");
    let mut child = command.spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next();
    assert!(first.unwrap().unwrap().starts_with('0'));
    assert_eq!(
        Ran::from(child.wait_with_output().unwrap()).exits(0).err,
        ""
    );
}

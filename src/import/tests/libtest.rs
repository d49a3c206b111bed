use super::*;
use crate::results::model::Throughput;

fn layout_of(names: &str) -> Vec<String> {
    let line = |name| format!("test {name} ... bench: 10 ns/iter (+/- 1)\n");
    layout(&read(&names.split(' ').map(line).collect::<String>()))
}

#[test]
fn every_benchmark_of_every_binary_is_a_row_and_no_unit_test_is() {
    for name in ["plain", "colour"] {
        let suite = read(&fixture_text(&format!("libtest/{name}.txt")));
        assert_eq!(
            layout(&suite),
            [
                "? narrow: large | small",
                "? : setup | setup (2)",
                "? wide: huge | large | small"
            ]
        );
        let outcome = |id| find(&suite, id).outcome.clone();
        assert_eq!(outcome("wide::small"), Outcome::Failed("too short".into()));
        assert_eq!(
            outcome("wide::huge"),
            Outcome::Skipped("takes an hour".into())
        );
    }
    // Quiet output doesn't name what it ignores.
    assert_eq!(
        measurements(&read(&fixture_text("libtest/quiet.txt"))).count(),
        6
    );
}

#[test]
fn the_interval_is_the_spread_plus_what_was_cut_or_rounded() {
    let suite = read(
        "test a ... bench:   1,000 ns/iter (+/- 0) = 64 MB/s
         test b ... bench:   1,000.5 ns/iter (+/- 100.2)
         test c ... bench:       0 ns/iter (+/- 0)
         test d ... bench:      10 ns/iter (+/- 12)
         test e ... bench: 60,000,000,000 ns/iter (+/- 0)",
    );
    let bounds = |id| interval(find(&suite, id)).map(|i| (i.low, i.high));
    assert_eq!(bounds("a"), Some((1000.0, 1001.0)));
    assert_eq!(bounds("b"), Some((900.25, 1100.75)));
    assert_eq!((bounds("c"), bounds("d")), (None, None));
    assert_median(find(&suite, "c"), 0.0);
    assert_median(find(&suite, "e"), 6e10);
    assert_eq!(find(&suite, "a").throughput, Some(Throughput::Bytes(64.0)));
}

#[test]
fn noise_around_the_lines_changes_nothing() {
    let clean = fixture_text("libtest/plain.txt");
    for noisy in [
        clean.replace(" bench:", " \u{1b}[36mbench\u{1b}[0m:"),
        clean.replace(' ', "\u{a0}"),
        clean.replace("running", "Building [=>  ] 1/2\r\u{1b}[Krunning"),
        clean.replace(
            "... bench:",
            "... FAILED to warm up\nbench: starting\nbench:",
        ),
        clean.replace('\n', "\n2030-01-02T03:04:05.6789012Z "),
        format!("{{\"reason\":\"build-finished\",\"success\":true}}\n{clean}"),
    ] {
        assert_eq!(read(&noisy), read(&clean));
    }
}

#[test]
fn text_cut_before_its_last_result_is_refused() {
    let text = fixture_text("libtest/plain.txt");

    let first_binary = 0..text.find("FAILED").unwrap() + "FAILED".len();
    let second_binary =
        text.rfind("running").unwrap() + 1..text.rfind(")\n\ntest result").unwrap() + 1;
    for end in first_binary.chain(second_binary) {
        refusal(try_read(&text[..end]), "saved.out");
    }
    assert_refused(&text[..text.find("test setup").unwrap()], "3 of 7 results");
    assert_refused(
        &text.replace("test narrow::small", "lost"),
        "3 of 4 results",
    );
}

#[test]
fn lines_without_an_announcement_must_be_whole() {
    let line = "test a ... bench: 1,234 ns/iter (+/- 56) = 78 MB/s";
    for end in (1..line.len()).filter(|&end| !line[..end].trim_end().ends_with(')')) {
        assert_refused(&format!("{line}\n{}", &line[..end]), "cut");
    }
    assert_refused(&line.replace("1,234", "1,5"), "line 1");
}

#[test]
fn the_output_of_cargo_test_holds_no_benchmarks() {
    assert_refused(
        "running 2 tests\ntest a ... ok\ntest b ... FAILED\n",
        "no benchmarks",
    );
}

#[test]
fn older_panics_give_their_message_and_the_longest_name_may_be_ignored() {
    let suite = read(
        "running 3 tests\ntest unit ... ignored\ntest longest ... ignored\ntest a       ... FAILED
         failures:\n---- a stdout ----\nthread 'main' panicked at 'no data', /home/me/a.rs:1:1\n",
    );
    assert_eq!(layout(&suite), ["? : longest | a"]);
    assert_eq!(find(&suite, "a").outcome, Outcome::Failed("no data".into()));
}

#[test]
fn modules_are_sections_and_only_criterions_groups_hold_rivals() {
    assert_eq!(
        layout_of("a::tests::x a::tests::y b::tests::x"),
        ["? a: x | y", ": b::tests::x"]
    );
    assert_eq!(layout_of("m::a_100 m::a_20"), ["m::a: a @ 20 | 100"]);
    assert_eq!(layout_of("sha_256 md_5"), ["? : sha_256 | md_5"]);
    assert_eq!(
        layout_of("sum/a/8 sum/b/8 sum/b/16"),
        ["sum: a | b @ 8 | 16"]
    );
}

#[test]
fn criterions_lines_have_a_standard_deviation_and_may_lack_a_time() {
    let suite = read(
        "test g/a ... bench: 100 ns/iter (+/- 0)\n
         test g/zero ... Criterion.rs ERROR: At least one measurement of benchmark g/zero took zero time per iteration.\n
         test g/c ... bench: 200 ns/iter (+/- 0)\n",
    );
    let statuses = measurements(&suite).map(|m| m.outcome.status());
    assert!(statuses.eq(["ok", "failed", "ok"]));
    assert!(suite.runs[0].method.contains("standard deviation"));
    assert!(
        read(&fixture_text("libtest/plain.txt")).runs[0]
            .method
            .contains("range")
    );
}

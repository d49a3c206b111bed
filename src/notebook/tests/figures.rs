//! What each directive shows, and from which results.

use std::fs;

use super::*;
use crate::results::digest;
use crate::results::model::{Outcome, Timing};

#[test]
fn figures_in_a_sentence_have_their_values() {
    let results = reference(sample());
    for (directive, expected) in [
        ("time merge at 1000", "10.0 µs"),
        ("time `by byte`", "500 ns"),
        ("time once in sample/copy", "60.0 s"),
        ("time copy/memcpy in copy", "50.0 ns"),
        ("per-unit merge at 1000000", "250 ns"),
        ("memory merge at 1000000", "8 MB"),
        ("memory merge at 10", "< 300 kB"),
        ("answer at 10", "45"),
        // The log ratios have a mean of ln 39.98 and a standard error of 0.01493; t is 2.776.
        ("speedup merge over bubble at 1000", "40.0× (38.3–41.7)"),
        ("speedup merge over bubble at 10", "1.03× (1.02–1.04)"),
        ("speedup memcpy over `by byte`", "10.0× (9.23–10.9)"),
        ("speedup once over memcpy", "8.33e-10× (no interval)"),
        ("crossover merge, bubble", "at no measured size"),
        ("differences merge, bubble", "2 of 2"),
        ("differences merge, radix", "0 of 1"),
        ("figure dot", "a dot"),
        ("suite sample", ""),
    ] {
        assert_eq!(reads(&results, &format!("{{{{#{directive}}}}}")), expected);
    }
}

#[test]
fn a_size_may_be_spelt_any_way() {
    let results = reference(sample());
    for size in ["1000000", "1e6", "1_000_000", "1,000,000", "1M", "`1 MB`"] {
        assert_eq!(
            reads(&results, &format!("{{{{#time merge at {size}}}}}")),
            "250 ms"
        );
    }
}

#[test]
fn a_crossover_names_the_sizes_on_either_side() {
    let mut suite = sample();
    let times = vec![50.0; 5];
    suite.groups[0].measurements[0].outcome = Outcome::Timed(Timing::Rounds {
        times,
        single_call: false,
        centre: Default::default(),
    });
    assert_eq!(
        reads(&reference(suite), "{{#crossover merge, bubble}}"),
        "between 10 and 1,000 items"
    );
}

#[test]
fn blocks_have_their_values() {
    let results = reference(sample());
    let cases: [(&str, &[&str]); 12] = [
        (
            "table",
            &[
                "400 µs 40.0× (38.3–41.7)",
                "its time is quadratic",
                "20.5 GB/s",
                "exit code 3",
            ],
        ),
        (
            "table bubble, merge at 1000",
            &["bubble 400 µs 40.0× (38.3–41.7)", "fastest"],
        ),
        // ln(400,000 / 103) / ln(100) and ln(25,000) / ln(1,000).
        (
            "growth bubble, merge",
            &["10 → 1,000 1.79 1.00", "1,000 → 1M 1.47"],
        ),
        (
            "chart in sort",
            &["time against items", "merge at 1M items: 250 ms"],
        ),
        (
            "chart bars at 1000",
            &["time at 1,000 items", "400 µs", "10.1 µs"],
        ),
        ("chart in copy", &["60.0 s", "failed"]),
        ("chart per-unit of merge", &["250 ns per item"]),
        (
            "chart per-unit of merge with caches",
            &["L1 32 KiB", "L2 1 MiB"],
        ),
        (
            "chart speedup over bubble",
            &["merge at 1,000 items: 40.0× (38.3–41.7)"],
        ),
        ("chart memory", &["merge at 1M items: 8 MB"]),
        (
            "compare bubble, merge",
            &["merge is 40.0× (38.3–41.7) faster than bubble"],
        ),
        (
            "machine",
            &[
                "Test CPU, 4 cores",
                "2026-02-03",
                "against itself: 1.00×",
                "not recorded",
            ],
        ),
    ];
    for (directive, parts) in cases {
        assert_has(&reads(&results, &format!("{{{{#{directive}}}}}")), parts);
    }
}

#[test]
fn a_headline_sets_the_first_against_the_best() {
    let mut suite = sample();
    suite.groups[0].measurements.pop();
    assert_has(
        &reads(&reference(suite), "{{#headline sample/sort}}"),
        &["sort 1,000 items bubble 400 µs merge 10.0 µs, tied with radix 40.0× (38.3–41.7)"],
    );
}

#[test]
fn a_tie_names_no_winner() {
    let results = reference(sample());
    for directive in [
        "speedup merge over radix at 1000",
        "table merge, radix at 1000",
        "table merge, radix",
        "compare merge, radix at 1000",
        "chart speedup over radix at 1000",
        "claim merge is faster than radix at 1000",
    ] {
        let text = reads(&results, &format!("{{{{#{directive}}}}}")).to_lowercase();
        assert_has(&text, &["no measurable difference"]);
        assert!(
            !text.contains("µs fastest") && !text.contains("elements/s fastest"),
            "{text}"
        );
    }
}

#[test]
fn local_results_come_first_and_the_reference_fills_their_gaps() {
    let mut local = sample();
    let times = vec![77.0; 5];
    local.groups[0].measurements[1].outcome = Outcome::Timed(Timing::Rounds {
        times,
        single_call: false,
        centre: Default::default(),
    });
    local.groups[0].measurements[3].outcome = Outcome::LeftOut("filtered".into());
    let both = results(vec![
        (ResultsKind::Local, local),
        (ResultsKind::Reference, sample()),
    ]);
    assert_eq!(reads(&both, "{{#time merge at 10}}"), "77.0 ns");
    assert_eq!(reads(&both, "{{#time merge at 1000}}"), "10.0 µs reference");

    let page = |results| words(&expanded(results, "# Title\n{{#time merge at 10}}").0);
    assert!(page(&both).starts_with("# Title Figures on this page are your local results"));
    assert_has(
        &page(&reference(sample())),
        &["are the reference results (Test CPU, 4 cores; 2026-02-03"],
    );
}

#[test]
fn figures_from_separate_runs_are_marked_and_unpaired() {
    let mut suite = sample();
    suite.groups[0].measurements[0].run = 1;
    let results = reference(suite);
    // Paired, these same rounds differ clearly.
    assert_eq!(
        reads(&results, "{{#speedup merge over bubble at 10}}"),
        "1.03× (1.006–1.06) separate runs"
    );
    assert_has(
        &reads(&results, "{{#table at 10}}"),
        &["bubble undated run", "separate runs"],
    );
}

#[test]
fn code_is_shown_as_it_is_on_disk_and_marked_once_it_has_changed() {
    const MERGE: &str =
        "fn merge<T>() {\n    // ANCHOR: step\n    step();\n    // ANCHOR_END: step\n}\n";
    const SHARED: &str = "fn step() {}";
    let root = tempfile::tempdir().unwrap();
    fs::create_dir(root.path().join("src")).unwrap();
    let with = |merge: &str, shared: &str| {
        fs::write(root.path().join("src/merge.rs"), merge).unwrap();
        fs::write(root.path().join("src/shared.rs"), shared).unwrap();
        let mut suite = file::parse(VERSION_1).unwrap();
        suite.runs[0]
            .digests
            .insert("merge".into(), digest::of([MERGE, SHARED]));
        BookResults::new(root.path(), vec![(ResultsKind::Reference, suite)])
    };

    let fresh = with(MERGE, SHARED);
    assert_eq!(
        reads(&fresh, "{{#code merge, src/merge.rs:step}}"),
        "merge 250 ms , 8 MB at 1M items merge.rs fn merge<T>() { step(); } src/merge.rs:step step(); \
         Shaded lines are those that the other listing lacks. shared.rs fn step() {}"
    );
    let errors = errors(&fresh, "{{#code src/merge.rs:stop}}");
    assert_has(&errors[0], &["has no anchor `stop`", "`step`"]);

    let time = "{{#time merge at 10}} and {{#time bubble at 10}}";
    let restyled = with(
        "/// Why.\r\nfn merge<T>( ) { step( ) ; }",
        "fn step() { /* idle */ }",
    );
    assert_eq!(reads(&restyled, time), "100 ns and 103 ns");
    for changed in [
        with("fn merge<T>() {}", SHARED),
        with(MERGE, "fn step() { wait() }"),
    ] {
        assert_eq!(reads(&changed, time), "100 ns stale and 103 ns");
        let note = words(&expanded(&changed, time).0);
        assert_has(&note, &["merge has changed", "Run cargo bench -- sample"]);
    }
}

#[test]
fn every_error_is_reported_at_once_with_its_line_and_a_way_out() {
    let cases = [
        (
            "{{#time marge at 10}}",
            "no implementation `marge` in suite `sample`; did you mean `merge`?",
        ),
        (
            "{{#time merge at 11}}",
            "choose from `10`, `1000`, `1000000`",
        ),
        ("{{#time merge}}", "say which input with `at INPUT`"),
        ("{{#time bubble at 1e6}}", "skipped: its time is quadratic"),
        ("{{#time broken}}", "failed: exit code 3"),
        ("{{#memory memcpy}}", "don't record the memory"),
        ("{{#answer at 1000}}", "no answer"),
        ("{{#table in sampel}}", "did you mean `sample`?"),
        ("{{#table in sample/cpoy}}", "did you mean `copy`?"),
        ("{{#tabel}}", "did you mean `table`?"),
        ("{{#speedup merge bubble}}", "expected `over`, not `bubble`"),
        (
            "{{#claim merge is quicker than bubble}}",
            "expected `faster`",
        ),
        (
            "{{#claim merge is at least 0x faster than bubble}}",
            "a factor such as `3x`",
        ),
        ("{{#claim merge is faster than merge at 10}}", "with itself"),
        ("{{#time \"by byte\"}}", "in backticks, not quotes"),
        ("{{#code gone.rs}}", "there is no file `gone.rs`"),
        ("{{#code bubble}}", "no source for `bubble`"),
        ("{{#figure dots}}", "did you mean `dot`?"),
        ("{{#time merge at 10", "no closing `}}`"),
        ("{{#suite simple}} {{#table}}", "did you mean `sample`?"),
    ];
    let chapter: String = cases
        .iter()
        .map(|case| format!("{}\r\n\r\n", case.0))
        .collect();
    let errors = errors(&reference(sample()), &chapter);
    assert_eq!(errors.len(), cases.len(), "{errors:#?}");
    for (index, (error, (_, cause))) in errors.iter().zip(cases).enumerate() {
        assert_has(error, &[&format!("page.md:{}: ", 2 * index + 1), cause]);
    }
}

#[test]
fn a_chapter_chooses_its_suite_and_a_directive_may_choose_another() {
    let mut other = Suite {
        name: "other".into(),
        ..sample()
    };
    other.groups[0].inputs[0].answer = Some("99".into());
    let results = results(vec![
        (ResultsKind::Reference, sample()),
        (ResultsKind::Reference, other),
    ]);
    let text = "{{#suite other}}{{#answer at 10}} {{#answer at 10 in sample}} {{#answer at 10}}";
    assert_eq!(reads(&results, text), "99 45 99");
    let errors = errors(&results, "{{#answer at 10}}");
    assert_has(&errors[0], &["no suite is chosen", "`other`, `sample`"]);
}

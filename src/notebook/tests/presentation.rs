//! Tables, listings and the comparer. tests/browser has what needs a browser.

use super::*;
use crate::results::model::{Allocations, Centre, Outcome, Timing};

#[test]
fn a_comparer_opens_on_a_pair_that_was_timed() {
    let opening = |suite: &Suite, words: &str| {
        let page = reads(
            &reference(suite.clone()),
            &format!("{{{{#compare {words} in sort}}}}"),
        );
        page.split_once("1M ").unwrap().1.to_owned()
    };
    let mut suite = sample();
    assert!(opening(&suite, "bubble, merge at 1e6").starts_with("merge is 40.0×"));
    assert!(opening(&suite, "at 10").starts_with("merge is 1.03×"));
    assert!(opening(&suite, "").starts_with("radix is 39.9×"));

    suite.groups[0].measurements[4].outcome = Outcome::Failed("boom".into());
    assert!(opening(&suite, "").starts_with("merge is 40.0×"));
    let errors = errors(&reference(suite), "{{#compare merge, radix}}");
    assert_has(&errors[0], &["no input on which both were timed"]);
}

#[test]
fn allocations_and_throughput_show_wherever_they_were_recorded() {
    let mut suite = sample();
    let (count, bytes) = (1234, 0);
    suite.groups[0].measurements[3].allocations = Some(Allocations { count, bytes });
    let results = reference(suite);
    for (directive, expected) in [
        ("table in sort", "100M elements/s 1,234 allocs"),
        ("table at 1000", "Time Throughput Allocations"),
        ("table at 1000", "10.0 µs 100M elements/s 1,234"),
        (
            "compare bubble, merge",
            "100M elements/s, 1,234 allocations at 1,000 items",
        ),
    ] {
        assert_has(
            &reads(&results, &format!("{{{{#{directive}}}}}")),
            &[expected],
        );
    }
    assert!(!reads(&results, "{{#table at 10}}").contains("Allocations"));
}

#[test]
fn benchmarks_that_are_no_rivals_get_plain_times() {
    let mut suite = sample();
    for group in &mut suite.groups {
        group.unrelated = true;
    }
    let page = body(&reference(suite), "{{#table}}");
    assert_has(&words(&page), &["400 µs", "Benchmark Time", "exit code 3"]);
    for ranking in ["fastest", "×", "bb-best", "Ratios"] {
        assert!(!page.contains(ranking), "{ranking} in {page}");
    }
}

#[test]
fn a_time_says_which_centre_of_its_rounds_it_is() {
    let mut suite = sample();
    suite.groups[0].measurements[0].outcome = Outcome::Timed(Timing::Rounds {
        times: vec![100.0, 100.0, 800.0],
        single_call: false,
        centre: Centre::GeometricMean,
    });
    assert_has(
        &body(&reference(suite), "{{#table at 10}}"),
        &[
            "title=\"200 ns",
            "geometric mean of 3 rounds",
            "median of 5 rounds",
        ],
    );
}

//! The three verdicts of claims on time and memory, on both sides of each boundary.

use super::*;
use crate::notebook::claims::Verdict::{self, Holds, Inconclusive, Refuted};
use crate::results::describe::MEMORY_RESOLUTION;
use crate::results::model::{Outcome, Timing};
use crate::results::stats::Interval;

/// `memcpy` takes exactly 100 ns, and `once` from `low` to `high`.
fn with_times(low: f64, high: f64) -> Suite {
    let mut suite = sample();
    for (index, low, high) in [(0, 100.0, 100.0), (2, low, high)] {
        suite.groups[1].measurements[index].outcome = Outcome::Timed(Timing::OneRun {
            median: f64::midpoint(low, high),
            interval: Some(Interval { low, high }),
        });
    }
    suite
}

#[track_caller]
fn verdict(suite: Suite, claim: &str) -> Verdict {
    let (page, findings) = expanded(&reference(suite), &format!("{{{{#claim {claim}}}}}"));
    assert_eq!(findings.errors, []);
    let verdict = findings.claims[0]
        .shown()
        .unwrap()
        .as_ref()
        .unwrap()
        .verdict;
    assert_has(&page, &[&format!(">{}</span>", verdict.word())]);
    verdict
}

#[track_caller]
fn assert_verdicts(claim: &str, cases: &[(f64, f64, Verdict)]) {
    for &(low, high, expected) in cases {
        assert_eq!(
            verdict(with_times(low, high), claim),
            expected,
            "{low} to {high}"
        );
    }
}

#[test]
fn faster() {
    let cases = [
        (100.1, 120.0, Holds),
        (100.0, 120.0, Inconclusive),
        (80.0, 100.1, Inconclusive),
        (80.0, 100.0, Refuted),
    ];
    assert_verdicts("memcpy is faster than once", &cases);
}

#[test]
fn times_faster() {
    let cases = [
        (250.0, 400.0, Holds),
        (249.9, 400.0, Inconclusive),
        (200.0, 250.0, Inconclusive),
        (200.0, 249.9, Refuted),
    ];
    assert_verdicts("memcpy is at least 2.5x faster than once", &cases);
    assert_verdicts("memcpy is at least 2.5× faster than once", &cases);
}

#[test]
fn within() {
    let cases = [
        (75.0, 125.0, Holds),
        (74.9, 125.0, Inconclusive),
        (75.0, 125.1, Inconclusive),
        (125.0, 130.0, Inconclusive),
        (70.0, 75.0, Inconclusive),
        (125.1, 130.0, Refuted),
        (70.0, 74.9, Refuted),
    ];
    assert_verdicts("once is within 25% of memcpy", &cases);
}

#[test]
fn less_memory() {
    const RIVAL: u64 = 10_000_000;
    for (peak, expected) in [
        (RIVAL - MEMORY_RESOLUTION - 1, Holds),
        (RIVAL - MEMORY_RESOLUTION, Inconclusive),
        (RIVAL + MEMORY_RESOLUTION, Inconclusive),
        (RIVAL + MEMORY_RESOLUTION + 1, Refuted),
    ] {
        let mut suite = sample();
        suite.groups[1].measurements[0].peak_bytes = Some(peak);
        suite.groups[1].measurements[2].peak_bytes = Some(RIVAL);
        assert_eq!(
            verdict(suite, "memcpy uses less memory than once"),
            expected
        );
    }
}

#[test]
fn one_sample_or_a_time_of_zero_decides_nothing() {
    assert_eq!(
        verdict(sample(), "memcpy is faster than once"),
        Inconclusive
    );
    assert_eq!(
        verdict(with_times(0.0, 0.0), "once is faster than memcpy"),
        Inconclusive
    );
}

#[test]
fn a_claim_prints_its_words_and_what_was_measured_unless_it_holds() {
    let text = "{{#claims}}: {{#claim merge is at least 30x faster than bubble at 1e3}}; \
                {{#claim merge is at least 50x faster than bubble at 1e3}}";
    assert_eq!(
        reads(&reference(sample()), text),
        "1 of 2 claims hold on the reference results (1 refuted): \
         merge is at least 30× faster than bubble at 1,000 items ( holds ) ; \
         merge is at least 50× faster than bubble at 1,000 items ( refuted ; measured: speed-up 40.0× (38.3–41.7) )"
    );
}

#[test]
fn a_reader_sees_their_verdict_beside_the_reference() {
    let both = results(vec![
        (ResultsKind::Local, with_times(50.0, 60.0)),
        (ResultsKind::Reference, with_times(200.0, 300.0)),
    ]);
    let page = words(&expanded(&both, "{{#claim memcpy is faster than once}} {{#claims}}").0);
    assert_has(
        &page,
        &[
            "1 of 1 claim holds on the reference results, and 0 of 1 claim holds on your local results (1 refuted)",
            "refuted within-run quick run speed-up 0.550× (0.500–0.600) holds within-run quick run speed-up 2.50× (2.00–3.00)",
            "0.550× yours",
            "2.50× reference",
        ],
    );
}

//! Claims about several inputs, several rivals, counts and allocations.

use super::study::{case, study};
use super::*;
use crate::notebook::claims::Verdict::{self, Holds, Inconclusive, Refuted};
use crate::results::model::Outcome;

#[track_caller]
pub(super) fn judged(suite: Suite, claim: &str) -> (Verdict, String) {
    let (_, mut findings) = expanded(&reference(suite), &format!("{{{{#claim {claim}}}}}"));
    assert_eq!(findings.errors, []);
    let judgement = findings.claims.remove(0).reference.unwrap().unwrap();
    (judgement.verdict, judgement.measured())
}

#[test]
fn each_relation_can_hold_and_be_refuted() {
    for (claim, expected) in [
        ("sort is slower than hash at 1000", Holds),
        ("hash is slower than sort at 1000", Refuted),
        ("sort is at least 1.5X slower than hash at 1000", Holds),
        (
            "sort is at least 2.5 times slower than hash at 1000",
            Refuted,
        ),
        ("hash is at least 1.5 times faster than sort at 1000", Holds),
        ("hash is the fastest at 100k", Holds),
        ("sort is the fastest at 10", Refuted),
        ("hash is the fastest from 1000", Holds),
        ("hash is faster than scan from 1000", Holds),
        ("sort is faster than hash from 10", Refuted),
        ("sort allocates less often than hash at 10", Holds),
        ("sort allocates less often than scan at 10", Refuted),
        ("hash runs fewer instructions than sort from 1000", Holds),
        ("hash runs fewer instructions than sort at 10", Refuted),
        ("hash mispredicts fewer branches than sort at 1000", Refuted),
    ] {
        assert_eq!(judged(study(), claim).0, expected, "{claim}");
    }
}

#[test]
fn a_claim_of_several_comparisons_names_the_worst() {
    assert_eq!(
        judged(study(), "hash is the fastest from 1000").1,
        "speed-up 2.00× (2.00–2.00) over sort at 1,000 items, the worst of 3 comparisons"
    );
}

#[test]
fn a_claim_is_not_judged_past_a_case_that_was_left_out_or_failed() {
    for outcome in [
        Outcome::LeftOut("quick".into()),
        Outcome::Failed("panic".into()),
    ] {
        let mut suite = study();
        case(&mut suite, "sort", 100_000).outcome = outcome;
        let errors = errors(
            &reference(suite),
            "{{#claim hash is faster than sort from 1000}}",
        );
        assert_has(&errors[0], &["`sort` has no time at 100k"]);
    }
}

#[test]
fn counts_may_each_be_off_by_two_percent() {
    for (ours, expected) in [
        (9607, Holds),
        (9608, Inconclusive),
        (10_408, Inconclusive),
        (10_409, Refuted),
    ] {
        let mut suite = study();
        for (name, count) in [("hash", ours), ("sort", 10_000)] {
            case(&mut suite, name, 10)
                .counts
                .as_mut()
                .unwrap()
                .wrong_branches = count;
        }
        let claim = "hash mispredicts fewer branches than sort at 10";
        assert_eq!(judged(suite, claim).0, expected, "{ours}");
    }
}

#[test]
fn the_last_level_of_cache_decides_unless_it_is_level() {
    for (misses, cache, expected, noun) in [
        (5000, "cache", Refuted, "last-level"),
        (1010, "cache", Holds, "first-level"),
        (5000, "first-level cache", Holds, "first-level"),
        (1010, "last-level cache", Inconclusive, "last-level"),
    ] {
        let mut suite = study();
        for (name, count) in [("hash", misses), ("sort", 1000)] {
            case(&mut suite, name, 100_000)
                .counts
                .as_mut()
                .unwrap()
                .last_level_misses = count;
        }
        let claim = format!("hash misses the {cache} less often than sort at 100k");
        let (verdict, measured) = judged(suite, &claim);
        assert_eq!(verdict, expected, "{claim}");
        assert_has(&measured, &["simulated", noun]);
    }
}

#[test]
fn a_claim_that_cannot_mean_what_it_says_is_refused() {
    for (claim, cause) in [
        (
            "sort is at least 0.1x faster than hash at 1000",
            "a factor below 1",
        ),
        (
            "hash is at least 0.5 times slower than sort at 1000",
            "a factor below 1",
        ),
        ("hash is faster than sort at 10 from 1000", "not both"),
        ("hash is faster than scan from 100k", "`scan` has no time"),
    ] {
        let errors = errors(&reference(study()), &format!("{{{{#claim {claim}}}}}"));
        assert_has(&errors[0], &[cause]);
    }
}

#[test]
fn a_claim_is_marked_with_what_it_rests_on() {
    let claim = "{{#claim hash is faster than sort at 1000}}";
    assert!(reads(&reference(study()), claim).ends_with("( holds )"));
    let mut suite = study();
    suite.runs.push(suite.runs[0].clone());
    case(&mut suite, "sort", 1000).run = 1;
    assert!(reads(&reference(suite), claim).ends_with("( holds separate runs )"));
    let imported = "{{#claim memcpy is faster than `by byte`}}";
    assert!(reads(&reference(sample()), imported).ends_with("( holds within-run )"));
}

#[test]
fn the_list_links_to_every_claim_of_the_book() {
    let mut chapters = [
        ("src/all.md", "{{#claims list}}"),
        (
            "src/a/one.md",
            "# One\n{{#claim hash is faster than sort at 10}}",
        ),
    ]
    .map(|(path, text)| Chapter {
        path: path.into(),
        text: text.into(),
    });
    expand(
        &mut chapters,
        &reference(study()),
        FIGURES,
        &Default::default(),
    );
    assert_has(&chapters[0].text, &["href=\"a/one.html&#35;claim-1\""]);
    assert_has(&chapters[1].text, &["id=\"claim-1\""]);
    assert_has(
        &words(&chapters[0].text),
        &["One Reference machine hash is faster than sort at 10 items refuted speed-up 0.500×"],
    );
}

//! Rankings, speed-ups and claims over many inputs.

use super::crates::{crates, crates_with};
use super::relations::judged;
use super::*;
use crate::notebook::claims::Verdict::{Holds, Inconclusive, Refuted};
use crate::report::{suite, summary};
use crate::results::model::{Outcome, Timing};
use crate::results::stats::Interval;

#[test]
fn a_ranking_is_by_the_geometric_mean_of_ratios() {
    // `tight` takes 0.5, 2, 2 and 8 times as long as `quick`.
    let results = reference(crates());
    let ranking = reads(&results, "{{#ranking}}");
    assert_has(
        &ranking,
        &[
            "quick 1.00× tight 2.00× (2.00–2.00) 0.500× 100, text/level %=1 8.00× 10k, text/level %=9 poor 9.00×",
            "on 4 inputs",
        ],
    );
    assert_has(
        &reads(&results, "{{#ranking poor, tight}}"),
        &["tight 1.00× poor 4.50×"],
    );
    assert_has(
        &reads(&results, "{{#ranking where `level %` is 9}}"),
        &["tight 4.00×", "on 2 inputs where level % is 9"],
    );
    assert_eq!(
        reads(&results, "{{#speedup quick over tight overall}}"),
        "2.00× ( 2.00–2.00 ; best case 8.00× , worst 0.500× )"
    );
    for report in [suite::aligned(&[crates()]), summary::aligned(&[crates()])] {
        assert_has(
            &report,
            &["pack overall", "2  tight", "8.00× at 10k, text/level %=9"],
        );
    }
    let mut one_order = crates();
    one_order.groups.remove(0);
    assert!(!suite::aligned(&[one_order]).contains("overall"));
}

#[test]
fn overall_claims_hold_and_are_refuted() {
    for (claim, expected) in [
        ("quick is the fastest overall", Holds),
        ("tight is the fastest overall", Refuted),
        (
            "tight is the fastest overall at 100 where `level %` is 1",
            Holds,
        ),
        ("quick is at least 1.9x faster than tight overall", Holds),
        ("quick is at least 2.1x faster than tight overall", Refuted),
        ("poor is slower than tight overall in pack/text", Holds),
        (
            "quick is within 5% of tight overall where `level %` is 1",
            Holds,
        ),
    ] {
        assert_eq!(judged(crates(), claim).0, expected, "{claim}");
    }
}

#[test]
fn skipping_the_worst_inputs_wins_nothing() {
    let mut skips = crates();
    for case in skips
        .groups
        .iter_mut()
        .flat_map(|group| &mut group.measurements)
    {
        if case.name == "tight" && case.time().unwrap() > 10.0 {
            case.outcome = Outcome::Skipped("too slow".into());
        }
    }
    // It may also be missing from a whole group.
    let mut absent = skips.clone();
    absent.groups[1].implementations.remove(1);
    absent.groups[1]
        .measurements
        .retain(|case| case.name != "tight");
    for suite in [skips, absent] {
        let results = reference(suite.clone());
        assert_has(
            &reads(&results, "{{#ranking}}"),
            &[
                "quick 1.00× poor 9.00×",
                "tight not ranked: lacks 3 of 4 inputs",
            ],
        );
        assert_has(
            &reads(&results, "{{#ranking tight, quick}}"),
            &["quick 1.00× tight not ranked"],
        );
        assert_has(
            &reads(&results, "{{#speedup tight over quick overall}}"),
            &["tight lacks 3 of 4 inputs"],
        );
        for (claim, expected) in [
            ("tight is the fastest overall", Inconclusive),
            ("tight is faster than quick overall", Inconclusive),
            ("quick is slower than tight overall", Inconclusive),
            ("quick is faster than tight overall", Inconclusive),
            ("quick is the fastest overall", Holds),
        ] {
            assert_eq!(judged(suite.clone(), claim).0, expected, "{claim}");
        }
        let claim = reads(&results, "{{#claim quick is the fastest overall}}");
        assert_has(&claim, &["among those that take every input"]);
    }
}

#[test]
fn an_overall_claim_is_not_judged_on_a_part_of_a_run() {
    let results = reference(crates_with("poor", Outcome::LeftOut("quick".into())));
    let errors = errors(&results, "{{#claim quick is the fastest overall}}");
    assert_has(&errors[0], &["`poor` has no time at 10k"]);
}

#[test]
fn many_inputs_of_one_run_do_not_narrow_the_interval() {
    let mut imported = crates();
    for case in imported
        .groups
        .iter_mut()
        .flat_map(|group| &mut group.measurements)
    {
        let median = case.time().unwrap();
        let (low, high) = (median / 1.25, median * 1.25);
        let interval = Some(Interval { low, high });
        case.outcome = Outcome::Timed(Timing::OneRun { median, interval });
    }
    let speedup = "{{#speedup quick over tight overall}}";
    assert_has(
        &reads(&reference(imported.clone()), speedup),
        &["2.00× ( 1.28–3.13"],
    );

    let (median, interval) = (10.0, None);
    imported.groups[0].measurements[0].outcome =
        Outcome::Timed(Timing::OneRun { median, interval });
    assert_has(
        &reads(&reference(imported.clone()), speedup),
        &["no interval"],
    );
    assert_eq!(
        judged(imported, "quick is the fastest overall").0,
        Inconclusive
    );
}

//! Whose results a page shows after a full, a quick and a filtered run.

use super::study::{case, study, takes};
use super::*;
use crate::results::model::{Machine, Measurement, Outcome};

/// The reference, and local results on a machine of half the speed, without counts.
fn after_a_run_of(is_run: fn(&Measurement) -> bool) -> BookResults {
    let mut local = study();
    local.runs[0].machine = Some(Machine {
        cpu: Some("Slow CPU".into()),
        ..Machine::default()
    });
    for case in &mut local.groups[0].measurements {
        case.counts = None;
        match case.time() {
            Some(time) if is_run(case) => case.outcome = takes(2.0 * time),
            Some(_) => case.outcome = Outcome::LeftOut("left out".into()),
            None => {}
        }
    }
    results(vec![
        (ResultsKind::Local, local),
        (ResultsKind::Reference, study()),
    ])
}

fn quick() -> BookResults {
    after_a_run_of(|case| case.input != "100000")
}

#[test]
fn a_paragraph_takes_all_its_times_from_one_machine() {
    let (small, large) = ("{{#time hash at 10}}", "{{#time hash at 100k}}");
    assert_eq!(
        reads(&quick(), &format!("{small}\nand {large}")),
        "80.0 ns reference and 500 µs reference"
    );
    for gap in ["\n\n", "\r\n \r\n"] {
        assert_eq!(
            reads(&quick(), &format!("{small}{gap}{large}")),
            "160 ns 500 µs reference"
        );
    }
}

#[test]
fn a_paragraph_about_two_suites_does_too() {
    let mut local = study();
    case(&mut local, "hash", 10).outcome = takes(1.0);
    let results = results(vec![
        (ResultsKind::Local, local),
        (ResultsKind::Reference, study()),
        (ResultsKind::Reference, sample()),
    ]);
    let text = "{{#time hash at 10 in dedup}} {{#time merge at 10 in sample}}";
    assert_eq!(reads(&results, text), "80.0 ns reference 100 ns reference");
}

#[test]
fn no_block_loses_what_the_reference_would_show() {
    let filtered = after_a_run_of(|case| case.name == "hash");
    for (results, directive, is_local) in [
        (&filtered, "chart", false),
        (&filtered, "chart of hash", true),
        (&filtered, "table", false),
        (&filtered, "compare", false),
        (&filtered, "headline dedup", false),
        (&quick(), "chart", false),
        (&quick(), "chart at 1000", true),
        (&quick(), "table", true),
        (&quick(), "growth", false),
        (&quick(), "crossover sort, hash", false),
        (&after_a_run_of(|_| true), "chart", true),
    ] {
        let page = words(&expanded(results, &format!("{{{{#{directive}}}}}")).0);
        let whose = if is_local {
            "your local results"
        } else {
            "the reference results"
        };
        assert!(
            page.starts_with(&format!("Figures on this page are {whose}")),
            "{directive}: {page:.200}"
        );
    }
}

#[test]
fn the_note_tells_of_both_machines_where_both_are_shown() {
    let page = words(&expanded(&quick(), "{{#time hash at 10}}\n\n{{#chart}}").0);
    let parts = [
        "your local results (Slow CPU), unless marked",
        "Those marked reference are the reference results",
        "Your last run left some cases out",
    ];
    assert_has(&page, &parts);
}

#[test]
fn no_mark_parts_a_number_from_the_unit_that_follows_it() {
    let results = after_a_run_of(|case| case.input == "10");
    let text =
        "{{#allocations hash at 100k}} allocations, {{#instructions hash at 100k}} instructions";
    assert_eq!(
        reads(&results, text),
        "reference 100,000 allocations, 1.5M instructions"
    );
}

#[test]
fn counts_come_from_the_reference_and_leave_the_times_local() {
    let results = after_a_run_of(|_| true);
    let text = "{{#time hash at 10}} {{#instructions hash at 10}}";
    assert_eq!(reads(&results, text), "160 ns 240");
    assert_has(
        &body(&results, text),
        &["simulated processor", "These are from the reference"],
    );

    let claim = "{{#claim sort runs fewer instructions than hash at 10}}";
    let (page, findings) = expanded(&results, claim);
    let claim = &findings.claims[0];
    assert!(claim.local.is_none() && claim.unmeasured().is_none());
    assert_has(
        &words(&page),
        &["( holds simulated )", "Counts that you haven"],
    );
}

#[test]
fn after_a_full_run_both_machines_are_recorded() {
    let text = reads(&after_a_run_of(|_| true), "{{#machine}}");
    assert_has(
        &text,
        &[
            "Your machine Processor Slow CPU",
            "Reference machine Machine not recorded",
        ],
    );
}

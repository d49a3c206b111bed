//! What pages say of their results after a quick run, an edit and `accept`.

use serde_json::Value;

use super::study::{case, study, takes};
use super::*;
use crate::notebook::claims::Tally;
use crate::notebook::scope::Scope;
use crate::results::model::{Measurement, Outcome};
use crate::results::watch::{Watch, WatchedFile};

const CLAIM: &str = "{{#claim hash is faster than sort at 1000}}";

/// The suite on a machine of half the speed.
pub(super) fn slower(mut suite: Suite) -> Suite {
    suite.runs[0].machine.get_or_insert_default().cpu = Some("Slow CPU".into());
    for case in suite
        .groups
        .iter_mut()
        .flat_map(|group| &mut group.measurements)
    {
        if let Some(time) = case.time() {
            case.outcome = takes(2.0 * time);
        }
    }
    suite
}

pub(super) fn left_out(mut suite: Suite, is_left_out: fn(&Measurement) -> bool) -> Suite {
    for case in suite
        .groups
        .iter_mut()
        .flat_map(|group| &mut group.measurements)
    {
        if case.timing().is_some() && is_left_out(case) {
            *case = Measurement::new(
                case.id.clone(),
                case.name.clone(),
                case.input.clone(),
                Outcome::LeftOut("left out".into()),
            );
        }
    }
    suite
}

/// The suite after an edit to one implementation, or else to the inputs.
pub(super) fn edited(mut suite: Suite, implementation: Option<&str>) -> Suite {
    let path = "gone.rs".into();
    suite.runs[0].watches.push(Watch {
        implementation: implementation.map(String::from),
        files: vec![WatchedFile {
            path,
            ..WatchedFile::default()
        }],
    });
    suite
}

fn quick() -> Suite {
    let mut suite = left_out(slower(study()), |case| case.input == "100000");
    suite.runs[0].quick = true;
    suite
}

fn both(local: Suite, reference: Suite) -> BookResults {
    results(vec![
        (ResultsKind::Local, local),
        (ResultsKind::Reference, reference),
    ])
    .without_accepted()
}

/// The text of a whole page, with its note and its ending.
#[track_caller]
fn page(results: &BookResults, text: &str) -> String {
    let (page, findings) = expanded(results, text);
    assert_eq!(findings.errors, []);
    words(page.split("\n\n<style>").next().unwrap())
}

fn with_machine(mut results: BookResults, suite: Suite) -> BookResults {
    results.add_machine("laptop", [suite]);
    results
}

#[test]
fn a_scope_knows_what_a_renderer_took_and_did_not_mark() {
    let results = both(quick(), edited(study(), Some("sort")));
    for (name, is_stale) in [("sort", true), ("hash", false)] {
        let scope = &Scope::all(&results, None).unwrap()[1];
        let names = vec![name.into()];
        let selection = crate::notebook::directive::Selection {
            names,
            ..Default::default()
        };
        scope.view(&selection).unwrap();
        let unmarked = scope.unmarked().unwrap();
        assert_eq!((unmarked.is_stale, unmarked.is_fallback), (is_stale, true));
    }
    let scope = &Scope::all(&results, None).unwrap()[1];
    scope.view(&Default::default()).unwrap().provenance(&[]);
    assert!(scope.unmarked().is_none());
}

#[test]
fn a_headline_marks_every_row_and_panel_once_one_suite_was_measured() {
    let other = Suite {
        name: "other".into(),
        ..study()
    };
    let results = results(vec![
        (ResultsKind::Local, slower(study())),
        (ResultsKind::Reference, study()),
        (ResultsKind::Reference, other),
    ]);
    let html = body(&results, "{{#headline dedup, other}}");
    assert_eq!(html.matches(">reference<").count(), 4, "{html}");
    assert!(
        !html.contains("200 µs"),
        "a local time is among the reference's"
    );
}

#[test]
fn a_headline_of_suites_that_share_no_machine_marks_the_reference() {
    let other = Suite {
        name: "other".into(),
        ..study()
    };
    let results = results(vec![
        (ResultsKind::Local, slower(study())),
        (ResultsKind::Reference, other),
    ]);
    let text = reads(&results, "{{#headline dedup, other}}");
    assert_has(
        &text,
        &[
            "hash 10.0 µs 20.0× (20.0–20.0) random",
            "hash 5.00 µs 20.0× (20.0–20.0) reference",
        ],
    );
}

#[test]
fn the_ending_draws_no_bar_for_a_stale_speedup() {
    let text = page(&both(quick(), edited(study(), Some("sort"))), CLAIM);
    let ending = text.split_once("Claims on your machine").unwrap().1;
    assert_has(
        ending,
        &[
            "2.00× yours",
            "reference: stale",
            "Yours are from a quick run",
            "holds quick run",
            "holds stale",
        ],
    );
    assert!(!ending.contains("2.00× reference"), "{ending}");
}

#[test]
fn the_comparer_shows_each_pair_that_the_reader_measured_and_never_mixes_one() {
    let local = left_out(quick(), |case| case.name == "scan" && case.input == "1000");
    let results = both(local, study());
    let opening = reads(&results, "{{#compare sort, hash}}");
    assert_has(
        &opening,
        &["faster than sort. sort 20.0 µs", "hash 10.0 µs"],
    );
    assert!(!opening.contains("reference"), "{opening}");
    let borrowed = page(&results, "{{#compare scan, hash at 1000}}");
    assert_has(
        &borrowed,
        &[
            "faster than scan. reference",
            "hash 5.00 µs",
            "Those marked reference",
        ],
    );

    let html = body(&results, "{{#compare}}");
    let json = html
        .split_once("data-choices=\"")
        .unwrap()
        .1
        .split('"')
        .next()
        .unwrap();
    let choices: Value = serde_json::from_str(&words(json)).unwrap();
    // By input, and then by the later and the earlier of `scan`, `sort` and `hash`.
    for (at, later, earlier, cost, is_reference) in [
        (1, 2, 1, "10.0 µs", false),
        (1, 2, 0, "5.00 µs", true),
        (2, 2, 1, "500 µs", true),
    ] {
        let verdict = &choices["verdicts"][at][later][earlier];
        let [marks, set] = [1, 2].map(|n| verdict[n].as_u64().unwrap() as usize);
        assert_eq!(
            choices["marks"][marks].to_string().contains("reference"),
            is_reference
        );
        assert_has(&choices["costs"][set][at][later].to_string(), &[cost]);
    }
}

#[test]
fn a_claim_refuted_locally_says_so_in_a_paragraph_of_the_reference() {
    let mut local = quick();
    case(&mut local, "hash", 1000).outcome = takes(40_000.0);
    let results = both(local, study());
    assert_has(
        &reads(&results, &format!("{CLAIM} {{{{#time hash at 100k}}}}")),
        &[
            "( refuted on your machine; measured: speed-up 0.500× (0.500–0.500) quick run ; holds on the reference)",
        ],
    );
    let onward = "{{#claim hash is faster than sort from 1000}}";
    assert_has(&reads(&results, onward), &["( refuted ; measured"]);
    // What was measured can't show that it holds on the inputs that were left out.
    assert_has(
        &reads(&both(quick(), study()), onward),
        &["( holds reference )"],
    );
}

#[test]
fn an_accepted_run_is_not_a_second_machine() {
    let text = format!(
        "{CLAIM} {{{{#claims}}}}\n\n{{{{#claims list}}}}\n\n{{{{#machine}}}}\n\n{{{{#machines}}}}\n\n{{{{#chart machines hash over sort at 10}}}}"
    );
    let alone = page(&reference(study()), &text);
    assert_eq!(page(&both(study(), study()), &text), alone);
    let filtered = left_out(study(), |case| case.name == "scan");
    assert_eq!(page(&both(filtered, study()), &text), alone);
    assert_has(
        &page(&both(slower(study()), study()), &text),
        &["Claims on your machine"],
    );
}

#[test]
fn nor_is_what_a_later_filtered_run_kept_of_it() {
    let mut local = study();
    local.runs.push(slower(study()).runs.remove(0));
    case(&mut local, "scan", 10).run = 1;
    let results = both(local, study());
    let text = page(&results, &format!("{CLAIM}\n\n{{{{#claims list}}}}"));
    assert_has(&text, &["your local results", "holds same run"]);
    assert!(!text.contains("Claims on your machine"), "{text}");
    assert_has(
        &page(&results, "{{#claim scan is faster than sort at 10}}"),
        &["Claims on your machine"],
    );
}

#[test]
fn nor_is_a_run_that_was_accepted_for_a_machine() {
    let results = with_machine(both(slower(study()), study()), slower(study()));
    for (directive, expected) in [
        ("{{#machines}}".into(), "dedup same run"),
        (
            "{{#chart machines hash over sort at 1000}}".into(),
            "Your machine the same run as laptop",
        ),
        (format!("{CLAIM}\n\n{{{{#claims list}}}}"), "holds same run"),
    ] {
        assert_has(&reads(&results, &directive), &[expected]);
    }
}

#[test]
fn a_page_of_claims_counts_the_stale_ones_and_says_what_to_run() {
    let texts = [
        format!("{CLAIM} {{{{#claim scan is faster than hash at 10}}}}"),
        "# All\n{{#claims}}\n\n{{#claims list}}".into(),
    ];
    let mut chapters = texts.map(|text| Chapter {
        path: "page.md".into(),
        text,
    });
    let results = both(quick(), edited(study(), Some("sort")));
    let findings = expand(&mut chapters, &results, FIGURES, &Default::default());
    let counts = [
        "1 of 2 claims hold on the reference results (1 stale)",
        "2 of 2 claims hold on your local results",
    ];
    assert_eq!(Tally::of_book(&findings.claims), counts);
    let note = "# All The code or input of sort has changed since the reference was measured. Run cargo bench -- dedup";
    assert_has(&words(&chapters[1].text), &[note, &counts.join(", and ")]);
    assert_has(
        &chapters[1].text,
        &["To measure it again, run: cargo bench"],
    );
}

#[test]
fn a_claim_does_not_hold_on_a_machine_that_lacks_a_later_rival_or_input() {
    let on = |machine: Suite, claim: &str| {
        let text = format!("{{{{#claim hash {claim} on every machine}}}}");
        reads(&with_machine(reference(study()), machine), &text)
    };
    let without = |is_absent: fn(&Measurement) -> bool| {
        let mut suite = slower(study());
        suite.groups[0].measurements.retain(|case| !is_absent(case));
        suite
    };
    let (fastest, flagged) = ("is the fastest at 1000", "( holds not measured on laptop )");
    assert_has(
        &on(without(|case| case.name == "sort"), fastest),
        &[flagged],
    );
    assert_has(
        &on(
            without(|case| case.input == "100000"),
            "is faster than sort from 1000",
        ),
        &[flagged],
    );

    let mut skipped = slower(study());
    case(&mut skipped, "sort", 1000).outcome = Outcome::Skipped("needs AVX2".into());
    assert_has(&on(skipped, fastest), &["( holds )"]);
    let mut beaten = without(|case| case.name == "sort");
    case(&mut beaten, "scan", 1000).outcome = takes(1.0);
    assert_has(&on(beaten, fastest), &["refuted", "on laptop"]);
}

//! The headline's rows, caption and panels.

use super::blocks::{shows, with_group};
use super::study::{case, study, takes};
use super::*;
use crate::notebook::render::headline;

#[test]
fn a_group_gets_one_row_which_ends_at_the_fastest() {
    let table = "Speed-up Dedup? 100k items sort 2.00 ms hash 500 µs 4.00× (4.00–4.00) \
                 Each row goes from a baseline to the fastest other implementation on that input.";
    shows(study(), "headline dedup at 100k titled Dedup?", &[table]);
    shows(
        study(),
        "headline dedup",
        &["random 1,000 items scan 100 µs hash 5.00 µs 20.0×"],
    );
}

#[test]
fn the_caption_is_true_of_every_row() {
    let suite = || with_group("one", "alone");
    shows(
        suite(),
        "headline dedup/one",
        &["Each row gives the time of a benchmark that has no rival."],
    );
    shows(
        suite(),
        "headline dedup/random, dedup/one",
        &["Each row that has a rival goes"],
    );
    let mut idle = study();
    case(&mut idle, "hash", 1000).like_empty_call = true;
    shows(
        idle,
        "headline dedup",
        &["sort 10.0 µs 10.0×", "an empty call: hash."],
    );
}

#[test]
fn each_row_has_a_panel_with_its_own_axis() {
    let (results, words) = (reference(study()), "dedup at 10, dedup at 100k");
    let page = body(&results, &format!("{{{{#headline {words}}}}}"));
    let (_, file) = headline::for_readme(&results, words).unwrap();
    let panels = Vec::from_iter(page.split("class=\"bb-chart\"").skip(1));
    assert_eq!(panels.len(), 2);
    for (panel, [title, tick]) in panels.iter().zip([
        [">Time at 10 items<", ">80 ns<"],
        [">Time at 100k items<", ">2 ms<"],
    ]) {
        assert_has(panel, &[title, tick]);
        assert_has(&file, &[title, tick]);
    }
}

#[test]
fn a_time_on_another_input_is_named_but_gets_no_bar() {
    let (table, file) = headline::for_readme(&reference(study()), "dedup at 100k").unwrap();
    assert_has(
        &file,
        &[">scan<", ">not timed here; 100 µs at 1,000 items<"],
    );
    assert_eq!(file.matches("class=\"bb-bar\"").count(), 2);
    assert!(!table.contains("scan"), "{table}");
}

#[test]
fn a_headline_never_sets_an_implementation_against_itself() {
    let row = "hash 500 µs sort 2.00 ms 0.250× (0.250–0.250) : the baseline is the fastest";
    shows(study(), "headline dedup over hash", &[row]);
    let mut tied = study();
    case(&mut tied, "sort", 100_000).outcome = takes(500_000.0);
    shows(
        tied,
        "headline dedup over hash",
        &["no measurable difference"],
    );
    shows(
        with_group("one", "alone"),
        "headline dedup/one",
        &["alone 10.0 ns no rival"],
    );
}

#[test]
fn a_readme_names_its_suites_as_the_directive_does() {
    let results = reference(with_group("two words", "alone"));
    for words in [
        " dedup/random, `dedup/two words` ",
        "dedup/random at 1000, `dedup/two words`",
    ] {
        let (table, _) = headline::for_readme(&results, words).unwrap();
        assert_has(
            &table,
            &[
                "| random | 1,000 items | scan | 100 µs | hash |",
                "| two words |",
            ],
        );
    }
}

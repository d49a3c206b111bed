//! The builder, in this process. tests/study runs whole studies.

use std::collections::HashSet;

use super::{Better, Build, Implementation, Studies, Study};
use crate::implementation;

mod left {
    pub fn sum(numbers: &[u64]) -> u64 {
        numbers.iter().sum()
    }
}

mod right {
    pub fn sum(numbers: &[u64]) -> u64 {
        numbers.iter().rev().sum()
    }
}

fn scaled<const BY: u64>(numbers: &[u64]) -> u64 {
    BY * left::sum(numbers)
}

fn sums() -> Study<Vec<u64>, u64> {
    Study::new("sums")
        .sizes("items", [100, 10])
        .inputs("rising", |count, _| Vec::from_iter(0..count))
        .add(implementation!(left::sum))
}

fn ids(studies: &Studies) -> Vec<String> {
    studies.list().into_iter().map(|listed| listed.id).collect()
}

/// The answer of one benchmark after some calls, and what comparing it finds.
fn answer(studies: &Studies, id: &str, witness: Option<&str>) -> (String, Option<String>) {
    let mut subject = studies.load(id).expect(id);
    subject.set_up(&mut |set_up| set_up());
    subject.prepare(1, 3);
    subject.run();
    subject.prepare(0, 1);
    subject.call(&mut |call| call());
    match subject.metrics().and_then(|_| subject.answer()) {
        Ok(answer) => (answer.excerpt, subject.compare(witness).err()),
        Err(fault) => (String::new(), Some(fault)),
    }
}

#[test]
fn names_come_from_the_functions_and_ids_from_the_grid() {
    let study = sums()
        .add(implementation!(right::sum).up_to(10))
        .add(implementation!(self::scaled::<1>).up_to(10));
    assert_eq!(
        ids(&Studies::new().add(study.input("none", Vec::new))),
        [
            "sums/rising/left::sum/10",
            "sums/rising/right::sum/10",
            "sums/rising/scaled<1>/10",
            "sums/rising/left::sum/100",
            "sums/left::sum/none",
            "sums/right::sum/none",
            "sums/scaled<1>/none",
        ]
    );
}

#[test]
fn every_call_gets_the_input_as_it_was_made() {
    let study = Study::new("turn")
        .input("three", || vec![1, 2, 3])
        .add(implementation!("borrowed", |list: &[u8]| Vec::from_iter(list.iter().rev().copied())))
        .add(implementation!(in_place "placed", |list: &mut [u8]| list.reverse()))
        .add(implementation!(mutating "drained", |list: &mut Vec<u8>| Vec::from_iter(list.drain(..).rev())))
        .add(implementation!(consuming "moved", |list: Vec<u8>| Box::<[u8]>::from_iter(list.into_iter().rev())).map_answer(Vec::from));
    let studies = Studies::new().add(study);
    for id in ids(&studies) {
        assert_eq!(
            answer(&studies, &id, Some("turn/borrowed/three")),
            ("[3, 2, 1]".into(), None),
            "{id}"
        );
    }
}

#[test]
fn answers_may_borrow_and_are_compared_by_value_and_not_by_text() {
    let study = Study::new("words")
        .input("text", || String::from("a b c d e f g h i j a"))
        .add(implementation!("split", |text: &str| Vec::from_iter(
            text.split(' ')
        )))
        .add(implementation!("backwards", |text: &str| Vec::from_iter(
            text.rsplit(' ')
        )))
        .add(implementation!("first", |text: &str| vec![&text[..1]]))
        .same_answer_by(HashSet::<&str>::from_iter);
    let studies = Studies::new().add(study);
    assert_eq!(
        answer(&studies, "words/backwards/text", Some("words/split/text")).1,
        None
    );
    assert_eq!(
        answer(&studies, "words/split/text", Some("words/first/text"))
            .1
            .unwrap()
            .split_once(", but ")
            .unwrap()
            .1,
        "words/first/text gives {\"a\"}"
    );
}

#[test]
fn a_known_answer_outranks_a_witness() {
    let study = sums()
        .add(implementation!(scaled::<1>))
        .known_answers(|list| (list.len() == 10).then_some(44));
    let studies = Studies::new().add(study);
    let verdict = |size| {
        answer(
            &studies,
            &format!("sums/rising/sum/{size}"),
            Some(&format!("sums/rising/scaled<1>/{size}")),
        )
    };
    let wrong = "the answers disagree: sums/rising/sum/10 gives 45, but the known answer is 44";
    assert_eq!([verdict(10).1, verdict(100).1], [Some(wrong.into()), None]);
}

#[test]
fn answers_that_hold_nan_are_equal_where_they_print_alike() {
    let study = Study::new("roots")
        .input("", || -1.0)
        .add(implementation!("a", |x: &f64| [x.sqrt(), 1.0]))
        .add(implementation!("b", |x: &f64| [x.powf(0.5), 1.0]))
        .add(implementation!("c", |x: &f64| [x.sqrt(), 2.0]));
    let studies = Studies::new().add(study);
    let finding = |id| answer(&studies, id, Some("roots/a")).1;
    assert_eq!(finding("roots/b"), None);
    assert!(finding("roots/c").unwrap().contains("[NaN, 2.0]"));
}

#[test]
fn a_maker_that_ignores_its_seed_for_chance_is_named() {
    let study = Study::new("dice")
        .input("", || fastrand::u128(..))
        .add(implementation!("a", |roll: &u128| *roll))
        .add(implementation!("b", |roll: &u128| *roll));
    let finding = answer(&Studies::new().add(study), "dice/b", Some("dice/a")).1;
    assert!(finding.unwrap().contains("must give the same input"));
}

#[test]
fn work_that_is_put_off_is_refused() {
    struct Countdown(u64);
    impl Iterator for Countdown {
        type Item = u64;
        fn next(&mut self) -> Option<u64> {
            self.0 = self.0.checked_sub(1)?;
            Some(self.0)
        }
    }
    fn own_iterator(list: &[u64]) -> Countdown {
        Countdown(list.len() as u64)
    }
    async fn future(_: &[u64]) {}
    fn span(list: &[u64]) -> std::ops::Range<u64> {
        0..list.len() as u64
    }
    let refusal = |rival| Studies::new().add(sums().add(rival)).plans().err();
    for lazy in [
        implementation!("lazy", |list: &[u64]| Some(list.iter())).map_answer(|_| 0),
        implementation!("lazy", |list: &'static [u64]| || list[0]).map_answer(|_| 0),
        implementation!("lazy", own_iterator).map_answer(Iterator::sum),
        implementation!("lazy", future).map_answer(|_| 0),
    ] {
        let message = refusal(lazy).unwrap().to_string();
        assert!(message.contains("`lazy` returns a lazy"), "{message}");
    }
    assert!(refusal(implementation!(span).map_answer(Iterator::sum)).is_none());
}

#[test]
fn a_misused_builder_says_where_and_why() {
    let fault =
        |study: Study<Vec<u64>, u64>| Studies::new().add(study).plans().err().unwrap().to_string();
    let unit = Study::new("unit")
        .input("", || vec![2, 1])
        .add(implementation!(mutating "sort", |list: &mut [u8]| list.sort()));
    for (message, cause) in [
        (
            fault(sums().add(implementation!(|list: &[u64]| list[0]))),
            "needs a name",
        ),
        (
            fault(
                sums()
                    .add(implementation!(right::sum).named("x"))
                    .add(implementation!(scaled::<2>).named("x")),
            ),
            "called `x`",
        ),
        (
            fault(sums().inputs("rising", |_, _| Vec::new())),
            "two benchmarks are",
        ),
        (fault(sums().sizes("items", [])), "go together"),
        (
            fault(Study::new("idle").input("", Vec::new)),
            "no implementation",
        ),
        (
            fault(sums().inputs_with("", "hit %", [0; 0], |_, _: u8, _| Vec::new())),
            "the parameter `hit %` has no values",
        ),
        (
            fault(sums().metric("time", "", Better::Lower, |_, _| 1.0)),
            "`time` is empty or taken",
        ),
        (
            fault(sums().build(Build::named("same"))),
            "the build `same` is the same as the usual one",
        ),
        (
            fault(sums().build(Build::named("../up").rustflags("-O"))),
            "needs a name of letters",
        ),
        (
            fault(sums().build(Build::named("fast").rustflags("-O").only(["sun"]))),
            "no implementation `sun`; did you mean `sum`?",
        ),
        (
            fault(sums().add(implementation!(scaled::<1>).undone_by(|&sum: &u64| vec![sum]))),
            "`sum` has no `.undone_by(…)`",
        ),
        (
            (Studies::new().add(sums().same_answer_within(5.0, |sum| [sum as f64])))
                .plans()
                .err()
                .unwrap()
                .to_string(),
            "0.01 for 1%, and not 5",
        ),
        (fault(Study::new("../up")), "can't name a suite"),
        (
            Studies::new()
                .add(sums())
                .add(sums())
                .plans()
                .err()
                .unwrap()
                .to_string(),
            "second study",
        ),
        (
            Studies::new().add(unit).plans().err().unwrap().to_string(),
            "write `in_place`",
        ),
    ] {
        assert!(
            message.starts_with("src/study/tests.rs:") && message.contains(cause),
            "{message}"
        );
    }
}

fn set_of<S: FromIterator<u64>>(list: &[u64]) -> S {
    list.iter().copied().collect()
}

fn members(set: &HashSet<u64>, queries: &[u64]) -> usize {
    queries.iter().filter(|query| set.contains(query)).count()
}

fn searched(sorted: &[u64], queries: &[u64]) -> usize {
    let is_member = |query: &&u64| sorted.binary_search(query).is_ok();
    queries.iter().filter(is_member).count()
}

/// Seed 0 gives `0..size`, and any other seed begins higher.
fn runs<O: 'static>() -> Study<Vec<u64>, O> {
    let start = |seed| u64::from(seed != 0);
    Study::new("runs")
        .sizes("items", [3])
        .inputs("", move |size, seed| {
            Vec::from_iter((start(seed)..).take(size as usize))
        })
}

#[test]
fn a_set_up_stays_while_the_queries_change() {
    let study = runs()
        .add(implementation!(prepared set_of, members))
        .add(implementation!(prepared set_of::<Vec<_>>, searched))
        .add(implementation!(prepared_anew "anew", set_of, members));
    let studies = Studies::new().add(study);
    let found = |id| {
        let mut subject = studies.load(id).expect(id);
        subject.set_up(&mut |set_up| set_up());
        subject.prepare(7, 1);
        subject.call(&mut |call| call());
        let answer = subject.answer().unwrap().excerpt;
        (answer, subject.compare(Some("runs/searched/3")).is_ok())
    };
    assert_eq!(found("runs/members/3"), ("2".into(), true));
    assert_eq!(found("runs/anew/3"), ("3".into(), false));
}

#[test]
fn an_answer_may_borrow_from_its_set_up_but_not_depend_on_earlier_calls() {
    fn appended<'a>(buffer: &'a mut Vec<u64>, list: &[u64]) -> &'a [u64] {
        buffer.extend(list);
        buffer
    }
    fn copied<'a>(buffer: &'a mut Vec<u64>, list: &[u64]) -> &'a [u64] {
        buffer.clear();
        appended(buffer, list)
    }
    let study = runs()
        .add(implementation!(prepared | _ | Vec::new(), copied))
        .add(implementation!(prepared | _ | Vec::new(), appended))
        .add(implementation!(prepared_anew "anew", |_| Vec::new(), appended));
    let studies = Studies::new().add(study);
    let finding = |id| answer(&studies, id, Some("runs/copied/3"));
    assert_eq!(finding("runs/anew/3"), ("[0, 1, 2]".into(), None));
    let message = finding("runs/appended/3").1.unwrap();
    let start = "runs/appended/3 gives [0, 1, 2] after a new set-up, but [1, 2, 3, 1,";
    assert!(
        message.starts_with(start) && message.contains("`prepared_anew`"),
        "{message}"
    );
}

#[test]
fn rivals_that_share_a_function_are_named_after_their_set_ups() {
    let reversed = |list: &[u64]| Vec::from_iter(list.iter().rev().copied());
    let study = runs()
        .add(implementation!(prepared set_of::<Vec<u64>>, searched))
        .add(implementation!(prepared reversed, searched));
    assert_eq!(
        ids(&Studies::new().add(study)),
        ["runs/set_of<Vec<u64>>/3", "runs/reversed/3"]
    );
}

#[test]
fn a_round_trip_takes_the_place_of_equal_answers() {
    let shifted = |by: u64, back: u64| -> Implementation<Vec<u64>, Vec<u64>> {
        implementation!(move |list: &[u64]| Vec::from_iter(list.iter().map(|item| item + by)))
            .named(format!("by {by}"))
            .undone_by(move |list: &[u64]| Vec::from_iter(list.iter().map(|item| item - back)))
    };
    let study = runs()
        .add(shifted(1, 1))
        .add(shifted(2, 2))
        .add(shifted(3, 2));
    let studies = Studies::new().add(study);
    let finding = |id| answer(&studies, id, Some("runs/by 1/3")).1;
    assert_eq!(finding("runs/by 2/3"), None);
    assert!(
        finding("runs/by 3/3")
            .unwrap()
            .contains("the round trip of runs/by 3/3 fails")
    );
}

#[test]
fn answers_may_differ_within_a_tolerance() {
    let off_by = |error: f64| {
        implementation!(move |list: &[u64]| list.len() as f64 + error).named(error.to_string())
    };
    let study = runs().add(off_by(0.0)).add(off_by(0.02)).add(off_by(0.04));
    let studies = Studies::new().add(study.same_answer_within(0.01, |mean| [mean]));
    let finding = |id| answer(&studies, id, Some("runs/0/3")).1;
    assert_eq!(finding("runs/0.02/3"), None);
    assert!(
        finding("runs/0.04/3")
            .unwrap()
            .contains("gives 3.04, but runs/0/3 gives 3.0")
    );
}

#[test]
fn a_metric_must_be_a_number() {
    let study = sums().metric("root", "", Better::Higher, |_, &sum| {
        (40.0 - sum as f64).sqrt()
    });
    let finding = answer(&Studies::new().add(study), "sums/rising/sum/10", None).1;
    assert!(
        finding
            .unwrap()
            .contains("the metric `root` of sums/rising/sum/10 is NaN")
    );
}

#[test]
fn a_build_has_copies_of_the_implementations_that_are_no_witnesses() {
    let study = sums().add(implementation!(scaled::<1>)).build(
        Build::named("small")
            .rustflags("-Copt-level=s")
            .only(["sum"]),
    );
    let studies = Studies::new().add(study);
    let copy = studies.plans().unwrap()[0].listed(0, 2);
    assert_eq!(copy.id, "sums/rising/sum (small)/10");
    assert_eq!(copy.witness.unwrap(), "sums/rising/scaled<1>/10");
    assert_eq!(answer(&studies, &copy.id, None).0, "45");
    assert!(!ids(&studies).contains(&copy.id));
}

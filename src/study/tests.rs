//! The builder, in this process. tests/study runs whole studies.

use std::collections::HashSet;

use super::{Studies, Study};
use crate::implementation;
use crate::measure::worker::Cases;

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
        .inputs("rising", |count| Vec::from_iter(0..count))
        .add(implementation!(left::sum))
}

/// The answer of one case, and what the witness says against it.
fn answer(studies: &Studies, id: &str, witness: Option<&str>) -> (String, Option<String>) {
    let mut subject = studies.load(id).expect(id);
    subject.time(3);
    subject.call(&mut |call| call());
    let mismatch = subject.check(witness).err();
    (
        subject.answer().excerpt,
        mismatch.map(|mismatch| mismatch.expected.excerpt),
    )
}

#[test]
fn names_come_from_the_functions_and_ids_from_the_grid() {
    let study = sums()
        .add(implementation!(right::sum).up_to(10))
        .add(implementation!(self::scaled::<1>).up_to(10));
    assert_eq!(
        Studies::new().add(study.input("none", Vec::new)).ids(),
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
        .add(implementation!(consuming "moved", |list: Vec<u8>| list.into_iter().rev()).map_answer(Vec::from_iter));
    let studies = Studies::new().add(study);
    for id in studies.ids() {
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
            .unwrap(),
        "{\"a\"}"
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
    assert_eq!(
        (verdict(10), verdict(100)),
        (("45".into(), Some("44".into())), ("4950".into(), None))
    );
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
            fault(sums().inputs("rising", |_| Vec::new())),
            "two benchmarks are",
        ),
        (fault(sums().sizes("items", [])), "go together"),
        (
            fault(Study::new("idle").input("", Vec::new)),
            "no implementation",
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

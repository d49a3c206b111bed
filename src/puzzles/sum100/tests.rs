use std::collections::BTreeMap;
use std::io::{self, Write};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::tally::{End, Side};
use super::*;
use crate::error::Kind;

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(100),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Evaluates an expression apart from the code under test.
fn value_of(expression: &str) -> i128 {
    let terms = expression.replace('-', "+-");
    let terms = terms.split('+').filter(|term| !term.is_empty());
    terms.map(|term| term.parse::<i128>().unwrap()).sum()
}

fn listed(riddle: &Riddle, using: Option<&str>) -> Vec<String> {
    let mut lines = Vec::new();
    let keep = |line| {
        lines.push(line);
        Ok(())
    };
    riddle.list(using, keep).unwrap();
    lines.sort_unstable();
    lines
}

fn print(given: &[(&'static str, &str)], using: Option<&str>, out: &mut dyn Write) -> Result<()> {
    let defaults = [("digits", "123456789"), ("target", "100")];
    let all = defaults.iter().chain(given);
    let options = Options(all.map(|&(name, value)| (name, value.into())).collect());
    Riddle::from_options(&options)?.print(&options, using, out)
}

fn printed(given: &[(&'static str, &str)], using: Option<&str>) -> String {
    let mut out = Vec::new();
    match print(given, using, &mut out) {
        Ok(()) => String::from_utf8(out).unwrap(),
        Err(error) => format!("error: {error}"),
    }
}

/// A riddle with an expression that solves it: a target drawn blindly would seldom have one.
fn solved(digits: &'static str) -> impl Strategy<Value = (Riddle, String)> {
    let gaps = prop::sample::select(&[Operator::Plus, Operator::Minus, Operator::Nothing]);
    let parts = (digits, prop::collection::vec(gaps, 30), any::<bool>());
    parts.prop_map(|(digits, mut gaps, leading_sign)| {
        if !leading_sign {
            gaps[0] = Operator::Plus;
        }
        let expression = input::riddle(&digits, 0, false).unwrap().spell(&gaps);
        let riddle = input::riddle(&digits, value_of(&expression), leading_sign);
        (riddle.unwrap(), expression)
    })
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn all_count_and_list_the_same((riddle, expression) in solved("[0-9]{1,9}|[019]{1,9}")) {
        let expected = listed(&riddle, None);
        prop_assert!(expected.contains(&expression));
        prop_assert!(expected.is_sorted_by(|a, b| a < b));
        prop_assert!(expected.iter().all(|line| value_of(line) == riddle.target));
        prop_assert_eq!(riddle.answer(None).unwrap(), expected.len() as u128);
        for each in IMPLEMENTATIONS {
            let name = each.info.name();
            prop_assert_eq!((each.solve)(&riddle), expected.len() as u128, "{}", &name);
            prop_assert_eq!(&listed(&riddle, Some(&name)), &expected, "{}", &name);
        }
    }

    #[test]
    fn a_survey_counts_every_expression_once((riddle, _) in solved("[0-9]{1,10}")) {
        let survey = Survey::of(&riddle).unwrap();
        let expressions = riddle.signs(0).len() as u64 * 3u64.pow(riddle.size() as u32 - 1);
        prop_assert_eq!(survey.sums().values().sum::<u64>(), expressions);
        let ways = tally::ways(survey.sums(), riddle.target);
        prop_assert_eq!(ways, pruned::solve(&riddle));
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn the_default_lists_alike_on_both_sides_of_its_change((riddle, expression) in solved("[1-9]{14,16}")) {
        let lines = listed(&riddle, None);
        prop_assert!(lines.contains(&expression));
        prop_assert_eq!(lines.len() as u64, meet_in_middle::solve(&riddle));
        prop_assert_eq!(&lines, &listed(&riddle, Some("pruned")));
        prop_assert_eq!(&lines, &listed(&riddle, Some("meet-in-middle")));
    }

    /// A long term needs more than 64 bits, and leaves the search few branches.
    #[test]
    fn terms_past_64_bits_are_exact(head in "[1-9]{1,2}", term in "[1-9]{18}", sign in "[-+]?") {
        let expression = format!("{head}{sign}{term}");
        let riddle = input::riddle(&(head + &term), value_of(&expression), true).unwrap();
        let lines = listed(&riddle, None);
        prop_assert!(lines.contains(&expression));
        prop_assert_eq!(lines.len() as u64, meet_in_middle::solve(&riddle));
        prop_assert_eq!(lines, listed(&riddle, Some("pruned")));
    }

    #[test]
    fn no_tally_outgrows_its_bound(digits in "[0-9]{12}") {
        let riddle = input::riddle(&digits, 0, true).unwrap();
        let side = Side::new(&riddle, End::Right, 12);
        for digits in 0..=12 {
            let bound = footprint::distinct_sums(digits as u64);
            prop_assert!(side.tally(digits).len() as u64 <= bound);
        }
    }
}

#[test]
fn thirty_digits_overflow_nothing() {
    let (nines, zeros) = ("9".repeat(30), "0".repeat(30));
    let largest = 10i128.pow(30) - 1;
    assert_eq!(solutions(&nines, largest, false).unwrap(), [&*nines]);
    assert_eq!(sum100(&nines, -largest, true).unwrap(), 1);
    // Every term is a multiple of nine.
    assert_eq!(sum100(&nines, 100, true).unwrap(), 0);
    assert_eq!(sum100(&zeros, 0, true).unwrap(), 2 * 3u64.pow(29));
}

#[test]
fn the_furthest_targets_have_no_solutions() {
    for target in [i128::MIN, i64::MIN.into(), i64::MAX.into(), i128::MAX] {
        let riddle = input::riddle("9099", target, true).unwrap();
        for each in IMPLEMENTATIONS {
            assert_eq!((each.solve)(&riddle), 0);
            assert!(listed(&riddle, Some(&each.info.name())).is_empty());
        }
    }
}

#[test]
fn the_survey_gives_the_published_answers() {
    assert_eq!(
        printed(&[("survey", ""), ("leading-sign", "")], None),
        "sum with the most solutions: 9 (46)\n\
         first positive sum with none: 211\n\
         highest sums: 123456789, 23456790, 23456788, 12345687, 12345669, \
         3456801, 3456792, 3456790, 3456788, 3456786\n"
    );
}

#[test]
fn reachable_sums_come_with_their_ways() {
    // 1-0-5, 1+0-5 and 1-05; 10-5; 1+0+5, 1-0+5 and 1+05; 10+5; 105.
    let by_hand = BTreeMap::from([(-4, 3), (5, 1), (6, 3), (15, 1), (105, 1)]);
    assert_eq!(reachable("105", false).unwrap(), by_hand);
}

/// Takes some bytes and then closes, like a pipe into `head`.
struct Head(usize);

impl Write for Head {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let room = self.0.checked_sub(bytes.len());
        self.0 = room.ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_closed_pipe_stops_the_longest_listing() {
    for each in IMPLEMENTATIONS {
        let zeros = "0".repeat(each.info.limit as usize);
        let given = [("digits", &*zeros), ("target", "0")];
        let stopped = print(&given, Some(&each.info.name()), &mut Head(20_000));
        assert_eq!(stopped.unwrap_err().kind(), Kind::ClosedPipe);
    }
    let buffered = print(&[("count", "")], None, &mut Head(0));
    assert_eq!(buffered.unwrap_err().kind(), Kind::ClosedPipe);
}

#[test]
fn a_target_is_typed_like_any_count() {
    for typed in ["-100", "-1e2", " −100 "] {
        assert_eq!(printed(&[("target", typed)], None), "1-2+3-4-5-6-78-9\n");
    }
    assert_eq!(printed(&[("target", "+5,556")], None), "12345-6789\n");
    assert_eq!(input::target(&i128::MIN.to_string()).unwrap(), i128::MIN);
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let (past_survey, past_all) = ("1".repeat(19), "1".repeat(31));
    let cases: [(&[_], _, _); 10] = [
        (&[("digits", "")], None, "there are no digits"),
        (&[("digits", "12a")], None, "`a` in `12a` is not a digit"),
        (&[("digits", "1２")], None, "`２` in `1２` is not a digit"),
        (
            &[("digits", &*past_all)],
            None,
            "no implementation takes 31",
        ),
        (&[("target", "--5")], None, "not a whole number"),
        (&[("target", "-+5")], None, "not a whole number"),
        (&[("target", "2e38")], None, "too large"),
        (&[], Some("prunde"), "did you mean `pruned`"),
        (&[("survey", "")], Some("pruned"), "leave out --using"),
        (
            &[("survey", ""), ("digits", &*past_survey)],
            None,
            "--survey stops at 18",
        ),
    ];
    for (given, using, cause) in cases {
        let message = printed(given, using);
        assert!(
            message.starts_with("error: ") && message.contains(cause),
            "{message}"
        );
    }
}

//! Every implementation against the rules, played plainly.

use std::{collections::BTreeMap, fs, mem};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use super::*;

fn oracle(starters: &[u32], last_turn: u32) -> u32 {
    let mut last_spoken = BTreeMap::new();
    let (mut number, mut age) = (0, 0);
    for turn in 1..=last_turn {
        number = *starters.get(turn as usize - 1).unwrap_or(&age);
        age = turn - last_spoken.insert(number, turn).unwrap_or(turn);
    }
    number
}

/// Leaves the quadratic scan out of long games.
fn assert_all_agree(starters: &[u32], turn: u32) {
    let expected = u128::from(oracle(starters, turn));
    let game = checked(starters.to_vec(), turn.into()).unwrap();
    assert_eq!(u128::from(tuned::play(&game)), expected, "turn {turn}");
    for implementation in IMPLEMENTATIONS {
        let name = implementation.info.name();
        if name != "slice-scan" || turn <= 1000 {
            assert_eq!(
                (implementation.solve)(&game),
                expected,
                "{name}, turn {turn}"
            );
        }
    }
}

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(2020),
        failure_persistence: None,
        ..Config::default()
    }
}

fn starter() -> impl Strategy<Value = u32> {
    prop_oneof![0..6_u32, 0..600_u32, u32::MAX - 2..=u32::MAX, any::<u32>()]
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn short_games(starters in vec(starter(), 1..40), turn in prop_oneof![1..50_u32, 1..600_u32]) {
        assert_all_agree(&starters, turn);
    }

    #[test]
    fn the_last_starter_repeats(
        mut starters in vec(starter(), 1..20),
        earlier in any::<Index>(),
        more_turns in 0..100_u32,
    ) {
        starters.push(*earlier.get(&starters));
        assert_all_agree(&starters, starters.len() as u32 + more_turns);
    }
}

/// The flat array answers for the rules here: they take too long in games that reach the log.
fn assert_logbooks_agree(starters: &[u32], turn: u32) {
    let game = checked(starters.to_vec(), turn.into()).unwrap();
    let expected = flat_array::solve(&game);
    assert_eq!(logbook::solve(&game), expected, "turn {turn}");
    assert_eq!(tuned::play(&game), expected, "turn {turn}");
}

/// Many large starters make large numbers repeat, in the table and in the log.
#[test]
fn crowded_games() {
    let mut random = fastrand::Rng::with_seed(2020);
    for turn in [150_000, 300_000, 800_000] {
        let starters: Vec<u32> = (0..turn / 2).map(|_| random.u32(..turn)).collect();
        assert_logbooks_agree(&starters, turn);
    }
}

#[test]
fn starters_may_fill_the_log_and_its_chains() {
    let turn = logbook::SMALL + 5000;
    let rare: Vec<u32> = (logbook::SMALL..turn).collect();
    let game = checked(rare.clone(), turn.into()).unwrap();
    assert_eq!(
        log_bound::most_logged(&game, logbook::table_len(&game)),
        rare.len()
    );
    assert_logbooks_agree(&rare, turn);

    let one_chain: Vec<u32> = (logbook::SMALL..300_000).step_by(4096).collect();
    assert_logbooks_agree(&one_chain.repeat(2), 300_000);
}

#[test]
fn a_game_may_end_on_any_turn() {
    for turn in 1..=300 {
        let game = Game::of_size(turn);
        let expected = flat_array::solve(&game);
        assert_eq!(tuned::play(&game), expected, "turn {turn}");
        assert_eq!(compact::solve(&game), expected, "turn {turn}");
    }
}

/// The starters end in 2, whose age is large and repeats, and so does the age of that.
#[test]
fn a_game_may_end_among_large_numbers() {
    let large = logbook::SMALL + 10;
    let mut starters = vec![1; large as usize + 1];
    (starters[0], starters[large as usize]) = (2, 2);
    (starters[3], starters[5]) = (large, large - 2);
    for more_turns in 0..8 {
        assert_logbooks_agree(&starters, large + 1 + more_turns);
    }
}

#[test]
fn starters_on_both_sides_of_every_threshold() {
    let edges = |thresholds: &[u32]| -> Vec<u32> {
        let around = |&edge: &u32| edge - 1..=edge + 1;
        thresholds.iter().flat_map(around).collect()
    };
    for turn in [1000_u32, 80_001] {
        let starters = edges(&[turn.div_ceil(8), seen_bitset::SMALL as u32, turn]);
        assert_all_agree(&starters, turn);
        assert_all_agree(&starters.repeat(2), turn);
    }
    let turn = 840_001;
    let starters = edges(&[logbook::SMALL, turn / logbook::SHARE as u32, turn]);
    let game = checked(starters.clone(), turn.into()).unwrap();
    let mut words = vec![0; logbook::words(&game)];
    let mut book = logbook::Logbook::new(&mut words, &game);
    let numbers = &starters[..7];
    for (&number, turn) in numbers.repeat(3).iter().zip(1..) {
        let age = if turn <= 7 { 0 } else { 7 };
        assert_eq!(book.say(number, turn), age, "{number} on turn {turn}");
    }
}

#[test]
fn a_billion_turns_fit_in_four_gigabytes() {
    let game = checked(vec![0; starters::MOST], 1_000_000_000).unwrap();
    assert!(footprint::tuned(&game) < 3_600_000_000);
}

/// Threshold numbers spoken as ages, which the starters alone don't bring about.
#[test]
fn ages_on_both_sides_of_the_bitset() {
    let edge = seen_bitset::SMALL as u32;
    for age in [edge - 1, edge] {
        let mut starters = vec![1; age as usize + 1];
        (starters[0], starters[5], starters[age as usize]) = (2, age, 2);
        let game = checked(starters.clone(), u64::from(age) + 3).unwrap();
        assert_eq!(seen_bitset::solve(&game), oracle(&starters, age + 3));
    }
}

#[test]
fn a_game_may_never_leave_the_small_numbers() {
    assert_all_agree(&[1, 1], 500);
}

#[test]
fn starters_that_fill_the_slots_overflow() {
    let turn = 20_000;
    let starters: Vec<u32> = (turn / 4..turn / 2).rev().collect();
    assert!(2 * starters.len() > compact::Table::words(turn as usize));
    for turn in turn..turn + 5 {
        assert_all_agree(&starters, turn);
    }
}

#[test]
fn tuned_is_right_on_both_sides_of_a_long_game() {
    let turns = tuned::LONG as u64;
    let (short, long) = (Game::of_size(turns - 1), Game::of_size(turns));
    let mut last_spoken = vec![game::NEVER; long.turns()];
    let mut before_last = 0;
    let last = long.play(|number, turn| {
        before_last = number;
        game::age(mem::replace(&mut last_spoken[number as usize], turn), turn)
    });
    assert_eq!(tuned::solve(&short), before_last);
    assert_eq!(tuned::solve(&long), last);
}

#[test]
fn the_library_function_names_what_it_refuses() {
    let refusal = |start: &[u32], turn| recitation(start, turn).unwrap_err().to_string();
    assert!(refusal(&[], 1).contains("no starting numbers"));
    assert!(refusal(&[0], 0).contains("turns count from 1"));
    assert!(refusal(&vec![0; starters::MOST + 1], 1).contains("more than 10,000,000"));
    for turn in [1 << 32, u64::MAX] {
        assert!(refusal(&[0], turn).contains("no implementation takes"));
    }
}

#[test]
fn the_default_is_right_on_both_sides_of_its_switch() {
    for turn in [SHORT_GAME, SHORT_GAME + 1] {
        let expected = flat_array::solve(&checked(vec![0], turn).unwrap());
        assert_eq!(recitation(&[0], turn).unwrap(), expected);
    }
}

#[test]
fn a_file_takes_the_place_of_the_default_start() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let path = file.path().to_str().unwrap();
    let given = [("start", "1"), ("input", path), ("turn", "2,020")];
    let options = Options(given.map(|(name, value)| (name, value.into())).into());
    let answer = || Game::from_options(&options)?.answer(None);

    let utf16 = "\u{FEFF}0\r\n3\r\n6\r\n".encode_utf16();
    fs::write(path, utf16.flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();
    assert_eq!(answer().unwrap(), 436);

    fs::write(path, "0\nx").unwrap();
    let refusal = answer().unwrap_err().to_string();
    assert!(refusal.starts_with(&format!("{path}: line 2: value 2")));
}

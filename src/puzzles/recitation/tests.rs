//! Every implementation against the rules, played plainly.

use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::prelude::*;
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

fn assert_all_agree(starters: &[u32], turn: u32) {
    let expected = oracle(starters, turn).into();
    let game = checked(starters.to_vec(), turn.into()).unwrap();
    for each in IMPLEMENTATIONS {
        let name = each.facts.name();
        assert_eq!((each.solve)(&game), expected, "{name}, turn {turn}");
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
}

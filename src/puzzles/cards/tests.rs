use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::lanes::{ROW, Row};
use super::vector_scan::{BATCH, Scan};
use super::*;

#[test]
fn a_card_turns_as_the_puzzle_says() {
    assert_eq!(turned("0159").as_deref(), Some("6510"));
    assert_eq!(turned("2568").as_deref(), Some("8952"));
    for unreadable in ["0300", "4", "187"] {
        assert_eq!(turned(unreadable), None);
    }
}

#[test]
fn all_agree_on_narrow_cards() {
    for digits in 1..=5 {
        let deck = Deck { digits };
        for implementation in IMPLEMENTATIONS {
            let name = implementation.info.name();
            assert_eq!(
                (implementation.solve)(&deck),
                closed_form::solve(&deck),
                "{name} at {digits}"
            );
        }
    }
}

#[test]
fn a_width_out_of_range_is_refused() {
    for digits in [0, 39, u32::MAX] {
        let message = cards(digits).unwrap_err().to_string();
        assert!(message.ends_with("give from 1 to 38 digits"), "{message}");
    }
    // Cut to 32 bits, this would be 4.
    assert!(input::deck((1 << 32) + 4).is_err());
}

/// The cards that the numbers with this batch of middles need, one number at a time.
fn cards_in_batch(digits: u32, batch: u64) -> u64 {
    let all_middles = 10u64.pow(digits - 4);
    let mut cards = 0;
    for middle in batch * BATCH..all_middles.min((batch + 1) * BATCH) {
        for ends in 0..10_000 {
            let number = (ends / 100 * all_middles + middle) * 100 + ends % 100;
            let twin = digit_arithmetic::turned(number, digits);
            cards += u64::from(twin.is_none_or(|twin| twin >= number));
        }
    }
    cards
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32,
        rng_seed: RngSeed::Fixed(180),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn integers_turn_as_strings_do(face in "[0125689]{1,19}|[0-9]{1,4}") {
        let twin = digit_arithmetic::turned(face.parse().unwrap(), face.len() as u32);
        prop_assert_eq!(twin, turned(&face).map(|twin| twin.parse().unwrap()));
    }

    #[test]
    fn a_scan_judges_each_batch_as_arithmetic_does(middle in "[0125689]{2,8}") {
        let digits = middle.len() as u32 + 4;
        let batch = middle.parse::<u64>().unwrap() / BATCH;
        let scan = Scan::new(&Deck { digits });
        prop_assert_eq!(scan.cards(batch), cards_in_batch(digits, batch));
    }

    #[test]
    fn both_instruction_sets_count_alike(
        len in prop::sample::select(&[0, 1, 10, 100, 255]),
        random_rows in 0..3,
        seed: u64,
    ) {
        let mut random = fastrand::Rng::with_seed(seed);
        let values: Vec<i8> = (0..len).map(|_| random.i8(..)).collect();
        let mut rows: Vec<Row> = vec![[i8::MIN; ROW], [i8::MAX; ROW]];
        rows.extend((0..random_rows).map(|_| [(); ROW].map(|()| random.i8(..))));
        let below = |bar| values.iter().filter(|&value| value < bar).count() as u64;
        let expected: u64 = rows.as_flattened().iter().map(below).sum();
        prop_assert_eq!(lanes::count_below(&values, &rows), expected);
        prop_assert_eq!(lanes::count_below_portable(&values, &rows), expected);
    }
}

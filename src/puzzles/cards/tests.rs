use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::lanes::Lanes;
use super::vector_scan::Scan;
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
        for each in IMPLEMENTATIONS {
            let name = each.info.name();
            assert_eq!(
                (each.solve)(&deck),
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

/// The cards that the numbers with this head need, one number at a time.
fn cards_with_head(digits: u32, head: u64, heads: u64) -> u64 {
    let each = Deck { digits }.numbers() / heads;
    let numbers = head * each..(head + 1) * each;
    let needs_card =
        |&number: &u64| digit_arithmetic::turned(number, digits).is_none_or(|twin| twin >= number);
    numbers.filter(needs_card).count() as u64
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

    /// Heads stop growing at eight digits, and from there on the middle grows instead.
    #[test]
    fn a_scan_judges_each_head_as_arithmetic_does(digits in 6..=10u32, head in "[0125689]{3}[0-9]") {
        let scan = Scan::new(&Deck { digits });
        let head = head.parse::<u64>().unwrap() % scan.heads;
        prop_assert_eq!(scan.cards(head), cards_with_head(digits, head, scan.heads));
    }

    #[test]
    fn both_instruction_sets_count_alike(
        len in prop::sample::select(&[0, 1, 15, 16, 17, 63, 64, 65, 128, 10_000]),
        seed: u64,
    ) {
        let mut random = fastrand::Rng::with_seed(seed);
        let values: Vec<i16> = (0..len).map(|_| random.i16(..)).collect();
        let lanes = Lanes::new(values.iter().copied());
        for bar in [i16::MIN, 0, i16::MAX].iter().chain(values.last()).copied() {
            let expected = values.iter().filter(|&&value| value < bar).count() as u64;
            prop_assert_eq!(lanes.count_below(bar), expected);
            prop_assert_eq!(lanes.count_below_portable(bar), expected);
        }
    }
}

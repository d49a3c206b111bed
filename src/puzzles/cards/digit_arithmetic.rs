//! Division peels digits off a number last first,
//! which is the order that turning needs. So count
//! halves on integers, and build no strings.

use super::deck::Deck;

pub(super) fn solve(deck: &Deck) -> u64 {
    let halves: u64 = (0..deck.numbers())
        .map(|number| match turned(number, deck.digits) {
            Some(twin) if twin != number => 1,
            _ => 2,
        })
        .sum();
    halves / 2
}

/// Each digit upside down, 3, 4 and 7 unreadable.
const TURNED: [Option<u8>; 10] = {
    let mut turned = [None; 10];
    turned[0] = Some(0);
    turned[1] = Some(1);
    turned[2] = Some(2);
    turned[5] = Some(5);
    turned[6] = Some(9);
    turned[8] = Some(8);
    turned[9] = Some(6);
    turned
};

pub(super) fn turned(mut number: u64, digits: u32) -> Option<u64> {
    let mut twin = 0;
    for _ in 0..digits {
        let digit = TURNED[(number % 10) as usize]?;
        twin = twin * 10 + u64::from(digit);
        number /= 10;
    }
    Some(twin)
}

//! Count the pairs without visiting them. Seven
//! digits can be read upside down, so 7ⁿ numbers
//! can. Those that turn into themselves stay single;
//! the rest pair up, and each pair saves a card.

use super::deck::Deck;

pub(super) fn solve(deck: &Deck) -> u128 {
    let n = deck.digits;
    let readable = 7u128.pow(n);
    // In its own twin, the first half decides the
    // second, and a middle digit is 0, 1, 2, 5 or 8.
    let middles = if n % 2 == 1 { 5 } else { 1 };
    let own_twins = 7u128.pow(n / 2) * middles;
    let pairs = (readable - own_twins) / 2;
    10u128.pow(n) - pairs
}

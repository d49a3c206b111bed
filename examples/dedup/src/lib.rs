//! Four ways to drop the repeats from a list of numbers. The order of the result is up to each.

use std::collections::{BTreeSet, HashSet};

/// Sorting brings equal numbers together.
pub fn by_sorting(numbers: &[u64]) -> Vec<u64> {
    let mut distinct = numbers.to_vec();
    distinct.sort_unstable();
    distinct.dedup();
    distinct
}

/// A hash set remembers what has been seen.
pub fn by_hashing(numbers: &[u64]) -> Vec<u64> {
    let mut seen = HashSet::new();
    let is_new = |number: &u64| seen.insert(*number);
    numbers.iter().copied().filter(is_new).collect()
}

/// A tree keeps each number once, in order.
pub fn by_tree(numbers: &[u64]) -> Vec<u64> {
    let mut seen = BTreeSet::new();
    for &number in numbers {
        seen.insert(number);
    }
    seen.into_iter().collect()
}

/// The result so far is searched for every number.
pub fn by_scanning(numbers: &[u64]) -> Vec<u64> {
    let mut distinct = Vec::new();
    for number in numbers {
        if !distinct.contains(number) {
            distinct.push(*number);
        }
    }
    distinct
}

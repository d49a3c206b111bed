//! Eight unlike workloads for `run.sh`, which turns a 25 into 28 to make one 12% slower.

use std::collections::{BTreeSet, HashMap};
use std::hint::black_box;

fn repeat<T>(times: usize, work: impl Fn() -> T) {
    for _ in 0..black_box(times) {
        black_box(work());
    }
}

pub fn sort(numbers: &[u64]) {
    repeat(25, || black_box(numbers).to_vec().sort_unstable());
}

pub fn tally(numbers: &[u64]) {
    repeat(25, || {
        let mut counts = HashMap::new();
        for number in black_box(numbers) {
            *counts.entry(number % 64).or_insert(0u32) += 1;
        }
        counts
    });
}

pub fn tree(numbers: &[u64]) {
    repeat(25, || {
        let mut set = BTreeSet::new();
        set.extend(black_box(numbers).iter().copied());
        set
    });
}

pub fn hash(numbers: &[u64]) {
    let mix = |state: u64, number: &u64| (state ^ number).wrapping_mul(0x100_0000_01b3);
    repeat(25, || black_box(numbers).iter().fold(0, mix));
}

pub fn format(numbers: &[u64]) {
    repeat(25, || format!("{:?}", black_box(numbers)));
}

pub fn parse(text: &str) {
    let number = |word: &str| word.parse::<u64>().ok();
    repeat(25, || black_box(text).split(' ').filter_map(number).max());
}

pub fn search(text: &str) {
    repeat(25, || black_box(text).matches("42").count());
}

pub fn replace(text: &str) {
    repeat(25, || black_box(text).replace(' ', ", "));
}

/// Makes the input, which is never timed. A harmless edit lengthens this, and so moves other code.
#[inline(never)]
pub fn numbers() -> Vec<u64> {
    let mut numbers = vec![1u64];
    // A harmless edit goes here.
    while numbers.len() < 200 {
        numbers.push(numbers[numbers.len() - 1] * 48_271 % 0x7fff_ffff);
    }
    numbers
}

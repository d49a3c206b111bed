//! Code whose true ratios are known, for the method to be tried on.

use std::collections::HashMap;
use std::fmt::Write;
use std::hash::{BuildHasherDefault, DefaultHasher};
use std::hint::black_box;

use crate::implementation;
use crate::study::{Studies, Study};

/// A slowdown is planted by doing one more unit of work for each percent.
const UNITS: u64 = 100;
const SHORT: [&str; 3] = ["formatting", "sorting", "hashing"];
/// Each reads a table that fits another level of the cache: a name, its bytes, and about how many
/// nanoseconds a read takes.
const READERS: [(&str, usize, u64); 3] = [
    ("level-1", 4 << 10, 3),
    ("level-2", 256 << 10, 6),
    ("level-3", 8 << 20, 25),
];
const LENGTHS: [(&str, u64); 3] = [
    ("short", 200_000),
    ("medium", 5_000_000),
    ("long", 250_000_000),
];
/// So many reads of the largest table take about half a second.
const LONG_UNIT: u64 = 200_000;

pub(super) fn studies() -> Studies {
    let short = Study::new("short")
        .sizes("units", UNITS..=UNITS + 20)
        .inputs("", |units| units)
        .add(implementation!(formatting))
        .add(implementation!(sorting::<0>).named("sorting"))
        .add(implementation!(sorting::<1>).named("sorting-elsewhere"))
        .add(implementation!(hashing));
    let long = Study::new("long")
        .sizes("units", UNITS..=UNITS + 20)
        .inputs("", |units| Reads::new(READERS[2].1, units * LONG_UNIT))
        .add(implementation!(reading));
    let mut readers = Study::new("readers").add(implementation!(reading));
    for (length, nanoseconds) in LENGTHS {
        for (level, bytes, pace) in READERS {
            readers = readers.input(format!("{length} {level}"), move || {
                Reads::new(bytes, nanoseconds / pace)
            });
        }
    }
    Studies::new().add(short).add(long).add(readers)
}

/// The ids of a short call and of the same, so many percent slower. Trials differ in their work.
pub(super) fn short_pair(trial: usize, percent: u64) -> [String; 2] {
    [0, percent].map(|extra| format!("short/{}/{}", SHORT[trial % SHORT.len()], UNITS + extra))
}

pub(super) fn long_pair(percent: u64) -> [String; 2] {
    [0, percent].map(|extra| format!("long/reading/{}", UNITS + extra))
}

/// One source, compiled at two addresses.
pub(super) fn relocated_pair() -> [String; 2] {
    ["sorting", "sorting-elsewhere"].map(|name| format!("short/{name}/{UNITS}"))
}

/// For each length of call, the labels and ids of a light rival and of two that are hungry for cache.
pub(super) fn unlike_rivals() -> [[(String, String); 3]; 3] {
    LENGTHS.map(|(length, _)| {
        READERS.map(|(level, ..)| {
            (
                format!("{length} {level}"),
                format!("readers/reading/{length} {level}"),
            )
        })
    })
}

fn next(state: u64) -> u64 {
    state
        .wrapping_mul(6_364_136_223_846_793_005)
        .wrapping_add(1_442_695_040_888_963_407)
}

#[inline(never)]
fn formatting(units: &u64) -> usize {
    let unit = |_| {
        let mut text = String::new();
        let _ = write!(text, "{} {:>8.3}", black_box(123_456_789), black_box(0.25));
        black_box(text).len()
    };
    (0..*units).map(unit).sum()
}

/// `COPY` keeps the compiler from merging the two copies.
#[inline(never)]
fn sorting<const COPY: u8>(units: &u64) -> usize {
    black_box(COPY);
    let mut total = 0;
    for _ in 0..*units {
        let (mut keys, mut state) = ([0; 48], black_box(1));
        for end in 0..keys.len() {
            state = next(state);
            let mut place = end;
            while place > 0 && keys[place - 1] > state {
                keys[place] = keys[place - 1];
                place -= 1;
            }
            keys[place] = state;
        }
        total += (black_box(keys)[0] >> 48) as usize;
    }
    total
}

#[inline(never)]
fn hashing(units: &u64) -> usize {
    let unit = |_| {
        let keys = (0..black_box(100)).map(|key| (next(key), key));
        black_box(HashMap::<_, _, BuildHasherDefault<DefaultHasher>>::from_iter(keys)).len()
    };
    (0..*units).map(unit).sum()
}

struct Reads {
    /// Its length is a power of two.
    table: Vec<u64>,
    count: u64,
}

impl Reads {
    fn new(bytes: usize, count: u64) -> Self {
        Self {
            table: (0..bytes as u64 / 8).map(next).collect(),
            count,
        }
    }
}

/// Each read's place depends on the one before, so a miss is paid in full.
#[inline(never)]
fn reading(Reads { table, count }: &Reads) -> u64 {
    (0..*count).fold(1, |state, _| {
        next(state) ^ table[(state >> 40) as usize & (table.len() - 1)]
    })
}

//! Code whose true ratios are known, for the method to be tried on.

use std::collections::HashMap;
use std::fmt::Write;
use std::hash::{BuildHasherDefault, DefaultHasher};
use std::hint::black_box;
use std::time::Instant;

use crate::study::{Studies, Study};
use crate::{implementation, stats};

/// A slowdown is planted by doing one more unit of work for each percent.
const UNITS: u64 = 100;
const SHORT: [&str; 3] = ["formatting", "sorting", "hashing"];
/// Each reads a table that fits another level of the cache: a name, and its bytes.
const READERS: [(&str, usize); 3] = [
    ("level-1", 4 << 10),
    ("level-2", 256 << 10),
    ("level-3", 4 << 20),
];
/// A name, and nanoseconds.
const LENGTHS: [(&str, f64); 3] = [("short", 2e5), ("medium", 4e6), ("long", 25e7)];
const LONG_CALL: f64 = 5e8;
/// The tables of long calls: one that a core has to itself, and one that no cache holds.
const LONG_READERS: [(&str, usize); 2] = [("cached", 256 << 10), ("uncached", 64 << 20)];
/// A long call on the uncached table, which pushes its rivals' data out of every cache.
const EVICTOR: &str = "long memory";

/// The nanoseconds that one read of each table takes here, so that calls last as long on any machine.
pub(super) fn paces() -> Vec<f64> {
    let pace = |(_, bytes)| {
        let reads = Reads::new(bytes, 2_000_000);
        let time = |_| {
            let started = Instant::now();
            black_box(reading(black_box(&reads)));
            started.elapsed().as_nanos() as f64 / reads.count as f64
        };
        stats::median(&Vec::from_iter((0..7).map(time)))
    };
    READERS.into_iter().chain(LONG_READERS).map(pace).collect()
}

pub(super) fn studies(paces: &[f64]) -> Studies {
    let short = Study::new("short")
        .sizes("units", UNITS..=UNITS + 20)
        .inputs("", |units| units)
        .add(implementation!(formatting))
        .add(implementation!(sorting::<0>).named("sorting"))
        .add(implementation!(sorting::<1>).named("sorting-elsewhere"))
        .add(implementation!(hashing));
    let mut long = Study::new("long")
        .sizes("units", UNITS..=UNITS + 20)
        .add(implementation!(reading));
    for ((kind, bytes), pace) in LONG_READERS.into_iter().zip(&paces[READERS.len()..]) {
        let unit = (LONG_CALL / pace) as u64 / UNITS;
        long = long.inputs(kind, move |units| Reads::new(bytes, units * unit));
    }
    let mut readers = Study::new("readers").add(implementation!(reading));
    for (length, nanoseconds) in LENGTHS {
        for ((level, bytes), &pace) in READERS.into_iter().zip(paces) {
            readers = readers.input(format!("{length} {level}"), move || {
                Reads::new(bytes, (nanoseconds / pace) as u64)
            });
        }
    }
    let ((_, bytes), pace) = (LONG_READERS[1], paces[paces.len() - 1]);
    readers = readers.input(EVICTOR, move || {
        Reads::new(bytes, (LENGTHS[2].1 / pace) as u64)
    });
    Studies::new().add(short).add(long).add(readers)
}

/// The ids of a short call and of the same, so many percent slower. Trials differ in their work.
pub(super) fn short_pair(trial: usize, percent: u64) -> [String; 2] {
    [0, percent].map(|extra| format!("short/{}/{}", SHORT[trial % SHORT.len()], UNITS + extra))
}

pub(super) fn long_pair(trial: usize, percent: u64) -> [String; 2] {
    let (kind, _) = LONG_READERS[trial % LONG_READERS.len()];
    [0, percent].map(|extra| format!("long/{kind}/reading/{}", UNITS + extra))
}

/// One source, compiled at two addresses.
pub(super) fn relocated_pair() -> [String; 2] {
    ["sorting", "sorting-elsewhere"].map(|name| format!("short/{name}/{UNITS}"))
}

/// For each length of call, the labels and ids of a light rival and of those that are hungry for cache.
pub(super) fn unlike_rivals() -> [Vec<(String, String)>; 3] {
    LENGTHS.map(|(length, _)| {
        let labels = READERS.map(|(level, _)| format!("{length} {level}"));
        let evictor = EVICTOR.starts_with(length).then(|| EVICTOR.into());
        let with_id = |label: String| (label.clone(), format!("readers/reading/{label}"));
        labels.into_iter().chain(evictor).map(with_id).collect()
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

//! Code that lives on the caches, to show how far a rival's turns move its time.

use std::hint::black_box;
use std::iter;
use std::time::Duration;

use crate::implementation;
use crate::study::Study;

/// Where a table fits. A sweep reads it in order, which empties a cache fastest, and the others at random.
#[derive(Clone, Copy, Debug)]
pub(super) enum Table {
    Level1,
    Level2,
    Level3,
    Memory,
    /// Too large for any cache, but read most often near its start, so that every level holds a part.
    Skewed,
    Level2Sweep,
    Level3Sweep,
    MemorySweep,
    /// Each call makes a table for the third level, sweeps it and frees it, so it counts as light.
    Scratch,
}

/// A call for each way of timing: a name, and its nanoseconds.
const LENGTHS: [(&str, f64); 4] = [
    ("short", 2e5),
    ("medium", 4e6),
    ("single", 2e7),
    ("long", 2e8),
];
/// A name, a reader, its rival, whether they should take turns, and the seconds that their trial gets
/// at each length. A time that depends on a shared cache varies severalfold. A length gets none where
/// the pair would only run apart, as `level-3` does.
const PAIRS: [(&str, Table, Table, bool, [u64; 4]); 6] = {
    use Table::*;
    [
        ("level-1", Level1, Level2Sweep, true, [4, 6, 8, 14]),
        ("level-2", Level2, Level2Sweep, true, [10, 15, 20, 40]),
        ("scratch", Level2, Scratch, true, [15, 30, 30, 0]),
        ("twins", Level3, Level3, true, [15, 30, 30, 50]),
        ("memory", Skewed, MemorySweep, true, [0, 0, 0, 150]),
        ("level-3", Level3, Level1, false, [10, 40, 30, 80]),
    ]
};

impl Table {
    pub(super) const ALL: [Self; 9] = [
        Self::Level1,
        Self::Level2,
        Self::Level3,
        Self::Memory,
        Self::Skewed,
        Self::Level2Sweep,
        Self::Level3Sweep,
        Self::MemorySweep,
        Self::Scratch,
    ];

    /// What it holds between calls.
    fn bytes(self) -> u64 {
        match self {
            Self::Scratch => 0,
            Self::Level1 => 4 << 10,
            Self::Level2 => 256 << 10,
            Self::Level2Sweep => 512 << 10,
            Self::Level3 | Self::Level3Sweep => 4 << 20,
            Self::Memory | Self::Skewed | Self::MemorySweep => 64 << 20,
        }
    }
}

/// Every table at every length. `paces` has the nanoseconds of one read of each.
pub(super) fn study(paces: &[f64]) -> Study<Reads, u64> {
    let mut study = Study::new("readers").add(implementation!(reading));
    for (length, nanoseconds) in LENGTHS {
        for table in Table::ALL {
            let count = (nanoseconds / paces[table as usize]) as u64;
            study = study.input(format!("{length} {table:?}"), move || {
                Reads::new(table, count)
            });
        }
    }
    study
}

/// A reader, and a rival that may cost it its caches.
pub(super) struct Pair {
    pub label: String,
    pub ids: [String; 2],
    pub exposure: Exposure,
}

#[derive(Clone, Copy)]
pub(super) struct Exposure {
    /// Whether the engine should have them take turns.
    pub is_in_turns: bool,
    /// About how long a call of either takes.
    pub length: Duration,
    /// How long their trial needs.
    pub time: Duration,
}

pub(super) fn pairs() -> impl Iterator<Item = Pair> {
    let at_each_length = |(name, reader, rival, is_in_turns, seconds)| {
        iter::zip(LENGTHS, seconds).map(move |((length, nanoseconds), seconds)| Pair {
            label: format!("{length} {name}"),
            ids: [reader, rival].map(|table| format!("readers/reading/{length} {table:?}")),
            exposure: Exposure {
                is_in_turns,
                length: Duration::from_nanos(nanoseconds as u64),
                time: Duration::from_secs(seconds),
            },
        })
    };
    let all = PAIRS.into_iter().flat_map(at_each_length);
    all.filter(|pair| !pair.exposure.time.is_zero())
}

pub(super) fn next(state: u64) -> u64 {
    state
        .wrapping_mul(6_364_136_223_846_793_005)
        .wrapping_add(1_442_695_040_888_963_407)
}

pub(super) struct Reads {
    /// Its length is a power of two.
    words: Vec<u64>,
    table: Table,
    count: u64,
}

impl Reads {
    pub(super) fn new(table: Table, count: u64) -> Self {
        let words = (0..table.bytes() / 8).map(next).collect();
        Self {
            words,
            table,
            count,
        }
    }
}

#[inline(never)]
pub(super) fn reading(
    Reads {
        words,
        table,
        count,
    }: &Reads,
) -> u64 {
    let word = |place: u64| words[place as usize & (words.len() - 1)];
    match table {
        Table::Level2Sweep | Table::Level3Sweep | Table::MemorySweep => sweep(words, *count),
        Table::Scratch => {
            let length = Table::Level3Sweep.bytes() as usize / 8;
            sweep(&black_box(vec![1; length]), *count)
        }
        // Each read's place depends on the one before, so a miss is paid in full.
        Table::Skewed => (0..*count).fold(1, |state, _| {
            next(state) ^ word(state >> (41 + (state >> 32) % 12))
        }),
        _ => (0..*count).fold(1, |state, _| next(state) ^ word(state >> 40)),
    }
}

/// Reads one word of so many cache lines.
fn sweep(words: &[u64], lines: u64) -> u64 {
    (0..lines as usize).fold(0, |sum, line| sum ^ words[(8 * line) & (words.len() - 1)])
}

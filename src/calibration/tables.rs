//! Code that lives on the caches, to show how far a rival's turns move its time.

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
    Level3Sweep,
    MemorySweep,
}

/// A call for each way of timing: a name, and its nanoseconds.
const LENGTHS: [(&str, f64); 4] = [
    ("short", 2e5),
    ("medium", 4e6),
    ("single", 2e7),
    ("long", 2e8),
];
/// A name, a reader, its rival, and the seconds that their trial gets at each length. A time that
/// depends on a shared cache varies severalfold.
const PAIRS: [(&str, Table, Table, [u64; 4]); 4] = {
    use Table::*;
    [
        ("level-1", Level1, MemorySweep, [4, 6, 6, 12]),
        ("level-2", Level2, MemorySweep, [10, 15, 15, 35]),
        ("level-3", Level3, Level3Sweep, [8, 40, 30, 100]),
        ("memory", Skewed, MemorySweep, [30, 80, 30, 60]),
    ]
};

impl Table {
    pub(super) const ALL: [Self; 7] = [
        Self::Level1,
        Self::Level2,
        Self::Level3,
        Self::Memory,
        Self::Skewed,
        Self::Level3Sweep,
        Self::MemorySweep,
    ];

    fn bytes(self) -> u64 {
        match self {
            Self::Level1 => 4 << 10,
            Self::Level2 => 256 << 10,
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
pub(super) struct Unlike {
    pub label: String,
    pub ids: [String; 2],
    /// About how long a call of either takes.
    pub length: Duration,
    /// How long their trial needs.
    pub time: Duration,
}

pub(super) fn unlike_pairs() -> impl Iterator<Item = Unlike> {
    (LENGTHS.into_iter().enumerate()).flat_map(|(index, (length, nanoseconds))| {
        PAIRS.map(|(name, reader, rival, seconds)| Unlike {
            label: format!("{length} {name}"),
            ids: [reader, rival].map(|table| format!("readers/reading/{length} {table:?}")),
            length: Duration::from_nanos(nanoseconds as u64),
            time: Duration::from_secs(seconds[index]),
        })
    })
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
        // One word of each cache line.
        Table::Level3Sweep | Table::MemorySweep => {
            (0..*count).fold(0, |sum, line| sum ^ word(8 * line))
        }
        // Each read's place depends on the one before, so a miss is paid in full.
        Table::Skewed => (0..*count).fold(1, |state, _| {
            next(state) ^ word(state >> (41 + (state >> 32) % 12))
        }),
        _ => (0..*count).fold(1, |state, _| next(state) ^ word(state >> 40)),
    }
}

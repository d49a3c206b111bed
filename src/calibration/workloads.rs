//! Code whose true ratios are known, for the method to be tried on.

use std::collections::HashMap;
use std::fmt::Write;
use std::hash::{BuildHasherDefault, DefaultHasher};
use std::hint::black_box;
use std::time::{Duration, Instant};

use crate::study::{Studies, Study};
use crate::{implementation, stats};

/// A slowdown is planted by doing one more unit of work for each percent.
const UNITS: u64 = 100;
type Work = fn(&u64) -> usize;
const WORK: [(&str, Work); 3] = [
    ("formatting", formatting),
    ("sorting", sorting::<0>),
    ("hashing", hashing),
];
/// Each reads a table that fits another level of the cache: a name, and its bytes.
const READERS: [(&str, usize); 3] = [
    ("level-1", 4 << 10),
    ("level-2", 256 << 10),
    ("level-3", 4 << 20),
];
/// A call for each way of timing: a name, its nanoseconds, and the seconds that the trial of each
/// reader's bias gets. A time that depends on a shared cache varies severalfold.
const LENGTHS: [(&str, f64, [u64; 3]); 4] = [
    ("short", 2e5, [2, 8, 10]),
    ("medium", 4e6, [4, 20, 100]),
    ("single", 2e7, [3, 12, 40]),
    ("long", 2e8, [10, 45, 210]),
];
const LONG_CALL: f64 = 5e8;
/// The tables of long calls: one that a core has to itself, and one that no cache holds.
const LONG_READERS: [(&str, usize); 2] = [("cached", 256 << 10), ("uncached", 64 << 20)];
/// A long call on the uncached table, which competes with its rivals for every cache.
const EVICTOR: &str = "long memory";
const EVICTORS_SECONDS: u64 = 25;

/// The nanoseconds that one read of each table takes here, and then one unit of each work, so that
/// calls last about as long on any machine.
pub(super) fn paces() -> Vec<f64> {
    const READS: u64 = 500_000;
    let tables = READERS.into_iter().chain(LONG_READERS);
    let tables: Vec<Reads> = tables.map(|(_, bytes)| Reads::new(bytes, READS)).collect();
    let pace = |steps: u64, call: &dyn Fn()| {
        call();
        let started = Instant::now();
        call();
        started.elapsed().as_nanos() as f64 / steps as f64
    };
    // Each is tried all along some seconds, since one spell may be twice as fast as the next.
    let lap = |_| {
        let reads = tables
            .iter()
            .map(|table| pace(READS, &|| _ = black_box(reading(black_box(table)))));
        let work = WORK
            .iter()
            .map(|(_, work)| pace(2_000, &|| _ = black_box(work(black_box(&2_000)))));
        Vec::from_iter(reads.chain(work))
    };
    let laps = Vec::from_iter((0..21).map(lap));
    let usual = |index: usize| stats::median(&Vec::from_iter(laps.iter().map(|lap| lap[index])));
    (0..laps[0].len()).map(usual).collect()
}

pub(super) fn studies(paces: &[f64]) -> Studies {
    let (paces, work_paces) = paces.split_at(READERS.len() + LONG_READERS.len());
    let mut work = Study::new("work")
        .sizes("units", UNITS..=UNITS + 20)
        .inputs("", |units| units)
        .add(implementation!(formatting))
        .add(implementation!(sorting::<0>).named("sorting"))
        .add(implementation!(hashing))
        .add(implementation!(sorting::<1>).named("sorting-1"))
        .add(implementation!(sorting::<2>).named("sorting-2"))
        .add(implementation!(sorting::<3>).named("sorting-3"));
    for ((name, _), pace) in WORK.into_iter().zip(work_paces) {
        let unit = (LONG_CALL / pace) as u64 / UNITS;
        work = work.inputs(format!("long-{name}"), move |units| units * unit);
    }
    let mut long = Study::new("long")
        .sizes("units", UNITS..=UNITS + 20)
        .add(implementation!(reading));
    for ((kind, bytes), pace) in LONG_READERS.into_iter().zip(&paces[READERS.len()..]) {
        let unit = (LONG_CALL / pace) as u64 / UNITS;
        long = long.inputs(kind, move |units| Reads::new(bytes, units * unit));
    }
    let mut readers = Study::new("readers").add(implementation!(reading));
    for (length, nanoseconds, _) in LENGTHS {
        for ((level, bytes), &pace) in READERS.into_iter().zip(paces) {
            readers = readers.input(format!("{length} {level}"), move || {
                Reads::new(bytes, (nanoseconds / pace) as u64)
            });
        }
    }
    let ([.., (_, nanoseconds, _)], [.., (_, bytes)]) = (LENGTHS, LONG_READERS);
    let pace = paces[paces.len() - 1];
    readers = readers.input(EVICTOR, move || {
        Reads::new(bytes, (nanoseconds / pace) as u64)
    });
    Studies::new().add(work).add(long).add(readers)
}

/// The ids of a short call and of the same, so many percent slower. Trials differ in their work.
pub(super) fn short_pair(trial: usize, percent: u64) -> [String; 2] {
    let (name, _) = WORK[trial % WORK.len()];
    [0, percent].map(|extra| format!("work/{name}/{}", UNITS + extra))
}

/// The same for half a second of any of that work, or of reading a table.
pub(super) fn long_pair(trial: usize, percent: u64) -> [String; 2] {
    let reading = LONG_READERS.map(|(kind, _)| format!("long/{kind}/reading"));
    let working = WORK.map(|(name, _)| format!("work/long-{name}/{name}"));
    let all = [&reading[..], &working].concat();
    [0, percent].map(|extra| format!("{}/{}", all[trial % all.len()], UNITS + extra))
}

/// One loop, compiled at two addresses.
pub(super) fn relocated_pair(trial: usize) -> [String; 2] {
    ["sorting".into(), format!("sorting-{}", 1 + trial % 3)]
        .map(|name: String| format!("work/{name}/{UNITS}"))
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

/// Every reader, beside the hungriest other one of its length.
pub(super) fn unlike_pairs() -> Vec<Unlike> {
    let mut pairs = Vec::new();
    for (length, nanoseconds, seconds) in LENGTHS {
        let labels = READERS.map(|(level, _)| format!("{length} {level}"));
        let evictor = EVICTOR
            .starts_with(length)
            .then(|| (EVICTOR.into(), EVICTORS_SECONDS));
        let readers = Vec::from_iter(labels.into_iter().zip(seconds).chain(evictor));
        for (label, seconds) in &readers {
            let (rival, _) =
                (readers.iter().rfind(|(other, _)| other != label)).expect("there are several");
            pairs.push(Unlike {
                label: label.clone(),
                ids: [label, rival].map(|label| format!("readers/reading/{label}")),
                length: Duration::from_nanos(nanoseconds as u64),
                time: Duration::from_secs(*seconds),
            });
        }
    }
    pairs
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

/// Each `COPY` has a few more instructions before the loop, which move it within its cache lines.
#[inline(never)]
fn sorting<const COPY: u8>(units: &u64) -> usize {
    for padding in 0..3 * COPY {
        black_box(padding);
    }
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

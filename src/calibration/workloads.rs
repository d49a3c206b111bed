//! Code whose true ratios are known, for the method to be tried on.

use std::collections::HashMap;
use std::fmt::Write;
use std::hash::{BuildHasherDefault, DefaultHasher};
use std::hint::black_box;
use std::time::Instant;

use super::tables::{self, Reads, Table, next, reading};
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
const SHORT_CALL: f64 = 2e5;
const LONG_CALL: f64 = 5e8;
/// The tables of long calls: one that a core has to itself, and one that no cache holds.
const LONG_READERS: [Table; 2] = [Table::Level2, Table::Memory];
/// Too large for rivals to take turns.
const APART_READER: Table = Table::Level3Sweep;

/// The nanoseconds that one read of each table takes here, and then one unit of each work, so that
/// calls last about as long on any machine.
pub(super) fn paces() -> Vec<f64> {
    const READS: u64 = 500_000;
    let tables = Table::ALL.map(|table| Reads::new(table, READS));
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
    let (paces, work_paces) = paces.split_at(Table::ALL.len());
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
    let mut reads = Study::new("reads")
        .sizes("units", UNITS..=UNITS + 20)
        .add(implementation!(reading));
    let long = LONG_READERS.map(|table| (table, LONG_CALL));
    for (table, call) in long.into_iter().chain([(APART_READER, SHORT_CALL)]) {
        let unit = (call / paces[table as usize]) as u64 / UNITS;
        reads = reads.inputs(format!("{table:?}"), move |units| {
            Reads::new(table, units * unit)
        });
    }
    Studies::new()
        .add(work)
        .add(reads)
        .add(tables::study(paces))
}

/// The ids of a short call and of the same, so many percent slower. Trials differ in their work.
pub(super) fn short_pair(trial: usize, percent: u64) -> [String; 2] {
    let (name, _) = WORK[trial % WORK.len()];
    [0, percent].map(|extra| format!("work/{name}/{}", UNITS + extra))
}

/// The same for half a second of any of that work, or of reading a table.
pub(super) fn long_pair(trial: usize, percent: u64) -> [String; 2] {
    let reading = LONG_READERS.map(|table| format!("reads/{table:?}/reading"));
    let working = WORK.map(|(name, _)| format!("work/long-{name}/{name}"));
    let all = [&reading[..], &working].concat();
    [0, percent].map(|extra| format!("{}/{}", all[trial % all.len()], UNITS + extra))
}

/// The same for a short call with so much data that the two don't take turns.
pub(super) fn apart_pair(percent: u64) -> [String; 2] {
    [0, percent].map(|extra| format!("reads/{APART_READER:?}/reading/{}", UNITS + extra))
}

/// One loop, compiled at two addresses.
pub(super) fn relocated_pair(trial: usize) -> [String; 2] {
    ["sorting".into(), format!("sorting-{}", 1 + trial % 3)]
        .map(|name: String| format!("work/{name}/{UNITS}"))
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

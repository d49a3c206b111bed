//! Code whose true ratios are known, or easy to get wrong, for the method to be tried on.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Write;
use std::hash::{DefaultHasher, Hasher};
use std::hint::black_box;
use std::sync::LazyLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use crate::implementation;
use crate::study::{Studies, Study};

/// A slowdown is planted by giving the same function so many more items for each percent.
pub(super) const ITEMS: u64 = 2000;

pub(super) fn random(count: u64, seed: u64) -> Vec<u64> {
    let mut random = fastrand::Rng::with_seed(seed);
    Vec::from_iter((0..count).map(|_| random.u64(..)))
}

/// An id is `work/KIND/FUNCTION/SIZE`, of the kinds `new` and `replayed`.
pub(super) fn studies() -> Studies {
    let planted = [0, 1, 3, 5, 10].map(|percent| ITEMS * (100 + percent) / 100);
    let study = Study::new("work")
        .sizes("items", [100, 1000].into_iter().chain(planted))
        .inputs("new", random)
        .inputs("replayed", |count, _| random(count, 0))
        .add(implementation!(hashing))
        .add(implementation!(formatting))
        .add(implementation!(sorting))
        .add(implementation!(long_hashing))
        .add(implementation!(branchy))
        .add(implementation!(branchless))
        .add(implementation!(in_tree))
        .add(implementation!(in_hash_set))
        .add(implementation!(twice))
        .add(implementation!(saving_up))
        .add(implementation!(warming_slowly))
        .add(implementation!(returning).map_answer(|list| list.len() as u64))
        .add(implementation!(freeing))
        .add(implementation!(reading))
        .add(implementation!(sweeping));
    Studies::new().add(study)
}

#[inline(never)]
pub(super) fn hashing(items: &[u64]) -> u64 {
    let hash = |item: &u64| {
        let mut hasher = DefaultHasher::new();
        hasher.write_u64(*item);
        hasher.finish()
    };
    items.iter().map(hash).fold(0, u64::wrapping_add)
}

fn formatting(items: &[u64]) -> u64 {
    let mut text = String::new();
    for item in items {
        let _ = write!(text, "{item} ");
    }
    black_box(text).len() as u64
}

fn sorting(items: &[u64]) -> u64 {
    let mut copy = items.to_vec();
    copy.chunks_mut(20).for_each(<[u64]>::sort_unstable);
    black_box(copy)[0]
}

fn repeatedly(times: u64, items: &[u64]) -> u64 {
    (0..times).fold(0, |_, _| black_box(hashing(black_box(items))))
}

/// Long enough to be stopped and continued.
fn long_hashing(items: &[u64]) -> u64 {
    repeatedly(8_000, items)
}

pub(super) fn branchy(items: &[u64]) -> u64 {
    let mut odd = Vec::with_capacity(items.len());
    for &item in items {
        if item % 2 == 1 {
            odd.push(item);
        }
    }
    black_box(odd).len() as u64
}

pub(super) fn branchless(items: &[u64]) -> u64 {
    let (mut odd, mut count) = (vec![0; items.len()], 0);
    for &item in items {
        odd[count] = item;
        count += item as usize % 2;
    }
    black_box(odd);
    count as u64
}

pub(super) fn in_tree(items: &[u64]) -> u64 {
    let mut seen = BTreeSet::new();
    items.iter().filter(|&&item| seen.insert(item)).count() as u64
}

pub(super) fn in_hash_set(items: &[u64]) -> u64 {
    let mut seen = HashSet::with_capacity(items.len());
    items.iter().filter(|&&item| seen.insert(item)).count() as u64
}

pub(super) fn twice(items: &[u64]) -> u64 {
    repeatedly(2, items)
}

/// Once a call, and 4,000 times in every thousandth: five times on average.
pub(super) fn saving_up(items: &[u64]) -> u64 {
    static CALLS: AtomicU64 = AtomicU64::new(1);
    let is_due = CALLS.fetch_add(1, Relaxed).is_multiple_of(1000);
    repeatedly(if is_due { 4001 } else { 1 }, items)
}

/// Four times a call for half a second, and then once.
pub(super) fn warming_slowly(items: &[u64]) -> u64 {
    static FIRST_CALL: LazyLock<Instant> = LazyLock::new(Instant::now);
    let is_cold = FIRST_CALL.elapsed() < Duration::from_millis(500);
    repeatedly(if is_cold { 4 } else { 1 }, items)
}

#[inline(never)]
pub(super) fn returning(items: &[u64]) -> Vec<u64> {
    items.iter().map(|item| !item).collect()
}

pub(super) fn freeing(items: &[u64]) -> u64 {
    black_box(returning(items)).len() as u64
}

/// 4 MiB, which only the last level of cache holds.
static TABLE: LazyLock<Vec<u64>> = LazyLock::new(|| random(1 << 19, 1));

/// Each read's place depends on the one before, so a miss is paid in full.
fn reading(items: &[u64]) -> u64 {
    (items.iter()).fold(0, |last, item| TABLE[(last ^ item) as usize % TABLE.len()])
}

/// Pushes a rival's data out of the caches.
fn sweeping(_: &[u64]) -> u64 {
    static LARGE: LazyLock<Vec<u64>> = LazyLock::new(|| vec![1; 1 << 22]);
    LARGE.iter().step_by(8).fold(0, |all, word| all ^ word)
}

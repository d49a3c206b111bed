use benchbook::{Build, Study, implementation};
use maps::{Ahash, Btree, Fxhash, Hashbrown, Indexmap, Map, Std};

/// Random keys, of which about `hit_percent` in 100 repeat an earlier one.
fn keys(size: u64, hit_percent: u8, seed: u64) -> Vec<u64> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut keys = vec![random.u64(..)];
    for count in 1..size as usize {
        keys.push(match random.u8(..100) < hit_percent {
            true => keys[random.usize(..count)],
            false => random.u64(..),
        });
    }
    keys
}

/// Counts the keys that were new.
fn insert<M: Map>(keys: &[u64]) -> usize {
    let mut map = M::default();
    let is_new = |&&key: &&u64| map.put(key, key).is_none();
    keys.iter().filter(is_new).count()
}

pub fn study() -> Study<Vec<u64>, usize> {
    let native = Build::named("native").rustflags("-Ctarget-cpu=native");
    Study::new("insert")
        .sizes("inserts", [100, 3_000, 100_000])
        .inputs_with("", "hit %", [0, 50], keys)
        .add(implementation!("std", insert::<Std>))
        .add(implementation!("hashbrown", insert::<Hashbrown>))
        .add(implementation!("ahash", insert::<Ahash>))
        .add(implementation!("fxhash", insert::<Fxhash>))
        .add(implementation!("indexmap", insert::<Indexmap>))
        .add(implementation!("btree", insert::<Btree>))
        .build(native.only(["ahash"]))
}

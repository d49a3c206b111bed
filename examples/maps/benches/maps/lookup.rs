use benchbook::{Build, Implementation, Study, implementation};
use maps::{Ahash, Btree, Fxhash, Hashbrown, Indexmap, Map, Std, key};

pub struct Queries {
    /// How many keys the map holds.
    size: u64,
    keys: Vec<u64>,
}

fn queries(size: u64, hit_percent: u8, seed: u64) -> Queries {
    let mut random = fastrand::Rng::with_seed(seed);
    let query = |_| match random.u8(..100) < hit_percent {
        true => key(random.u64(..size)),
        false => key(random.u64(size..)),
    };
    let keys = (0..1000).map(query).collect();
    Queries { size, keys }
}

fn fill<M: Map>(queries: &Queries) -> M {
    let mut map = M::default();
    for number in 0..queries.size {
        map.put(key(number), number);
    }
    map
}

fn look_up<M: Map>(map: &M, queries: &Queries) -> u64 {
    let keys = queries.keys.iter();
    keys.filter_map(|&key| map.find(key)).sum()
}

fn rival<M: Map>(name: &str) -> Implementation<Queries, u64> {
    implementation!(prepared fill::<M>, look_up).named(name)
}

pub fn study() -> Study<Queries, u64> {
    let native = Build::named("native").rustflags("-Ctarget-cpu=native");
    Study::new("lookup")
        .sizes("keys", [100, 10_000, 1_000_000])
        .inputs_with("", "hit %", [0, 50, 100], queries)
        .work("lookup", |_| 1000.0)
        .add(rival::<Std>("std"))
        .add(rival::<Hashbrown>("hashbrown"))
        .add(rival::<Ahash>("ahash"))
        .add(rival::<Fxhash>("fxhash"))
        .add(rival::<Indexmap>("indexmap"))
        .add(rival::<Btree>("btree"))
        .build(native.only(["ahash"]))
}

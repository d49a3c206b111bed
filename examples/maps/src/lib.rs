//! Six maps behind one trait, so that each runs the very same code.

use std::collections::{BTreeMap, HashMap};
use std::hash::BuildHasher;

pub trait Map: Default + 'static {
    fn put(&mut self, key: u64, value: u64) -> Option<u64>;
    fn find(&self, key: u64) -> Option<u64>;
}

macro_rules! map {
    ($map:ty $(, $hasher:ident)?) => {
        impl<$($hasher: BuildHasher + Default + 'static)?> Map for $map {
            #[inline]
            fn put(&mut self, key: u64, value: u64) -> Option<u64> {
                self.insert(key, value)
            }

            #[inline]
            fn find(&self, key: u64) -> Option<u64> {
                self.get(&key).copied()
            }
        }
    };
}

map!(HashMap<u64, u64, S>, S);
map!(hashbrown::HashMap<u64, u64, S>, S);
map!(indexmap::IndexMap<u64, u64, S>, S);
map!(BTreeMap<u64, u64>);

pub type Std = HashMap<u64, u64>;
pub type Hashbrown = hashbrown::HashMap<u64, u64>;
pub type Ahash = HashMap<u64, u64, ahash::RandomState>;
pub type Fxhash = HashMap<u64, u64, fxhash::FxBuildHasher>;
pub type Indexmap = indexmap::IndexMap<u64, u64>;
pub type Btree = BTreeMap<u64, u64>;

/// A key that looks random. No two numbers have the same one.
pub fn key(number: u64) -> u64 {
    let mix = |bits: u64| (bits ^ (bits >> 31)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    mix(mix(mix(number)))
}

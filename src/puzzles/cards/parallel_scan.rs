//! No head's cards depend on another's, so the
//! cores can share the heads out between them.
//! Starting the threads is part of the work.

use rayon::prelude::*;
use rayon::{ThreadBuilder, ThreadPoolBuilder};

use super::deck::Deck;
use super::vector_scan::Scan;

pub(super) const STACK_BYTES: usize = 1 << 20;

pub(super) fn solve(deck: &Deck) -> u64 {
    let scan = Scan::new(deck);
    let cards = |head| scan.cards(head);
    let shared = || {
        let heads = (0..scan.heads).into_par_iter();
        heads.map(cards).sum()
    };
    // Where no thread can start, this one does it all.
    let alone = |_| (0..scan.heads).map(cards).sum();

    ThreadPoolBuilder::new()
        .stack_size(STACK_BYTES)
        .build_scoped(ThreadBuilder::run, |pool| pool.install(shared))
        .unwrap_or_else(alone)
}

//! No batch's cards depend on another's, so the
//! cores can share the batches out between them.
//! Starting the threads is part of the work.

use rayon::prelude::*;

use super::deck::Deck;
use super::threads::on_all_cores;
use super::vector_scan::Scan;

pub(super) fn solve(deck: &Deck) -> u64 {
    let scan = Scan::new(deck);
    let cards = |batch| scan.cards(batch);
    let shared = on_all_cores(|| {
        let batches = (0..scan.batches()).into_par_iter();
        batches.map(cards).sum()
    });
    // Where no thread can start, this one does it all.
    shared.unwrap_or_else(|| (0..scan.batches()).map(cards).sum())
}

//! No batch's cards depend on another's, so the
//! cores can share the batches out between them.
//! Starting the threads is part of the work.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::deck::Deck;
use super::threads::on_all_cores;
use super::vector_scan::Scan;

pub(super) fn solve(deck: &Deck) -> u64 {
    let scan = Scan::new(deck);
    let batches = scan.batches();
    // A faster core comes back for more.
    let (next, share) = (AtomicU64::new(0), batches.div_ceil(256));
    let sums = on_all_cores(|| {
        let mut cards = 0;
        loop {
            let first = next.fetch_add(share, Relaxed);
            if first >= batches {
                return cards;
            }
            for batch in first..batches.min(first + share) {
                cards += scan.cards(batch);
            }
        }
    });
    sums.into_iter().sum()
}

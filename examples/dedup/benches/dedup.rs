use std::process::ExitCode;

use benchbook::{Study, implementation};

benchbook::count_allocations!();

fn main() -> ExitCode {
    Study::new("dedup")
        .sizes("items", [100, 10_000, 1_000_000])
        .inputs("random", random)
        .inputs("sorted", |count, seed| sorted(random(count, seed)))
        .elements(Vec::len)
        .add(implementation!(dedup::by_sorting))
        .add(implementation!(dedup::by_hashing))
        .add(implementation!(dedup::by_tree))
        .add(implementation!(dedup::by_scanning).up_to(10_000))
        .same_answer_by(sorted)
        .run()
}

/// About a third of the numbers are repeats. The same seed gives the same numbers.
fn random(count: u64, seed: u64) -> Vec<u64> {
    let mut state = seed;
    let next = |_| {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (state >> 33) % count
    };
    (0..count).map(next).collect()
}

fn sorted(mut numbers: Vec<u64>) -> Vec<u64> {
    numbers.sort_unstable();
    numbers
}

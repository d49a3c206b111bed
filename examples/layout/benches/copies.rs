//! Six copies of one tight loop, which differ only in where they lie in memory.

use std::hint::black_box;
use std::process::ExitCode;

use benchbook::{Study, implementation};

/// `COPY` keeps the compiler from merging the copies.
#[inline(never)]
fn sum<const COPY: u8>(numbers: &[u64]) -> u64 {
    black_box(COPY);
    numbers.iter().map(|&number| black_box(number)).sum()
}

fn main() -> ExitCode {
    Study::new("copies")
        .input("numbers", || Vec::from_iter(0..2000))
        .add(implementation!(sum::<1>))
        .add(implementation!(sum::<2>))
        .add(implementation!(sum::<3>))
        .add(implementation!(sum::<4>))
        .add(implementation!(sum::<5>))
        .add(implementation!(sum::<6>))
        .run()
}

//! What `cargo bench` runs: it measures the puzzles and builds the book.

benchbook::count_allocations!();

fn main() -> std::process::ExitCode {
    benchbook::run_bench()
}

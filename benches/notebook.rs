//! What `cargo bench` runs: it measures the puzzles and builds the book.

fn main() -> std::process::ExitCode {
    benchbook::run_bench()
}

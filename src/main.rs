//! The `benchbook` program.

benchbook::count_allocations!();

fn main() -> std::process::ExitCode {
    benchbook::run_cli()
}

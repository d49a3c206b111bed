//! The `benchbook` program.

fn main() -> std::process::ExitCode {
    benchbook::run_cli()
}

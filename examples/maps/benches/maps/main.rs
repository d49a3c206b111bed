mod insert;
mod lookup;

benchbook::count_allocations!();

fn main() -> std::process::ExitCode {
    benchbook::Studies::new()
        .add(lookup::study())
        .add(insert::study())
        .run()
}

//! The options of a run, the same for `cargo bench` and `benchbook bench`.

use std::ffi::OsString;
use std::time::Duration;

use clap::{Args, Parser};

/// In seconds, for every `--time-limit`.
pub(crate) const USUAL_TIME_LIMIT: &str = "60";

#[derive(Args, Default)]
pub(crate) struct Options {
    /// Parts of ids such as recitation/tuned; what none of them matches keeps its results
    #[arg(value_name = "FILTER")]
    pub filters: Vec<String>,
    /// Print the ids of the benchmarks, and measure nothing
    #[arg(long)]
    pub list: bool,
    /// Fewer rounds, without the slowest cases
    #[arg(long)]
    pub quick: bool,
    /// Also count instructions, cache misses and wrong branches, under valgrind
    #[arg(long)]
    pub counts: bool,
    /// How long the run may take; by default 230, or 35 with --quick
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub budget: Option<Duration>,
    /// The longest that one call may take
    #[arg(long, value_name = "SECONDS", default_value = USUAL_TIME_LIMIT, value_parser = seconds)]
    pub time_limit: Duration,
}

#[derive(Parser)]
#[command(bin_name = "cargo bench --")]
struct FromCargo {
    #[command(flatten)]
    options: Options,
    #[arg(long, hide = true, action = clap::ArgAction::Count)]
    bench: u8,
}

impl Options {
    /// What `cargo bench` asks for. None under a test runner.
    pub(crate) fn from_cargo() -> Option<Self> {
        is_cargo_bench(&Vec::from_iter(std::env::args_os())).then(|| FromCargo::parse().options)
    }
}

pub(crate) fn seconds(typed: &str) -> Result<Duration, &'static str> {
    let number = typed.strip_suffix('s').unwrap_or(typed).parse().ok();
    let time = number.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero())
        .ok_or("it must be a number of seconds above 0, such as 90")
}

/// Test runners start bench targets too: without `--bench`, or to list them in a format of their own.
fn is_cargo_bench(arguments: &[OsString]) -> bool {
    let has = |flag: &str| arguments.iter().any(|argument| argument == flag);
    has("--bench") && !has("--test") && !(has("--list") && has("--format"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_cargo_bench_measures() {
        let measures =
            |line: &str| super::is_cargo_bench(&Vec::from_iter(line.split(' ').map(Into::into)));
        assert!(measures("notebook --bench") && measures("notebook cards --quick --bench"));
        for line in [
            "notebook",
            "notebook cards --nocapture",
            "notebook --list --format terse",
            "notebook --list --format terse --bench",
            "notebook --test --bench",
        ] {
            assert!(!measures(line), "{line}");
        }
    }
}

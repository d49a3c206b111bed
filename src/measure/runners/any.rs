//! The benchmarks of a bench target, whatever its harness.

use std::time::Duration;

use super::{Executable, criterion, harness, worker};
use crate::cargo::Harness;
use crate::measure::runner::{Fault, Runner};

/// A round gives a benchmark three of criterion's short runs.
const ROUND: Duration = Duration::from_millis(70);

/// Each with its id.
pub(crate) type Listed = Vec<(String, Box<dyn Runner>)>;

/// `limit` is the longest that one call may take.
pub(crate) fn list(
    kind: Harness,
    executable: &Executable,
    limit: Duration,
) -> Result<Listed, Fault> {
    fn boxed(runners: impl IntoIterator<Item = (String, impl Runner + 'static)>) -> Listed {
        let boxed = runners
            .into_iter()
            .map(|(id, runner)| (id, Box::new(runner) as _));
        boxed.collect()
    }
    Ok(match kind {
        Harness::Study => {
            let listed = worker::list(executable, limit)?.into_iter();
            boxed(listed.map(|each| {
                (
                    each.id.clone(),
                    *worker::Worker::new(executable, each, limit),
                )
            }))
        }
        Harness::Criterion => {
            let settings = criterion::Settings {
                given: Vec::new(),
                may_hurry: true,
                round: ROUND,
                limit: limit.saturating_mul(3),
            };
            boxed(criterion::list(executable, &[], &settings)?)
        }
        Harness::Divan | Harness::Libtest => {
            let executable = executable.clone();
            let run = move || harness::printed_report(&executable);
            boxed(harness::Harness::share(&run()?, run))
        }
        Harness::Other => Vec::new(),
    })
}

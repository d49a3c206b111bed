//! Times a study's benchmark through the engine, the two sides in turns on one core.

use std::time::Duration;

use super::Failure;
use crate::cargo::BenchTarget;
use crate::measure::case::{self, Case};
use crate::measure::functions;
use crate::measure::quiet::Lookout;
use crate::measure::remote::Executable;
use crate::versus::{Side, Sides};

pub(in crate::versus) struct Visit {
    /// The old side's, then the new one's, of those that have it.
    cases: Vec<Case>,
}

/// The error is the cause.
pub(super) fn ids(target: &BenchTarget, limit: Duration) -> Result<Vec<String>, String> {
    case::list(&executable(target), limit).map_err(|cause| cause.to_string())
}

impl Visit {
    /// Verifies the benchmark on each side that is given, and returns its rough times too.
    pub(super) fn prepare(
        id: &str,
        sides: Sides<Option<(&BenchTarget, Duration)>>,
    ) -> Result<(Self, Sides<Option<f64>>), Failure> {
        let verify = |side| {
            let case = |(target, limit)| Case::verify(&executable(target), id, None, limit);
            (sides.get(side).map(case).transpose()).map_err(|cause| Failure::new(side, cause))
        };
        let (new, old) = (verify(Side::New)?, verify(Side::Old)?);
        let mut times = Sides::default();
        // One that has no opponent is timed once, for the report.
        if let (Some(only), None) | (None, Some(only)) = (&old, &new) {
            let timed = visit(&mut [only.clone()]);
            let time = timed.map_err(|cause| Failure::new(Side::New, cause))?[0];
            times.old = old.is_some().then_some(time);
            times.new = new.is_some().then_some(time);
        }
        let cases = old.into_iter().chain(new).collect();
        Ok((Self { cases }, times))
    }

    pub(super) fn time_both(
        &mut self,
        targets: &Sides<BenchTarget>,
    ) -> Result<Sides<f64>, Failure> {
        for (case, target) in self.cases.iter_mut().zip([&targets.old, &targets.new]) {
            case.executable = executable(target);
        }
        match visit(&mut self.cases).as_deref() {
            Ok(&[old, new]) if old > 0.0 && new > 0.0 => Ok(Sides { old, new }),
            Ok(_) => Err(Failure::new(Side::New, "it took no time")),
            // The error names the benchmark, which is the same on both sides.
            Err(cause) => match visit(&mut self.cases[..1]) {
                Ok(_) => Err(Failure::new(Side::New, cause)),
                Err(cause) => Err(Failure::new(Side::Old, cause)),
            },
        }
    }
}

/// Two builds of one function are slowed alike, so they needn't wait for quiet.
fn visit(cases: &mut [Case]) -> crate::error::Result<Vec<f64>> {
    functions::visit(cases, &mut Lookout::default())
}

fn executable(target: &BenchTarget) -> Executable {
    Executable {
        path: Some(target.program.clone()),
        arguments: Vec::new(),
        folder: target
            .command(&target.program)
            .get_current_dir()
            .map(Into::into),
    }
}

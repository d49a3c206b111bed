//! Times a study's benchmark through the engine, the two sides in turns on one core.

use std::time::Duration;

use super::Failure;
use crate::harness::target::BenchTarget;
use crate::measure::functions::{self, Case};
use crate::measure::remote::Executable;
use crate::measure::turns::Manner;
use crate::versus::{Side, Sides};

pub(in crate::versus) struct Visit {
    cases: Sides<Option<Case>>,
}

/// The error is the cause.
pub(super) fn ids(target: &BenchTarget, limit: Duration) -> Result<Vec<String>, String> {
    functions::list(&executable(target), limit).map_err(|cause| cause.to_string())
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
            let timed = functions::visit(std::slice::from_ref(only), Manner::InTurns);
            let time = timed.map_err(|cause| Failure::new(Side::New, cause))?[0];
            times.old = old.is_some().then_some(time);
            times.new = new.is_some().then_some(time);
        }
        let cases = Sides { old, new };
        Ok((Self { cases }, times))
    }

    pub(super) fn time_both(&self, targets: &Sides<BenchTarget>) -> Result<Sides<f64>, Failure> {
        let on = |side| {
            Some(Case {
                executable: executable(targets.get(side)),
                ..self.cases.get(side).clone()?
            })
        };
        let cases: Vec<Case> = [Side::Old, Side::New].into_iter().filter_map(on).collect();
        match functions::visit(&cases, Manner::InTurns).as_deref() {
            Ok(&[old, new]) if old > 0.0 && new > 0.0 => Ok(Sides { old, new }),
            Ok(_) => Err(Failure::new(Side::New, "it took no time")),
            // The error names the benchmark, which is the same on both sides.
            Err(cause) => match functions::visit(&cases[..1], Manner::InTurns) {
                Ok(_) => Err(Failure::new(Side::New, cause)),
                Err(cause) => Err(Failure::new(Side::Old, cause)),
            },
        }
    }
}

fn executable(target: &BenchTarget) -> Executable {
    Executable {
        path: Some(target.program.clone()),
        arguments: Vec::new(),
        folder: Some(target.folder.clone()),
    }
}

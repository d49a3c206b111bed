//! Visits the cases of studies, each in a worker process of its own.

use std::time::Duration;

use super::case::Case;
use super::company::{self, Company, Setting};
use super::lineup;
use super::probe::{LONGEST_WARMED, Probe};
use super::protocol::Sampling;
use super::quiet::Lookout;
use super::turns;
use crate::error::Result;

/// Starting a worker, and ending it.
const OVERHEAD: Duration = Duration::from_millis(3);

fn setting(rivals: &[Case]) -> Setting {
    let probes = rivals.iter().map(|case| &case.probe);
    let sampled = probes.clone().filter(|probe| probe.is_sampled());
    Setting {
        cold: probes.clone().all(|probe| probe.warm > LONGEST_WARMED),
        sampling: Sampling::in_turns(sampled.map(|probe| probe.warm).max().unwrap_or_default()),
    }
}

/// About how long a visit takes.
pub(crate) fn cost(rivals: &[Case]) -> Duration {
    let Setting { cold, sampling } = setting(rivals);
    let time = |probe: &Probe| match probe.is_sampled() {
        true => (sampling.length.max(probe.warm) + probe.warm) * (sampling.samples + 1),
        false if cold => probe.cold,
        false => probe.cold + probe.warm,
    };
    rivals.iter().map(|case| OVERHEAD + time(&case.probe)).sum()
}

/// Starts a process for each rival, and returns their times in nanoseconds a call.
pub(crate) fn visit(rivals: &mut [Case], lookout: &mut Lookout) -> Result<Vec<f64>> {
    visit_with_extra(rivals, None, lookout)
}

/// Makes a visit, in which the first rival is also timed undisturbed. Returns that time.
pub(crate) fn visit_and_time_alone(rivals: &mut [Case], lookout: &mut Lookout) -> Result<f64> {
    let first = rivals[0].clone();
    Ok(visit_with_extra(rivals, Some(&first), lookout)?[rivals.len()])
}

/// The company and those that go apart have one core, one after the other, in an order drawn by lot.
fn visit_with_extra(
    rivals: &mut [Case],
    extra: Option<&Case>,
    lookout: &mut Lookout,
) -> Result<Vec<f64>> {
    let (setting, members) = (setting(rivals), members(rivals));
    let cases = Vec::from_iter(rivals.iter().chain(extra));
    // Started first, so that none of a quiet spell goes on that.
    let mut company = match &Vec::from_iter(members.iter().map(|&index| cases[index]))[..] {
        [] => None,
        together => Some(Company::start(together, setting)?),
    };
    let core = lookout.core();
    let mut times = vec![0.0; cases.len()];
    for index in turns::drawn_order(cases.len()) {
        if !members.contains(&index) {
            times[index] = company::time_alone(cases[index], setting, core)?;
        } else if let Some(company) = company.take_if(|_| index == members[0]) {
            for (&member, time) in members.iter().zip(company.time(core)?) {
                times[member] = time;
            }
        }
    }
    for (case, &time) in rivals.iter_mut().zip(&times) {
        case.probe.visits.push(time);
    }
    Ok(times)
}

/// Those that take turns, in the order in which they start: several, or none.
fn members(rivals: &[Case]) -> Vec<usize> {
    let probes = Vec::from_iter(rivals.iter().map(|case| &case.probe));
    let mut members = turns::drawn_order(rivals.len());
    members.retain(|&index| !lineup::goes_apart(probes[index], &probes));
    let bytes = probes.iter().map(|probe| probe.used_bytes).sum();
    if members.len() == 1 || !crate::memory::can_hold(bytes) {
        members.clear();
    }
    members
}

//! Visits the cases of studies, each in a worker process of its own.

use std::iter;
use std::time::Duration;

use super::case::Case;
use super::company::{self, Company, Setting};
use super::lineup;
use super::probe::{LONGEST_WARMED, Probe};
use super::protocol::Sampling;
use super::quiet::Lookout;
use super::turns;
use crate::error::Result;
use crate::stats;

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
    let time = |Case { probe, primer, .. }: &Case| match probe.is_sampled() {
        true => (sampling.length.max(probe.warm) + probe.warm) * (sampling.samples + 1),
        false if cold => probe.cold,
        false => probe.cold + probe.warm * lineup::warm_up(probe, primer.as_deref()).calls,
    };
    entries(rivals)
        .into_iter()
        .map(|rival| OVERHEAD + time(&rivals[rival]))
        .sum()
}

/// Starts processes for the rivals, and returns their times in nanoseconds a call.
pub(crate) fn visit(rivals: &mut [Case], lookout: &mut Lookout) -> Result<Vec<f64>> {
    time_round(rivals, false, lookout)
}

/// Makes a visit, in which each rival is also timed undisturbed. Returns those times.
pub(crate) fn visit_and_time_alone(rivals: &mut [Case], lookout: &mut Lookout) -> Result<Vec<f64>> {
    Ok(time_round(rivals, true, lookout)?.split_off(rivals.len()))
}

/// Whether a visit has every rival take turns.
pub(crate) fn all_take_turns(rivals: &[Case]) -> bool {
    divide(rivals).1.is_empty()
}

/// The company and those that go apart have one core, one after the other, in an order drawn by lot.
/// With `also_alone`, a second time for each rival follows the first ones.
fn time_round(rivals: &mut [Case], also_alone: bool, lookout: &mut Lookout) -> Result<Vec<f64>> {
    let (setting, (members, mut apart)) = (setting(rivals), divide(rivals));
    let cases = Vec::from_iter(&*rivals).repeat(1 + usize::from(also_alone));
    apart.extend(rivals.len()..cases.len());
    // Started first, so that none of a quiet spell goes on that.
    let mut company = match &Vec::from_iter(members.iter().map(|&rival| cases[rival]))[..] {
        [] => None,
        together => Some(Company::start(together, setting)?),
    };
    let core = lookout.core();
    let mut calls = vec![Vec::new(); cases.len()];
    for place in turns::drawn_order(apart.len() + 1) {
        if let Some(&rival) = apart.get(place) {
            calls[rival].push(company::time_alone(cases[rival], setting, core)?);
        } else if let Some(company) = company.take() {
            for (&rival, time) in members.iter().zip(company.time(core)?) {
                calls[rival].push(time);
            }
        }
    }
    let times = Vec::from_iter(calls.iter().map(|own| stats::geometric_mean(own)));
    for (case, &time) in rivals.iter_mut().zip(&times) {
        case.probe.visits.push(time);
    }
    Ok(times)
}

/// The rival of each process in a visit.
fn entries(rivals: &[Case]) -> Vec<usize> {
    let probes = probes(rivals);
    let copies = |rival| iter::repeat_n(rival, lineup::copies(probes[rival], &probes) as usize);
    (0..rivals.len()).flat_map(copies).collect()
}

/// The entries that take turns, in the order in which they start, and those that go apart.
fn divide(rivals: &[Case]) -> (Vec<usize>, Vec<usize>) {
    let (probes, mut entries) = (probes(rivals), entries(rivals));
    fastrand::shuffle(&mut entries);
    let bytes = entries.iter().map(|&rival| probes[rival].used_bytes).sum();
    let may_be_twins = rivals.iter().all(|case| case.id == rivals[0].id);
    let takes_turns = |&rival: &usize| !lineup::goes_apart(probes[rival], &probes, may_be_twins);
    let (members, apart): (Vec<usize>, _) = entries.iter().copied().partition(takes_turns);
    let is_company = members.iter().any(|&rival| rival != members[0]);
    match is_company && crate::memory::can_hold(bytes) {
        true => (members, apart),
        false => (Vec::new(), entries),
    }
}

fn probes(rivals: &[Case]) -> Vec<&Probe> {
    rivals.iter().map(|case| &case.probe).collect()
}

//! The parts of a section on metrics, for those in which the rivals differ.

use super::sentences::{at, code, opening};
use crate::notebook::directive::quote;
use crate::results::metric::{BYTES, Metric, SET_UP_MEMORY, SET_UP_TIME};
use crate::results::model::{Group, Measurement};

/// A smaller share between two readings that vary may be gone in the next run.
const LEAST_LEAD: f64 = 0.05;

/// A claim and a chart on the `rivals` of one input. `setting` picks their group among its siblings.
pub(super) fn blocks(
    group: &Group,
    metric: &Metric,
    rivals: &[&Measurement],
    setting: &str,
) -> Option<Vec<String>> {
    let reading = |case: &Measurement| case.metrics.get(&metric.name).cloned();
    let mut read = Vec::from_iter(
        rivals
            .iter()
            .filter_map(|&case| Some((case, reading(case)?))),
    );
    read.sort_by(|a, b| a.1.mean().value.total_cmp(&b.1.mean().value));
    if metric.higher_is_better {
        read.reverse();
    }
    let ((best, ours), (worst, theirs)) = (read.first()?, read.last()?);
    let difference = ours.less(theirs);
    let least = match difference.interval() {
        None => 0.0,
        Some(_) => (2.0 * difference.margin).max(LEAST_LEAD * ours.mean().value.abs()),
    };
    if difference.value.abs() <= least {
        return None;
    }
    let (name, at) = (quote(&metric.name)?, at(group, &best.input)?);
    let [first, second] = [quote(&best.name)?, quote(&worst.name)?];
    let comparative = match (&*metric.name, &*metric.unit, metric.higher_is_better) {
        (SET_UP_MEMORY, ..) => "less",
        (_, BYTES, true) => "a larger",
        (_, BYTES, false) => "a smaller",
        (.., true) => "a higher",
        (.., false) => "a lower",
    };
    let figure = |rival: &str| format!("{{{{#metric {name} of {rival}{at}}}}}");
    let sentences = format!(
        "{}{} does best, with {}.\n\n- {{{{#claim {first} has {comparative} {name} than {second}{at}}}}}, which has {}.",
        opening(group, &best.input),
        code(&best.name),
        figure(&first),
        figure(&second),
    );
    let chart = match &*metric.name {
        SET_UP_TIME | SET_UP_MEMORY if group.is_sweep() => {
            format!("{{{{#chart {name}{setting}}}}}")
        }
        SET_UP_TIME | SET_UP_MEMORY => format!("{{{{#chart {name}{at}}}}}"),
        _ if best.work().is_none() => format!("{{{{#chart {name}{at}}}}}"),
        _ => format!("{{{{#chart {name} against time{at}}}}}"),
    };
    Some(vec![sentences, chart])
}

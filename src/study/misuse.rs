//! Finds what is wrong with a study before anything is measured.

use std::collections::HashSet;

use super::plan::{ImplementationPlan, Plan};
use crate::error::{Error, Result};
use crate::results::metric::{SET_UP_MEMORY, SET_UP_TIME};
use crate::results::store;
use crate::sources::Site;
use crate::text::escape::excerpt;

pub(super) fn check(plan: &Plan) -> Result<()> {
    let at = |site: &Site, fault| Error::input(format!("{}:{}: {fault}", site.file, site.line));
    let of_study = || of_study(plan).map(|fault| at(&plan.site, fault));
    let mut names = HashSet::new();
    let of_implementations = || {
        plan.implementations.iter().find_map(|own| {
            let fault = of_implementation(plan, own, names.insert(own.name()))?;
            Some(at(&own.origin.site, fault))
        })
    };
    let of_ids = || of_ids(plan).map(|fault| at(&plan.site, fault));
    (of_study().or_else(of_implementations).or_else(of_ids)).map_or(Ok(()), Err)
}

fn of_study(plan: &Plan) -> Option<String> {
    if let Err(error) = store::check_name(&plan.name) {
        return Some(error.to_string());
    } else if plan.fault.is_some() {
        return plan.fault.clone();
    } else if plan.inputs.is_empty() {
        return Some(
            "this study has no input; give it `.sizes(…)` and `.inputs(…)`, or `.input(…)`".into(),
        );
    } else if plan.implementations.is_empty() {
        return Some("this study has no implementation; give it `.add(implementation!(…))`".into());
    }
    let mut names = HashSet::from([
        "",
        "time",
        "memory",
        "throughput",
        SET_UP_TIME,
        SET_UP_MEMORY,
    ]);
    if let Some(metric) = (plan.metrics.iter()).find(|metric| !names.insert(metric.name.trim())) {
        return Some(format!(
            "a metric needs a name of its own, and `{}` is empty or taken",
            excerpt(&metric.name)
        ));
    }
    let mut names = HashSet::new();
    plan.builds.iter().find_map(|build| {
        let fault = if store::check_name(&build.name).is_err() {
            "needs a name of letters, digits, `-`, `_` and `.`"
        } else if !names.insert(&build.name) {
            "is there twice; rename one"
        } else if build.rustflags.is_empty() && build.arguments.is_empty() {
            "is the same as the usual one; give it `.rustflags(…)` or `.cargo(…)`"
        } else {
            return None;
        };
        Some(format!("the build `{}` {fault}", excerpt(&build.name)))
    })
}

fn of_implementation(plan: &Plan, own: &ImplementationPlan, is_name_new: bool) -> Option<String> {
    let name = excerpt(own.name());
    let has_round_trips = plan.implementations.iter().any(|each| each.has_round_trip);
    Some(if own.name().is_empty() {
        "this needs a name, as in `implementation!(\"name\", |input| …)`".into()
    } else if let Some(fault) = own.fault {
        fault.into()
    } else if own.is_lazy {
        format!(
            "`{name}` returns a lazy iterator, future or closure, whose work would not be timed; finish it inside the function, as with `.collect()` or `block_on`"
        )
    } else if !is_name_new {
        format!("a second implementation is called `{name}`; rename one with `.named(…)`")
    } else if has_round_trips && !own.has_round_trip {
        format!(
            "`{name}` has no `.undone_by(…)`, and its rivals have; its answers can't be verified"
        )
    } else {
        return None;
    })
}

fn of_ids(plan: &Plan) -> Option<String> {
    let mut ids = HashSet::new();
    let all = plan.cases().map(|(input, rival)| plan.id(input, rival));
    let twice = (all.chain(plan.empty_call_id())).find(|id| !ids.insert(id.clone()))?;
    Some(format!(
        "two benchmarks are `{}`; give every input a name of its own",
        excerpt(&twice)
    ))
}

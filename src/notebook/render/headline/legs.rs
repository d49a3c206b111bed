//! Which measurements make the way from a suite's first implementation to its best.

use std::collections::HashSet;

use crate::notebook::Resolved;
use crate::notebook::directive::{HeadlineEntry, Selection};
use crate::notebook::scope::{Scope, View};
use crate::results::comparison::Comparison;
use crate::results::model::{Measurement, Outcome};
use crate::results::ranking;

/// One row of a headline: two implementations on one input.
pub(in crate::notebook) struct Leg<'a> {
    pub(super) view: View<'a>,
    pub(super) title: String,
    pub(super) from: &'a Measurement,
    /// None where `from` has no rival.
    pub(super) to: Option<&'a Measurement>,
    /// The others that aren't measurably slower than `to`.
    pub(super) tied: Vec<&'a Measurement>,
    /// All that have a time on its input; empty for a leg that only leads up to the next.
    pub(super) field: Vec<&'a Measurement>,
    /// On a suite's last leg, its groups that have none.
    pub(super) left_out: Vec<&'a str>,
}

impl Leg<'_> {
    pub(super) fn speedup(&self) -> Option<Comparison> {
        Comparison::of(self.from, self.to?)
    }
}

/// The legs of each group that has rivals, or where none has, each group's first time.
pub(in crate::notebook) fn legs<'a>(
    entry: &HeadlineEntry,
    scope: &Scope<'a>,
) -> Resolved<Vec<Leg<'a>>> {
    let views = scope.views(&Selection {
        names: Vec::from_iter(entry.baseline.clone()),
        input: entry.input.clone(),
    })?;
    let (mut legs, mut first_cause) = (Vec::new(), None);
    for view in &views {
        let title = match &entry.title {
            Some(title) if views.len() == 1 => title.clone(),
            Some(title) => format!("{title}, {}", view.title()),
            None => view.title().into(),
        };
        match of_group(view, entry.baseline.is_some(), title) {
            Ok(more) => legs.extend(more),
            Err(cause) => first_cause = first_cause.or(Some(cause)),
        }
    }
    if legs.iter().any(|leg| leg.to.is_some()) {
        legs.retain(|leg| leg.to.is_some());
    }
    let shown: HashSet<&str> = legs.iter().map(|leg| leg.view.title()).collect();
    if let Some(last) = legs.last_mut() {
        let titles = views.iter().map(View::title);
        last.left_out = titles.filter(|title| !shown.contains(title)).collect();
    }
    match first_cause {
        Some(cause) if legs.is_empty() => Err(cause),
        _ => Ok(legs),
    }
}

/// The baseline against the fastest other. If the first implementation doesn't take the input that
/// is named, an earlier leg leads from it to the first that does.
fn of_group<'a>(view: &View<'a>, has_baseline: bool, title: String) -> Resolved<Vec<Leg<'a>>> {
    let whole = view.whole();
    let mut cases = whole.measurements();
    if cases
        .iter()
        .any(|case| matches!(case.outcome, Outcome::LeftOut(_)))
    {
        let suite = &view.stored.suite.name;
        return Err(format!("a headline needs a full run of `{suite}`"));
    }
    cases.retain(|case| case.timing().is_some());
    let first = (0..view.chosen.len())
        .map(|n| view.name(n))
        .find(|name| cases.iter().any(|case| case.name == *name))
        .ok_or("these results have no times")?;
    let fields: Vec<&[&Measurement]> = cases.chunk_by(|a, b| a.input == b.input).collect();
    let find = |field: &[&'a Measurement], name: &str| {
        field.iter().copied().find(|case| case.name == name)
    };

    let field = match view.input {
        Some(input) => {
            if has_baseline {
                view.timed(0, input)?;
            }
            fields.iter().find(|field| field[0].input == input.label)
        }
        None => (fields.iter())
            .filter(|field| find(field, first).is_some())
            .max_by_key(|field| field.len() > 1),
    };
    let field = *field.ok_or("nothing was timed on this input")?;
    let from = find(field, first).unwrap_or(field[0]);
    let leg = |from, to| Leg {
        view: View {
            chosen: Vec::new(),
            ..whole
        },
        title: title.clone(),
        from,
        to,
        tied: Vec::new(),
        field: Vec::new(),
        left_out: Vec::new(),
    };
    if view.group.unrelated && !has_baseline {
        return Ok(vec![leg(from, None)]);
    }

    let shared = |field: &&[&'a Measurement]| find(field, first).zip(find(field, &from.name));
    let lead_in = fields
        .iter()
        .rev()
        .find_map(shared)
        .filter(|_| from.name != first);
    let (to, tied) = fastest_other(view, from);
    let main = Leg {
        tied,
        field: field.into(),
        ..leg(from, to)
    };
    let lead_in = lead_in.map(|(first, next)| Leg {
        title: format!("{}, the first step", view.title()),
        ..leg(first, Some(next))
    });
    Ok(lead_in.into_iter().chain([main]).collect())
}

/// The fastest of `from`'s rivals, and the others that tie with it.
fn fastest_other<'a>(
    view: &View<'a>,
    from: &Measurement,
) -> (Option<&'a Measurement>, Vec<&'a Measurement>) {
    let is_rival = |case: &Measurement| {
        let took_time = case.time().is_some_and(|time| time > 0.0);
        case.input == from.input && case.name != from.name && took_time
    };
    let ranking = ranking::rank_as_rivals(view.group, is_rival);
    let fastest = ranking.iter().find(|ranked| ranked.leads());
    let tied = ranking.iter().filter(|ranked| {
        ranked
            .comparison()
            .is_some_and(|behind| behind.ratio.is_tie())
    });
    (
        fastest.map(|ranked| ranked.measurement),
        tied.map(|ranked| ranked.measurement).collect(),
    )
}

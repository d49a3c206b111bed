//! Which measurements make the way from a suite's first implementation to its best.

use std::collections::HashSet;

use crate::notebook::Resolved;
use crate::notebook::directive::{HeadlineEntry, Selection};
use crate::notebook::scope::{Scope, View};
use crate::results::comparison::Comparison;
use crate::results::model::{Measurement, Outcome};
use crate::results::ranking;

/// One row of a headline: two implementations on one input.
pub(in crate::notebook) struct HeadlineRow<'a> {
    pub(super) view: View<'a>,
    pub(super) title: String,
    pub(super) from: &'a Measurement,
    /// None where `from` has no rival.
    pub(super) to: Option<&'a Measurement>,
    /// The others that aren't measurably slower than `to`.
    pub(super) tied: Vec<&'a Measurement>,
    /// On a suite's last row, its groups that have none.
    pub(super) left_out: Vec<&'a str>,
}

impl HeadlineRow<'_> {
    pub(super) fn speedup(&self) -> Option<Comparison> {
        Comparison::of(self.from, self.to?)
    }

    pub(super) fn ends(&self) -> Vec<&Measurement> {
        [self.from].into_iter().chain(self.to).collect()
    }

    /// Every measurement on the row's input, with a time or not.
    pub(super) fn on_input(&self) -> Vec<&Measurement> {
        let mut cases = self.view.measurements();
        cases.retain(|case| case.input == self.from.input);
        cases
    }
}

/// A row for each group that has rivals, or where none has, each group's first time.
pub(in crate::notebook) fn rows<'a>(
    entry: &HeadlineEntry,
    scope: &Scope<'a>,
) -> Resolved<Vec<HeadlineRow<'a>>> {
    let views = scope.views(&Selection {
        names: Vec::from_iter(entry.baseline.clone()),
        input: entry.input.clone(),
        setting: entry.setting.clone(),
    })?;
    let (mut rows, mut first_cause) = (Vec::new(), None);
    for view in &views {
        let title = match &entry.title {
            Some(title) if views.len() == 1 => title.clone(),
            Some(title) => format!("{title}, {}", view.title()),
            None => view.title().into(),
        };
        match of_group(view, entry.baseline.is_some(), title) {
            Ok(row) => rows.push(row),
            Err(cause) => first_cause = first_cause.or(Some(cause)),
        }
    }
    if rows.iter().any(|row| row.to.is_some()) {
        rows.retain(|row| row.to.is_some());
    }
    let shown: HashSet<&str> = rows.iter().map(|row| row.view.title()).collect();
    if let Some(last) = rows.last_mut() {
        let titles = views.iter().map(View::title);
        last.left_out = titles.filter(|title| !shown.contains(title)).collect();
    }
    match first_cause {
        Some(cause) if rows.is_empty() => Err(cause),
        _ => Ok(rows),
    }
}

/// The baseline against the fastest other. Unless it is named, the baseline is the first that has a time.
fn of_group<'a>(view: &View<'a>, has_baseline: bool, title: String) -> Resolved<HeadlineRow<'a>> {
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
    let by_input: Vec<&[&Measurement]> = cases.chunk_by(|a, b| a.input == b.input).collect();
    let find = |on_input: &[&'a Measurement], name: &str| {
        on_input.iter().copied().find(|case| case.name == name)
    };

    let on_input = match view.input {
        Some(input) => {
            if has_baseline {
                view.timed(0, input)?;
            }
            by_input
                .iter()
                .find(|on_input| on_input[0].input == input.label)
        }
        None => (by_input.iter())
            .filter(|on_input| find(on_input, first).is_some())
            .max_by_key(|on_input| on_input.len() > 1),
    };
    let on_input = *on_input.ok_or("nothing was timed on this input")?;
    let from = find(on_input, first).unwrap_or(on_input[0]);
    let (to, tied) = match view.group.unrelated && !has_baseline {
        true => (None, Vec::new()),
        false => fastest_other(view, from),
    };
    Ok(HeadlineRow {
        view: whole,
        title,
        from,
        to,
        tied,
        left_out: Vec::new(),
    })
}

/// The fastest of `from`'s rivals, and the others that tie with it.
fn fastest_other<'a>(
    view: &View<'a>,
    from: &Measurement,
) -> (Option<&'a Measurement>, Vec<&'a Measurement>) {
    let is_rival = |case: &Measurement| {
        case.input == from.input && case.name != from.name && case.work().is_some()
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

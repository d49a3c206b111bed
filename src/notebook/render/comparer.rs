//! `{{#compare}}`: every pair's verdict is worked out here, and the page only chooses which to show.

use std::collections::HashMap;
use std::path::Path;

use maud::{Markup, html};
use serde::Serialize;

use super::html::{capitalised, figure, marks};
use super::source::{self, Listing};
use crate::notebook::Resolved;
use crate::notebook::scope::View;
use crate::results::comparison::{Basis, Comparison};
use crate::results::describe::{no_ratio, short_input};
use crate::results::model::{Measurement, Outcome};
use crate::results::size;
use crate::sources::Repository;
use crate::text::units;

/// Each is a sentence in the page.
const MOST_PAIRS: usize = 20_000;

/// What comparer.js chooses from. A pair's entry stands once, under the later of the two.
#[derive(Serialize)]
struct Choices {
    /// HTML, by set of results, input and implementation.
    costs: Vec<Vec<Vec<String>>>,
    /// By input and then by implementation.
    timed: Vec<Vec<bool>>,
    /// By input and then by pair: a plain sentence, an index into `marks`, and one into `costs`.
    verdicts: Vec<Vec<Vec<(String, usize, usize)>>>,
    /// HTML.
    marks: Vec<String>,
    /// By pair: the lines to shade in the earlier and in the later.
    differences: Vec<Vec<Option<[Vec<usize>; 2]>>>,
    /// Each input's size, so that an address may spell it any way.
    sizes: Vec<Option<f64>>,
}

/// A group's measurements in one set of results, by input and then by implementation.
struct Cells<'a> {
    view: View<'a>,
    rows: Vec<Vec<Option<&'a Measurement>>>,
}

/// The results that were asked for, and then the reference if it has times that those lack.
/// Each pair comes whole from one of them.
struct Sets<'a>(Vec<Cells<'a>>);

/// `named` says whether the directive chose the default pair.
pub(super) fn comparer(asked: &View, named: bool, root: &Path) -> Resolved<Markup> {
    let group = asked.group;
    let count = group.implementations.len();
    if count < 2 {
        return Err("there are fewer than two implementations to compare".into());
    }
    if count
        .saturating_mul(count)
        .saturating_mul(group.inputs.len())
        / 2
        > MOST_PAIRS
    {
        return Err(format!(
            "there are more than {} pairs to offer; use {{{{#table}}}}",
            units::grouped(MOST_PAIRS as u64)
        ));
    }
    let view = asked.whole();
    let sets = Sets::of(&view);
    let ([a, b], at) = sets.opening(asked, named)?;
    let cells = &sets.0[sets.for_pair(at, [a, b])];
    let repository = Repository::around(root);
    let listings = (0..count).map(|n| source::measured(&view, n, &repository));
    let listings = listings.collect::<Resolved<Vec<_>>>()?;
    let choices = Choices::new(&view, &sets, &listings);

    let differences = choices.differences[a.max(b)][a.min(b)].as_ref();
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by_key(|&n| (n != a, n != b));
    let panel = |n: usize| {
        let is_shown = n == a || n == b;
        let changed = (differences.filter(|_| is_shown))
            .map_or(&[][..], |lines| &lines[usize::from(n == a.max(b))]);
        let listing = listings[n].as_ref().map(|listing| listing.html(changed));
        let heading = source::heading(&view, n, source::cost(&cells.view, cells.rows[at][n]));
        source::panel(Some(n), !is_shown, heading, listing.unwrap_or_default())
    };
    let (verdict, ..) = &choices.verdicts[at][a.max(b)][a.min(b)];
    let json = serde_json::to_string(&choices).expect("choices have no map keys");
    let body = html! {
        div.bb-comparer data-choices=(json) {
            div.bb-controls hidden { (controls(&view, [a, b], at)) }
            p.bb-outcome aria-live="polite" {
                (verdict) (cells.marks(at, [a, b]))
            }
            div.bb-sources { @for n in order { (panel(n)) } }
            (source::differences_key(differences.is_none()))
            (source::helpers(&view, &[], &repository)?)
        }
    };
    let has_code = listings.iter().any(Option::is_some);
    Ok(figure(if has_code { "bb-wide" } else { "" }, body, ""))
}

impl<'a> Cells<'a> {
    /// The measurements of `view`, in the order of the names and inputs of `layout`.
    fn of(view: View<'a>, layout: &View<'a>) -> Self {
        let by_name: HashMap<(&str, &str), &Measurement> = (view.group.measurements.iter())
            .map(|measurement| ((&*measurement.name, &*measurement.input), measurement))
            .collect();
        let row = |label: &str| {
            let cell = |n| by_name.get(&(layout.name(n), label)).copied();
            (0..layout.chosen.len()).map(cell).collect()
        };
        let rows = layout
            .group
            .inputs
            .iter()
            .map(|input| row(&input.label))
            .collect();
        Self { view, rows }
    }

    fn is_timed(&self, at: usize, n: usize) -> bool {
        self.rows[at][n].is_some_and(|measurement| measurement.timing().is_some())
    }

    fn has_pair(&self, at: usize, pair: [usize; 2]) -> bool {
        pair.iter().all(|&n| self.is_timed(at, n))
    }

    fn is_left_out(&self, at: usize, n: usize) -> bool {
        self.rows[at][n].is_some_and(|case| matches!(case.outcome, Outcome::LeftOut(_)))
    }

    fn marks(&self, at: usize, pair: [usize; 2]) -> Markup {
        marks(
            &self.view,
            pair.into_iter().filter_map(|n| self.rows[at][n]),
        )
    }
}

impl<'a> Sets<'a> {
    /// `view` has all of its group's implementations, in order.
    fn of(view: &View<'a>) -> Self {
        let own = Cells::of(view.clone(), view);
        let fills_gap = |reference: &Cells| {
            let fills = |at, n| own.is_left_out(at, n) && reference.is_timed(at, n);
            (0..own.rows.len()).any(|at| (0..view.chosen.len()).any(|n| fills(at, n)))
        };
        let reference = view
            .in_reference()
            .map(|reference| Cells::of(reference, view));
        let reference = reference.filter(fills_gap);
        Self([own].into_iter().chain(reference).collect())
    }

    /// The reference only stands in for what was left out, and never hides a failure.
    fn for_pair(&self, at: usize, pair: [usize; 2]) -> usize {
        let [own, reference] = &self.0[..] else {
            return 0;
        };
        let could_run = |&n: &usize| own.is_timed(at, n) || own.is_left_out(at, n);
        usize::from(
            !own.has_pair(at, pair) && pair.iter().all(could_run) && reference.has_pair(at, pair),
        )
    }

    /// The pair and the input to open on, both timed: as near to what was asked as that allows.
    /// Unless it was named, the pair is as far apart in the list as can be.
    fn opening(&self, asked: &View, named: bool) -> Resolved<([usize; 2], usize)> {
        let count = asked.group.implementations.len();
        let pairs: Vec<[usize; 2]> = if named {
            vec![[asked.chosen[0], asked.chosen[1]]]
        } else {
            (0..count)
                .flat_map(|a| (a + 1..count).rev().map(move |b| [a, b]))
                .collect()
        };
        let wanted = (asked.group.inputs.iter()).position(|input| Some(input) == asked.input);
        let at_wanted = pairs.iter().filter_map(|&pair| Some((pair, wanted?)));
        let own = &self.0[0];
        let at_any =
            (pairs.iter()).flat_map(|&pair| (0..own.rows.len()).rev().map(move |at| (pair, at)));
        let is_own = |&(pair, at): &([usize; 2], usize)| own.has_pair(at, pair);
        let is_timed =
            |&(pair, at): &([usize; 2], usize)| self.0[self.for_pair(at, pair)].has_pair(at, pair);
        // Results without any pair of their own leave the whole comparer to the reference.
        let has_two = |at| (0..count).filter(|&n| own.is_timed(at, n)).count() > 1;
        let mut choices = at_wanted.chain(at_any.clone().filter(is_own)).chain(at_any);
        let opening = choices.find(is_timed);
        opening
            .filter(|_| (0..own.rows.len()).any(has_two))
            .ok_or_else(|| {
                if named {
                    "these two have no input on which both were timed; name two that have".into()
                } else {
                    "no two of these were timed on the same input; use {{#table}}".into()
                }
            })
    }
}

impl Choices {
    fn new(view: &View, sets: &Sets, listings: &[Option<Listing>]) -> Self {
        let (count, inputs) = (listings.len(), &view.group.inputs);
        let mut distinct_marks = Vec::new();
        let mut verdict = |at: usize, pair: [usize; 2]| {
            let set = sets.for_pair(at, pair);
            let cells = &sets.0[set];
            let marks = cells.marks(at, pair).into_string();
            if !distinct_marks.contains(&marks) {
                distinct_marks.push(marks.clone());
            }
            let index = distinct_marks.iter().take_while(|known| **known != marks);
            (
                sentence(view, pair.map(|n| (n, cells.rows[at][n]))),
                index.count(),
                set,
            )
        };
        let verdicts = (0..inputs.len())
            .map(|at| by_pair(count, |pair| verdict(at, pair)))
            .collect();
        let costs = |cells: &Cells| {
            let cost = |&cell: &Option<&Measurement>| source::cost(&cells.view, cell).into_string();
            Vec::from_iter(
                cells
                    .rows
                    .iter()
                    .map(|row| Vec::from_iter(row.iter().map(cost))),
            )
        };
        let is_timed = |at, n| sets.0[sets.for_pair(at, [n, n])].is_timed(at, n);
        Self {
            costs: sets.0.iter().map(costs).collect(),
            timed: (0..inputs.len())
                .map(|at| (0..count).map(|n| is_timed(at, n)).collect())
                .collect(),
            verdicts,
            marks: distinct_marks,
            differences: by_pair(count, |[a, b]| {
                listings[a].as_ref()?.differences(listings[b].as_ref()?)
            }),
            sizes: inputs.iter().map(|input| size::of(&input.label)).collect(),
        }
    }
}

/// `entry` for each pair, indexed by the later and then by the earlier.
fn by_pair<T>(count: usize, mut entry: impl FnMut([usize; 2]) -> T) -> Vec<Vec<T>> {
    (0..count)
        .map(|later| (0..=later).map(|earlier| entry([earlier, later])).collect())
        .collect()
}

fn controls(view: &View, [a, b]: [usize; 2], at: usize) -> Markup {
    let names = Vec::from_iter((0..view.chosen.len()).map(|n| (view.name(n), view.name(n).into())));
    let inputs = view.group.inputs.iter();
    let sizes = Vec::from_iter(inputs.map(|input| (&*input.label, short_input(&input.label))));
    let axis = capitalised(view.group.axis.as_deref().unwrap_or("input"));
    let lists = [
        ("a", "Compare", &names, a),
        ("b", "With", &names, b),
        ("at", &axis, &sizes, at),
    ];
    html! {
        @for (name, label, options, chosen) in lists {
            label hidden[options.len() < 2] {
                (label) " "
                select name=(name) autocomplete="off" {
                    @for (index, (value, text)) in options.iter().enumerate() {
                        option value=(value) selected[index == chosen] { (text) }
                    }
                }
            }
        }
    }
}

fn sentence(view: &View, pair: [(usize, Option<&Measurement>); 2]) -> String {
    if pair[0].0 == pair[1].0 {
        return "Choose two different implementations.".into();
    }
    let mut timed = Vec::new();
    for (n, measurement) in pair {
        match measurement {
            Some(measurement) if measurement.timing().is_some() => timed.push(measurement),
            _ => {
                let reason = measurement
                    .and_then(|measurement| measurement.outcome.reason())
                    .unwrap_or("not measured");
                return format!("{} has no time here: {reason}.", view.name(n));
            }
        }
    }
    let (fast, slow) = if Comparison::of(timed[0], timed[1])
        .map_or(timed[0].time() <= timed[1].time(), |comparison| {
            comparison.ratio.value <= 1.0
        }) {
        (timed[0], timed[1])
    } else {
        (timed[1], timed[0])
    };
    let Some(comparison) = Comparison::of(slow, fast) else {
        return format!("There is {}.", no_ratio([fast, slow]));
    };
    let time = if comparison.ratio.is_tie() {
        format!(
            "No measurable difference between {} and {}: {}",
            fast.name,
            slow.name,
            comparison.figures()
        )
    } else {
        format!(
            "{} is {} faster than {}",
            fast.name,
            comparison.figures(),
            slow.name
        )
    };
    let memory = fast.memory_text().zip(slow.memory_text()).map(|(a, b)| {
        if a == b {
            format!(" Memory: {a} each.")
        } else {
            format!(" Memory: {a} against {b}.")
        }
    });
    let basis = match comparison.basis {
        Basis::Paired | Basis::UnequalRounds => "",
        Basis::SeparateRuns => ", from separate runs",
        Basis::WithinRun => ", within one run",
    };
    format!("{time}{basis}.{}", memory.unwrap_or_default())
}

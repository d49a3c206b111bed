//! Two sets of results matched by id.

use std::collections::{BTreeSet, HashMap, VecDeque};

use super::table::{Align, Table};
use crate::results::comparison::Comparison;
use crate::results::model::{Machine, Measurement, Suite};
use crate::results::ranking;
use crate::text::escape;

pub(crate) struct Changes<'a> {
    pub matched: Vec<Change<'a>>,
    only_old: Vec<&'a Measurement>,
    only_new: Vec<&'a Measurement>,
}

pub(crate) struct Change<'a> {
    pub old: &'a Measurement,
    pub new: &'a Measurement,
    /// The new time over the old.
    pub comparison: Option<Comparison>,
}

impl<'a> Changes<'a> {
    pub(crate) fn between(old: &'a [Suite], new: &'a [Suite]) -> Self {
        let mut unmatched: Vec<Option<&Measurement>> =
            old.iter().flat_map(Suite::measurements).map(Some).collect();
        // Two files of one folder may share an id; those match in order.
        let mut places: HashMap<&str, VecDeque<usize>> = HashMap::new();
        for (place, measurement) in unmatched.iter().flatten().enumerate() {
            places.entry(&measurement.id).or_default().push_back(place);
        }
        let (mut matched, mut only_new) = (Vec::new(), Vec::new());
        for new in new.iter().flat_map(Suite::measurements) {
            match places
                .get_mut(&*new.id)
                .and_then(|places| unmatched[places.pop_front()?].take())
            {
                Some(old) => matched.push(Change {
                    old,
                    new,
                    comparison: Comparison::across_suites(new, old),
                }),
                None => only_new.push(new),
            }
        }
        Self {
            matched,
            only_old: unmatched.into_iter().flatten().collect(),
            only_new,
        }
    }

    pub(crate) fn aligned(&self) -> String {
        let columns = [
            ("id", Align::Left),
            ("old", Align::Right),
            ("new", Align::Right),
            ("new over old", Align::Left),
        ];
        let is_news = |each: &&Change| {
            each.old.outcome.status() != "skipped" || each.new.outcome.status() != "skipped"
        };
        let rows = self.matched.iter().filter(is_news);
        let rows = rows.map(|each| {
            [
                each.new.id.clone(),
                each.old.time_text(),
                each.new.time_text(),
                each.describe(),
            ]
        });
        let mut text = Table::new(columns, rows).aligned();
        for (side, measurements) in [("old", &self.only_old), ("new", &self.only_new)] {
            if !measurements.is_empty() {
                text += &format!("\nOnly in the {side} results:\n");
                text.extend(
                    measurements
                        .iter()
                        .map(|each| format!("  {}\n", escape::terminal(&each.id))),
                );
            }
        }
        let footnote = ranking::footnote(self.matched.iter().filter_map(|each| each.comparison));
        if footnote.is_empty() {
            text
        } else {
            format!("{text}\n{footnote}\n")
        }
    }
}

impl Change<'_> {
    fn describe(&self) -> String {
        match self.comparison {
            None => self.new.outcome.reason().unwrap_or_default().into(),
            Some(each) if each.ratio.interval.is_none() || each.ratio.is_tie() => each.describe(),
            Some(each) if each.ratio.value > 1.0 => format!("slower: {}", each.figures()),
            Some(each) => format!("faster: {}", each.figures()),
        }
    }
}

/// How the machines behind two sets of results differ, as far as both are recorded.
pub(crate) fn machine_differences(old: &[Suite], new: &[Suite]) -> BTreeSet<String> {
    fn machines(suites: &[Suite]) -> impl Iterator<Item = &Machine> {
        suites
            .iter()
            .flat_map(|suite| &suite.runs)
            .filter_map(|run| run.machine.as_ref())
    }
    machines(old)
        .flat_map(|old| machines(new).flat_map(|new| old.differences(new)))
        .collect()
}

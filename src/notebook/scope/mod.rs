//! From the names in a directive to the measurements that they mean.

mod overall;
mod parameter;
mod provenance;
mod view;

use std::collections::HashSet;

pub(super) use parameter::siblings;
pub(super) use provenance::Provenance;
pub(super) use view::{View, timed};

use self::provenance::Origin;
use super::Resolved;
use super::book_results::{BookResults, StoredSuite};
use super::directive::{Selection, quote};
use crate::results::model::{Group, Input, Place, Suite};
use crate::results::size;
use crate::results::store::ResultsKind;
use crate::text::{count, escape::excerpt, suggest};

const NO_RESULTS: &str = "there are no results yet; store some with `benchbook import PATH --name NAME`, \
    `benchbook record` or a study's `cargo bench`, and make them the reference with `benchbook accept`";

/// A stored suite, one group in it, or the groups of one kind that differ in a parameter.
#[derive(Clone)]
pub(super) struct Scope<'a> {
    pub stored: &'a StoredSuite,
    group: Option<String>,
    origin: Origin<'a>,
}

impl<'a> Scope<'a> {
    /// Finds `suite`, `suite/group` or a group that only one suite has: local before reference.
    pub(super) fn all(results: &'a BookResults, name: Option<&str>) -> Resolved<Vec<Self>> {
        let (suite, group) = locate(results, name)?;
        let stored_suites = results.stored_suites(suite);
        let is_known = |group: &str| stored_suites.iter().any(|stored| has_group(stored, group));
        if let Some(group) = group.filter(|group| !is_known(group)) {
            let shown = &stored_suites[0].suite;
            let hint = new_spelling(shown, |old| old.group == group).unwrap_or_else(|| {
                suggest::nearest(group, shown.groups.iter().map(|group| &*group.name))
            });
            return Err(format!(
                "no group `{}` in suite `{suite}`; {hint}",
                excerpt(group)
            ));
        }
        let scope = |stored: &'a StoredSuite| Self {
            stored,
            group: group.map(String::from),
            origin: Origin::among(stored_suites, stored),
        };
        Ok(stored_suites.iter().map(scope).collect())
    }

    /// The same suite and group on each other machine, or why it has none.
    pub(super) fn on_machines(&self, results: &'a BookResults) -> Vec<(&'a str, Resolved<Self>)> {
        let name = &self.stored.suite.name;
        let among = |suites: &'a [StoredSuite]| {
            let stored = suites.iter().find(|stored| stored.suite.name == *name);
            Ok(Self {
                stored: stored
                    .ok_or_else(|| format!("it has no results of `{}`", excerpt(name)))?,
                group: self.group.clone(),
                origin: Origin::default(),
            })
        };
        (results.machines.iter())
            .map(|(machine, suites)| (&**machine, among(suites)))
            .collect()
    }

    /// The scope that holds only the group of `view`.
    pub(super) fn of(view: &View<'a>) -> Self {
        Self {
            stored: view.stored,
            group: Some(view.group.name.clone()),
            origin: view.origin.clone(),
        }
    }

    /// Whether this is the reference, used where the reader would expect local results.
    pub(super) fn is_fallback(&self) -> bool {
        self.origin.is_fallback
    }

    /// The scope for a page on which other suites have local results.
    pub(super) fn beside_local(mut self) -> Self {
        self.origin.is_fallback = self.stored.kind == ResultsKind::Reference;
        self
    }

    /// The provenance of all that this scope has handed out, unless its renderer asked for that itself.
    pub(super) fn unmarked(&self) -> Option<Provenance<'a>> {
        self.origin.unmarked(self.stored)
    }

    /// An answer belongs to no machine and no implementation, so only a change to the inputs outdates it.
    pub(super) fn provenance_of_answers(&self) -> Provenance<'a> {
        Provenance {
            is_fallback: false,
            is_stale: self.stored.has_stale_inputs(),
            ..self.origin.of_times(self.stored, &[])
        }
    }

    /// The reference, if a renderer showed figures of it beside these local ones.
    pub(super) fn borrowed(&self) -> Option<&'a StoredSuite> {
        self.origin.borrowed()
    }

    /// Every group that has all the names and the input.
    pub(super) fn views(&self, selection: &Selection) -> Resolved<Vec<View<'a>>> {
        let is_meant = |group: &&Group| match &self.group {
            Some(_) => self.holds(group),
            None => {
                !group.is_floor()
                    || !selection.names.is_empty()
                    || self.stored.suite.groups.len() == 1
            }
        };
        let mut groups: Vec<&Group> = self.stored.suite.groups.iter().filter(is_meant).collect();
        if let Some(setting) = &selection.setting {
            parameter::retain(&mut groups, setting)?;
        }
        for name in &selection.names {
            let has_name = |group: &&Group| implementation(group, name).is_some();
            if !groups.iter().any(has_name) {
                return Err(self.no_implementation(name, &groups));
            }
            groups.retain(has_name);
        }
        if let Some(typed) = &selection.input {
            let has_input = |group: &&Group| input(group, typed).is_some();
            if !groups.iter().any(has_input) {
                return Err(self.no_input(typed, &groups));
            }
            groups.retain(has_input);
        }
        if groups.is_empty() {
            return Err(format!("suite `{}` is empty", self.title()));
        }
        let view = |group: &'a Group| View {
            stored: self.stored,
            origin: self.origin.clone(),
            group,
            chosen: match &selection.names[..] {
                [] => (0..group.implementations.len()).collect(),
                names => (names.iter())
                    .filter_map(|name| implementation(group, name))
                    .collect(),
            },
            names_rivals: selection.names.len() > 1,
            input: (selection.input.as_ref()).and_then(|typed| input(group, typed)),
        };
        Ok(groups.into_iter().map(view).map(View::handed_out).collect())
    }

    /// The one group that has all the names and the input. Of several, that named after the suite.
    pub(super) fn view(&self, selection: &Selection) -> Resolved<View<'a>> {
        let mut views = self.views(selection)?;
        let is_own = |view: &View| view.group.name == self.stored.suite.name;
        match views.iter().position(is_own) {
            Some(own) => Ok(views.swap_remove(own)),
            None if views.len() == 1 => Ok(views.swap_remove(0)),
            None => {
                let groups = Vec::from_iter(views.iter().map(|view| view.group));
                Err(parameter::ambiguity(&groups).unwrap_or_else(|| {
                    let choice = self.choice_of(groups);
                    format!("this fits several groups, so end it with `in SUITE/GROUP`; {choice}")
                }))
            }
        }
    }

    fn holds(&self, group: &Group) -> bool {
        (self.group.as_ref()).is_none_or(|name| is_called(group, name))
    }

    fn no_implementation(&self, name: &str, searched: &[&Group]) -> String {
        let (title, quoted) = (self.title(), excerpt(name));
        let homes = self.stored.suite.groups.iter();
        let homes: Vec<&Group> = homes
            .filter(|group| implementation(group, name).is_some())
            .collect();
        let hint = match homes[..] {
            [] => {
                let known = searched.iter().flat_map(|group| &group.implementations);
                new_spelling(&self.stored.suite, |old| old.name == name).unwrap_or_else(|| {
                    suggest::nearest(name, distinct(known.map(|known| &*known.name)))
                })
            }
            _ if self.group.is_none() => {
                return format!(
                    "no group of `{title}` has `{quoted}` and the names before it, and only rivals in one group are compared; \
                     for `{quoted}`, {}",
                    self.choice_of(homes)
                );
            }
            [home] => {
                let path = excerpt(&self.path_of(home));
                format!("it is in the group `{path}`, so end this with `in {path}`")
            }
            _ => format!(
                "other groups have it, so end this with `in SUITE/GROUP`; {}",
                self.choice_of(homes)
            ),
        };
        format!("no implementation `{quoted}` in suite `{title}`; {hint}")
    }

    fn no_input(&self, typed: &str, searched: &[&Group]) -> String {
        let inputs = searched.iter().flat_map(|group| &group.inputs);
        let labels = inputs.map(|input| &*input.label);
        let hint =
            new_spelling(&self.stored.suite, |old| old.input == typed).unwrap_or_else(|| {
                suggest::choices(&distinct(labels.filter(|label| !label.is_empty())))
            });
        format!(
            "no input `{}` in suite `{}`; {hint}",
            excerpt(typed),
            self.title()
        )
    }

    fn choice_of<'g>(&self, groups: impl IntoIterator<Item = &'g Group>) -> String {
        let paths = Vec::from_iter(groups.into_iter().map(|group| self.path_of(group)));
        suggest::choices(&Vec::from_iter(paths.iter().map(String::as_str)))
    }

    fn path_of(&self, group: &Group) -> String {
        format!("{}/{}", self.stored.suite.name, group.name)
    }

    /// `suite` or `suite/group`, fit for an error.
    fn title(&self) -> String {
        let suite = &self.stored.suite.name;
        match &self.group {
            Some(group) => excerpt(&format!("{suite}/{group}")),
            None => excerpt(suite),
        }
    }
}

/// The suite that `name` means, and the group if it names one.
fn locate<'r: 'n, 'n>(
    results: &'r BookResults,
    name: Option<&'n str>,
) -> Resolved<(&'n str, Option<&'n str>)> {
    let suites = || results.shown().map(|stored| &*stored.suite.name);
    let Some(first) = suites().next() else {
        let suite = name.and_then(|name| name.split('/').next());
        let missing = suite.map(|suite| format!("no suite `{}`: ", excerpt(suite)));
        return Err(missing.unwrap_or_default() + NO_RESULTS);
    };
    let Some(name) = name else {
        return match suites().nth(1) {
            None => Ok((first, None)),
            Some(_) => Err(format!(
                "no suite is chosen: put {{{{#suite NAME}}}} above this, or end it with `in NAME`; {}",
                suggest::nearest("", suites())
            )),
        };
    };
    let (suite, group) = match name.split_once('/') {
        Some((suite, group)) => (suite, Some(group)),
        None => (name, None),
    };
    if !results.stored_suites(suite).is_empty() {
        return Ok((suite, group));
    }
    let mut homes = results.shown().filter(|stored| has_group(stored, name));
    match (homes.next(), homes.next()) {
        (Some(only), None) => Ok((&only.suite.name, Some(name))),
        _ => Err(format!(
            "no suite `{}` in these results; {}",
            excerpt(suite),
            suggest::nearest(suite, suites())
        )),
    }
}

fn has_group(stored: &StoredSuite, name: &str) -> bool {
    stored
        .suite
        .groups
        .iter()
        .any(|group| is_called(group, name))
}

/// A group goes by its name, and one with a parameter also by its kind.
fn is_called(group: &Group, name: &str) -> bool {
    group.name == name || (group.parameter.as_ref()).is_some_and(|own| own.kind == name)
}

/// How to name the first benchmark whose id, or whose alias in a file of version 1, passes `was_called`.
fn new_spelling(suite: &Suite, was_called: impl Fn(&Place) -> bool) -> Option<String> {
    let mut all = (suite.groups.iter()).flat_map(|g| g.measurements.iter().map(move |m| (g, m)));
    let (group, found) = all.find(|(_, measurement)| {
        let by_id = Place {
            name: measurement.id.clone(),
            ..Place::default()
        };
        was_called(&by_id) || measurement.alias.as_ref().is_some_and(&was_called)
    })?;
    let spelt = |text: &str| excerpt(&quote(text).unwrap_or_else(|| text.into()));
    let at = match &*found.input {
        "" => String::new(),
        input => format!(" at {}", spelt(input)),
    };
    let path = spelt(&format!("{}/{}", suite.name, group.name));
    Some(format!(
        "the benchmark `{}` is now written: {}{at} in {path}",
        excerpt(&found.id),
        spelt(&found.name)
    ))
}

fn distinct<'n>(names: impl Iterator<Item = &'n str>) -> Vec<&'n str> {
    let mut seen = HashSet::new();
    names.filter(|name| seen.insert(*name)).collect()
}

/// Finds an implementation by its name, or by that with the group's in front, as criterion prints it.
fn implementation(group: &Group, name: &str) -> Option<usize> {
    let find = |name: &str| (group.implementations.iter()).position(|known| known.name == name);
    find(name).or_else(|| find(name.strip_prefix(&group.name)?.strip_prefix('/')?))
}

/// Finds an input by its label, or by any spelling of its size.
fn input<'a>(group: &'a Group, typed: &str) -> Option<&'a Input> {
    let inputs = || group.inputs.iter();
    inputs().find(|input| input.label == typed).or_else(|| {
        if size::are_versions(&Vec::from_iter(inputs().map(|input| &*input.label))) {
            return None;
        }
        let whole = count::parse(typed).ok().map(|count| count as f64);
        let wanted = whole.or_else(|| size::of(typed))?;
        inputs().find(|input| size::of(&input.label) == Some(wanted))
    })
}

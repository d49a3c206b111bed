//! From the names in a directive to the measurements that they mean.

use super::Resolved;
use super::book_results::{BookResults, StoredSuite};
use super::directive::Selection;
use crate::results::model::{Group, Input, Measurement};
use crate::results::{ranking, size};
use crate::store::ResultsKind;
use crate::text::{count, escape::excerpt, suggest};

/// A stored suite, or one group in it.
pub(super) struct Scope<'a> {
    pub stored: &'a StoredSuite,
    /// The reference, used although the suite has local results.
    pub is_fallback: bool,
    group: Option<String>,
}

/// What a directive selects from one group.
#[derive(Clone)]
pub(super) struct View<'a> {
    pub stored: &'a StoredSuite,
    pub is_fallback: bool,
    pub group: &'a Group,
    /// Indices into the group's implementations, as the directive orders them.
    pub chosen: Vec<usize>,
    pub input: Option<&'a Input>,
}

impl<'a> Scope<'a> {
    /// The stored_suites of `suite`, `suite/group` or a group that only one suite has: local first.
    pub(super) fn all(results: &'a BookResults, name: Option<&str>) -> Resolved<Vec<Self>> {
        let suites: Vec<&str> = results.shown().map(|stored| &*stored.suite.name).collect();
        let hint = |typed: &str| suggest::nearest(typed, suites.iter().copied());
        let (suite, group) = match (name, &suites[..]) {
            (None, [only]) => (*only, None),
            (None, _) => {
                return Err(format!(
                    "no suite is chosen: put {{{{#suite NAME}}}} above this, or end it with `in NAME`; {}",
                    hint("")
                ));
            }
            (Some(name), _) => match name.split_once('/').unwrap_or((name, "")) {
                (suite, _) if suite == name && suites.contains(&suite) => (suite, None),
                (suite, group) if suites.contains(&suite) => (suite, Some(group)),
                (suite, _) => {
                    let has_group = |stored: &&StoredSuite| {
                        stored.suite.groups.iter().any(|group| group.name == name)
                    };
                    match results.shown().filter(has_group).collect::<Vec<_>>()[..] {
                        [only] => (&*only.suite.name, Some(name)),
                        _ => {
                            return Err(format!(
                                "no suite `{}` in these results; {}",
                                excerpt(suite),
                                hint(suite)
                            ));
                        }
                    }
                }
            },
        };
        let stored_suites = results.stored_suites(suite);
        let groups = || {
            stored_suites
                .iter()
                .flat_map(|stored| &stored.suite.groups)
                .map(|group| &*group.name)
        };
        if let Some(group) = group.filter(|group| groups().all(|known| known != *group)) {
            let hint = suggest::nearest(group, groups().take(stored_suites[0].suite.groups.len()));
            return Err(format!(
                "no group `{}` in suite `{suite}`; {hint}",
                excerpt(group)
            ));
        }
        let has_local = stored_suites[0].kind == ResultsKind::Local;
        let scope = |stored: &'a StoredSuite| Self {
            stored,
            is_fallback: has_local && stored.kind == ResultsKind::Reference,
            group: group.map(String::from),
        };
        Ok(stored_suites.iter().map(scope).collect())
    }

    /// Every group that has all the names and the input. A group named after the suite comes before all others.
    pub(super) fn views(&self, selection: &Selection) -> Resolved<Vec<View<'a>>> {
        let suite = &self.stored.suite;
        let title = excerpt(&self.group.as_ref().map_or(suite.name.clone(), |group| {
            format!("{}/{group}", suite.name)
        }));
        let groups = suite
            .groups
            .iter()
            .filter(|group| self.group.as_ref().is_none_or(|name| group.name == *name));
        let mut groups: Vec<&Group> = groups.collect();

        for name in &selection.names {
            let candidates = groups.clone();
            groups.retain(|group| implementation(group, name).is_some());
            if groups.is_empty() {
                let mut names: Vec<&str> = candidates
                    .iter()
                    .flat_map(|group| &group.implementations)
                    .map(|each| &*each.name)
                    .collect();
                names.sort_unstable();
                names.dedup();
                return Err(format!(
                    "no implementation `{}` in suite `{title}`; {}",
                    excerpt(name),
                    suggest::nearest(name, names)
                ));
            }
        }
        if let Some(typed) = &selection.input {
            let labels = groups
                .iter()
                .flat_map(|group| &group.inputs)
                .map(|input| &*input.label);
            let labels: Vec<&str> = labels.filter(|label| !label.is_empty()).collect();
            groups.retain(|group| input(group, typed).is_some());
            if groups.is_empty() {
                return Err(format!(
                    "no input `{}` in suite `{title}`; {}",
                    excerpt(typed),
                    suggest::choices(&labels)
                ));
            }
        }
        if let Some(own) = groups.iter().find(|group| group.name == suite.name) {
            groups = vec![own];
        }
        let view = |group: &'a Group| {
            let named = selection
                .names
                .iter()
                .filter_map(|name| implementation(group, name));
            View {
                stored: self.stored,
                is_fallback: self.is_fallback,
                group,
                chosen: if selection.names.is_empty() {
                    (0..group.implementations.len()).collect()
                } else {
                    named.collect()
                },
                input: selection
                    .input
                    .as_ref()
                    .and_then(|typed| input(group, typed)),
            }
        };
        Some(groups.into_iter().map(view).collect::<Vec<_>>())
            .filter(|views| !views.is_empty())
            .ok_or_else(|| format!("suite `{title}` is empty"))
    }

    /// The one group that has all the names and the input.
    pub(super) fn view(&self, selection: &Selection) -> Resolved<View<'a>> {
        let mut views = self.views(selection)?;
        if views.len() > 1 {
            let paths: Vec<String> = views
                .iter()
                .map(|view| format!("{}/{}", self.stored.suite.name, view.group.name))
                .collect();
            let choices = suggest::choices(&paths.iter().map(String::as_str).collect::<Vec<_>>());
            return Err(format!(
                "this fits several groups, so end it with `in SUITE/GROUP`; {choices}"
            ));
        }
        Ok(views.remove(0))
    }
}

/// By its name, or by that with the group's in front, as criterion prints it.
fn implementation(group: &Group, name: &str) -> Option<usize> {
    let find = |name: &str| {
        group
            .implementations
            .iter()
            .position(|each| each.name == name)
    };
    find(name).or_else(|| find(name.strip_prefix(&group.name)?.strip_prefix('/')?))
}

/// By its label, or by any spelling of its size.
fn input<'a>(group: &'a Group, typed: &str) -> Option<&'a Input> {
    group
        .inputs
        .iter()
        .find(|input| input.label == typed)
        .or_else(|| {
            let wanted = count::parse(typed)
                .ok()
                .map(|count| count as f64)
                .or_else(|| size::of(typed))?;
            group
                .inputs
                .iter()
                .find(|input| size::of(&input.label) == Some(wanted))
        })
}

impl<'a> View<'a> {
    /// The name of the `n`th chosen implementation.
    pub(super) fn name(&self, n: usize) -> &'a str {
        &self.group.implementations[self.chosen[n]].name
    }

    pub(super) fn title(&self) -> &'a str {
        self.stored.suite.title_of(self.group)
    }

    /// The selected measurements with their standing among each other.
    pub(super) fn ranking(&self) -> Vec<ranking::Ranked<'a>> {
        let names: std::collections::HashSet<&str> =
            (0..self.chosen.len()).map(|n| self.name(n)).collect();
        ranking::rank(self.group, |each| {
            names.contains(&*each.name) && self.input.is_none_or(|input| input.label == each.input)
        })
    }

    /// The input that was named, or else the only one that the chosen implementations have.
    pub(super) fn only_input(&self) -> Resolved<&'a Input> {
        let ranking = self.ranking();
        let mut labels: Vec<&str> = ranking
            .iter()
            .map(|ranked| &*ranked.measurement.input)
            .collect();
        labels.dedup();
        let only = self
            .group
            .inputs
            .iter()
            .find(|input| labels == [&*input.label]);
        self.input.or(only).ok_or_else(|| {
            format!(
                "say which input with `at INPUT`; {}",
                suggest::choices(&labels)
            )
        })
    }

    pub(super) fn measurement(&self, n: usize, input: &Input) -> Option<&'a Measurement> {
        self.group
            .measurements
            .iter()
            .find(|each| each.name == self.name(n) && each.input == input.label)
    }

    /// The `n`th chosen implementation's measurement, which must have a time.
    pub(super) fn timed(&self, n: usize, input: &Input) -> Resolved<&'a Measurement> {
        let found = self.measurement(n, input);
        found.filter(|each| each.timing().is_some()).ok_or_else(|| {
            let reason = found.and_then(|each| {
                Some(format!(
                    "{}: {}",
                    each.outcome.status(),
                    each.outcome.reason()?
                ))
            });
            let at = if input.label.is_empty() {
                String::new()
            } else {
                format!(" at {}", excerpt(&input.label))
            };
            format!(
                "`{}` has no time{at} ({})",
                excerpt(self.name(n)),
                excerpt(&reason.unwrap_or("not measured".into()))
            )
        })
    }

    /// The first two chosen implementations' timed measurements on every input where both have one.
    pub(super) fn pairs(&self) -> Vec<(&'a Measurement, &'a Measurement)> {
        let ranking = self.ranking();
        let pairs = ranking
            .chunk_by(|a, b| a.measurement.input == b.measurement.input)
            .filter_map(|rivals| {
                let timed = |n| {
                    rivals
                        .iter()
                        .map(|each| each.measurement)
                        .find(|each| each.name == self.name(n) && each.timing().is_some())
                };
                timed(0).zip(timed(1))
            });
        pairs.collect()
    }

    /// The largest input on which every chosen implementation has a time.
    pub(super) fn largest_common_input(&self) -> Option<&'a Input> {
        self.group
            .inputs
            .iter()
            .rfind(|input| (0..self.chosen.len()).all(|n| self.timed(n, input).is_ok()))
    }

    /// ` at 30M turns`, or nothing for a benchmark without a parameter.
    pub(super) fn at(&self, label: &str) -> String {
        if label.is_empty() {
            String::new()
        } else {
            format!(" at {}", self.group.input_text(label))
        }
    }

    /// The work in an input: as recorded, or else its size.
    pub(super) fn work(input: &Input) -> Option<f64> {
        input
            .work
            .or_else(|| size::of(&input.label))
            .filter(|&work| work > 0.0)
    }

    pub(super) fn work_unit(&self) -> &'a str {
        self.group.work_unit.as_deref().unwrap_or("unit")
    }
}

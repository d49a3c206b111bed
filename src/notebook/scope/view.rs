//! What a directive selects from one group. Every lookup takes at most one pass over the group.

use std::collections::{HashMap, HashSet};

use super::provenance::{Origin, Provenance};
use crate::notebook::Resolved;
use crate::notebook::book_results::StoredSuite;
use crate::results::describe::short_input;
use crate::results::model::{Group, Input, Measurement};
use crate::results::{ranking, size};
use crate::text::{escape::excerpt, suggest};

#[derive(Clone)]
pub(in crate::notebook) struct View<'a> {
    pub stored: &'a StoredSuite,
    pub origin: Origin<'a>,
    pub group: &'a Group,
    /// Indices into the group's implementations, as the directive orders them.
    pub chosen: Vec<usize>,
    pub input: Option<&'a Input>,
    /// Whether the directive names two or more, which makes them rivals in any group.
    pub names_rivals: bool,
}

impl<'a> View<'a> {
    /// The name of the `n`th chosen implementation.
    pub(in crate::notebook) fn name(&self, n: usize) -> &'a str {
        &self.group.implementations[self.chosen[n]].name
    }

    pub(in crate::notebook) fn title(&self) -> &'a str {
        self.stored.suite.title_of(self.group)
    }

    /// The title without a parameter's value.
    pub(in crate::notebook) fn kind_title(&self) -> &'a str {
        match &self.group.parameter {
            Some(parameter) if parameter.kind.is_empty() => &self.stored.suite.name,
            Some(parameter) => &parameter.kind,
            None => self.title(),
        }
    }

    /// The view's group, with every implementation and input.
    pub(in crate::notebook) fn whole(&self) -> Self {
        Self {
            chosen: (0..self.group.implementations.len()).collect(),
            input: None,
            ..self.clone()
        }
        .handed_out()
    }

    /// The whole of this group in the reference, where this view is of local results.
    pub(in crate::notebook) fn in_reference(&self) -> Option<Self> {
        let (stored, origin) = self.origin.of_reference()?;
        let mut groups = stored.suite.groups.iter();
        let view = Self {
            stored,
            origin,
            group: groups.find(|group| group.name == self.group.name)?,
            ..self.clone()
        };
        Some(view.whole())
    }

    /// Enters what this view selects on the directive's receipt.
    pub(super) fn handed_out(self) -> Self {
        let selects = self.selects();
        let cases = Vec::from_iter(self.group.measurements.iter().filter(|case| selects(case)));
        self.origin.hand_out(self.stored, &cases);
        self
    }

    /// Whoever asks must show the answer, since the page then adds no marks of its own.
    pub(in crate::notebook) fn provenance(&self, shown: &[&Measurement]) -> Provenance<'a> {
        self.origin.of_times(self.stored, shown)
    }

    /// As [`Self::provenance`], for the measurements' counts.
    pub(in crate::notebook) fn provenance_of_counts(
        &self,
        shown: &[&Measurement],
    ) -> Provenance<'a> {
        self.origin.of_counts(self.stored, shown)
    }

    /// The selected measurements with their standing among each other.
    pub(in crate::notebook) fn ranking(&self) -> Vec<ranking::Ranked<'a>> {
        if self.names_rivals {
            ranking::rank_as_rivals(self.group, self.selects())
        } else {
            ranking::rank(self.group, self.selects())
        }
    }

    /// The selected measurements, by input and then by implementation.
    pub(in crate::notebook) fn measurements(&self) -> Vec<&'a Measurement> {
        let ranking = self.ranking();
        ranking.iter().map(|ranked| ranked.measurement).collect()
    }

    fn selects(&self) -> impl Fn(&Measurement) -> bool + use<'a> {
        let names: HashSet<&str> = (0..self.chosen.len()).map(|n| self.name(n)).collect();
        let input = self.input;
        move |case| {
            names.contains(&*case.name) && input.is_none_or(|input| input.label == case.input)
        }
    }

    /// The input that was named, or else the only one that the chosen implementations have.
    pub(in crate::notebook) fn only_input(&self) -> Resolved<&'a Input> {
        if let Some(input) = self.input {
            return Ok(input);
        }
        let mut labels = Vec::from_iter(self.measurements().iter().map(|case| &*case.input));
        labels.dedup();
        let mut inputs = self.group.inputs.iter();
        let only = inputs.find(|input| labels == [&*input.label]);
        only.ok_or_else(|| {
            let choices = suggest::choices(&labels);
            format!("say which input with `at INPUT`; {choices}")
        })
    }

    pub(in crate::notebook) fn measurement(
        &self,
        n: usize,
        input: &Input,
    ) -> Option<&'a Measurement> {
        let mut measurements = self.group.measurements.iter();
        measurements.find(|case| case.name == self.name(n) && case.input == input.label)
    }

    /// The `n`th chosen implementation's measurement, which must have a time.
    pub(in crate::notebook) fn timed(&self, n: usize, input: &Input) -> Resolved<&'a Measurement> {
        match self.measurement(n, input) {
            Some(found) => timed(found),
            None => Err(no_time(self.name(n), &input.label, "not measured")),
        }
    }

    /// The `n`th chosen implementation's measurement, which must have counts.
    pub(in crate::notebook) fn counted(
        &self,
        n: usize,
        input: &Input,
    ) -> Resolved<&'a Measurement> {
        let found = self.measurement(n, input);
        let found = found.map_or_else(|| self.timed(n, input), Ok)?;
        found.recorded_counts().map(|_| found)
    }

    /// The first two chosen implementations' timed measurements on every input where both have one.
    pub(in crate::notebook) fn pairs(&self) -> Vec<(&'a Measurement, &'a Measurement)> {
        let measurements = self.measurements();
        let pair = |rivals: &[&'a Measurement]| {
            let timed = |n| {
                let mut rivals = rivals.iter().copied();
                rivals.find(|case| case.name == self.name(n) && case.timing().is_some())
            };
            timed(0).zip(timed(1))
        };
        let by_input = measurements.chunk_by(|a, b| a.input == b.input);
        by_input.filter_map(pair).collect()
    }

    /// The largest input on which every chosen implementation has a time.
    pub(in crate::notebook) fn largest_common_input(&self) -> Option<&'a Input> {
        self.largest_input_where_all(|case| case.timing().is_some())
    }

    /// The largest input on which every chosen implementation's measurement passes `test`.
    pub(in crate::notebook) fn largest_input_where_all(
        &self,
        test: impl Fn(&Measurement) -> bool,
    ) -> Option<&'a Input> {
        let names: HashSet<&str> = (0..self.chosen.len()).map(|n| self.name(n)).collect();
        let mut passed: HashMap<&str, usize> = HashMap::new();
        for case in &self.group.measurements {
            if names.contains(&*case.name) && test(case) {
                *passed.entry(&case.input).or_default() += 1;
            }
        }
        let mut inputs = self.group.inputs.iter();
        inputs.rfind(|input| passed.get(&*input.label).unwrap_or(&0) == &names.len())
    }

    /// ` at 30M turns`, or nothing for a benchmark without a parameter.
    pub(in crate::notebook) fn at(&self, label: &str) -> String {
        if label.is_empty() {
            String::new()
        } else {
            format!(" at {}", self.group.input_text(label))
        }
    }

    /// The work in an input: as recorded, or else its size.
    pub(in crate::notebook) fn work(input: &Input) -> Option<f64> {
        input
            .work
            .or_else(|| size::of(&input.label))
            .filter(|&work| work > 0.0)
    }

    pub(in crate::notebook) fn work_unit(&self) -> &'a str {
        self.group.work_unit.as_deref().unwrap_or("unit")
    }
}

/// Passes a measurement that has a time, and says why another has none.
pub(in crate::notebook) fn timed(measurement: &Measurement) -> Resolved<&Measurement> {
    let outcome = &measurement.outcome;
    match outcome.reason() {
        None => Ok(measurement),
        Some(reason) => Err(no_time(
            &measurement.name,
            &measurement.input,
            &format!("{}: {reason}", outcome.status()),
        )),
    }
}

fn no_time(name: &str, label: &str, why: &str) -> String {
    let at = match label {
        "" => String::new(),
        _ => format!(" at {}", excerpt(&short_input(label))),
    };
    format!("`{}` has no time{at} ({})", excerpt(name), excerpt(why))
}

//! A suite under the other names that its measurements answer to.

use std::collections::{HashMap, HashSet};

use super::model::{Group, Implementation, Input, Measurement, Place, Suite};
use super::size;

impl Measurement {
    pub(crate) fn place_in(&self, group: &str) -> Place {
        Place {
            group: group.into(),
            name: self.name.clone(),
            input: self.input.clone(),
        }
    }
}

impl Suite {
    /// The same measurements, each at its alias. None where no measurement has one.
    ///
    /// A directive that doesn't resolve in a suite is tried on this, so that regrouping the results
    /// breaks no chapter.
    pub(crate) fn by_aliases(&self) -> Option<Self> {
        self.measurements().find(|m| m.alias.is_some())?;
        let mut groups: Vec<Group> = Vec::new();
        let mut positions = HashMap::new();
        let mut taken = HashSet::new();
        for home in &self.groups {
            for measurement in &home.measurements {
                let place =
                    (measurement.alias.clone()).unwrap_or_else(|| measurement.place_in(&home.name));
                if !taken.insert(place.clone()) {
                    continue;
                }
                let position = *positions.entry(place.group.clone()).or_insert(groups.len());
                if position == groups.len() {
                    groups.push(Group {
                        name: place.group,
                        axis: home
                            .axis
                            .clone()
                            .filter(|_| place.input == measurement.input),
                        ..Group::default()
                    });
                }
                groups[position].measurements.push(Measurement {
                    name: place.name,
                    input: place.input,
                    alias: None,
                    ..measurement.clone()
                });
            }
        }
        groups.iter_mut().for_each(Group::list_names_and_inputs);
        Some(Self {
            name: self.name.clone(),
            runs: self.runs.clone(),
            groups,
            patterns: Vec::new(),
        })
    }
}

impl Group {
    /// Lists the implementations in the order of the measurements, and the inputs in sorted order.
    pub(crate) fn list_names_and_inputs(&mut self) {
        let (mut names, mut labels) = (HashSet::new(), HashSet::new());
        for measurement in &self.measurements {
            if names.insert(&measurement.name) {
                self.implementations.push(Implementation {
                    name: measurement.name.clone(),
                    ..Implementation::default()
                });
            }
            if labels.insert(&measurement.input) {
                self.inputs.push(Input {
                    label: measurement.input.clone(),
                    ..Input::default()
                });
            }
        }
        size::sort(&mut self.inputs);
    }
}

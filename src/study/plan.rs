//! A study without its types: what there is to measure, and what it is called.

use std::panic::Location;
use std::path::PathBuf;

use crate::cargo::Recipe;
use crate::measure::protocol::Listed;
use crate::results::metric::Metric;
use crate::results::model::Parameter;
use crate::sources::{Origin, Site};

pub(super) const EMPTY_CALL: &str = "empty-call";

pub(crate) struct Plan {
    pub name: String,
    pub site: Site,
    /// What sizes count, in the plural.
    pub axis: Option<String>,
    pub work_unit: Option<String>,
    /// Those of the usual build, and then those of each rival build.
    pub implementations: Vec<ImplementationPlan>,
    pub builds: Vec<Recipe>,
    pub metrics: Vec<Metric>,
    /// Those of one group are neighbours, with sizes ascending.
    pub inputs: Vec<InputPlan>,
    pub has_answers: bool,
    /// Answers are compared within a tolerance.
    pub is_approximate: bool,
    pub times_empty_call: bool,
    pub watched: Vec<PathBuf>,
    pub notebook: Option<PathBuf>,
    /// Paths from the notebook's root with their texts, to use instead of the files on disk.
    pub embedded_sources: Vec<(String, String)>,
    /// A misuse of the builder, which has no other way to report it.
    pub fault: Option<String>,
}

#[derive(Clone)]
pub(crate) struct ImplementationPlan {
    pub name: Option<String>,
    /// Its path as the study wrote it.
    pub written: String,
    pub summary: Option<String>,
    pub largest_size: u64,
    pub origin: Origin,
    pub set_up: Option<SetUpPlan>,
    /// The index of the implementation in the usual build that has its function.
    pub function: usize,
    /// An index into [`Plan::builds`], or none for the usual build.
    pub build: Option<usize>,
    /// A misuse of the macro or its methods.
    pub fault: Option<&'static str>,
    /// It returns an iterator, a future or a closure.
    pub is_lazy: bool,
    pub only_borrows: bool,
    pub frees_answers: bool,
    pub has_round_trip: bool,
}

#[derive(Clone)]
pub(crate) struct SetUpPlan {
    pub written: String,
    pub origin: Origin,
    /// Each call has a set-up of its own.
    pub is_anew: bool,
}

pub(crate) struct InputPlan {
    pub group: String,
    pub parameter: Option<Parameter>,
    pub label: String,
    pub size: Option<u64>,
    pub work: Option<f64>,
}

pub(super) fn site(location: &Location) -> Site {
    Site {
        file: location.file().into(),
        line: location.line(),
        column: location.column(),
    }
}

impl Plan {
    pub(super) fn new(name: String, site: Site) -> Self {
        Self {
            name,
            site,
            axis: None,
            work_unit: None,
            implementations: Vec::new(),
            builds: Vec::new(),
            metrics: Vec::new(),
            inputs: Vec::new(),
            has_answers: true,
            is_approximate: false,
            times_empty_call: false,
            watched: Vec::new(),
            notebook: None,
            embedded_sources: Vec::new(),
            fault: None,
        }
    }

    /// `study/kind/implementation/input`, without a kind that is the study's name.
    pub(super) fn id(&self, input: usize, implementation: usize) -> String {
        let InputPlan { group, label, .. } = &self.inputs[input];
        let kind = if *group == self.name { "" } else { group };
        let parts = [
            &self.name,
            kind,
            self.implementations[implementation].name(),
            label,
        ];
        parts
            .into_iter()
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join("/")
    }

    pub(super) fn empty_call_id(&self) -> Option<String> {
        self.times_empty_call
            .then(|| format!("{}/{EMPTY_CALL}", self.name))
    }

    pub(super) fn takes(&self, input: usize, implementation: usize) -> bool {
        let largest = self.implementations[implementation].largest_size;
        self.inputs[input].size.is_none_or(|size| size <= largest)
    }

    /// The indexes of every input and each implementation that takes it.
    pub(super) fn cases(&self) -> impl Iterator<Item = (usize, usize)> {
        let rivals = |input| (0..self.implementations.len()).map(move |rival| (input, rival));
        (0..self.inputs.len())
            .flat_map(rivals)
            .filter(|&(input, rival)| self.takes(input, rival))
    }

    pub(super) fn recipe_of(&self, implementation: usize) -> Option<&Recipe> {
        Some(&self.builds[self.implementations[implementation].build?])
    }

    /// A benchmark, with the first other function on its input as its witness.
    pub(super) fn listed(&self, input: usize, implementation: usize) -> Listed {
        let function = |rival: usize| self.implementations[rival].function;
        let is_witness = |&other: &usize| {
            function(other) != function(implementation) && self.takes(input, other)
        };
        Listed {
            id: self.id(input, implementation),
            witness: ((0..self.implementations.len()).find(is_witness))
                .map(|other| self.id(input, other)),
        }
    }
}

impl ImplementationPlan {
    pub(super) fn new(written: &str, origin: Origin) -> Self {
        Self {
            name: None,
            written: written.into(),
            summary: None,
            largest_size: u64::MAX,
            origin,
            set_up: None,
            function: 0,
            build: None,
            fault: None,
            is_lazy: false,
            only_borrows: false,
            frees_answers: false,
            has_round_trip: false,
        }
    }

    pub(crate) fn name(&self) -> &str {
        self.name.as_deref().unwrap_or_default()
    }
}

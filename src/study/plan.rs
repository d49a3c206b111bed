//! A study without its types: what there is to measure, and what it is called.

use std::collections::HashSet;
use std::panic::Location;
use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::measure::protocol::Listed;
use crate::results::store;
use crate::sources::{Origin, Site};
use crate::text::escape;

pub(super) const EMPTY_CALL: &str = "empty-call";

pub(crate) struct Plan {
    pub name: String,
    pub site: Site,
    /// What sizes count, in the plural.
    pub axis: Option<String>,
    pub work_unit: Option<String>,
    pub implementations: Vec<ImplementationPlan>,
    /// Those of one group are neighbours, with sizes ascending.
    pub inputs: Vec<InputPlan>,
    pub has_answers: bool,
    pub times_empty_call: bool,
    pub watched: Vec<PathBuf>,
    pub notebook: Option<PathBuf>,
    /// Paths from the notebook's root with their texts, to use instead of the files on disk.
    pub embedded_sources: Vec<(String, String)>,
    /// A misuse of the builder, which has no other way to report it.
    pub fault: Option<&'static str>,
}

pub(crate) struct ImplementationPlan {
    pub name: Option<String>,
    /// Its path as the study wrote it.
    written: String,
    pub summary: Option<String>,
    pub largest_size: u64,
    pub origin: Origin,
    pub hides_its_answer: bool,
    /// It returns an iterator, a future or a closure.
    pub is_lazy: bool,
    pub only_borrows: bool,
    pub frees_answers: bool,
}

pub(crate) struct InputPlan {
    pub group: String,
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
            inputs: Vec::new(),
            has_answers: true,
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

    /// A benchmark, with the first other implementation on its input as its witness.
    pub(super) fn listed(&self, input: usize, implementation: usize) -> Listed {
        let mut others = (0..self.implementations.len()).filter(|&other| other != implementation);
        Listed {
            id: self.id(input, implementation),
            witness: (others.find(|&other| self.takes(input, other)))
                .map(|other| self.id(input, other)),
        }
    }

    /// Names each function by the end of its path, or by all of it where two end alike.
    pub(super) fn settle_names(&mut self) {
        let endings: Vec<String> = self
            .implementations
            .iter()
            .map(|plan| ending(&plan.written).into())
            .collect();
        for (plan, ending) in self.implementations.iter_mut().zip(&endings) {
            let is_shared = endings.iter().filter(|other| *other == ending).count() > 1;
            if plan.name.is_none() && !plan.written.contains('|') {
                plan.name = Some(if is_shared { &plan.written } else { ending }.clone());
            }
        }
    }

    pub(super) fn validate(&self) -> Result<()> {
        let at = |site: &Site, message: &str| {
            Err(Error::input(format!(
                "{}:{}: {message}",
                site.file, site.line
            )))
        };
        if let Err(error) = store::check_name(&self.name) {
            return at(&self.site, &error.to_string());
        }
        let emptiness = match (self.inputs.len(), self.implementations.len()) {
            (0, _) => Some(
                "this study has no input; give it `.sizes(…)` and `.inputs(…)`, or `.input(…)`",
            ),
            (_, 0) => Some("this study has no implementation; give it `.add(implementation!(…))`"),
            _ => None,
        };
        if let Some(fault) = self.fault.or(emptiness) {
            return at(&self.site, fault);
        }
        let mut names = HashSet::new();
        for plan in &self.implementations {
            let site = &plan.origin.site;
            if plan.name().is_empty() {
                return at(
                    site,
                    "this needs a name, as in `implementation!(\"name\", |input| …)`",
                );
            } else if plan.hides_its_answer {
                return at(
                    site,
                    "this returns nothing, so its work can't be verified; write `in_place` for `mutating`",
                );
            } else if plan.is_lazy {
                return at(
                    site,
                    &format!(
                        "`{}` returns a lazy iterator, future or closure, whose work would not be timed; finish it inside the function, as with `.collect()`",
                        escape::excerpt(plan.name())
                    ),
                );
            } else if !names.insert(plan.name()) {
                return at(
                    site,
                    &format!(
                        "a second implementation is called `{}`; rename one with `.named(…)`",
                        escape::excerpt(plan.name())
                    ),
                );
            }
        }
        let mut ids = HashSet::new();
        let mut all = self
            .cases()
            .map(|(input, rival)| self.id(input, rival))
            .chain(self.empty_call_id());
        match all.find(|id| !ids.insert(id.clone())) {
            Some(id) => at(
                &self.site,
                &format!(
                    "two benchmarks are `{}`; give every input a name of its own",
                    escape::excerpt(&id)
                ),
            ),
            None => Ok(()),
        }
    }
}

impl ImplementationPlan {
    pub(super) fn new(written: &str, origin: Origin) -> Self {
        Self {
            name: None,
            written: written
                .split_whitespace()
                .collect::<String>()
                .replace("::<", "<"),
            summary: None,
            largest_size: u64::MAX,
            origin,
            hides_its_answer: false,
            is_lazy: false,
            only_borrows: false,
            frees_answers: false,
        }
    }

    pub(crate) fn name(&self) -> &str {
        self.name.as_deref().unwrap_or_default()
    }
}

/// A path's last segment, with its generic arguments.
fn ending(path: &str) -> &str {
    let mut depth = 0;
    for (at, character) in path.char_indices().rev() {
        match character {
            '>' => depth += 1,
            '<' => depth -= 1,
            ':' if depth == 0 => return &path[at + 1..],
            _ => {}
        }
    }
    path
}
